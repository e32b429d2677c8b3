"""The child process of PdfReader: its limits, its pipes and its end."""

import contextlib
import json
import os
import resource
import signal
import sys
import threading
from queue import SimpleQueue

from crawler.formats.errors import Unreadable
from crawler.formats.pdf.reader import read_pdf


def main() -> None:
    options = json.loads(sys.argv[1])
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides when to stop
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with contextlib.suppress(ValueError):  # a lower cap is in force already
        resource.setrlimit(resource.RLIMIT_AS, (options["max_memory"], options["max_memory"]))
    files: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_listen, args=(files,), daemon=True).start()
    _send({})
    while True:
        try:
            _send(read_pdf(files.get(), options["max_pages"], options["ocr"], before_ocr=lambda: _send({})))
        except Unreadable as error:
            _send({"error": error.reason})
        except MemoryError:
            _send({"error": "the PDF needs more memory than the limit"})


def _listen(files: SimpleQueue[bytes]) -> None:
    """The pipe closes however the parent ends. This thread then still runs, as calls into PDFium release the GIL."""
    try:
        with os.fdopen(0, "rb") as requests:
            while length := requests.read(8):
                files.put(requests.read(int.from_bytes(length)))
    finally:
        os.killpg(os.getpid(), signal.SIGKILL)  # Tesseract is in this group too


def _send(reply: dict[str, object]) -> None:
    sys.stdout.buffer.write(json.dumps(reply, ensure_ascii=False).encode() + b"\n")
    sys.stdout.buffer.flush()
