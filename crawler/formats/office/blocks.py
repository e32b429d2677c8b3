"""Writes anydoc's model of a document as Markdown. Its own writer leaves merged cells empty."""

from collections.abc import Iterable, Iterator, Mapping

import anydoc

from crawler.formats.office.grid import Cell, table_blocks
from crawler.formats.office.inlines import Markup, Piece, clean, joined, link_pieces, marked, paragraph
from crawler.text.markup import markdown_code

_ROMAN = {"m": 1000, "cm": 900, "d": 500, "cd": 400, "c": 100, "xc": 90, "l": 50, "xl": 40}
_ROMAN |= {"x": 10, "ix": 9, "v": 5, "iv": 4, "i": 1}


class Writer:
    """`tables` stand in for the paragraphs that hold nothing but their keys."""

    def __init__(self, document: anydoc.Document, quotes: bool, tables: Mapping[str, list[Cell]]) -> None:
        self._document, self._quotes, self._tables = document, quotes, tables
        self._numbers: dict[str, int] = {}  # of the notes that the text refers to

    def write(self) -> list[str]:
        blocks = self._blocks(self._document.blocks)
        if blocks[1:2] == blocks[:1] and blocks and blocks[0].startswith("#"):  # a book's title, then its title page
            del blocks[0]
        notes = {note.id: note for note in self._document.notes}
        for name, number in list(self._numbers.items()):
            if name in notes and (text := " ".join(" ".join(self._flat(notes[name].blocks)).split())):
                blocks.append(f"[^{number}]: {paragraph(text)}")
        return blocks

    def _blocks(self, blocks: Iterable[anydoc.Block] | None) -> list[str]:
        return [text for block in blocks or () for text in self._block(block) if text]

    def _block(self, block: anydoc.Block) -> Iterator[str]:
        match block.kind:
            case "heading":
                if text := " ".join(self._line(block.content).split()):
                    yield f"{'#' * min(max(block.level or 1, 1), 6)} {text}"
            case "paragraph":
                text = self._line(block.content)
                yield from table_blocks(self._tables[text]) if text in self._tables else [paragraph(text)]
            case "list" if items := block.list:
                yield from self._list(items)
            case "table" if table := block.table:
                yield from self._table(table)
            case "block_quote" if self._quotes:
                if text := "\n\n".join(self._blocks(block.blocks)):
                    yield "\n".join(f"> {line}".rstrip() for line in text.split("\n"))
            case "code_block":
                if (code := clean(block.text or "").strip("\n")).strip():
                    yield markdown_code(code)
            case "math":
                yield paragraph(joined([f"${block.text}$"]))

    def _list(self, items: anydoc.List) -> Iterator[str]:
        lines: list[str] = []
        for number, item in enumerate(items.items, items.start):
            if not (parts := self._blocks(item.blocks)):
                continue
            if item.blocks[0].kind == "list":  # it only holds a list of a lower level, and shows no mark
                lines += parts
                continue
            label = joined([_label(items.marker, number, item.marker_label)])
            if parts[0].startswith("#"):  # OpenDocument numbers headings by making them items of a list
                yield "\n".join(lines)
                lines = []
                yield parts[0].replace(" ", f" {label} ", 1) if label else parts[0]
                yield from parts[1:]
                continue
            mark = label if label[:-1].isdecimal() and label[-1] in ".)" else "-"
            text = "\n".join(parts if label in ("", mark) else [paragraph(f"{label} ") + " " + parts[0], *parts[1:]])
            lines.append(f"{mark} " + text.replace("\n", "\n" + " " * (len(mark) + 1)))
        yield "\n".join(lines)

    def _table(self, table: anydoc.Table) -> list[str]:
        cells = list(_cells(table))
        holds_table = any(block.kind == "table" for _, _, cell in cells for block in cell.blocks)
        one_column = len({column for _, column, _ in cells}) < 2
        if table.kind == "layout" or one_column or (holds_table and len(table.grid) == 1):  # a frame around text
            return [text for _, _, cell in cells for text in self._blocks(cell.blocks)]
        texts = ((row, column, " ".join(self._flat(cell.blocks)).strip(), cell) for row, column, cell in cells)
        return table_blocks([Cell(y, x, text, cell.row_span, cell.col_span) for y, x, text, cell in texts if text])

    def _flat(self, blocks: Iterable[anydoc.Block] | None) -> Iterator[str]:
        """For a cell or a note, which has one line."""
        for block in blocks or ():
            if items := block.list:
                for number, item in enumerate(items.items, items.start):
                    yield joined([_label(items.marker, number, item.marker_label) or "•"])
                    yield from self._flat(item.blocks)
            elif table := block.table:
                for _, _, cell in _cells(table):
                    yield from self._flat(cell.blocks)
            else:
                yield joined([block.text]) if block.text else self._line(block.content)
                yield from self._flat(block.blocks)

    def _line(self, inlines: list[anydoc.Inline] | None) -> str:
        return marked(self._pieces(inlines))

    def _pieces(self, inlines: list[anydoc.Inline] | None) -> Iterator[Piece]:
        for inline in inlines or ():
            if inline.kind == "link":
                yield from link_pieces(self._pieces(inline.content), inline.target.value if inline.target else "")
            else:
                yield self._inline(inline), bool((style := inline.style) and style.strike)

    def _inline(self, inline: anydoc.Inline) -> str:
        match inline.kind:
            case "text":
                return inline.text or ""
            case "note_ref":
                return Markup(f"[^{self._numbers.setdefault(inline.note_id or '', len(self._numbers) + 1)}]")
            case "line_break":
                return "\n"
            case "math":
                return f"${inline.text}$"
            case "checkbox":
                return "☒" if inline.checked else "☐"
        return ""


def _cells(table: anydoc.Table) -> Iterator[tuple[int, int, anydoc.Cell]]:
    for row, slots in enumerate(table.grid):
        yield from ((row, column, cell) for column, slot in enumerate(slots) if (cell := slot.cell))


def _label(marker: str, number: int, written: str | None) -> str:
    """As the document shows it, since its text may refer to "item b". Empty for a bullet."""
    if marker == "bullet":
        return ""
    if written:
        return written.strip()
    label = str(number)
    if marker.endswith("alpha") and 0 < number <= 26:
        label = chr(ord("a") + number - 1)
    elif marker.endswith("roman") and 0 < number < 4000:
        label = ""
        for letters, value in _ROMAN.items():
            count, number = divmod(number, value)
            label += letters * count
    return f"{label.upper() if marker.startswith('upper') else label}."
