"""Feed exporters for `-o` and `-O`."""

from collections.abc import Mapping
from typing import Any

from scrapy.exporters import CsvItemExporter

from crawler.views.output import csv_cell


class SafeCsvExporter(CsvItemExporter):
    """Crawled text must not run as a formula."""

    def serialize_field(self, field: Mapping[str, Any], name: str, value: Any) -> Any:
        return csv_cell([link["url"] for link in value] if name == "found_on" else value)
