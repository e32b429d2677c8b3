"""Tables whose cells are drawn. Where a rule is missing, a cell is merged with its neighbour."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from crawler.formats.pdf.cells import (
    Cell,
    cell_phrases,
    column_extents,
    is_chart,
    is_number,
    lines_in,
    record_cuts,
    table_of,
)
from crawler.formats.pdf.grids import Grid, grids_of
from crawler.formats.pdf.lines import MARKER, phrases_of, rows_of
from crawler.formats.pdf.model import Drawing, Span, Table

MAX_RULES = 2000


def ruled_tables(words: list[Span], drawing: Drawing) -> tuple[list[Table], list[Span]]:
    """The tables, and the words outside them."""
    tables: list[Table] = []
    if len(drawing.levels) + len(drawing.uprights) > MAX_RULES:
        return tables, words
    for grid in sorted(grids_of(drawing), key=lambda each: each.box.bottom - each.box.top):
        left, top, right, bottom = box = grid.box
        inside = [word for word in words if top < word.middle < bottom and left < (word.left + word.right) / 2 < right]
        if len(inside) < 2 or any(box.holds(table.box.left + 5, table.box.top + 5) for table in tables):
            continue
        if _is_decoration(grid, words, drawing):
            continue
        if found := _table(grid, inside + _words_sticking_out(grid, inside, words)):
            tables.append(found[0])
            words = [word for word in words if word not in found[1]]
    return tables, words


def _is_decoration(grid: Grid, words: list[Span], drawing: Drawing) -> bool:
    """Shaded rows or a boxed one of an unruled table, or the grid of a chart."""
    is_slight = len(grid.ys) == 2 or not drawing.has_stroke_in(grid.box)
    return (is_slight and _has_rows_around(grid, words)) or is_chart(grid.box, drawing.curves)


def _has_rows_around(grid: Grid, words: list[Span]) -> bool:
    box, columns = grid.box, min(len(grid.xs) - 1, 3)
    near = [word for word in words if box.left < word.left < box.right]
    near = [word for word in near if 0 < box.top - word.middle < 50 or 0 < word.middle - box.bottom < 50]
    rows = (row for row in rows_of(phrases_of(near)) if len(row) > 2)
    return any(len({bisect_left(grid.xs, span.left) for span in row}) >= columns for row in rows)


def _words_sticking_out(grid: Grid, inside: list[Span], words: list[Span]) -> list[Span]:
    """Where a page's end cuts a merged cell, a spreadsheet may draw its text just beyond the table's open end."""
    hidden = []
    for edge, column in grid.open_ends():
        left, right, y = grid.xs[column], grid.xs[column + 1], grid.ys[edge]
        found = [word for word in words if left < word.left and word.right < right and (word.middle > y) == (edge > 0)]
        found = [word for word in found if inside[0].order - 100 < word.order < inside[-1].order]
        if found and found[-1].order - found[0].order < sum(len(word.text) + 2 for word in found):
            for word in found:
                word.base += y + (-1 if edge else 1) - word.middle
                word.turned = True  # so that they are read as drawn
            hidden += found
    return hidden


def _table(grid: Grid, words: list[Span]) -> tuple[Table, set[Span]] | None:
    cells = _without_captions(_cells(grid, words), len(grid.xs) - 1)
    filled = [cell for cell in cells if cell.spans]
    if len({cell.columns[0] for cell in filled}) < 2 or not _is_filled_like_a_table(cells):
        return None
    taken = {word for cell in filled for word in cell.spans}
    top, bottom = grid.ys[min(cell.rows[0] for cell in filled)], grid.ys[max(cell.rows.stop for cell in filled)]
    box = grid.box._replace(top=top, bottom=bottom)
    for cell in filled:
        cell.spans = cell_phrases(cell.spans)
    filled, xs = _with_unruled_columns(filled, grid.xs)
    table = table_of(_with_unruled_rows(filled, grid.ys), xs, box, ruled=True)
    if len(table.edges) == len(grid.xs):
        table.merged_columns |= {column for _, column in grid.open_ends()}
    if len(table.rows) == 1:
        if not grid.is_one_boxed_row():
            return None
        table.doubt = lines_in(filled, box)
    return table, taken


def _cells(grid: Grid, words: list[Span]) -> list[Cell]:
    height, width = len(grid.ys) - 1, len(grid.xs) - 1
    placed: dict[tuple[int, int], list[Span]] = defaultdict(list)
    place, before = (0, 0), None
    for word in words:
        # A spreadsheet draws a text that is too long for its cell whole, and hides the end.
        if not (
            before and word.typed_space and word.base == before.base and 0 < word.left - before.right < 0.33 * word.size
        ):
            x = min((word.left + word.right) / 2, word.left + 2 * word.size)
            place = bisect_left(grid.ys, word.middle) - 1, max(bisect_left(grid.xs, x) - 1, 0)
        placed[place].append(word)
        before = word
    cells: list[Cell] = []
    above: dict[range, Cell] = {}
    for row in range(height):
        here = {}
        for columns in _stretches(grid, row, [placed.get((row, column), []) for column in range(width)]):
            spans = [word for column in columns for word in placed.get((row, column), ())]
            cell = above.get(columns)
            if (
                cell
                and not any(grid.parts_rows(row, column) for column in columns)
                and not _are_apart(cell.spans, spans, grid.ys[row - 1 : row + 2])
            ):
                cell.rows = range(cell.rows.start, row + 1)
                cell.spans += spans
            else:
                cells.append(cell := Cell(range(row, row + 1), columns, spans))
            here[columns] = cell
        above = here
    return cells


def _stretches(grid: Grid, row: int, places: list[list[Span]]) -> Iterator[range]:
    """The cells of one row. Texts with a wide gap between them are apart even without a rule."""
    drawn = [0, *(column for column in range(1, len(places)) if grid.parts_columns(row, column)), len(places)]
    for start, end in pairwise(drawn):
        filled = [column for column in range(start, end) if places[column]]
        for one, other in pairwise(filled):
            gap = min(word.left for word in places[other]) - max(word.right for word in places[one])
            if gap > places[other][0].size:
                yield range(start, other)
                start = other
        yield range(start, end)


def _are_apart(upper: list[Span], lower: list[Span], edges: list[float]) -> bool:
    """Whether two texts with no rule between them still belong to different rows, which have these `edges`."""
    if not upper or not lower or lower[0].turned:
        return False
    last, first = upper[-1], lower[0]
    if last.tag and first.tag and last.tag.cell and first.tag.cell:
        return last.tag.cell != first.tag.cell
    if first.base - last.base < min(1.3 * first.size, *(0.85 * (b - a) for a, b in pairwise(edges))):
        return False  # lines of one text, which stand closer than rows do
    if len(lower) == 1 and is_number(last.text) and is_number(first.text) and last.text[-1] not in "-–":
        return True
    return abs(first.order - last.order) > len(last.text) + 4 and not first.text[0].islower()


def _without_captions(cells: list[Cell], width: int) -> list[Cell]:
    """A title or a note that lies inside the frame, across all columns, is no row."""
    filled = [cell for cell in cells if cell.spans]
    for end in (0, -1):
        while len(filled) > 1 and len(filled[end].columns) == width:
            filled.pop(end)
    if not filled:
        return []
    first, last = filled[0].rows[0], max(cell.rows[-1] for cell in filled)
    return [cell for cell in cells if first <= cell.rows[0] <= last]


def _is_filled_like_a_table(cells: list[Cell]) -> bool:
    """Bars and grid lines leave most places empty. So does a timetable or a form, but not along its top."""
    if sum(bool(cell.spans) for cell in cells) >= 0.45 * len(cells):
        return True
    top = [bool(cell.spans) for cell in cells if cell.rows[0] == cells[0].rows[0]]
    side = [bool(cell.spans) for cell in cells if cell.columns[0] == 0]
    return (len(top) > 2 and sum(top) >= len(top) - 1) or (len(side) > 2 and sum(side) >= len(side) - 1)


def _with_unruled_columns(cells: list[Cell], xs: list[float]) -> tuple[list[Cell], list[float]]:
    """Some tables rule only groups of columns."""
    by_column = defaultdict(list)
    for cell in cells:
        if len(cell.columns) == 1:
            by_column[cell.columns[0]].append(cell)
    if not (cuts := [x for group in by_column.values() for x in _gaps_in_column(group)]):
        return cells, xs
    edges = sorted(xs + cuts)
    return [part for cell in cells for part in _cut_cell(cell, xs, edges)], edges


def _gaps_in_column(cells: list[Cell]) -> list[float]:
    if sum(len(cell.spans) for cell in cells) < len(cells) + 3:
        return []
    rows = [row for cell in cells for row in rows_of(cell.spans)]
    several = [row for row in rows if len(row) > 1]
    split = sum(is_number(row[-1].text) and not MARKER.fullmatch(row[0].text) for row in several)
    if split < 3 or split * 2 <= len(rows):
        return []
    extents = column_extents([row for row in several if row[0].text not in "$€£"])
    return [(one[1] + other[0]) / 2 for one, other in pairwise(extents)]


def _cut_cell(cell: Cell, xs: list[float], edges: list[float]) -> Iterator[Cell]:
    """At those of the `edges` that are not drawn, and that none of its texts crosses."""
    start, end = edges.index(xs[cell.columns.start]), edges.index(xs[cell.columns.stop])
    spans = cell.spans
    for stop in range(start + 1, end):
        x = edges[stop]
        before = [span for span in spans if span.left < x]
        if before and x not in xs and not any(span.right > x + 1 for span in before):
            yield Cell(cell.rows, range(start, stop), before)
            start, spans = stop, [span for span in spans if span.left >= x]
    yield Cell(cell.rows, range(start, end), spans)


def _with_unruled_rows(cells: list[Cell], ys: list[float]) -> list[Cell]:
    """Some tables rule only groups of rows, or only the header."""
    by_row = defaultdict(list)
    for cell in cells:
        if len(cell.rows) == 1:
            by_row[cell.rows[0]].append(cell)
    cuts = {}
    for row, group in by_row.items():
        dominant = ys[row + 1] - ys[row] > 0.55 * (ys[-1] - ys[0]) and len(ys) <= 5
        cuts[row] = record_cuts([cell.spans for cell in group], dominant)
    starts = [0]
    for row in range(len(ys) - 1):
        starts.append(starts[-1] + 1 + len(cuts.get(row, ())))
    result = []
    for cell in cells:
        row = cell.rows[0]
        parts = defaultdict(list)
        for span in cell.spans if len(cell.rows) == 1 and cuts[row] else ():
            parts[starts[row] + bisect_left(cuts[row], span.middle)].append(span)
        if parts:
            result += [Cell(range(n, n + 1), cell.columns, spans) for n, spans in parts.items()]
        else:
            result.append(Cell(range(starts[row], starts[cell.rows.stop]), cell.columns, cell.spans))
    return result
