import json

from crawler.store import leases
from crawler.store.crawls import add_counts, add_progress


def status(scrapy):
    return json.loads(scrapy("status", "site", "--json").out)


def test_a_finished_crawl(scrapy, store):
    store.add("https://a.test/", "Home", "text")
    store.fail("https://a.test/a", "HTTP 404")
    store.fail("https://a.test/b", "HTTP 404")
    add_counts(store.db, 1, {"requests": 1200, "saved": 7})

    found = status(scrapy)
    assert (found["state"], found["documents"], found["failures"]) == (
        "finished",
        {"html": 1, "pdf": 0, "file": 0},
        {"HTTP 404": 2},
    )
    assert [(crawl["requests"], crawl["requests_saved"], crawl["new"]) for crawl in found["crawls"]] == [(1200, 7, 1)]
    assert scrapy("status", "site").out.splitlines()[:6] == [
        "site: crawl 1, finished",
        "Progress   1,200 requests, 0 queued",
        "Documents  1 page, 0 PDFs",
        "Workers    0",
        "Failures   2",
        "  HTTP 404: 2",
    ]


def test_an_unfinished_crawl_runs_only_while_a_worker_lives(scrapy, store, db):
    db.execute("UPDATE crawls SET outcome = NULL, ended = NULL")
    store.url("https://a.test/", state=0)
    store.insert("workers", id="dead", started=1, seen=2)
    assert (status(scrapy)["state"], status(scrapy)["workers"]) == ("interrupted", [])

    store.insert("servers", address="192.0.2.1", first_seen=0, worker="alive")
    leases.heartbeat(db, "alive")
    add_progress(db, 1, requests=120, documents=0)
    found = status(scrapy)
    assert (found["state"], found["queued"], found["requests_per_second"]) == ("running", 1, 2)
    assert [(worker["id"], worker["servers"]) for worker in found["workers"]] == [("alive", 1)]
