"""Builds HTML in which every string is text, unless it was built here."""

from collections.abc import Iterable, Sequence
from html import escape

from crawler.output.terminal import CONTROLS, readable_url


class Html(str):
    """Markup that needs no more escaping."""


def join(*children: object) -> Html:
    """Lists and generators are flattened, and None is left out."""
    return Html("".join(map(_markup, children)))


def tag(name: str, *children: object, **attributes: object) -> Html:
    """In an attribute's name, `_` stands for a hyphen, or ends a Python keyword."""
    written = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{escape(str(value))}"'
        for key, value in attributes.items()
        if value is not None
    )
    return Html(f"<{name}{written}>{join(*children)}</{name}>")


def link(url: str) -> Html:
    shown = readable_url(url)
    return tag("a", shown, href=url, rel="noreferrer") if url.startswith(("http://", "https://")) else join(shown)


def table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> Html:
    values = list(rows)
    classes = ["number" if isinstance(value, int | float) else None for value in (values[0] if values else headings)]

    def row(cell: str, contents: Sequence[object]) -> Html:
        return tag("tr", [tag(cell, value, class_=class_) for value, class_ in zip(contents, classes, strict=True)])

    body = tag("tbody", [row("td", contents) for contents in values])
    return tag("div", tag("table", tag("thead", row("th", headings)), body), class_="scroll")


def _markup(child: object) -> str:
    if isinstance(child, Html):
        return child
    if isinstance(child, str):
        return escape(CONTROLS.sub(" ", child))
    if isinstance(child, int | float):
        return f"{child:,}"
    if isinstance(child, Iterable):
        return join(*child)
    return "" if child is None else escape(str(child))
