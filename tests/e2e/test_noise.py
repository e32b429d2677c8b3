"""What a server changes by itself, inside the main text, is no change; an edit beside it is."""

import itertools
import time
from collections import Counter
from random import Random

import pytest

from crawler.demo.replies import links, sitemap
from crawler.demo.server import Reply
from tests.e2e.harness import HOST, prose

LETTERS = "abcdefghijkmnpqrstuvwxyzABCDEFGH23456789"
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


def today(week):
    """The first crawl is moved a week into the past."""
    return time.gmtime(time.time() - (week == 0) * 7 * 86400)


NOISES = {
    "counter": lambda tick, week, page: f"You are visitor number {9_990 + tick:,} of this site.",
    "cached-counter": lambda tick, week, page: f"This page was read {100 + page * 17 + week * (page + 3)} times.",
    "clock": lambda tick, week, page: time.strftime("Made on %A, %d %B %Y at %H:%M:%S", today(week)),
    "date": lambda tick, week, page: time.strftime("Today is %A, %d %B %Y", today(week)),
    "age": lambda tick, week, page: f"Posted {page + 2 + 7 * week} days ago",
    "timing": lambda tick, week, page: f"Generated in 0.{tick * 37 % 1000:03} seconds with {20 + tick % 3} queries.",
    "nonce": lambda tick, week, page: f"Request id: {Random(tick).randbytes(8).hex()}",
    "nonce-of-letters": lambda tick, week, page: "Request id: " + "".join(Random(tick).choices(LETTERS, k=10)),
    "nonce-in-a-link": lambda tick, week, page: (
        f'Do <a href="/a.doc?n={Random(tick).randbytes(5).hex()}">print</a> it.'
    ),
    "nonce-of-the-day": lambda tick, week, page: (
        f'Do <a href="/a.doc?id=1&_wpnonce={Random(week).randbytes(5).hex()}&t={1_780_000_000 + week}">print</a> it.'
    ),
    "bare-counter": lambda tick, week, page: f"Επισκέπτες: {990 + week * 17}",
    "quote": lambda tick, week, page: Random(tick).choice(QUOTES),
    "shuffled-list": lambda tick, week, page: "</p><p>".join(Random(tick).sample(QUOTES[:4], 4)),
}
PATHS = ["/", *(f"/{name}" for name in "ghijklmnopqr")]
# The name of the noise, and how many of the pages after the home page have it.
ON_FEW_PAGES = ("counter", "clock", "quote", "shuffled-list", "nonce-of-the-day", "bare-counter", "cached-counter")
CASES = [(name, 12) for name in NOISES] + [(name, 2) for name in ON_FEW_PAGES]


class NoisySite:
    def __init__(self, routes, name, noise, noisy_pages):
        self.week, self.deadline, ticks = 0, "12 June", Counter()

        def serve(visit):
            ticks[visit.path] += 1
            page = PATHS.index(visit.path)
            text = {"/": links(PATHS[1:]), "/g": f"<p>Applications close on {self.deadline}.</p>"}.get(visit.path, "")
            tail = noise(ticks[visit.path] + 20 * page, self.week, page) if 0 < page <= noisy_pages else ""
            return old_page(f"Page {page} of {name}", text, tail)

        routes.update(dict.fromkeys(PATHS, serve))


def test_a_clock_is_no_edit_in_a_crawl_that_follows_within_minutes(crawl, site):
    ticks = itertools.count(10)
    for minute in ("06", "07"):
        site["/"] = lambda visit, minute=minute: old_page("Home", "", f"Made at 11:{minute}:{next(ticks)}")
        result = crawl()
    assert result.changes == {}


def host_of(case):
    return "{}-{}.test".format(*case)


@pytest.fixture(scope="module")
def weeks(shared_crawl):
    """Three crawls of a site for each case. One line of each site is edited before the last."""
    sites, results, shared_crawl.clock_tick = [], [], None
    for number, (name, pages) in enumerate(CASES, 2):
        routes = shared_crawl.web.add_site(host_of((name, pages)), address=f"127.0.0.{number}")
        sites.append(NoisySite(routes, f"{name} {'all' if pages > 2 else 'few'}", NOISES[name], pages))
    for week, deadline in enumerate(["12 June", "12 June", "13 June"]):
        for site in sites:
            site.week, site.deadline = week, deadline
        results.append(shared_crawl.of_sites(map(host_of, CASES)))
        shared_crawl.let_days_pass(7 * (week == 0))
    return results


@pytest.mark.parametrize("case", CASES, ids=host_of)
def test_noise_is_no_change_and_hides_no_edit(weeks, case):
    first, quiet, edited = (result.on(host_of(case)) for result in weeks)
    assert set(first.pages) == set(PATHS)
    assert quiet.changes == {}
    assert edited.changes == {"/g": "changed"}
    assert "+ Applications close on 13 June." in edited.diff("/g").splitlines()


@pytest.mark.parametrize(
    "line",
    [
        lambda tick, week, page: f"Seats left: {30 - week}. Views: {tick}.",
        lambda tick, week, page: f"Visits to the laboratory: {3 + week}",
        lambda tick, week, page: f"Visits: {3 + week} May",
        lambda tick, week, page: f'Get <a href="/a.doc?id={3 + week}&token={week}">the form</a>.',
        lambda tick, week, page: QUOTES[week],
    ],
    ids=["beside a counter", "like a counter", "a date of visits", "beside a nonce", "a quote of the week"],
)
def test_an_edit_that_comes_close_to_noise_is_a_change(crawl, site, line):
    noisy = NoisySite(site, "seats", line, 1)
    crawl()
    noisy.week = 1
    assert crawl().changes == {"/g": "changed"}


def test_a_page_that_is_announced_without_an_edit_is_not_changed_by_its_footer(crawl, site, web):
    noisy = NoisySite(site, "due", NOISES["date"], 12)
    dates = {web.url(HOST, path): "2020-01-01" for path in PATHS}
    site["/sitemap.xml"] = sitemap(dates)
    crawl()
    crawl.let_days_pass(7)
    noisy.week, noisy.deadline = 1, "13 June"
    site["/sitemap.xml"] = sitemap(dates | {web.url(HOST, path): "2021-01-01" for path in ("/g", "/h")})
    assert crawl("-a", "revisit=due").changes == {"/g": "changed"}


def test_one_page_with_a_counter_under_two_urls_is_one_record(crawl, site):
    ticks = itertools.count()
    site["/"] = site["/index.php"] = lambda visit: old_page("Home", links(["/index.php"]), f"Visits: {next(ticks)}")
    assert set(crawl().pages) == {"/"}


def test_an_edit_that_one_of_two_servers_lacks_is_reported_once(crawl, site):
    edits = {
        "/reworded": ("The exam is held in the main hall.", "The exam is held in the new library."),
        "/added": ("", "Bring your own calculator."),
        "/number": ("The fee is 100 euros.", "The fee is 120 euros."),
        "/replaced": ("We are open as usual.", "Closed until further notice."),
    }

    def serve(*turns):
        for path, lines in edits.items():
            nodes = itertools.cycle(turns)
            site[path] = lambda visit, nodes=nodes, lines=lines: old_page(visit.path, "", lines[next(nodes)])
        site["/"] = old_page("Home", links(list(edits)), "")
        result = crawl()
        return set(result.changes), {path for path, lines in edits.items() if lines[1] in result.pages[path]["text"]}

    serve(0)
    alike = edits.keys() - {"/replaced"}  # that one may be a test of two slogans, until it has ended
    assert serve(1, 0) == (alike, alike)
    assert serve(0, 0, 1) == (set(), alike)
    assert serve(1) == ({"/replaced"}, set(edits))
