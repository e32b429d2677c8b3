"""From the laid-out pages of a file to its Markdown."""

from crawler.formats.pdf.continuation import continue_tables, drop_doubts
from crawler.formats.pdf.headings import mark_headings
from crawler.formats.pdf.margins import drop_running_lines
from crawler.formats.pdf.model import Page, Paragraph, Table
from crawler.formats.pdf.paragraphs import body_of, finish_items, paragraphs_of
from crawler.formats.pdf.struck import with_strikes
from crawler.formats.pdf.structure import Bookmarks
from crawler.text.markup import PAGE_BREAK, escape_markdown, markdown_code, markdown_heading, markdown_table

_DEEPEST_LIST = 6


def markdown_of(pages: list[Page], bookmarks: Bookmarks) -> str:
    drop_doubts(pages)
    body = body_of(pages)
    drop_running_lines(pages, body.size)
    continue_tables(pages)
    blocks = [paragraphs_of(page.items, body) for page in pages]
    mark_headings(blocks, bookmarks, body)
    finish_items(blocks)
    texts = [escape_markdown(page.plain) or _page(each) for page, each in zip(pages, blocks, strict=True)]
    first_stamped = {page.stamp: number for number, page in reversed(list(enumerate(pages))) if page.stamp}
    for stamp, number in first_stamped.items():
        texts[number] = f"{texts[number]}\n\n{escape_markdown(stamp)}".lstrip("\n")
    return PAGE_BREAK.join(texts)


def _page(blocks: list[Paragraph | Table]) -> str:
    parts: list[str] = []
    open_items: list[tuple[float, int]] = []  # where each enclosing item begins, and the width of its marker
    before = ""
    for block in blocks:
        kind = ""
        if isinstance(block, Table):
            text = markdown_table(block.rows if block.header_rows else [[], *block.rows])
        elif not block.text:
            continue
        elif block.level:
            text = markdown_heading(block.level, block.text)
        elif block.code:
            text = markdown_code(block.text)
        elif block.marker:
            kind, text = "item", _item(block, open_items)
        else:
            kind, text = "line" * block.verbatim, escape_markdown(block.text)
        if kind != "item":
            open_items.clear()
        parts += "\n" if kind and kind == before else "\n\n", text
        before = kind
    return with_strikes("".join(parts[1:]))


def _item(block: Paragraph, open_items: list[tuple[float, int]]) -> str:
    line = block.lines[0]
    left = line.span.left - line.column.left
    while open_items and (left < open_items[-1][0] + 0.8 * line.span.size or len(open_items) >= _DEEPEST_LIST):
        open_items.pop()
    indent = " " * sum(width for _, width in open_items)
    open_items.append((left, len(block.marker) + 1))
    return f"{indent}{block.marker} {escape_markdown(block.text)}"
