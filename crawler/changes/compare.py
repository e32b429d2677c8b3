"""Whether a document's new content is a change that its site made."""

import time
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from w3lib.encoding import html_to_unicode

from crawler.changes.diffs import Hunk, find_hunks, render, without_rotation
from crawler.changes.template import FEWEST_PAGES, Template
from crawler.core.model import Content, Crawl, Revisit
from crawler.formats.errors import Unreadable
from crawler.formats.fingerprints import html_content
from crawler.formats.html.page import read_page
from crawler.net.compression import unpack_source
from crawler.store import answers, origins, revisits
from crawler.store.answers import UrlRow
from crawler.store.database import Database
from crawler.store.documents import Document

_TEMPLATE_SAMPLES = 100


@dataclass(slots=True)
class Difference:
    diff: str | None = None  # set for a real change
    refresh: bool = False  # no change of the document, but the new text is the better one
    same_title: bool = True


class Comparison:
    def __init__(self, db: Database, crawl: Crawl) -> None:
        self._db, self._crawl = db, crawl
        self._duration = time.time() - crawl.started
        self._noise: dict[frozenset[int], set[str]] = {}
        self._templates: dict[int, Template] = {}

    @cached_property
    def checked(self) -> dict[int, list[revisits.Checked]]:
        """By origin, as things stood before any document was revised."""
        by_origin = defaultdict(list)
        for document in revisits.checked_documents(self._db, self._crawl):
            by_origin[document.origin].append(document)
        return by_origin

    def noise(self, names: Iterable[int]) -> set[str]:
        """What was learnt on any of these origins."""
        if (key := frozenset(names)) not in self._noise:
            self._noise[key] = {rule for origin in origins.load_origins(self._db, key) for rule in origin.noise}
        return self._noise[key]

    def between(self, document: Document, row: UrlRow, noise: set[str]) -> Difference:
        if row.fingerprint == document.fingerprint:
            return Difference()
        old, new = self._content(document.content), self._content(row.content)
        if not old.is_page and not new.is_page:
            return _between_pdfs(old, new)
        unsteady = set(map(int, (row.unsteady or "").split()))

        def hunks_from(earlier: Content) -> list[Hunk]:
            if earlier.fingerprint == new.fingerprint:
                return []
            return without_rotation(find_hunks(earlier, new, noise), unsteady)

        if not (hunks := hunks_from(old)):
            return Difference()
        if (reread := self._reread(old)).id != old.id:
            hunks = hunks_from(reread)
        hunks = [hunk for hunk in hunks if not self._template(row.origin).explains(hunk)]
        return Difference(render(hunks) if hunks else None, refresh=True, same_title=reread.title == new.title)

    def _content(self, id: int | None) -> Content:
        content = answers.load_content(self._db, id)
        assert content is not None
        return content

    def _reread(self, old: Content) -> Content:
        """The old page through today's extractor, so that an upgrade is not taken for an edit."""
        source, encoding = answers.load_source(self._db, old.id)
        if old.kind != "html" or source is None or encoding is None:
            return old
        try:
            page = read_page(html_to_unicode(f"charset={encoding}", unpack_source(source))[1], old.url, encoding)
        except Unreadable:
            return old
        return html_content(old.url, page.title, page.text, page.language, page.written_links)

    def _template(self, origin: int) -> Template:
        if origin not in self._templates:
            pages = [page for page in self.checked[origin] if page.is_html and page.new_content]
            # A quick crawl picks the announced pages for having changed, so they say nothing about most pages.
            unannounced = [page for page in pages if not page.announced]
            if self._crawl.mode != Revisit.ALL and len(unannounced) >= FEWEST_PAGES:
                pages = unannounced
            differing = [page for page in pages if page.new_content != page.old_content]
            samples = []
            for page in differing[:_TEMPLATE_SAMPLES]:
                old, new = self._content(page.old_content), self._content(page.new_content)
                samples.append(find_hunks(self._reread(old), new, self.noise([origin])))
            self._templates[origin] = Template(
                samples, len(pages) * len(samples) / max(len(differing), 1), self._duration
            )
        return self._templates[origin]


def _between_pdfs(old: Content, new: Content) -> Difference:
    same_words = old.text.split() == new.text.split()
    if old.file_hash == new.file_hash or (same_words and new.text.strip() and old.text_layer and new.text_layer):
        return Difference(refresh=True)
    return Difference(
        "- (a scanned file)\n+ (another scanned file)" if same_words else render(find_hunks(old, new, ()))
    )
