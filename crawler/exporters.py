"""What `-o` and `-O` write, and how."""

from collections.abc import Mapping
from typing import Any

from scrapy.exporters import CsvItemExporter
from scrapy.extensions.feedexport import ItemFilter

from crawler.items import DocumentItem, RecordItem, SideRecordItem
from crawler.output.streams import csv_cell
from crawler.store.records import FILE_FIELDS, PAGE_FIELDS


class FeedFilter(ItemFilter):
    """Feeds get the finished records, not each version of each URL on its way to the store."""

    def accepts(self, item: Any) -> bool:
        return super().accepts(item) if self.item_classes else not isinstance(item, DocumentItem | SideRecordItem)


class SafeCsvExporter(CsvItemExporter):
    """Crawled text must not run as a formula."""

    def export_item(self, item: Any) -> None:
        # Columns would otherwise be those of the first record, and a page has fewer than a PDF.
        self._is_record = isinstance(item, RecordItem)
        if self._is_record:
            self.fields_to_export = self.fields_to_export or (*PAGE_FIELDS, *FILE_FIELDS)
        super().export_item(item)

    def serialize_field(self, field: Mapping[str, Any], name: str, value: Any) -> Any:
        if not self._is_record:
            cell = super().serialize_field(field, name, value)
            return csv_cell(cell) if isinstance(cell, str) else cell
        return csv_cell([link["url"] for link in value] if name == "found_on" else value)
