"""PDFs written byte by byte: laid-out pages, scans, endless and encrypted ones."""

import hashlib
import zlib

import pypdfium2

from crawler.formats.pdf.reader import read
from crawler.formats.reading import Options, Reading

PASSWORD_PADDING = bytes.fromhex("28bf4e5e4e758a4164004e56fffa01082e2e00b6d0683e802f0ca9fe6453697a")
FONT = b"/%s<</Type/Font/Subtype/Type1/BaseFont/%s/Encoding/WinAnsiEncoding>>"
FONTS = b"/Font<<%s%s>>" % (FONT % (b"F", b"Helvetica"), FONT % (b"B", b"Helvetica-Bold"))


def stream(data: bytes, entries: bytes = b"") -> bytes:
    return b"<<%s/Length %d>>stream\n%s\nendstream" % (entries, len(data), data)


def lines(*texts: str) -> bytes:
    return ("BT /F 18 Tf 30 TL 40 260 Td " + "".join(f"({text})' " for text in texts) + "ET").encode()


def make_pdf(*contents: bytes, extra: tuple[bytes, ...] = (), trailer: bytes = b"") -> bytes:
    """The extra objects are numbered from 3, and pages know the first of them as /X."""
    objects = [b"<</Type/Catalog/Pages 2 0 R>>", b"", *extra]
    kids = b""
    for content in contents:
        objects.append(stream(content))
        page = b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 500 300]/Contents %d 0 R/Resources<<%s/XObject<</X 3 0 R>>>>>>"
        objects.append(page % (len(objects), FONTS))
        kids += b"%d 0 R " % len(objects)
    objects[1] = b"<</Type/Pages/Kids[%s]/Count %d>>" % (kids, len(contents))
    body = b"".join(b"%d 0 obj\n%s\nendobj\n" % pair for pair in enumerate(objects, 1))
    return b"%%PDF-1.4\n%strailer\n<</Root 1 0 R%s>>\n%%%%EOF" % (body, trailer)


def make_scan(content: bytes, stamp: bytes = b"") -> bytes:
    bitmap = pypdfium2.PdfDocument(make_pdf(content))[0].render(scale=4, grayscale=True)
    entries = b"/Subtype/Image/Width %d/Height %d/ColorSpace/DeviceGray/BitsPerComponent 8/Filter/FlateDecode"
    image = stream(zlib.compress(bytes(bitmap.buffer)), entries % (bitmap.stride, bitmap.height))
    return make_pdf(b"q 500 0 0 300 0 0 cm /X Do Q " + stamp, extra=(image,))


def make_endless(*pages: bytes) -> bytes:
    """Each form draws the next one ten times. `/X Do` draws the first."""
    entries = b"/Subtype/Form/BBox[0 0 9 9]/Resources<</XObject<</X %d 0 R>>>>"
    return make_pdf(*pages or [b"/X Do"], extra=tuple(stream(b"/X Do " * 10, entries % (n + 4)) for n in range(12)))


def rc4(key: bytes, data: bytes) -> bytes:
    box, j = list(range(256)), 0
    for i in range(256):
        j = (j + box[i] + key[i % len(key)]) % 256
        box[i], box[j] = box[j], box[i]
    out, j = bytearray(), 0
    for i, byte in enumerate(data, 1):
        j = (j + box[i]) % 256
        box[i], box[j] = box[j], box[i]
        out.append(byte ^ box[(box[i] + box[j]) % 256])
    return bytes(out)


def make_encrypted(password: bytes) -> bytes:
    """The standard security handler at revision 2, with copying forbidden."""
    owner, permissions = bytes(32), (-64).to_bytes(4, "little", signed=True)
    key = hashlib.md5((password + PASSWORD_PADDING)[:32] + owner + permissions + b"id").digest()[:5]
    content = rc4(hashlib.md5(key + b"\3\0\0\0\0").digest()[:10], lines("Grades"))
    handler = f"/Filter/Standard/V 1/R 2/P -64/O<{owner.hex()}>/U<{rc4(key, PASSWORD_PADDING).hex()}>"
    return make_pdf(content, trailer=f"/ID[(id)(id)]/Encrypt<<{handler}>>".encode())


def text(x: float, y: float, *rows: str, size: float = 10, bold: bool = False) -> bytes:
    """Lines from the top of a page of 500 by 300 points. `y` is the first one's base."""
    shown = " T* ".join(f"<{row.encode('cp1252').hex()}> Tj" for row in rows)
    return f"BT /{'B' if bold else 'F'} {size} Tf {1.2 * size} TL {x} {300 - y} Td {shown} ET ".encode()


def rule(x0: float, y0: float, x1: float, y1: float) -> bytes:
    return f"{x0} {300 - y0} m {x1} {300 - y1} l S ".encode()


def read_pdf(body: bytes, ocr: bool = False) -> Reading:
    return read(body, Options(100, ocr, lambda: None, "pdf"))


def pages_of(*contents: bytes) -> list[str]:
    return read_pdf(make_pdf(*contents)).text.split("\f")
