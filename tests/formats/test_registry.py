from crawler.formats.registry import Formats


def test_extensions_that_are_not_read():
    for path in ("/logo.PNG", "/photo.jpg?w=300", "/a.tar.gz", "/site.css;v=2"):
        assert Formats().unread_extension("https://example.org" + path), path
    for path in ("/", "/a.PDF", "/get.php?file=a.jpg", "/node.js/", "/zip", "/cgi/a.pl"):
        assert not Formats().unread_extension("https://example.zip" + path), path


def test_a_skipped_format_is_known_by_name_and_by_bytes():
    formats = Formats(["pdf"])
    assert formats.unread_extension("https://example.org/a.pdf") == "pdf"
    assert formats.of_body(b"text/html", b"%PDF-1.4", "https://example.org/get") is None
