"""What spiders hand to the pipelines, and what `-o` and `-O` get."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from itemadapter import ItemAdapter
from itemadapter.adapter import DataclassAdapter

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
    lacked_a_field: bool = field(default=False, repr=False, kw_only=True)  # that a pipeline asked for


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


class _DocumentAdapter(DataclassAdapter):
    """Lists only what a document says, so that `ItemAdapter(item).asdict()` can go to a file or a database."""

    @classmethod
    def is_item(cls, item: Any) -> bool:
        return isinstance(item, DocumentItem)

    @classmethod
    def is_item_class(cls, item_class: type) -> bool:
        return issubclass(item_class, DocumentItem)

    def __getitem__(self, name: str) -> Any:
        self.item.lacked_a_field |= name not in self._fields_dict
        return super().__getitem__(name)

    def __setitem__(self, name: str, value: Any) -> None:
        self.item.lacked_a_field |= name not in self._fields_dict
        super().__setitem__(name, value)

    def __iter__(self) -> Iterator[str]:
        return (name for name in ("url", "title", "text", "language", "format", "pages") if hasattr(self.item, name))


ItemAdapter.ADAPTER_CLASSES = deque([_DocumentAdapter, *ItemAdapter.ADAPTER_CLASSES])


class RecordItem(dict[str, Any]):
    """A line of html.jsonl, pdf.jsonl or files.jsonl."""


class SideRecordItem(RecordItem):
    """A record of a spider that has items of its own. Only a feed that names its class takes it."""
