import json

from crawler.core.model import Crawl
from crawler.output.feeds import write_feeds
from crawler.store import crawls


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
