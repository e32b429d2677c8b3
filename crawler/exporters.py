"""Feed exporters for `-o` and `-O`."""

from collections.abc import Mapping
from typing import Any

from scrapy.exporters import CsvItemExporter

from crawler.output.streams import csv_cell
from crawler.store.records import FILE_FIELDS, PAGE_FIELDS


class SafeCsvExporter(CsvItemExporter):
    """Crawled text must not run as a formula."""

    def start_exporting(self) -> None:
        # Columns would otherwise be those of the first record, and a page has fewer than a PDF.
        self.fields_to_export = self.fields_to_export or (*PAGE_FIELDS, *FILE_FIELDS)

    def serialize_field(self, field: Mapping[str, Any], name: str, value: Any) -> Any:
        return csv_cell([link["url"] for link in value] if name == "found_on" else value)
