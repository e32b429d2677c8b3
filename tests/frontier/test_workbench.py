"""Whose turn it is. A task is named by its queue's letter and its number."""

import asyncio
import time

import pytest

from crawler.core.model import Origin, Role, Task
from crawler.frontier.robots import Robots
from crawler.frontier.workbench import HostQueue, Workbench


class Bench:
    """`names` are (letter, address, number of tasks), then perhaps a domain and the letter of its first name."""

    def __init__(self, *names, concurrency=4, interval=0):
        self.stored, self.queues = {}, {}
        self.workbench = Workbench(concurrency, lambda id, limit: self.stored[id][:limit], lambda: None, interval)
        for name in names:
            self.add(*name)

    def add(self, letter, address, count, domain=None, site=None):
        id = ord(letter)
        self.stored[id] = [Task(id * 1000 + number, f"{letter}{number}") for number in range(count)]
        if address not in self.workbench.servers:
            self.workbench.add_server(address, 0)
        origin = Origin(id, f"http://{letter}.test", site and ord(site))
        self.queues[letter] = HostQueue(origin, self.workbench.servers[address], domain or letter)
        self.workbench.add_queue(self.queues[letter])

    def commit(self, job):
        self.workbench.landed(job, sent=True)
        self.workbench.end(job)
        self.stored[job.queue.origin.id].remove(job.task)
        job.queue.held.discard(job.task.id)
        self.workbench.give_turn(job.queue)

    def at_once(self):
        return " ".join(job.url for job in iter(self.workbench.take, None))

    def one_by_one(self):
        order = []
        while job := self.workbench.take():
            order.append(job.url)
            self.commit(job)
        return " ".join(order)


def in_a_loop(function):
    async def call():
        return function()

    return asyncio.run(call())


@pytest.mark.parametrize(
    ("names", "order"),
    [
        ([("a", "1", 2), ("b", "2", 3)], "a0 b0 a1 b1 b2"),
        ([("a", "1", 2), ("b", "1", 3)], "a0 b0 a1 b1 b2"),
        ([("a", "1", 1, "x"), ("b", "1", 1, "x"), ("c", "1", 1, "x"), ("d", "1", 2)], "a0 d0 b0 d1 c0"),
        ([("a", "1", 3), ("b", "1", 2, "a", "a")], "a0 a1 a2 b0 b1"),
    ],
    ids=["servers", "names", "a domain of many names", "a site's further name"],
)
def test_turns(names, order):
    assert Bench(*names).one_by_one() == order


@pytest.mark.parametrize(
    ("change", "taken"),
    [
        (lambda bench, queue: None, "a0 a1 a2 a3"),
        (lambda bench, queue: setattr(queue, "sampling", True), "a0"),
        (lambda bench, queue: setattr(queue, "probing", True), "a0"),
        (lambda bench, queue: setattr(queue, "robots", Robots("User-agent: *\nCrawl-delay: 9", "x")), "a0"),
        (lambda bench, queue: bench.start_preflight(queue, "robots", Role.ROBOTS), "robots"),
        (lambda bench, queue: setattr(queue, "not_before", time.monotonic() + 99), ""),
        (lambda bench, queue: queue.server.pace.refused(time.monotonic(), 99), ""),
        (lambda bench, queue: setattr(queue.server, "guests", 1), ""),
        (lambda bench, queue: setattr(queue.server, "leaving", True), ""),
        (lambda bench, queue: bench.close_queue(queue), ""),
    ],
    ids=["free", "sampling", "probing", "delay", "preflight", "resting", "paused", "guest", "leaving", "closed"],
)
def test_what_may_be_in_flight_at_once(change, taken):
    bench = Bench(("a", "1", 9))
    change(bench.workbench, bench.queues["a"])
    assert in_a_loop(bench.at_once) == taken


def test_a_url_is_loaded_once_however_late_it_is_committed():
    urls = Bench(("a", "1", 100), concurrency=999).at_once().split()
    assert urls == [f"a{number}" for number in range(100)]


@pytest.mark.parametrize(("sent", "taken"), [(True, ""), (False, "a1")])
def test_only_a_request_that_was_sent_uses_up_its_slot(sent, taken):
    bench = Bench(("a", "1", 3), interval=99)
    bench.workbench.landed(bench.workbench.take(), sent=sent)
    assert in_a_loop(bench.at_once) == taken


def test_a_server_keeps_its_pace_from_before_its_lease_and_after_it():
    bench = Bench(interval=99)
    bench.workbench.server_at("1").pace.take(time.monotonic())
    bench.add("a", "1", 3)
    assert in_a_loop(bench.at_once) == ""
    bench.workbench.drop_server(bench.workbench.servers["1"])
    assert bench.workbench.server_at("1").pace.ready_at > time.monotonic()
