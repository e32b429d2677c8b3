"""The response that a 304 stands for, made from the store."""

from scrapy.http import Response

from crawler.core.model import Task
from crawler.formats.registry import FORMATS, HTML
from crawler.formats.sniffing import Container
from crawler.net.compression import unpack_source
from crawler.store import answers
from crawler.store.database import Database


def stored_response(db: Database, task: Task, unmodified: Response) -> Response | None:
    """None if the store does not have all that reading it takes."""
    stored = answers.load_body(db, task.content, task.url) if task.content else None
    if stored is None:
        return None
    source, encoding, name = stored
    format = FORMATS[name] if name else HTML
    if format.container is Container.TEXT:  # its charset came in a header
        return None
    headers = unmodified.headers.copy()
    headers["Content-Type"] = f"text/html; charset={encoding}" if format is HTML else format.media_types[0]
    headers["Etag"], headers["Last-Modified"] = task.etag, task.last_modified
    return unmodified.replace(status=200, headers=headers, body=unpack_source(source) if format is HTML else source)
