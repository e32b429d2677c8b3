"""Reads a scanned page with Tesseract."""

import os
import subprocess
from functools import cache

import pypdfium2 as pdfium  # type: ignore[import-untyped]

from crawler.formats.errors import Unreadable

LANGUAGES = ("ell", "epo", "eng")
_DPI = 300
_MAX_SIDE = 5000  # pixels; a poster is read at a lower resolution


def recognize(page: pdfium.PdfPage) -> str:
    scale = min(_DPI / 72, _MAX_SIDE / max(*page.get_size(), 1))
    bitmap = page.render(scale=scale, grayscale=True)
    # Rows are `stride` bytes long, so that is the width of the PGM picture.
    picture = b"P5 %d %d 255\n" % (bitmap.stride, bitmap.height) + bytes(bitmap.buffer)
    bitmap.close()
    return _tesseract("stdin", "stdout", "-l", _installed_languages(), "--dpi", str(round(scale * 72)), given=picture)


@cache
def _installed_languages() -> str:
    installed = _tesseract("--list-langs").split()
    return "+".join(language for language in LANGUAGES if language in installed)


def _tesseract(*arguments: str, given: bytes = b"") -> str:
    one_thread = os.environ | {"OMP_THREAD_LIMIT": "1"}  # more threads spend more CPU than they save time
    try:
        done = subprocess.run(["tesseract", *arguments], input=given, capture_output=True, env=one_thread, check=True)
    except (OSError, subprocess.CalledProcessError) as error:
        raise Unreadable("Tesseract could not read a scanned page of the PDF") from error
    return done.stdout.decode(errors="replace")
