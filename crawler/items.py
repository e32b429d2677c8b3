"""What spiders hand to the pipelines, and what `-o` and `-O` get."""

from dataclasses import dataclass, field
from typing import Any

from crawler.core.model import Content, Omission
from crawler.engine.recorder import Visit
from crawler.formats.reading import Reading


@dataclass(slots=True)
class DocumentItem:
    url: str
    visit: Visit = field(repr=False)
    title: str = ""
    text: str = field(default="", repr=False)
    language: str | None = None
    omission: Omission | None = None  # set if only its links are wanted
    content: Content | None = field(default=None, repr=False)  # set by the pipeline of its kind


@dataclass(slots=True)
class HtmlItem(DocumentItem):
    written_links: str = field(default="", repr=False)


@dataclass(slots=True)
class FileItem(DocumentItem):
    format: str = ""
    pages: int | None = None
    content_type: bytes = field(default=b"", repr=False)
    reading: Reading | None = field(default=None, repr=False)


@dataclass(slots=True)
class PdfItem(FileItem):
    pass


class RecordItem(dict[str, Any]):
    """A line of html.jsonl, pdf.jsonl or files.jsonl."""


class SideRecordItem(RecordItem):
    """A record of a spider that has items of its own. Only a feed that names its class takes it."""
