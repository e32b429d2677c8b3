"""What a server changes by itself, inside the main text, is no change; an edit beside it is."""

import itertools
import random
import time

import pytest

from crawler.demo.replies import links
from crawler.demo.server import Reply
from tests.e2e.harness import prose

QUOTES = [
    "Knowledge is a treasure, but practice is the key to it.",
    "The roots of education are bitter, but the fruit is sweet.",
    "Well begun is half done, as the old teachers used to say.",
    "A journey of a thousand miles begins with a single step.",
    "He who asks is a fool for a minute, and no longer than that.",
    "Little by little, the bird builds its nest in the tree.",
    "Nobody is born wise, and nobody is too old to learn.",
]


def old_page(title, text, noise):
    """A table layout, in which no tag marks the footer."""
    return Reply(
        f"<html><head><title>{title}</title></head><body><table><tr><td><h1>{title}</h1>{prose(title, 6)}{text}"
        f"<p>{noise}</p></td></tr></table></body></html>",
        etag=False,
    )


def counter(tick, week):
    return f"You are visitor number {9_990 + tick:,} of this site."


def clock(tick, week):
    return time.strftime("Page made on %A, %d %B %Y at %H:%M:%S", time.gmtime(1_780_000_000 + week * 2_800_000 + tick))


def date_of_the_day(tick, week):
    return time.strftime("Today is %A, %d %B %Y", time.gmtime(1_780_000_000 + week * 2_800_000))


def timing(tick, week):
    return f"Generated in 0.{tick * 37 % 1000:03} seconds with {20 + tick % 3} queries."


def nonce(tick, week):
    return f"Request id: {random.Random(tick).randbytes(8).hex()}"


def nonce_of_letters(tick, week):
    return "Request id: " + "".join(random.Random(tick).choices("abcdefghijkmnpqrstuvwxyzABCDEFGH23456789", k=10))


def nonce_in_a_link(tick, week):
    return f'Please <a href="/print.doc?_wpnonce={random.Random(tick).randbytes(5).hex()}">print this page</a> first.'


def quote(tick, week):
    return random.Random(tick).choice(QUOTES)


def quote_of_the_week(tick, week):
    return QUOTES[week]


class NoisySite:
    def __init__(self, routes, noise, noisy_pages=12):
        self.week, self.deadline, ticks = 0, "12 June", itertools.count()
        names = [f"/{name}" for name in "abcdefghijkl"]

        def serve(visit):
            text = f"<p>Applications close on {self.deadline}.</p>" if visit.path == "/a" else ""
            text += links(names) if visit.path == "/" else ""
            noisy = visit.path in names[:noisy_pages] or noisy_pages == len(names)
            return old_page(f"Page {visit.path}", text, noise(next(ticks), self.week) if noisy else "")

        routes.update(dict.fromkeys(["/", *names], serve))


@pytest.mark.parametrize(
    "noise",
    [counter, clock, date_of_the_day, timing, nonce, nonce_of_letters, nonce_in_a_link, quote, quote_of_the_week],
)
def test_noise_on_every_page_hides_no_edit_and_makes_none(crawl, site, noise):
    noisy = NoisySite(site, noise)
    assert len(crawl().pages) == 13
    noisy.week, noisy.deadline = 1, "13 June"
    second = crawl()
    assert second.changes == {"/a": "changed"}
    changed = [line for line in second.diff("/a").splitlines() if line.startswith(("-", "+"))]
    assert "+ Applications close on 13 June." in changed


@pytest.mark.parametrize("noise", [counter, clock, quote])
def test_noise_on_two_pages_hides_no_edit_and_makes_none(crawl, site, noise):
    noisy = NoisySite(site, noise, noisy_pages=2)
    crawl()
    noisy.week = 1
    assert crawl().changes == {}
    noisy.week, noisy.deadline = 2, "13 June"
    assert crawl().changes == {"/a": "changed"}


def test_an_edit_in_the_line_of_a_counter_is_a_change(crawl, site):
    seats = 30
    NoisySite(site, lambda tick, week: f"Seats left: {seats}. Views: {tick}.", noisy_pages=1)
    crawl()
    seats = 20
    assert crawl().changes == {"/a": "changed"}


def test_one_page_with_a_counter_under_two_urls_is_one_record(crawl, site):
    ticks = itertools.count()
    site["/"] = site["/index.php"] = lambda visit: old_page("Home", links(["/index.php"]), counter(next(ticks), 0))
    assert set(crawl().pages) == {"/"}
