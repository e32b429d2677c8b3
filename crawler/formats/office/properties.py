"""The title and dates that a file states of itself."""

from datetime import datetime
from typing import NamedTuple

from olefile import OleFileIO

from crawler.formats.office.package import Element, Package

_SUMMARY = "\x05SummaryInformation"
_CODE_PAGE, _TITLE, _CREATED, _SAVED = 1, 2, 12, 13
_CODECS = {65001: "utf-8", 1200: "utf-16-le", 10000: "mac-roman", 10006: "mac-greek"}


class Properties(NamedTuple):
    title: str = ""
    created: str = ""  # in ISO 8601
    modified: str = ""


def package_properties(package: Package, format: str) -> Properties:
    if format == "epub":
        name = next(
            (each.get("full-path", "") for each in package.xml("META-INF/container.xml").iter("{*}rootfile")), ""
        )
        root = package.xml(name)
        modified = (each.text for each in root.iter("{*}meta") if each.get("property") == "dcterms:modified")
        return Properties(_text(root, "title"), _text(root, "date"), next(modified, "") or "")
    if "meta.xml" in package:
        root = package.xml("meta.xml")
        return Properties(_text(root, "title"), _text(root, "creation-date"), _text(root, "date"))
    root = package.xml(package.related("", "core-properties"))
    return Properties(_text(root, "title"), _text(root, "created"), _text(root, "modified"))


def compound_properties(file: "OleFileIO[str]") -> Properties:
    values = file.getproperties(_SUMMARY, convert_time=True) if file.exists(_SUMMARY) else {}
    title, page = values.get(_TITLE) or "", values.get(_CODE_PAGE)
    if isinstance(title, bytes) and isinstance(page, int):
        title = title.decode(_CODECS.get(page & 0xFFFF, f"cp{page & 0xFFFF}"), "replace")
    dates = (value.isoformat() if isinstance(value := values.get(key), datetime) else "" for key in (_CREATED, _SAVED))
    return Properties(title if isinstance(title, str) else "", *dates)


def _text(root: Element, name: str) -> str:
    return next((each.text or "" for each in root.iter(f"{{*}}{name}")), "")
