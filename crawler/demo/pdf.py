"""Writes small PDFs whose text can be extracted, in any alphabet."""

import textwrap

_FIRST_FREE_CODE = 128  # ASCII keeps its own codes


def pdf_bytes(*pages: str, title: str = "", producer: str = "Rampilo") -> bytes:
    """One string a page. Another `producer` gives other bytes with the same text, like a file saved again."""
    letters = sorted({letter for page in pages for letter in page if not letter.isascii()})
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
    for page in pages:
        drawing = _drawing(page, codes)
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
    shown = " ".join(f"<{bytes(codes.get(letter, ord(letter)) for letter in line).hex()}> '" for line in lines)
    return f"BT /F 11 Tf 15 TL 50 800 Td {shown} ET"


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
