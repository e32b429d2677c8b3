import pytest
from scrapy.http import HtmlResponse

from crawler.formats.html.encoding import likely_encoding

ESPERANTO = "Ĉiuĵaŭde niaj ĝentilaj ŝoforoj aŭskultas la ĥoron. " * 3
RUSSIAN = "Каждый четверг наши водители слушают хор в маленьком доме у реки. " * 3


@pytest.mark.parametrize(
    ("language", "content_type", "body", "likely"),
    [
        ("eo", None, ESPERANTO.encode("iso8859-3"), "iso8859-3"),
        (None, None, ESPERANTO.encode("iso8859-3"), None),
        ("eo", None, ESPERANTO.encode(), None),
        ("eo", None, RUSSIAN.encode("cp1251"), None),
        ("eo", "text/html; charset=latin1", b"S\xe3o Paulo", None),
        ("eo", None, b"<meta charset=latin1>S\xe3o Paulo", None),
    ],
)
def test_only_a_latin_guess_gives_way(language: str, content_type: str | None, body: bytes, likely: str | None) -> None:
    guessed = HtmlResponse("https://example.org/", headers={"Content-Type": content_type or ""}, body=body).encoding
    assert likely_encoding(language, guessed, content_type, body) == likely
