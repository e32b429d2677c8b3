"""Tables whose rows and cells the file's tags name. Browsers, Word and Typst write such tags."""

from collections import defaultdict
from itertools import pairwise

from crawler.formats.pdf.cells import MAX_CELLS, Cell, table_of
from crawler.formats.pdf.lines import phrases_of
from crawler.formats.pdf.model import Drawing, Span, Table, TaggedCell, box_of

_LONGEST_CELL = 150  # words; a table with more in one cell lays out a page

_Extents = dict[int, tuple[float, float]]


def tagged_tables(words: list[Span], drawing: Drawing) -> tuple[list[Table], list[Span]]:
    """The tables, and the words outside them. One with upright rules is left: they show merged cells more surely."""
    found: dict[int, dict[TaggedCell, list[Span]]] = defaultdict(lambda: defaultdict(list))
    for word in words:
        if word.tag and word.tag.cell:
            found[word.tag.cell.table][word.tag.cell].append(word)
    tables: list[Table] = []
    taken: set[Span] = set()
    for texts in found.values():
        inside = [word for text in texts.values() for word in text]
        if not drawing.has_stroke_in(box_of(inside)) and not _lays_out(texts) and (table := _table(texts)):
            tables.append(table)
            taken.update(inside)
    return tables, [word for word in words if word not in taken] if taken else words


def _lays_out(texts: dict[TaggedCell, list[Span]]) -> bool:
    return any(len(text) > _LONGEST_CELL or (text[0].tag and text[0].tag.level) for text in texts.values())


def _table(texts: dict[TaggedCell, list[Span]]) -> Table | None:
    width = max(cell.row_length for cell in texts)
    rows = {row: n for n, row in enumerate(sorted({cell.row for cell in texts}))}
    if len(rows) < 2 or len(rows) * width > MAX_CELLS:
        return None
    boxes = {cell: box_of(text) for cell, text in texts.items()}
    extents: _Extents = {}
    for cell, box in boxes.items():
        if cell.row_length == width:
            left, right = extents.get(cell.place, (box.left, box.right))
            extents[cell.place] = min(left, box.left), max(right, box.right)
    cells = []
    for cell in sorted(texts):
        row, text = rows[cell.row], texts[cell]
        column = _column(cell, boxes[cell].left, boxes[cell].right, extents, width)
        spans = text if any(word.turned for word in text) else phrases_of(text)
        cells.append(Cell(range(row, row + cell.rows), range(column, min(column + cell.columns, width)), spans))
    places = [(row, column) for cell in cells for row in cell.rows if row < len(rows) for column in cell.columns]
    ordered = [extents[column] for column in sorted(extents)]
    if len(set(places)) < len(places) or len(ordered) < 2 or any(a[1] > b[0] + 2 for a, b in pairwise(ordered)):
        return None  # the tags and the page disagree
    box = box_of(span for cell in cells for span in cell.spans)
    lefts = dict.fromkeys(range(width), box.left)
    lefts.update({each.columns.start: each.spans[0].left for each in sorted(cells, key=lambda c: -c.spans[0].left)})
    return table_of(cells, [*lefts.values(), box.right], box, ruled=False)


def _column(cell: TaggedCell, left: float, right: float, extents: _Extents, width: int) -> int:
    """A short row lacks cells that merged ones cover, and PDFium hides those that are empty or on another page."""

    def overlap(first: int) -> float:
        known = [extents[n] for n in range(first, first + cell.columns) if n in extents]
        if not known:
            return 0.0
        start, end = known[0][0], known[-1][1]
        return min(right, end) - max(left, start) - abs(left + right - start - end) / 100

    last = min(cell.place + width - cell.row_length, width - cell.columns)
    return max(range(cell.place, last + 1), key=overlap, default=cell.place)
