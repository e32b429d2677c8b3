"""The child process of Sandbox: its limits, its pipes and its end."""

import contextlib
import json
import os
import resource
import signal
import sys
import threading
from dataclasses import asdict
from pkgutil import resolve_name
from queue import SimpleQueue

from crawler.formats.errors import NotADocument, Unreadable
from crawler.formats.reading import FileReader, Options
from crawler.formats.registry import FORMATS


def main() -> None:
    options = json.loads(sys.argv[1])
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides when to stop
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with contextlib.suppress(ValueError):  # a lower cap is in force already
        resource.setrlimit(resource.RLIMIT_AS, (options["max_memory"], options["max_memory"]))
    files: SimpleQueue[tuple[str, str | None, bytes]] = SimpleQueue()
    _silence_native_code()
    threading.Thread(target=_listen, args=(files,), daemon=True).start()
    _send({})
    while True:
        format, charset, body = files.get()
        read: FileReader = resolve_name(FORMATS[format].reader or "")
        given = Options(options["max_pages"], options["ocr"], lambda: _send({}), format, charset, options["skipped"])
        try:
            _send(asdict(read(body, given)))
        except Unreadable as error:
            _send({"error": str(error), "sound": isinstance(error, NotADocument)})
        except MemoryError:
            _send({"error": "the file needs more memory than the limit"})


def _silence_native_code() -> None:
    """A library that aborts would print its last words amid the user's progress line. Python's errors still show."""
    if sys.stderr:
        sys.stderr = os.fdopen(os.dup(2), "w", buffering=1)
        os.dup2(os.open(os.devnull, os.O_WRONLY), 2)


def _listen(files: SimpleQueue[tuple[str, str | None, bytes]]) -> None:
    """The pipe closes however the parent ends. This thread then still runs, as calls into PDFium release the GIL."""
    try:
        with os.fdopen(0, "rb") as requests:
            while line := requests.readline():
                request = json.loads(line)
                files.put((request["format"], request["charset"], requests.read(request["length"])))
    finally:
        os.killpg(os.getpid(), signal.SIGKILL)  # Tesseract is in this group too


def _send(reply: dict[str, object]) -> None:
    sys.stdout.buffer.write(json.dumps(reply, ensure_ascii=False).encode() + b"\n")
    sys.stdout.buffer.flush()
