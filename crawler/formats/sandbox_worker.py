"""The child process of Sandbox: its limits, its pipes and its end."""

import contextlib
import json
import os
import resource
import signal
import sys
import threading
from dataclasses import asdict, replace
from pkgutil import resolve_name
from queue import SimpleQueue
from typing import Any

from crawler.formats.errors import NotADocument, Unreadable
from crawler.formats.reading import FileReader, Options
from crawler.formats.registry import FORMATS


def main() -> None:
    options = json.loads(sys.argv[1])
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides when to stop
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with contextlib.suppress(ValueError):  # a lower cap is in force already
        resource.setrlimit(resource.RLIMIT_AS, (options["max_memory"], options["max_memory"]))
    files: SimpleQueue[tuple[dict[str, Any], bytes]] = SimpleQueue()
    _silence_native_code()
    threading.Thread(target=_listen, args=(files,), daemon=True).start()
    _send({})
    while True:
        request, body = files.get()
        read: FileReader = resolve_name(FORMATS[request["format"]].reader or "")
        try:
            _send(asdict(read(body, _options(options, request))))
        except Unreadable as error:
            _send({"error": str(error), "sound": isinstance(error, NotADocument)})
        except MemoryError:
            _send({"error": "the file needs more memory than the limit"})


def _options(common: dict[str, Any], request: dict[str, Any]) -> Options:
    format, charset = request["format"], request["charset"]
    options = Options(common["max_pages"], common["ocr"], lambda: _send({}), format, charset, common["skipped"])
    if "fatal_pages" in request:
        return replace(options, fatal_pages=request["fatal_pages"], begin_page=lambda page: _send({"page": page}))
    return options


def _silence_native_code() -> None:
    """A library that aborts would print its last words amid the user's progress line. Python's errors still show."""
    if sys.stderr:
        sys.stderr = os.fdopen(os.dup(2), "w", buffering=1)
        os.dup2(os.open(os.devnull, os.O_WRONLY), 2)


def _listen(files: SimpleQueue[tuple[dict[str, Any], bytes]]) -> None:
    """The pipe closes however the parent ends. This thread then still runs, as calls into PDFium release the GIL."""
    try:
        with os.fdopen(0, "rb") as requests:
            while line := requests.readline():
                request = json.loads(line)
                files.put((request, requests.read(request["length"])))
    finally:
        os.killpg(os.getpid(), signal.SIGKILL)  # Tesseract is in this group too


def _send(reply: dict[str, object]) -> None:
    sys.stdout.buffer.write(json.dumps(reply, ensure_ascii=False).encode() + b"\n")
    sys.stdout.buffer.flush()
