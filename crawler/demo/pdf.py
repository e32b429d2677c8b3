"""Writes small PDFs whose text can be extracted, in any alphabet."""

import textwrap
from collections.abc import Sequence
from itertools import accumulate, groupby

_FIRST_FREE_CODE = 128  # ASCII keeps its own codes
_TABLE_TOP = 760
_ROW_HEIGHT = 20

Rows = Sequence[Sequence[str]]


def pdf_bytes(*pages: str, title: str = "", producer: str = "Rampilo", table: Rows = ()) -> bytes:
    """One string a page. Another `producer` gives other bytes with the same text, like a file saved again.

    The `table` stands under the first line of the first page.
    """
    texts = [*pages, *(cell for row in table for cell in row)]
    letters = sorted({letter for text in texts for letter in text if not letter.isascii()})
    if len(letters) > 256 - _FIRST_FREE_CODE:
        raise ValueError("a one-byte font has room for 128 letters beyond ASCII")
    codes = {letter: code for code, letter in enumerate(letters, _FIRST_FREE_CODE)}
    glyphs = " ".join(f"/uni{ord(letter):04X}" for letter in letters)
    kids = " ".join(f"{5 + 2 * number} 0 R" for number in range(len(pages)))
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} >>",
        f"<< /Title {_text_string(title)} /Producer {_text_string(producer)} >>",
        # Readers take each letter's Unicode value from the name of its glyph.
        f"<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /FirstChar 0 /LastChar 255 /Widths [{'556 ' * 256}]"
        f" /Encoding << /BaseEncoding /WinAnsiEncoding /Differences [{_FIRST_FREE_CODE} {glyphs}] >> >>",
    ]
    for number, page in enumerate(pages):
        drawing = _drawing(page, codes) + (_table(table, codes) if table and not number else "")
        objects += [
            "<< /Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] /Resources << /Font << /F 4 0 R >> >>"
            f" /Contents {len(objects) + 2} 0 R >>",
            f"<< /Length {len(drawing)} >>\nstream\n{drawing}\nendstream",
        ]
    return _file(objects)


def _text_string(text: str) -> str:
    return f"<FEFF{text.encode('utf-16-be').hex()}>"


def _drawing(page: str, codes: dict[str, int]) -> str:
    lines = [line for paragraph in page.splitlines() for line in textwrap.wrap(paragraph, 80) or [""]]
    shown = " ".join(f"{_encoded(line, codes)} '" for line in lines)
    return f"BT /F 11 Tf 15 TL 50 800 Td {shown} ET"


def _encoded(text: str, codes: dict[str, int]) -> str:
    return f"<{bytes(codes.get(letter, ord(letter)) for letter in text).hex()}>"


def _table(rows: Rows, codes: dict[str, int]) -> str:
    """Equal texts under each other are one merged cell, with the text in its middle."""
    columns = list(zip(*rows, strict=True))
    widths = [7 * max(map(len, column)) + 10 for column in columns]
    drawing = ""
    for column, left, width in zip(columns, accumulate(widths, initial=50), widths, strict=False):
        bottom = _TABLE_TOP
        for text, equal in groupby(column):
            height = _ROW_HEIGHT * len(list(equal))
            bottom -= height
            drawing += f" {left} {bottom} {width} {height} re S"
            drawing += f" BT /F 11 Tf {left + 5} {bottom + height // 2 - 4} Td {_encoded(text, codes)} Tj ET"
    return drawing


def _file(objects: list[str]) -> bytes:
    text, offsets = "%PDF-1.4\n", ""
    for number, body in enumerate(objects, 1):
        offsets += f"{len(text):010} 00000 n \n"
        text += f"{number} 0 obj\n{body}\nendobj\n"
    size = len(objects) + 1
    return (
        f"{text}xref\n0 {size}\n0000000000 65535 f \n{offsets}"
        f"trailer\n<< /Size {size} /Root 1 0 R /Info 3 0 R >>\nstartxref\n{len(text)}\n%%EOF\n"
    ).encode("ascii")
