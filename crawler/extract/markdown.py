"""Writes the main content as Markdown that holds no HTML."""

import re
from urllib.parse import quote

from turbohtml import Element, Markdown

from crawler.extract.characters import printable
from crawler.extract.links import Resolver
from crawler.extract.tables import square_tables

_MAX_NESTING = 7  # of lists and quotations; the renderer writes HTML for much deeper ones


def _struck(element: Element, text: str) -> str:
    """A struck date must not read as a valid one."""
    return f"~~{text}~~" if text.strip() and "\n" not in text else text


_STYLE = Markdown(
    images=Markdown.Images(mode="ignore"),
    links=Markdown.Links(autolink=False),
    tables=Markdown.Tables(cell_blocks="text"),
    escaping=Markdown.Escaping(underscores=False),
    strip=("b", "strong", "i", "em"),
    converters=dict.fromkeys(("s", "del", "strike"), _struck),
)
# Browsers show these as blocks, and the renderer would run them together.
_RENAMED = dict.fromkeys(("center", "form", "fieldset", "legend", "hgroup", "marquee"), "div")
_RENAMED |= {"dir": "ul", "xmp": "pre", "listing": "pre", "plaintext": "pre"}
_NESTING = ("ul", "ol", "menu", "blockquote")
_RAW_NESTING = re.compile(r"</(?:ul|ol|menu|blockquote)>")
_PERMALINK_SIGNS = frozenset({"¶", "#", "§", "🔗", "↩", "↑"})
_FENCE = re.compile(r"[ >]*(?:(?:[-*+]|\d+[.)]) +[ >]*)*(`{3,})[^`]*")
_SPACE_ENTITY = re.compile(r"(?<!\\)&#(?:32|133|160|5760|819[2-9]|820[0-2]|823[239]|8287|12288);")
_RAW_CODE_TAG = re.compile(r"\\.|`[^`]*`|(</?code>)")
_EMPTY_MARKUP = " \t>-*+#\\"
_LINK_TARGET = re.compile(r"\]\((?:https?|mailto):[^)\s]*\)")


def write_markdown(root: Element, resolver: Resolver) -> tuple[str, str]:
    """The text, and the targets of its links as they are written, one a line."""
    for element in list(root.iter_elements(_RENAMED, include_self=True)):
        element.tag = _RENAMED[element.tag]
    written = _resolve_links(root, resolver)
    square_tables(root)
    text = root.to_markdown(_STYLE)
    if _RAW_NESTING.search(text):
        _flatten_deep_nesting(root)
        text = root.to_markdown(_STYLE)
    return _tidy(printable(text)), "\n".join(written)


def prose_of(markdown: str) -> str:
    """Without code blocks and link targets, which are in no language."""
    return _LINK_TARGET.sub("]", "".join(markdown.split("```")[::2]))


def _resolve_links(root: Element, resolver: Resolver) -> list[str]:
    written: list[str] = []
    for link in list(root.iter_elements("a")):
        href, text = (link.attr("href") or "").strip(), link.text.strip()
        url = None
        if href.startswith("#"):
            if text in _PERMALINK_SIGNS:
                link.clear()
        elif href and text:
            if target := resolver.resolve(href):
                url = target.url
                written.append(target.written)
            elif href[:7].lower() == "mailto:" and href[7:]:
                url = "mailto:" + quote(printable(href[7:]), "@?=&%+,;")
                written.append(url)
        if url is None:
            link.tag = "span"
            continue
        attributes = link.attrs
        attributes["href"] = url.replace("(", "%28").replace(")", "%29")  # so that the first ")" ends the target
        if "title" in attributes:
            del attributes["title"]
    return written


def _flatten_deep_nesting(root: Element) -> None:
    depths: dict[Element | None, int] = {}
    for element in root.iter_elements(_NESTING, include_self=True):
        outer = element.parent.closest(",".join(_NESTING)) if isinstance(element.parent, Element) else None
        depths[element] = depths.get(outer, 0) + 1
    for nested, depth in depths.items():
        if nested and depth > _MAX_NESTING:
            nested.tag = "div"


def _tidy(text: str) -> str:
    """Drops what empty elements and spacers leave behind. Code blocks stay as they are."""
    lines: list[str] = []
    fence = ""
    for line in text.split("\n"):
        if fence:
            if fence in line and line.lstrip(" >") == fence:
                fence = ""
        elif "```" in line and (opening := _FENCE.fullmatch(line)):
            fence = opening[1]
        else:
            if "&#" in line:
                line = _SPACE_ENTITY.sub("", line)
            if "</code>" in line:  # the renderer's way to write code that touches other code
                line = _RAW_CODE_TAG.sub(lambda found: "" if found[1] else found[0], line)
            if not line.strip(_EMPTY_MARKUP) and line != "---":
                line = line.rstrip(" \\") if line.lstrip().startswith(">") else ""
                if not lines or lines[-1] == line:
                    continue
        lines.append(line)
    text = "\n".join(lines).strip()
    return text if text.strip("->\n") else ""
