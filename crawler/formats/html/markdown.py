"""Writes the main content as Markdown that holds no HTML."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from operator import itemgetter
from typing import Any, NamedTuple
from urllib.parse import quote, unquote

from turbohtml import Axis, Element, Markdown, Node, Text
from turbohtml.detect import is_normalized, normalize

from crawler.core.urls import route_of
from crawler.formats.html.fillers import without_fillers
from crawler.formats.html.formulas import mark_heights, unescape_tex
from crawler.formats.html.links import LinkResolver, Target, link_text
from crawler.formats.html.lists import label_items
from crawler.formats.html.margin_record import Doubt
from crawler.formats.html.measures import names_a_file
from crawler.formats.html.scripted import href_of
from crawler.formats.html.tables import square_tables
from crawler.formats.html.unlikely_lines import lines_missing
from crawler.text.characters import SEAM, printable
from crawler.text.titles import useful_link_text

_MAX_NESTING = 7  # of lists and quotations; the renderer writes HTML for much deeper ones


class _Style(Markdown):
    """The library flattens its options anew for each call, which takes a third as long as writing a small page."""

    @cached_property
    def _options(self) -> dict[str, Any]:
        return super()._unpack()

    def _unpack(self) -> dict[str, Any]:
        return self._options


_STYLE = _Style(
    images=Markdown.Images(mode="ignore"),
    links=Markdown.Links(autolink=False),
    tables=Markdown.Tables(cell_blocks="text"),
    escaping=Markdown.Escaping(underscores=False),
    strip=("b", "strong", "i", "em"),
)
# Browsers show these as blocks, and the renderer would run them together.
_RENAMED = dict.fromkeys(("center", "form", "fieldset", "legend", "hgroup", "marquee"), "div")
_RENAMED |= {"dir": "ul", "xmp": "pre", "listing": "pre", "plaintext": "pre"}
_SPECIAL = (*_RENAMED, "sup", "sub", "ol", "table")
_NESTING = ("ul", "ol", "menu", "blockquote")
_RAW_NESTING = re.compile(r"</(?:ul|ol|menu|blockquote)>")
_PERMALINK_SIGNS = frozenset({"¶", "#", "§", "🔗", "↩", "↩\ufe0e", "↑"})
_FENCE = "```"
_SEAMS = re.compile(f"{SEAM}.")  # with a letter, it is a paragraph before and after each doubtful block
_OPENINGS = tuple(f"{doubt}\n" for doubt in Doubt)
NO_SEAMS = "li, dd, dt, td, th, blockquote, pre, code, a, p, h1, h2, h3, h4, h5, h6, ul, ol, dl, table, s, del"
_SPACER = r"&#(?:32|133|160|5760|819[2-9]|820[0-2]|823[239]|8287|12288);"  # how spaces at a line's ends are written
_EMPTY_BLOCK = rf"(?!---\n)[ >]*+(?:[-*+#\\ ]|{_SPACER})++"
_EMPTY_LINE = re.compile(rf"\n(?:(?=\n\n)|\n{_EMPTY_BLOCK}(?=\n\n)|{_EMPTY_BLOCK}(?=\n))")
# The renderer escapes the start of "2.500" and of "-5", though only a space after the sign would open a list.
_NEEDLESS_ESCAPE = re.compile(r"(\n(?:[ >]|[-*+] |\d++[.)] )*+\d*+)\\(?=[-+.)#]\w)")
# Unless it is escaped or quoted.
_STRAY_SPACERS = re.compile(rf"&(?<!\\&)(?:(?<!`&){_SPACER[1:]}|{_SPACER[1:]}(?!`))(?:{_SPACER})*")
# Where Markdown's own marks would be ambiguous, the renderer writes tags. Escapes and code spans are passed over.
_INLINE_TAG = re.compile(r"(\\.|`[^`\n]*+`)|</?(code|br|s|del|strike)>")
_ANY_INLINE_TAG = re.compile(r"<(?:/(?:code|s|del|strike)|br)>")
_TAG_MARKS = {"code": "", "br": " "} | dict.fromkeys(("s", "del", "strike"), "~~")  # a struck date must read as struck


class Written(NamedTuple):
    text: str
    prose: str  # the text without its code blocks, which are in no language
    links: str  # the targets of the links as the page writes them, one a line
    blocks: list[tuple[str, Doubt | None]]  # the text in parts
    unlikely: frozenset[int]  # the numbers of the lines that the model doubts


def write_markdown(
    root: Element,
    resolver: LinkResolver,
    doubts: Iterable[tuple[list[Node], Doubt]] = (),
    is_article: bool = False,
    unlikely: Sequence[Node] = (),
) -> Written:
    """`doubts` are runs of siblings that are to be parts of their own. The lines of `unlikely` are noted."""
    _add_seams(doubts)
    special: defaultdict[str, list[Element]] = defaultdict(list)
    for element in list(root.iter_elements(_SPECIAL, include_self=True)):
        if (tag := element.tag) in _RENAMED:
            element.tag = _RENAMED[tag]
        else:
            special[tag].append(element)
    mark_heights(special["sup"] + special["sub"])
    written = _resolve_links(root, resolver)
    for ordered in special["ol"]:
        label_items(ordered)
    square_tables(special["table"])
    text = root.to_markdown(_STYLE)
    if "<" in text and _RAW_NESTING.search(text):
        _flatten_deep_nesting(root)
        text = root.to_markdown(_STYLE)
    if not is_normalized("NFC", text):  # turbohtml's test takes under half the time of unicodedata's
        _compose_accents(root)
        text = root.to_markdown(_STYLE)
    prose, blocks = _in_blocks(text, is_article)
    text = "\n\n".join([piece for piece, _ in blocks])
    missing = frozenset[int]()
    if unlikely:
        for node in unlikely:
            node.extract()
        rest = _in_blocks(root.to_markdown(_STYLE), is_article)[1]
        missing = lines_missing(text, "\n".join([piece for piece, _ in rest]))
    if SEAM in prose:
        prose = _SEAMS.sub("", prose.partition(SEAM + Doubt.BESIDE)[0])
    return Written(text if text.strip("->\n ") else "", prose, "\n".join(written), blocks, missing)


def _add_seams(doubts: Iterable[tuple[list[Node], Doubt]]) -> None:
    for run, doubt in doubts:
        if isinstance(parent := run[0].parent, Element) and not parent.closest(NO_SEAMS):
            run[0].insert_before(Element("p", None, [Text(SEAM + doubt)]))
            run[-1].insert_after(Element("p", None, [Text(SEAM + "-")]))


def _in_blocks(markdown: str, is_article: bool) -> tuple[str, list[tuple[str, Doubt | None]]]:
    """The prose, and the text in parts."""
    parts = _split(f"\n\n{printable(markdown)}\n\n", _FENCE)
    prose = _tidy("\0".join(parts[::2]))
    if is_article:
        prose = without_fillers(prose)
    parts[::2] = prose.split("\0", len(parts) // 2)
    blocks = [(text, doubt) for piece, doubt in _pieces(_FENCE.join(parts)) if (text := piece.strip())]
    while blocks and blocks[-1][0].endswith("---") and blocks[-1][0][-4:-3] in "\n":
        piece, doubted = blocks.pop()
        blocks += [(piece, doubted)] if (piece := piece[:-3].rstrip()) else []
    return prose, blocks


def _split(text: str, mark: str) -> list[str]:
    """One character is found ten times sooner than a text is split."""
    return text.split(mark) if mark[0] in text else [text]


def _pieces(text: str) -> Iterator[tuple[str, Doubt | None]]:
    """Cuts at the seams. Of blocks that nest, the inner one's kind holds."""
    first, *rest = _split(text, SEAM)
    yield first, None
    inside: list[Doubt] = []
    for piece in rest:
        if piece[:2] in _OPENINGS:
            inside.append(Doubt(piece[0]))
        elif inside:
            inside.pop()
        yield piece[1:] if piece[:2] in (*_OPENINGS, "-\n", "-") else piece, inside[-1] if inside else None


def _resolve_links(root: Element, resolver: LinkResolver) -> list[str]:
    written: list[str] = []
    named: set[str] | None = None
    for link in root.select("a[href]"):
        href = (href_of(link) or "").strip()
        if href[:1] == "#" and not (href[1:2] in "/!" and route_of(href)):
            _unlink_anchor(link)
            continue
        if not (text := link.text.strip()) and (_needs_label(href) or _fills_a_cell(link)):
            named = _hrefs_in_words(root) if named is None else named
            if href not in named:  # an icon often stands beside a link in words
                named.add(href)
                link.text = text = _icon_label(link, href)
        if not (href and text and (target := resolver.resolve(href) or _contact_target(href))):
            link.tag = "span"
            continue
        url = target.url
        written.append(target.written)
        attributes = link.attrs
        attributes["href"] = url.replace("(", "%28").replace(")", "%29")  # so that the first ")" ends the target
        if "title" in attributes:
            del attributes["title"]
    return written


def _unlink_anchor(link: Element) -> None:
    if link.text.strip() in _PERMALINK_SIGNS:
        link.clear()
    link.tag = "span"


def _hrefs_in_words(root: Element) -> set[str]:
    return {(href_of(each) or "").strip() for each in root.select("[href]") if any(each.stripped_strings)}


def _contact_target(href: str) -> Target | None:
    scheme, _, address = href.partition(":")
    if not address or (scheme := scheme.lower()) not in ("mailto", "tel"):
        return None
    url = f"{scheme}:" + quote(printable(address.replace(" ", "") if scheme == "tel" else address), "@?=&%+,;")
    return Target(url, url, wanted=False, viewed_file=None)


def _needs_label(href: str) -> bool:
    return names_a_file(href) or href.startswith("tel:") or (href.startswith("mailto:") and "@" in _last_part(href))


def _fills_a_cell(icon: Element) -> bool:
    """In a table of data, as the way to each course's site does."""
    cell = icon.closest("td")
    if not cell or len(cell.find_all("a", limit=2)) > 1 or any(cell.stripped_strings):
        return False
    first_cells = islice((cell.closest("table") or cell).iter_elements(("th", "td")), 2)
    return any(each.tag == "th" for each in first_cells) and useful_link_text(link_text(icon))


def _icon_label(link: Element, href: str) -> str:
    label = link_text(link)
    return label if useful_link_text(label) and not href.startswith("mailto:") else _last_part(href)


def _last_part(href: str) -> str:
    """A file's name, or an address."""
    return unquote(href.removeprefix("mailto:").partition("#")[0].partition("?")[0].rpartition("/")[2])


def _flatten_deep_nesting(root: Element) -> None:
    depths: dict[Element | None, int] = {}
    for element in root.iter_elements(_NESTING, include_self=True):
        outer = element.parent.closest(",".join(_NESTING)) if isinstance(element.parent, Element) else None
        depths[element] = depths.get(outer, 0) + 1
    for nested, depth in depths.items():
        if nested and depth > _MAX_NESTING:
            for part in (nested, *nested.find_all("li", axis=Axis.CHILDREN)):
                part.tag = "div"


def _compose_accents(root: Element) -> None:
    """In the tree, since one character composes to a backtick, which the renderer must escape."""
    for node in list(root.descendants):
        if isinstance(node, Text):
            node.data = normalize("NFC", node.data)


def _tidy(text: str) -> str:
    """Drops what empty elements and spacers leave behind."""
    text = _EMPTY_LINE.sub("", text)
    if "\\" in text:
        text = _NEEDLESS_ESCAPE.sub(itemgetter(1), text)
    if "&" in text:
        text = _STRAY_SPACERS.sub(_space_between_words, text)
    if "<" in text and _ANY_INLINE_TAG.search(text):
        text = "\n".join([_INLINE_TAG.sub(_as_mark, line) if "<" in line else line for line in text.split("\n")])
    return unescape_tex(text)


def _as_mark(found: re.Match[str]) -> str:
    return found[1] or _TAG_MARKS[found[2]]


def _space_between_words(spacers: re.Match[str]) -> str:
    around = spacers.string[spacers.start() - 1] + spacers.string[spacers.end() : spacers.end() + 1]
    return "" if " " in around or "\n" in around else " "
