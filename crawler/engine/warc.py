"""With `-s WARC=1`, archives the requests and responses of a run in one file."""

import os
import secrets
import time
from contextlib import suppress
from pathlib import Path
from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response

from crawler.core.errors import CannotRun
from crawler.core.extras import require_extra
from crawler.core.model import digest
from crawler.engine.headers import SUCCESS, header_of
from crawler.engine.warc_records import Capture, exchange_records
from crawler.spiders.base import spider_of


class WarcMiddleware:
    """Stands next to the downloader, where it sees redirects, retries, and bodies that are still compressed.

    A 304 is archived as a revisit of the capture that it confirms. An index for each file tells which that is.
    """

    def __init__(self, crawler: Crawler) -> None:
        self._worker, folder = spider_of(crawler).worker, spider_of(crawler).results.folder
        name = f"{time.strftime('%Y%m%dT%H%M%SZ', time.gmtime())}-{secrets.token_hex(4)}.warc.gz"
        self._archive, self._index = folder / "warc" / name, folder / "warc-index" / name.replace(".warc.gz", ".txt")
        self._captures = _read_indexes(self._index.parent, self._archive.parent)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        if not crawler.settings.getbool("WARC"):
            raise NotConfigured
        require_extra("warcio", "warc")
        return cls(crawler)

    def process_request(self, request: Request) -> None:
        """A version that the archive lacks is asked for in full."""
        if "job" in request.meta and self._confirmed_by(request) is None:
            for name in (b"If-None-Match", b"If-Modified-Since"):
                request.headers.pop(name, None)

    def process_response(self, request: Request, response: Response) -> Response:
        if "shared" in response.flags:  # it was archived when it was downloaded
            return response
        earlier = self._confirmed_by(request) if response.status == 304 else None
        opening = None if self._archive.exists() else self._archive.name
        records, capture = exchange_records(request, response, earlier, opening)
        validators = header_of(response, b"Etag"), header_of(response, b"Last-Modified")
        if self._append(self._archive, records) and response.status in SUCCESS and any(validators):
            self._captures[version := _version(request.url, *validators)] = capture
            self._append(self._index, f"{version} {capture.date} {capture.payload_digest}\n".encode())
        return response

    def _confirmed_by(self, request: Request) -> Capture | None:
        job = request.meta.get("job")
        return self._captures.get(_version(request.url, job.task.etag, job.task.last_modified)) if job else None

    def _append(self, path: Path, data: bytes) -> bool:
        """In one write, so that a killed crawl leaves whole records."""
        size = None
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("ab") as file:
                size = file.tell()
                file.write(data)
        except OSError as error:
            if size is not None:
                with suppress(OSError):
                    os.truncate(path, size)
            self._worker.abort(CannotRun(f"cannot write {path}: {error.strerror}"))
            return False
        return True


def _version(url: str, etag: str | None, last_modified: str | None) -> int:
    return digest(f"{url}\n{etag}\n{last_modified}")


def _read_indexes(indexes: Path, archives: Path) -> dict[int, Capture]:
    """Of the archives that are still there."""
    captures = {}
    for index in sorted(indexes.glob("*.txt")):
        if (archives / f"{index.stem}.warc.gz").exists():
            for line in index.read_text(errors="replace").splitlines(keepends=True):
                with suppress(ValueError):
                    version, date, payload_digest = line.split()
                    if line.endswith("\n"):
                        captures[int(version)] = Capture(date, payload_digest)
    return captures
