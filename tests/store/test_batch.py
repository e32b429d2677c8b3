import asyncio

import pytest

from crawler.core.model import Content, Crawl, Offer, Origin, State, Task, digest, url_id
from crawler.core.urls import domain_of
from crawler.frontier.pacing import Pace
from crawler.frontier.workbench import HostQueue, Server, Workbench
from crawler.frontier.write_buffer import WriteBuffer
from crawler.store import answers, batch, frontier, leases, origins
from crawler.store.batch import Answer, Batch

SITE, ADDRESS = "http://a.test", "127.0.0.2"
HOME, NEXT = f"{SITE}/", f"{SITE}/next"


@pytest.fixture(autouse=True)
def queued_home(db):
    db.atomically(lambda: frontier.add_offers(db, {url_id(HOME): Offer(HOME, SITE, State.QUEUED, 0)}, 1))
    db.atomically(lambda: origins.place(db, digest(SITE), [ADDRESS]))


def read_home(rows, text, link=NEXT):
    content, task = Content(digest(text), 11, 12, "html", HOME, "Hejmo", text, "eo"), Task(url_id(HOME), HOME)
    rows.content(content, b"\x00\xffsource", "utf-8")
    rows.links(task, {url_id(link): "sekva"})
    rows.offers[url_id(link)] = Offer(link, SITE, State.QUEUED, 1)
    rows.answered(task, Answer(content=content.id, fingerprint=11, shape=12, etag='"1"'))
    return rows


def write(db, *batches):
    return db.atomically(lambda: batch.write(db, batches, 1))


def stored(db):
    """The home page's text, its links, and the queue."""
    content = answers.load_content(db, answers.url_row(db, url_id(HOME)).content)
    queue = [task.url for task in frontier.next_tasks(db, digest(SITE), 9)]
    return content and content.text, frontier.link_targets(db, url_id(HOME)), queue


def test_a_page_its_links_and_its_being_done_are_written_together(db):
    assert write(db, read_home(Batch(1), "Ĉu vi? 100% 🌍")) == {digest(SITE)}
    assert stored(db) == ("Ĉu vi? 100% 🌍", (url_id(NEXT),), [NEXT])
    assert answers.load_source(db, digest("Ĉu vi? 100% 🌍")) == (b"\x00\xffsource", "utf-8")


def test_a_batch_that_is_cut_short_leaves_nothing(db):
    def cut_short():
        write(db, read_home(Batch(1), "text"))
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        db.atomically(cut_short)
    assert stored(db) == (None, (), [HOME])
    assert answers.load_content(db, digest("text")) is None


def test_the_same_content_is_stored_once(db):
    write(db, read_home(Batch(1), "text"), read_home(Batch(1), "text"))
    write(db, read_home(Batch(2), "text"))
    assert db.value("SELECT count(*) FROM contents") == 1


def test_a_failure_keeps_what_was_known(db):
    write(db, read_home(Batch(1), "text"))
    rows = Batch(2)
    rows.unanswered(Task(url_id(HOME), HOME, attempts=4), State.FAILED, "HTTP 500")
    write(db, rows)
    row = answers.url_row(db, url_id(HOME))
    assert (row.state, row.reason, row.etag) == (State.FAILED, "HTTP 500", '"1"')
    assert stored(db) == ("text", (url_id(NEXT),), [NEXT])


def test_a_worker_that_lost_its_lease_cannot_overwrite_newer_work(db):
    def start(worker):
        assert leases.claim(db, worker, [ADDRESS], 1)
        workbench = Workbench(4, lambda origin, limit: [], lambda: None)
        workbench.servers[ADDRESS] = server = Server(ADDRESS, Pace(0, 0), asyncio.Semaphore())
        workbench.add_queue(queue := HostQueue(Origin(digest(SITE), SITE), server, domain_of(SITE)))
        return WriteBuffer(db, Crawl(1, 1, "all", "", "", None, 0), worker, workbench), queue

    slow, slow_queue = start("slow")
    read_home(slow.batch(slow_queue), "old", link=f"{SITE}/old")
    slow.batch(slow_queue).then(lambda: frontier.fail_origin(db, digest(SITE), 1, 1, "timeout"))
    db.execute("UPDATE servers SET leased_until = 0")
    quick, quick_queue = start("quick")
    read_home(quick.batch(quick_queue), "new")
    quick.commit()
    slow.commit()
    assert stored(db) == ("new", (url_id(NEXT),), [NEXT])
    assert slow_queue.closed
