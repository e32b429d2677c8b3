"""A newer Rampilo on an older store, and the other way round."""

import sqlite3
from contextlib import closing

import pytest

from tests.e2e.harness import article, fill

NEWER_EXTRACTOR = """
from crawler.formats.html import page
from crawler.formats import version

version.RULES += 1
read_as_before = page.read_page_in_steps


def read_page_in_steps(*arguments):
    result = yield from read_as_before(*arguments)
    result.text = result.text.replace("students", "*students*")
    return result


page.read_page_in_steps = read_page_in_steps

from crawler.settings import *
"""


@pytest.mark.parametrize("revisit", ["all", "due"])
def test_a_better_extractor_renews_the_text_and_reports_only_real_edits(crawl, site, tmp_path, revisit):
    fill(site, 8)
    first = crawl()
    (tmp_path / "newer.py").write_text(NEWER_EXTRACTOR)
    newer = ["env", "SCRAPY_SETTINGS_MODULE=newer"]  # it must come before the imports of a forked process
    site["/post-3"] = article("Post 3", extra="<p>Postponed.</p>")
    second = crawl("-a", f"revisit={revisit}", prefix=newer, REVISIT_MAX_DAYS=0)
    assert second.changes == {"/post-3": "changed"}
    assert [line for line in second.diff("/post-3").splitlines() if line[0] in "+-"] == ["+ Postponed."]
    for path in first.pages.keys() - {"/post-3"}:
        assert second.pages[path]["text"] == first.pages[path]["text"].replace("students", "*students*")
        assert second.pages[path]["last_changed"] == first.pages[path]["last_changed"]


def test_a_store_that_is_newer_or_damaged_is_refused_and_the_feeds_stay(crawl, site):
    fill(site, 1)
    first = crawl()
    [store] = first.folder.glob("*.sqlite*")
    with closing(sqlite3.connect(store)) as db, db:
        db.execute("UPDATE format SET version = version + 1")
    newer = crawl(status=1)
    assert "upgrade Rampilo" in newer.last_line
    store.write_bytes(b"not a database" * 1000)
    damaged = crawl(status=1)
    assert store.name in damaged.last_line
    assert newer.files == damaged.files == first.files
    assert "Traceback" not in newer.err + damaged.err
