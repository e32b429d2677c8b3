"""The zip archives of Office, OpenDocument and EPUB, and the XML in them."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from io import BytesIO
from typing import IO
from urllib.parse import unquote
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from lxml import etree

from crawler.formats.errors import NotADocument, Unreadable
from crawler.formats.office.inlines import raised
from crawler.formats.office.limits import MAX_ENTRIES, MAX_RATIO, MAX_TREE, MAX_UNPACKED, RATIO_FROM

Element = etree._Element

_MEDIA = re.compile(
    r"\.(?:png|jpe?g|gif|tiff?|bmp|webp|[ew]m[fz]|svg|wdp|mp[34]|m4[av]|avi|mov|wmv|wav|[ot]tf|odttf|fntdata|woff2?)$",
    re.IGNORECASE,
)
_ENCRYPTED = 1  # a flag of an entry


class Package:
    """Entities are never expanded, and zipfile reads no more of an entry than its stated size."""

    def __init__(self, body: bytes) -> None:
        self._zip = ZipFile(BytesIO(body))
        entries = self._zip.infolist()
        if len(entries) > MAX_ENTRIES:
            raise Unreadable(f"the file has more than {MAX_ENTRIES} parts")
        self._entries = {each.filename.replace("\\", "/"): each for each in entries if not _MEDIA.search(each.filename)}
        self._check_methods()
        self._spellings = {name.lower(): name for name in self._entries}  # Office ignores case
        self._trees: dict[str, Element] = {}
        if (size := sum(each.file_size for each in self._entries.values())) > MAX_UNPACKED:
            raise Unreadable(f"the file is too large: it unpacks to more than {MAX_UNPACKED // 2**20} MB")
        if size > max(RATIO_FROM, MAX_RATIO * len(body)):
            raise Unreadable(f"the file is too large: it unpacks to more than {MAX_RATIO} times its size")
        if self._is_encrypted():
            raise Unreadable("the file is encrypted")

    def __contains__(self, name: str) -> bool:
        return name.lower() in self._spellings

    def __iter__(self) -> Iterator[str]:
        return iter(self._entries)

    def beginning(self, name: str, size: int = 4096) -> bytes:
        if name not in self:
            return b""
        with self._zip.open(self._entries[self._spellings[name.lower()]]) as part:
            return part.read(size)

    def xml(self, name: str) -> Element:
        """Changes to the tree go into `repacked`. A missing part is an empty element."""
        if name not in self:
            return etree.Element("missing")
        if (name := self._spellings[name.lower()]) not in self._trees:
            parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
            self._trees[name] = etree.fromstring(self._read(name), parser)
        return self._trees[name]

    def stream(self, name: str, *tags: str) -> Iterator[Element]:
        with self._zip.open(self._entries[self._spellings[name.lower()]]) as part:
            yield from stream(part, *tags)

    def relations(self, name: str) -> dict[str, tuple[str, str]]:
        """By id: the last word of each relationship's type, and the part or outside URL that it leads to."""
        folder, base = posixpath.split(name)
        found = {}
        for each in self.xml(posixpath.join(folder, "_rels", f"{base}.rels")):
            target = each.get("Target", "")
            if each.get("TargetMode") != "External":
                target = posixpath.normpath(posixpath.join("/", folder, unquote(target))).lstrip("/")
            found[each.get("Id", "")] = each.get("Type", "").rpartition("/")[2], target
        return found

    def related(self, name: str, kind: str) -> str:
        return next((target for each, target in self.relations(name).values() if each == kind), "")

    def repacked(self) -> bytes:
        """Without pictures, and without compression."""
        with ZipFile(packed := BytesIO(), "w") as archive:
            for name in self._entries:
                tree = self._trees.pop(name, None)
                archive.writestr(name, self._read(name) if tree is None else etree.tostring(tree, encoding="utf-8"))
        return packed.getvalue()

    def _check_methods(self) -> None:
        """zipfile unpacks bzip2 and LZMA without a bound, and no format allows them."""
        if any(each.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for each in self._entries.values()):
            raise NotADocument("an archive that is not packed as documents are")

    def _is_encrypted(self) -> bool:
        """By the zip, as OpenDocument does it, or as EPUB does. A book may encrypt its fonts alone."""
        return (
            any(each.flag_bits & _ENCRYPTED for each in self._entries.values())
            or self.xml("META-INF/manifest.xml").find(".//{*}encryption-data") is not None
            or any(
                unquote(each.get("URI", "")) in self
                for each in self.xml("META-INF/encryption.xml").iter("{*}CipherReference")
            )
        )

    def _read(self, name: str) -> bytes:
        if (entry := self._entries[name]).file_size > MAX_TREE:
            raise Unreadable(f"the file is too large: a part of it unpacks to more than {MAX_TREE // 2**20} MB")
        with self._zip.open(entry) as part:
            return part.read(entry.file_size)  # without a size it would unpack everything first


def stream(source: IO[bytes], *tags: str) -> Iterator[Element]:
    """The elements with these names as each ends. They are emptied afterwards, which keeps memory flat."""
    for _, element in etree.iterparse(source, tag=tags, resolve_entities=False, remove_comments=True):
        yield element
        element.clear()


def attribute(element: Element | None, name: str) -> str | None:
    """In whatever namespace, since strict and transitional Office files differ in theirs."""
    if element is None:
        return None
    return next((str(value) for key, value in element.items() if str(key).rpartition("}")[2] == name), None)


def local_name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def raise_digits(elements: Iterable[Element]) -> None:
    for element in elements:
        if element.text and not len(element):
            element.text = raised(element.text)


def drop(elements: Iterable[Element]) -> None:
    """Removes elements, but not the text that follows each."""
    for element in list(elements):
        if (parent := element.getparent()) is None:
            continue
        if element.tail and (before := element.getprevious()) is not None:
            before.tail = (before.tail or "") + element.tail
        elif element.tail:
            parent.text = (parent.text or "") + element.tail
        parent.remove(element)
