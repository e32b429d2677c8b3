import pytest

from crawler.formats.registry import Formats
from tests.office_files import archive, make_docx


def test_extensions_that_are_not_read():
    for path in ("/logo.PNG", "/photo.jpg?w=300", "/a.tar.gz", "/site.css;v=2"):
        assert Formats().unread_extension("https://example.org" + path), path
    for path in ("/", "/a.PDF", "/get.php?file=a.jpg", "/node.js/", "/zip", "/cgi/a.pl"):
        assert not Formats().unread_extension("https://example.zip" + path), path


def test_a_skipped_format_is_known_by_name_and_by_bytes():
    formats = Formats(["pdf"])
    assert formats.unread_extension("https://example.org/a.pdf") == "pdf"
    assert formats.of_body(b"text/html", b"%PDF-1.4", "https://example.org/get") is None


PACKAGE, COMPOUND, PAGE = make_docx(""), b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", b"<!doctype html><title>Not found</title>"
BYTES = "application/octet-stream"


@pytest.mark.parametrize(
    ("path", "content_type", "attached", "head", "name"),
    [
        ("/a.XLSX", "text/plain", "", PACKAGE, "xlsx"),
        ("/get.php?id=1", "text/html", "", PACKAGE, "docx"),
        ("/get", BYTES, 'attachment; filename="a b.odp"', PACKAGE, "odp"),
        ("/get", "application/force-download", "", COMPOUND, "doc"),
        ("/a.docx", BYTES, "", COMPOUND, "docx"),
        ("/a.doc", "application/msword", "", b"\r\n{\\rtf1", "rtf"),
        ("/get", BYTES, "", archive({"photos/a.jpg": ""}), None),
        ("/get", BYTES, "attachment; filename=setup.msi", COMPOUND, None),
        ("/a.docx", "text/html", "", PAGE, "html"),
        ("/a.doc", "application/msword", "", PAGE, "html"),
        ("/a.docx", "text/plain", "", b"Not found", "docx"),
        ("/get", "text/csv", "attachment; filename=a.csv", b"<br />\n<b>Warning</b>", "html"),
        ("/get", "application/vnd.ms-excel", "", b"<html><table>", "xls"),
        ("/a.csv", "application/vnd.ms-excel", "", b"a;b", "csv"),
        ("/get", "text/html", "attachment; filename=x; filename*=UTF-8''%CE%B1.csv", b"a;b", "csv"),
        ("/get", "text/html", "inline; filename=a.html", b"Hello", "html"),
        ("/get", "text/csv; charset=utf-8", "", b"a;b", "csv"),
        ("/a.txt", BYTES, "", "a".encode("utf-16"), "txt"),
        ("/a.txt", "text/plain", "", b"\x7fELF\x02\0", None),
        ("/README", "text/plain", "", b"Read me", "txt"),
        ("/README.md", "text/plain", "", b'<p align="center">', "md"),
        ("/README.md", "text/html", "", PAGE, "html"),
        ("/robots.txt", "text/plain", "", b"Sitemap: /map", None),
        ("/?robots=1", "text/plain", "", b"# rules\nUser-agent: *", None),
        ("/.well-known/security.txt", "text/plain", "", b"Contact: a", None),
        ("/lab1.py", "text/plain", "", b"import os", None),
        ("/install", "text/plain", "", b"#!/bin/sh", None),
        ("/api.php", "text/plain", "", b'{"a": 1}', None),
        ("/source", "text/plain", "", PAGE, None),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_an_answer_is(path, content_type, attached, head, name):
    format = Formats().of_body(content_type.encode(), head, f"https://example.org{path}", attached.encode())
    assert (format and format.name) == name


def test_skipping_a_format_costs_no_other():
    formats = Formats(["docx", "md"])
    assert formats.of_body(b"", PACKAGE, "https://example.org/a.docx") is None
    assert formats.of_body(b"", PACKAGE, "https://example.org/get") in formats.files
    assert formats.unread_extension("https://example.org/a.docm") == "docm"
    assert not formats.unread_extension("https://example.org/wiki/README.md")
