"""Tables whose rows and cells the file's tags name. Browsers, Word and Typst write such tags."""

from collections import defaultdict
from itertools import chain, groupby, pairwise
from operator import attrgetter, itemgetter

from crawler.formats.pdf.cells import MAX_CELLS, Cell, cell_phrases, lines_in, table_of
from crawler.formats.pdf.model import Box, Drawing, Span, Table, TaggedCell, box_of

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
        if drawing.has_stroke_in(box_of(inside)) or _lays_out(texts):
            continue
        if table := _table(texts) or _table(_by_filled_cells(texts)):
            tables.append(table)
            taken.update(inside)
    return tables, [word for word in words if word not in taken] if taken else words


def _lays_out(texts: dict[TaggedCell, list[Span]]) -> bool:
    return any(len(text) > _LONGEST_CELL or (text[0].tag and text[0].tag.level) for text in texts.values())


def _by_filled_cells(texts: dict[TaggedCell, list[Span]]) -> dict[TaggedCell, list[Span]]:
    """Chromium may put other elements among a row's cells, and then their places are not their columns."""
    rows = (list(cells) for _, cells in groupby(sorted(texts), attrgetter("row")))
    return {cell._replace(place=n, row_length=len(row)): texts[cell] for row in rows for n, cell in enumerate(row)}


def _table(texts: dict[TaggedCell, list[Span]]) -> Table | None:
    width = max(cell.row_length for cell in texts)
    rows = {row: n for n, row in enumerate(sorted({cell.row for cell in texts}))}
    if len(rows) * width > MAX_CELLS:
        return None
    extents = _extents(texts, width)
    cells = []
    for cell, text in sorted(texts.items(), key=itemgetter(0)):
        row, column = rows[cell.row], _column(cell, box_of(text), extents, width)
        spans = cell_phrases(text)
        cells.append(Cell(range(row, row + cell.rows), range(column, min(column + cell.columns, width)), spans))
    if not _agrees_with_page(cells, extents, len(rows)):
        return None
    box = box_of(chain.from_iterable(texts.values()))
    table = table_of(cells, _edges(cells, box, width), box, ruled=False)
    if len(rows) == 1:
        table.doubt = lines_in(cells, box)
    return table


def _extents(texts: dict[TaggedCell, list[Span]], width: int) -> _Extents:
    """Of the columns, as the rows that have all their cells show them."""
    columns: dict[int, list[Span]] = defaultdict(list)
    for cell, text in texts.items():
        if cell.row_length == width:
            columns[cell.place] += text
    return {column: box_of(columns[column])[::2] for column in sorted(columns)}


def _agrees_with_page(cells: list[Cell], extents: _Extents, height: int) -> bool:
    """Its columns stand side by side, and no two cells claim one place."""
    places = [(row, column) for cell in cells for row in cell.rows if row < height for column in cell.columns]
    apart = all(one[1] <= other[0] + 2 for one, other in pairwise(extents.values()))
    return len(extents) > 1 and apart and len(set(places)) == len(places)


def _edges(cells: list[Cell], box: Box, width: int) -> list[float]:
    edges = [box.right] * (width + 1)
    for cell in cells:
        edges[cell.columns.start] = min(edges[cell.columns.start], cell.spans[0].left)
    return edges


def _column(cell: TaggedCell, box: Box, extents: _Extents, width: int) -> int:
    """A short row lacks cells that merged ones cover, and PDFium hides those that are empty or on another page."""

    def overlap(first: int) -> float:
        known = [extents[n] for n in range(first, first + cell.columns) if n in extents]
        if not known:
            return 0.0
        start, end = known[0][0], known[-1][1]
        return min(box.right, end) - max(box.left, start) - abs(box.left + box.right - start - end) / 100

    last = min(cell.place + width - cell.row_length, width - cell.columns)
    return max(range(cell.place, last + 1), key=overlap, default=cell.place)
