"""Fills a store as crawls would, for tests of the commands that read it."""

# ruff: noqa: C408
from crawler.core.model import Crawl, State, digest, public_id, url_id
from crawler.core.urls import origin_of
from crawler.store.crawls import add_crawl
from crawler.store.revisions import conclude

DAY = 86400
FIRST_DAY = 1767225600  # 2026-01-01


class Filler:
    """Crawl 1 runs on 2026-01-01, and each further one a week later. A document's id is that of its first URL."""

    def __init__(self, db):
        self.db, self.crawl, self._writes = db, 0, 0
        self.next_crawl()

    def conclude(self):
        conclude(self.db, self.crawl)

    def next_crawl(self):
        self.crawl += 1
        self.now = FIRST_DAY + (self.crawl - 1) * 7 * DAY
        crawl = Crawl(self.crawl, self.crawl, "all", "{}", "1", None, self.now, self.now + 60, "finished")
        add_crawl(self.db, crawl)

    def insert(self, table, **values):
        marks = ", ".join("?" * len(values))
        sql = f"INSERT INTO {table} ({', '.join(values)}) VALUES ({marks}) ON CONFLICT DO NOTHING"
        self.db.execute(sql, *values.values())

    def url(self, url, state=State.DONE, **values):
        fixed = dict(
            role=0,
            rank=0,
            depth=0,
            hops=0,
            vouched=0,
            crawl=self.crawl,
            origin=digest(origin_of(url)),
            checked=self.now,
        )
        self.insert("urls", id=url_id(url), url=url, state=int(state), **fixed | values)

    def add(self, url, title, text, kind="html", language="el"):
        id, content = url_id(url), self._content(url, title, text, kind, language)
        self.url(url, document=id)
        self.insert(
            "documents",
            **dict(id=id, live=1, kind=kind, url_id=id, content=content, fingerprint=0, shape=0, changes=0),
            **dict(first_seen=self.now, last_changed=self.now, revised=self.crawl, revised_at=self._instant()),
            **dict(url=url, title=title, reading=content, language=language),
        )
        of_file = "file_hash, pages, text_layer"
        self.db.execute(
            f"UPDATE documents SET ({of_file}) = (SELECT {of_file} FROM contents WHERE id = ?) WHERE id = ?",
            content,
            id,
        )
        self._report(url, "new", new_content=content)
        return public_id(id)

    def edit(self, url, text, diff=None, reason=None, language="el"):
        """Without a diff, it is read anew; with a reason, the change is minor."""
        title, kind, old = self.db.rows("SELECT title, kind, content FROM documents WHERE id = ?", url_id(url))[0]
        new = self._content(url, title, text, kind, language)
        self._revise(url, "content = ?", new)
        self._revise(url, "reading = ?", new)
        self._revise(url, "language = ?", language)
        if diff and not reason:
            self._revise(url, "changes = changes + 1, last_changed = ?", self.now)
        change = "minor" if reason else "changed" if diff else "reread"
        self._report(url, change, diff=diff, reason=reason, old_content=old, new_content=new)

    def remove(self, url, reason=None):
        self._revise(url, "live = ?", 0)
        old = self.db.value("SELECT content FROM documents WHERE id = ?", url_id(url))
        self._report(url, "gone", reason=reason, old_content=old)

    def fail(self, url, reason, found_on=()):
        self.url(url, State.FAILED, reason=reason, attempts=1)
        for page, text in found_on:
            self.insert("referrers", target=url_id(url), url=page, text=text)

    def name(self, origin, *addresses, site=None):
        self.now += 1
        server = addresses[0] if addresses else None
        self.insert(
            "origins", id=digest(origin), url=origin, first_seen=self.now, server=server, site=site and digest(site)
        )
        for address in addresses:
            self.insert("servers", address=address, first_seen=self.now)
            self.insert("addresses", origin=digest(origin), address=address, first_seen=self.now)

    def section(self, origin, directory, mirrors=None, matches=0, differs=None, saved=0):
        self.insert(
            "sections",
            **dict(origin=digest(origin), directory=directory, sweep=1, mirrors=mirrors and digest(mirrors)),
            **dict(matches=matches, differs=str(digest(differs)) if differs else "", saved=saved),
        )

    def _content(self, url, title, text, kind, language):
        id = digest(title + text)
        pdf = dict(pages=text.count("\f") + 1, text_layer=1, file_hash=f"{id:064x}", source=b"%PDF", format="pdf")
        self.insert(
            "contents",
            **dict(id=id, fingerprint=0, shape=0, kind=kind, language=language, url=url, title=title, text=text),
            **{"html": {}, "pdf": pdf, "file": pdf | dict(pages=None, source=b"PK", format="docx")}[kind],
        )
        return id

    def _revise(self, url, assignment, value):
        sql = f"UPDATE documents SET {assignment}, revised = ?, revised_at = ? WHERE id = ?"
        self.db.execute(sql, value, self.crawl, self._instant(), url_id(url))

    def _instant(self):
        self._writes += 1
        return self.now + self._writes / 1e5

    def _report(self, url, change, **values):
        self.insert("changes", crawl=self.crawl, document=url_id(url), change=change, at=self.now, url=url, **values)
