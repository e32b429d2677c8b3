from random import Random

from crawler.store import erasure
from crawler.store.since import Since

PAGE = "https://a.test/page"


def test_a_version_costs_about_what_changed_and_every_one_stays_readable(store, corpus):
    random = Random(1)
    body = " ".join(f"{random.getrandbits(32):x}" for _ in range(3000))
    texts = [f"{body} {seats} seats {body[::-1]}" for seats in (1, 2, 3, 1, 4, 2, 5, 6, 7)]  # some come back
    store.add(PAGE, "", texts[0])
    for text in texts[1:]:
        store.next_crawl()
        store.edit(PAGE, text, "…")
        store.conclude()
    assert store.db.value("SELECT count(*) FROM contents") == 2
    assert store.db.value("SELECT max(length(packed)) FROM versions") < 100
    assert [corpus.version(PAGE, crawl).text for crawl in range(1, 10)] == texts

    erasure.prune(store.db, erasure.plan_pruning(store.db, Since(crawl=6)))
    assert [corpus.version(PAGE, crawl).text for crawl in range(5, 10)] == texts[4:]
