"""Reads a stored version through today's code and rules, so that an upgrade is not taken for an edit."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from w3lib.encoding import html_to_unicode

from crawler.config.plan import Plan
from crawler.core.model import Content
from crawler.formats.errors import Unreadable
from crawler.formats.fingerprints import file_content, html_content
from crawler.formats.html.page import read_page
from crawler.formats.reading import Reading
from crawler.formats.sandbox import Sandbox
from crawler.net.compression import unpack_source
from crawler.store import answers
from crawler.store.database import Database

_FILE_SECONDS = 10  # a transaction waits meanwhile


def reread(db: Database, plan: Plan, old: Content) -> Content:
    """`old` itself if that cannot be done. The user's pipelines are not applied."""
    source, encoding = answers.load_source(db, old.id)
    if source is None:
        return old
    try:
        if not old.is_page:
            with ThreadPoolExecutor(1) as thread:  # this one has a running loop
                reading = thread.submit(asyncio.run, _read_file(source, old.format or "")).result()
            return file_content(old.url, reading, source)
        html = html_to_unicode(f"charset={encoding}", unpack_source(source))[1]
        page = read_page(html, old.url, encoding or "utf-8", selectors=plan.rules.of(old.url).selectors)
    except Unreadable:
        return old
    return html_content(old.url, page.title, page.text, page.language, page.written_links, page.margins)


async def _read_file(body: bytes, format: str) -> Reading:
    with closing(Sandbox(timeout=_FILE_SECONDS)) as sandbox:
        return await sandbox.read(body, format)
