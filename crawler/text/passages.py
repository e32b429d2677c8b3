"""Cuts one section of Markdown into passages, at places that the nearby text chooses."""

import re
from collections.abc import Iterator
from itertools import accumulate, pairwise

from xxhash import xxh3_64_intdigest

# From the opening fence to the closing one, or else to the end.
CODE_BLOCK = r"(?P<fence>`{3,}+(?=[^`\n]*+(?:\n|\Z))|~{3,}+).*+(?:\n(?!(?P=fence)).*+)*+(?:\n.*+)?"

# Each pattern tiles a text, and the best places to cut come first.
_BLOCK = re.compile(rf"(?P<block>(?:{CODE_BLOCK}|.++(?:\n.++)*+)\n*+|\n++)")
_FINER = (
    re.compile(r".*+\n++|.++"),
    re.compile(r"(?:[^.;?!·]++|[.;?!·](?! ))*+[.;?!·] |.++", re.DOTALL),
    re.compile(r"\S*+\s++|\S++"),
)
_HEADINGS = re.compile(r"(?:#{1,6} .*+\n++)*+")
_DELIMITER_ROW = re.compile(r"\n(?=[-:> \t]*+\|)[:|> \t]*+-[-:|> \t]*+\n")
_TABLE = re.compile(rf"^(.++{_DELIMITER_ROW.pattern})((?:[^|\n]*+\|.*+\n*+)++)", re.MULTILINE)
_CELL = re.compile(r"((?:[^|\\\n]|\\.)*+)\|")


def passages(section: str, size: int) -> list[str]:
    """Of at most `size` characters each. Headings stay with what follows them, and rows with their table's header."""
    if len(section) <= size:
        return [section] if section else []
    headings = match[0] if (match := _HEADINGS.match(section)) and match.end() * 2 <= size else ""
    first, *others = [block for block, _ in _BLOCK.findall(section, len(headings))]
    parts = _block_pieces(first, size - len(headings))
    parts[0] = headings + parts[0]
    for block in others:
        parts += _block_pieces(block, size)
    return [passage for piece in _joined(parts, size) if (passage := piece.strip())]


def _joined(parts: list[str], size: int) -> list[str]:
    """Joins neighbours while they fit, in the order of their hashes.

    Filling each passage from the start would move every later cut after an insertion.
    """
    offsets = [0, *accumulate(map(len, parts))]
    ranks = list(map(xxh3_64_intdigest, map(str.encode, parts)))
    before, after = list(range(-1, len(parts))), list(range(1, len(parts) + 2))  # the cuts, as a linked list
    cuts = [0, len(parts)]
    for cut in sorted(range(1, len(parts)), key=ranks.__getitem__):
        start, end = before[cut], after[cut]
        if offsets[end] - offsets[start] <= size:
            after[start], before[end] = end, start
        else:
            cuts.append(cut)
    return ["".join(parts[start:end]) for start, end in pairwise(sorted(cuts))]


def _pieces(text: str, size: int, level: int = 0) -> list[str]:
    if len(text) <= size:
        return [text]
    if level == len(_FINER):
        return [text[start : start + size] for start in range(0, len(text), size)]
    parts = _FINER[level].findall(text)
    if max(map(len, parts)) > size:
        parts = [piece for part in parts for piece in _pieces(part, size, level + 1)]
    return _joined(parts, size)


def _block_pieces(block: str, size: int) -> list[str]:
    if len(block) <= size or not _DELIMITER_ROW.search(block):
        return _pieces(block, size)
    before, *tables = _TABLE.split(block)
    pieces = _pieces(before, size) if before else []
    for header, rows, after in zip(tables[::3], tables[1::3], tables[2::3], strict=True):
        lines = _FINER[0].findall(rows)
        if len(lines) > 1 and _divides_header(header, lines[0]):
            header += lines.pop(0)
        pieces += _table_pieces(header, lines, size)
        pieces += _pieces(after, size) if after else []
    return pieces


def _divides_header(header: str, row: str) -> bool:
    """Whether it labels the parts of a label that spans columns, while another label, or a corner, reaches down."""
    names, cells = _cells(header.partition("\n")[0]), _cells(row)
    if len(names) != len(cells):
        return False
    columns = list(zip(names, cells, strict=True))
    divides = any(a and b and a != b and name and other in (name, "") for (name, a), (other, b) in pairwise(columns))
    return divides and any(name == cell for name, cell in columns)


def _table_pieces(header: str, rows: list[str], size: int) -> Iterator[str]:
    room = size - len(header)
    for piece in _joined(rows, room):
        if len(piece) <= room:
            yield header + piece
        else:
            yield from _row_pieces(header, piece, size) or _pieces(piece, size)


def _row_pieces(header: str, row: str, size: int) -> list[str] | None:
    """A row that is too long becomes narrower tables. Each repeats the first cell, which names the row."""
    top, _, *others = header.split("\n")
    stacks = zip(*map(_cells, filter(None, [top, *others])), strict=False)
    names, cells = [" ".join(dict.fromkeys(filter(None, stack))) for stack in stacks], _cells(row)
    if len(names) != len(cells):
        return None
    columns = [column for column in zip(names, cells, strict=True) if column[1]]
    lead = [columns.pop(0)] if len(columns) > 1 and _width(columns[0]) * 4 <= size else []
    room = size - len(_narrow_table(lead))
    groups: list[list[tuple[str, str]]] = []
    used = room
    for name, cell in columns:
        if (space := room - _width((name, ""))) * 4 < size:
            return None
        for piece in _pieces(cell, space):
            if (used := used + _width((name, piece))) > room:
                groups.append([])
                used = _width((name, piece))
            groups[-1].append((name, piece.strip()))
    return [_narrow_table(lead + group) for group in groups]


def _cells(row: str) -> list[str]:
    return [cell.strip() for cell in _CELL.findall(row.strip().lstrip("> ").removeprefix("|").removesuffix("|") + " |")]


def _width(column: tuple[str, str]) -> int:
    return len(column[0]) + len(column[1]) + len(" --- |") + 2 * len("  |")


def _narrow_table(columns: list[tuple[str, str]]) -> str:
    lines = [name for name, _ in columns], ["---"] * len(columns), [cell for _, cell in columns]
    return "".join("|" + "".join(f" {cell} |" for cell in line) + "\n" for line in lines) + "\n"
