"""Files that are text: plain, CSV, Markdown, and HTML that was exported under the name of an Office file."""

import csv
import re
from collections import Counter
from io import StringIO
from itertools import islice

from turbohtml import parse
from turbohtml.detect import Detection, detect
from w3lib.encoding import resolve_encoding

from crawler.formats.errors import Unreadable
from crawler.formats.html.inventory import Inventory
from crawler.formats.html.links import LinkResolver
from crawler.formats.html.markdown import write_markdown
from crawler.formats.html.visibility import remove_invisible
from crawler.formats.office.grid import Cell, table_blocks
from crawler.formats.office.inlines import WEB_LINK, cell_text, clean, paragraph
from crawler.formats.office.limits import MAX_CHARACTERS, check_cells, check_characters
from crawler.text.markup import escape_inline

_FROM_OFFICE = Detection(excluded=frozenset({"KOI8-R", "KOI8-U"}))  # for which Greek in capitals would be taken
_LINE_END = re.compile("\r\r\n|\r\n?|[\v\x85\u2028\u2029]")
_PARAGRAPH_END = re.compile(r"\n\s*\n|\f")
_SEPARATORS = ";\t,|"  # where two fit equally, the comma is more likely part of a number
_STATED_SEPARATOR = re.compile(r'"?sep=(.)"?\n', re.IGNORECASE)
_SAMPLE_ROWS = 200
_DECIMAL = re.compile(r"-?[\d.]+,\d+ ?[%€]?")
_FRONT_MATTER = re.compile(r"(---|\+\+\+) *\n(\w[\w-]* *[:=].*?)\n\1 *(?:\n|$)", re.DOTALL)
_FRONT_TITLE = re.compile(r"""^title *[:=] *["']?(.*?)["']? *$""", re.MULTILINE)
_REVIEW_MARKS = ".msoDel, .msoMoveFrom, del[datetime], .MsoCommentReference, .MsoCommentText, .msocomanchor, .msocomtxt"
_FOOTNOTE = re.compile(r"^\[\^", re.MULTILINE)


def decoded(body: bytes, charset: str | None, format: str) -> str:
    """Servers put UTF-8 or Latin-1 on all their files by default, so only another charset counts as declared."""
    check_characters(len(body) // 4)
    found, declared = detect(body, None if format in ("txt", "md") else _FROM_OFFICE), resolve_encoding(charset or "")
    trusted = declared and not declared.startswith(("utf", "cp1252")) and not found.bom and found.encoding != "UTF-8"
    text = body.decode((declared if trusted else found.codec) or "utf-8", "replace").removeprefix("\ufeff")
    check_characters(len(text))
    return _LINE_END.sub("\n", text)


def text_blocks(text: str) -> list[str]:
    return [block for part in _PARAGRAPH_END.split(text) if (block := paragraph(escape_inline(clean(part))))]


def csv_blocks(text: str) -> list[str]:
    csv.field_size_limit(MAX_CHARACTERS)
    if stated := _STATED_SEPARATOR.match(text):
        separator, text = stated[1], text[stated.end() :]
    else:
        separator = _separator(text[:200_000])
    cells: list[Cell] = []
    for row, values in enumerate(csv.reader(StringIO(text), delimiter=separator, skipinitialspace=True)):
        cells += (
            Cell(row, column, shown) for column, value in enumerate(values) if value and (shown := cell_text(value))
        )
        check_cells(len(cells))
    return table_blocks(cells)


def _separator(sample: str) -> str:
    """The one that gives most rows the same number of cells."""

    def agreement(separator: str) -> float:
        rows = csv.reader(StringIO(sample), delimiter=separator, skipinitialspace=True)
        widths = Counter(map(len, islice(filter(None, rows), _SAMPLE_ROWS)))
        return max((count for width, count in widths.items() if width > 1), default=0) / (widths.total() or 1)

    best = max(_SEPARATORS, key=agreement)
    if best == "," or not agreement(best):
        lines = sample.split("\n")[:_SAMPLE_ROWS]
        if "," not in lines[0] and all(_DECIMAL.fullmatch(line) for line in lines if "," in line):
            return ";"  # one column, under one label, of numbers with a decimal comma
    return best if agreement(best) >= 0.2 else ","


def read_markdown(text: str) -> tuple[str, str]:
    """Its title, and its text written anew, so that it holds no HTML and has one way to write a heading."""
    from markdown_it import MarkdownIt

    title = ""
    if front := _FRONT_MATTER.match(text):
        title, text = "".join(_FRONT_TITLE.findall(front[2])[:1]), text[front.end() :]
    text = _FOOTNOTE.sub(r"\\[^", text)  # else the note would be taken for the target of a link
    return title, read_html(MarkdownIt().enable(["table", "strikethrough"]).render(text))


def read_html(html: str) -> str:
    if (body := parse(html).find("body")) is None:
        raise Unreadable("the file's text is in frames that are other files")
    for element in body.select(_REVIEW_MARKS):
        element.extract()
    remove_invisible(Inventory(body))
    for link in list(body.iter_elements("a")):
        if not WEB_LINK.match(link.attr("href") or ""):
            link.tag = "span"
    return write_markdown(body, LinkResolver("https://file.invalid/", None, "utf-8", False)).text
