"""The usual answers of a site."""

from collections.abc import Iterable, Mapping
from html import escape

from crawler.demo.pdf import Rows, pdf_bytes
from crawler.demo.server import Reply
from crawler.demo.word import WORD_TYPE, word_bytes


def page(title: str, main: str, *, language: str = "en", head: str = "", menu: str = "", footer: str = "") -> Reply:
    """Only `title` is escaped; the rest is HTML."""
    return Reply(
        f'<!doctype html><html lang="{language}"><head><meta charset="utf-8"><title>{escape(title)}</title>{head}'
        f"</head><body><nav>{menu}</nav><main><h1>{escape(title)}</h1>{main}</main><footer>{footer}</footer>"
        "</body></html>"
    )


def links(targets: Mapping[str, str] | Iterable[str]) -> str:
    """A list of links, from URLs or from a mapping of URLs to link texts."""
    texts = targets if isinstance(targets, Mapping) else {target: target for target in targets}
    items = "".join(f'<li><a href="{escape(url)}">{escape(text)}</a></li>' for url, text in texts.items())
    return f"<ul>{items}</ul>"


def pdf(*pages: str, title: str = "", producer: str = "Rampilo", table: Rows = ()) -> Reply:
    return Reply(pdf_bytes(*pages, title=title, producer=producer, table=table), content_type="application/pdf")


def word(heading: str, *paragraphs: str) -> Reply:
    return Reply(word_bytes(heading, *paragraphs), content_type=WORD_TYPE)


def plain(text: str) -> Reply:
    return Reply(text, content_type="text/plain; charset=utf-8")


def redirect(location: str, status: int = 301) -> Reply:
    return Reply(status=status, headers={"Location": location})


def sitemap(urls: Mapping[str, str | None] | Iterable[str]) -> Reply:
    """From URLs, or from a mapping of URLs to their `lastmod`."""
    dates = urls if isinstance(urls, Mapping) else dict.fromkeys(urls)
    entries = "".join(
        f"<url><loc>{escape(url)}</loc>{f'<lastmod>{date}</lastmod>' if date else ''}</url>"
        for url, date in dates.items()
    )
    return Reply(
        '<?xml version="1.0" encoding="UTF-8"?>'
        f'<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</urlset>',
        content_type="application/xml",
    )
