import json
from contextlib import closing
from random import Random

import pytest

from crawler.core.model import Crawl, url_id
from crawler.output.feeds import write_feeds, written_records
from crawler.store import crawls
from crawler.store.connect import open_store


def test_changes_that_were_never_written_come_with_the_next_crawls(db, tmp_path):
    def crawl(id):
        crawls.add_crawl(db, Crawl(id, id, "all", "", "", None, 0))
        db.execute("INSERT INTO changes (crawl, document, change, at, url) VALUES (?, ?, 'gone', 0, 'u')", id, id)

    def reported():
        write_feeds(db, tmp_path)
        return [json.loads(line)["crawl"] for line in (tmp_path / "changes.jsonl").read_bytes().splitlines()]

    crawl(1)
    crawl(2)
    crawls.mark_delivered(db, 2)
    assert reported() == [1, 2]
    crawl(3)
    assert reported() == [3]


def files_of(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.glob("[!.]*") if path.is_file()} | {
        path.name: path.read_bytes() for path in folder.glob("[!.]*/*")
    }


def test_patched_files_equal_those_written_afresh(store, tmp_path):
    db, random, live = store.db, Random(1), []
    for week in range(12):
        for url in random.sample(live, min(len(live), week % 3)):
            store.edit(url, f'"last_checked":"{week}" λ' * random.randint(1, 9), "…")
        if week % 4 == 3:
            store.remove(live.pop(random.randrange(len(live))), "HTTP 404")
        for _ in range(4 * (week % 6 == 0) + week % 2):
            live.append(url := f"https://a.test/{random.random()}")
            store.add(url, "Title", url, kind=random.choice(["html", "html", "pdf", "file"]))
        for url in random.sample(live, 2):
            db.execute("UPDATE urls SET checked = ?, crawl = ? WHERE id = ?", store.now + 9, store.crawl, url_id(url))
        if week == 5:
            (tmp_path / "patched" / "html.jsonl").write_text("edited by the user")
        store.conclude()
        write_feeds(db, tmp_path / "patched")
        write_feeds(db, tmp_path / str(week))
        assert files_of(tmp_path / "patched") == files_of(tmp_path / str(week))
        store.next_crawl()


def test_an_unchanged_file_stays_unless_it_is_also_a_backup(store, tmp_path):
    def confirm():
        store.next_crawl()
        store.db.execute("UPDATE urls SET checked = ?, crawl = ?", store.now, store.crawl)
        write_feeds(store.db, tmp_path)
        return feed.stat().st_ino, json.loads(feed.read_bytes())["last_checked"][:10]

    feed, backup = tmp_path / "html.jsonl", tmp_path / "backup"
    store.add("https://a.test/", "Home", "text")
    inode, _ = confirm()
    assert confirm() == (inode, "2026-01-15")
    backup.hardlink_to(feed)
    assert confirm()[1] == "2026-01-22"
    assert json.loads(backup.read_bytes())["last_checked"].startswith("2026-01-15")


@pytest.mark.parametrize("moved_away", [False, True])
def test_what_a_lost_store_left_stays_until_a_crawl_succeeds(store, tmp_path, moved_away):
    folder = tmp_path / "out"
    store.add("https://a.test/", "Home", "text")
    store.add("https://a.test/a.pdf", "Guide", "text", kind="pdf")
    write_feeds(store.db, folder)
    if moved_away:
        for path in folder.glob("*.jsonl"):
            path.write_bytes(b"")
    before = files_of(folder)
    with closing(open_store(tmp_path / "empty", "", crawling=True)) as db:
        for id, outcome in enumerate(("failed", None, "finished"), 1):
            crawls.add_crawl(db, Crawl(id, id, "all", "", "", None, id, outcome and id, outcome))
            if outcome != "finished":
                assert not write_feeds(db, folder)
                assert [record["title"] for record in written_records(folder)] == ["Home", "Guide"] * (not moved_away)
                assert files_of(folder) == before | {"changes.jsonl": b""}
        assert write_feeds(db, folder)
    assert (folder / "html.jsonl").read_bytes() == b""
    assert list((folder / "pdf").iterdir()) == []
