"""Reads files in child processes, so that no file can crash or stall the crawl."""

import asyncio
import contextlib
import json
import os
import shutil
import signal
import subprocess
import sys
from collections.abc import Collection, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from crawler.formats.errors import CRASHED, NotADocument, Unreadable
from crawler.formats.reading import Reading
from crawler.formats.sniffing import charset_of
from crawler.text.language import language_of

WORKERS = 2
TIMEOUT = 60.0
MAX_PAGES = 5000
MAX_MEMORY = 2**30
MOST_FATAL_PAGES = 5

# Unlike multiprocessing, this does not import the parent's main module, and with it Scrapy.
_START_WORKER = "from crawler.formats.sandbox_worker import main; main()"
_Request = Mapping[str, object]


def check_ocr() -> None:
    if not shutil.which("tesseract"):
        raise Unreadable("OCR needs Tesseract: apt install tesseract-ocr tesseract-ocr-ell tesseract-ocr-epo")


class _DidNotStart(RuntimeError):
    """No fault of the file."""


class _Crashed(Unreadable):
    def __init__(self, page: int | None) -> None:
        """`page` is the last that the reader began, 0 after all of them, and None if it named none."""
        super().__init__(CRASHED)
        self.page = page


class Sandbox:
    """`timeout` holds for a file, and starts anew whenever its reader calls `keep_alive`."""

    def __init__(
        self,
        ocr: bool = False,
        timeout: float = TIMEOUT,
        max_pages: int = MAX_PAGES,
        max_memory: int = MAX_MEMORY,
        skipped: Collection[str] = (),
    ) -> None:
        self._timeout = timeout
        self._options = {"ocr": ocr, "max_pages": max_pages, "max_memory": max_memory, "skipped": list(skipped)}
        self._turns = asyncio.Semaphore(WORKERS)
        self._threads = ThreadPoolExecutor(WORKERS, "sandbox")  # they wait on the pipes
        self._idle: list[_Worker] = []
        self._workers: set[_Worker] = set()

    async def read(self, body: bytes, format: str, content_type: bytes = b"") -> Reading:
        request = {"format": format, "charset": charset_of(content_type), "length": len(body)}
        try:
            return await self._read(body, request)
        except _DidNotStart:  # Ctrl-C reaches a child that has not left the terminal's process group yet
            return await self._read(body, request)
        except _Crashed:
            return await self._read_around_crashes(body, request)

    async def _read_around_crashes(self, body: bytes, request: _Request) -> Reading:
        """The reader now names each page as it begins, and then does without those at which it crashed.

        The first crash blames no page, since the process may have been killed from outside.
        """
        fatal: list[int] = []
        while True:
            try:
                return await self._read(body, {**request, "fatal_pages": fatal})
            except _Crashed as crash:
                if not crash.page or len(fatal) == MOST_FATAL_PAGES:
                    raise
                fatal.append(crash.page)

    async def _read(self, body: bytes, request: _Request) -> Reading:
        async with self._turns:
            worker = self._take_worker()
            try:
                reply = await self._ask(worker, body, request)
            except BaseException:
                self._workers.discard(worker)
                worker.kill()
                self._threads.submit(worker.reap)
                raise
            self._idle.append(worker)
        if "error" in reply:
            raise (NotADocument if reply.get("sound") else Unreadable)(reply["error"])
        reading = Reading(**reply)
        reading.language = language_of(reading.text)
        return reading

    def close(self) -> None:
        self._idle.clear()
        while self._workers:
            worker = self._workers.pop()
            worker.kill()
            worker.reap()

    def _take_worker(self) -> "_Worker":
        while self._idle:
            if (worker := self._idle.pop()).is_alive():
                return worker
            self._workers.discard(worker)
            worker.reap()
        worker = _Worker(self._options)
        self._workers.add(worker)
        return worker

    async def _ask(self, worker: "_Worker", body: bytes, request: _Request) -> dict[str, Any]:
        loop = asyncio.get_running_loop()
        try:
            asked = loop.run_in_executor(self._threads, worker.ask, body, request)
            reply = await asyncio.wait_for(asked, self._timeout)
            while not reply:  # an empty reply starts the time limit anew
                reply = await asyncio.wait_for(loop.run_in_executor(self._threads, worker.receive), self._timeout)
        except TimeoutError:
            raise Unreadable(f"the file took more than {self._timeout:g} s to read") from None
        return reply


class _Worker:
    """A child in a process group of its own. It takes a line of JSON and a file, and answers in lines of JSON."""

    def __init__(self, options: Mapping[str, object]) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", _START_WORKER, json.dumps(options)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},  # the package may be in an egg
            start_new_session=True,
        )
        assert self._process.stdin and self._process.stdout
        self._requests, self._replies = self._process.stdin, self._process.stdout
        self._started = False
        self._page: int | None = None

    def ask(self, body: bytes, request: _Request) -> dict[str, Any]:
        if not self._started and not self._replies.readline():
            raise _DidNotStart("the process that reads files did not start")
        self._started, self._page = True, None
        with contextlib.suppress(BrokenPipeError):  # the missing reply tells of it
            self._requests.write(json.dumps(request).encode() + b"\n")
            self._requests.write(body)
            self._requests.flush()
        return self.receive()

    def receive(self) -> dict[str, Any]:
        while (line := self._replies.readline()).endswith(b"\n"):
            reply: dict[str, Any] = json.loads(line)
            if "page" not in reply:
                return reply
            self._page = reply["page"]
        raise _Crashed(self._page)

    def is_alive(self) -> bool:
        return self._process.poll() is None

    def kill(self) -> None:
        if self._process.returncode is None:  # once it is reaped, its id may be another's
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)

    def reap(self) -> None:
        self._process.wait()
        self._replies.close()
        with contextlib.suppress(BrokenPipeError):
            self._requests.close()
