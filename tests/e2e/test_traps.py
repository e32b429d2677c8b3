"""Endless URL spaces wait by what they yield, and long real ones do not."""

import calendar
import datetime
import itertools
import re
import secrets
from dataclasses import replace
from datetime import date, timedelta
from random import Random
from urllib.parse import parse_qsl, urlencode

import pytest

from crawler.demo.replies import links, page, pdf, redirect, sitemap
from crawler.demo.server import NOT_FOUND
from tests.e2e.harness import HOST, article, fill, prose

GIVE_UP = 600  # requests, after which a trap lets go of a crawl that it has caught
FEW = 400


def query_of(visit):
    return dict(parse_qsl(visit.path.partition("?")[2]))


def month_grid(visit):
    if day := re.fullmatch(r"/trap/(\d+)/(\d+)/(\d+)/", visit.path):
        shown = date(*map(int, day.groups()))
        around = {f"/trap/{shown + timedelta(step):%Y/%m/%d}/": text for step, text in ((-1, "Back"), (1, "Next"))}
        return page(f"Events on {shown:%A, %d %B %Y}", "<p>Nothing is planned for this day.</p>" + links(around))
    year, month = map(int, re.findall(r"\d+", visit.path) or (2026, 5))
    weeks = "".join(
        "<tr>"
        + "".join(f'<td><a href="/trap/{year}/{month:02}/{d:02}/">{d}</a></td>' if d else "<td></td>" for d in week)
        + "</tr>"
        for week in calendar.monthcalendar(year, month)
    )
    around = [date(year, month, 15) + timedelta(step) for step in (-30, 30)]
    return page(
        f"Events in {calendar.month_name[month]} {year}",
        f"<table><tr><th>Mo<th>Tu<th>We<th>Th<th>Fr<th>Sa<th>Su</tr>{weeks}</table>"
        + links({f"/trap/{other:%Y/%m}/": f"{other:%B}" for other in around}),
    )


def month_names_in_the_path(visit):
    names = [name.lower() for name in calendar.month_name]
    found = re.fullmatch(r"/trap/([a-z]+)-(\d+)", visit.path)
    shown = date(int(found[2]), names.index(found[1]), 15) if found else date(2026, 5, 15)
    around = [shown + timedelta(step) for step in (-30, 30)]
    return page(
        f"{shown:%B %Y}",
        f"<p>There are no events in {shown:%B %Y}.</p>"
        + links({f"/trap/{names[other.month]}-{other.year}": f"{other:%B}" for other in around}),
    )


def days_in_the_query(visit):
    shown = date.fromisoformat(query_of(visit).get("date", "2026-05-15"))
    steps = {f"/trap/?view={view}&date={shown + timedelta(n)}": view for view in ("day", "week") for n in (-7, -1, 1)}
    return page("Room bookings", f"<h2>{shown:%A %d %B %Y}</h2><p>No bookings.</p>" + links(steps))


def days_as_timestamps(visit):
    second = int(query_of(visit).get("time", 1_780_000_000))
    shown = date(1970, 1, 1) + timedelta(seconds=second)
    steps = {f"/trap/?time={second + step * 86400}": text for step, text in ((-1, "Back"), (1, "Next"))}
    return page("Calendar", f"<h2>{shown:%d/%m/%Y}, week {shown:%V}</h2><p>No events.</p>" + links(steps))


def numbered_hits(visit):
    start = int(query_of(visit).get("start", 0))
    onward = links({f"?start={start + 20}": "Next"})
    return page(
        "Search", f"<p>Results {start + 1} to {start + 20} of 0, in 0.0{secrets.randbelow(10**4)} seconds.</p>{onward}"
    )


def facets(visit):
    chosen = query_of(visit)
    choices = {
        f"/trap/?{urlencode(chosen | {name: value})}": f"{name} {value}"
        for name in ("colour", "level", "term", "teacher", "room", "sort")
        for value in ("red", "green", "blue", "black")
    }
    hits = [number for number in range(5) if (len(visit.path) + number) % 3]
    filters = ", ".join(f"{name}: {value}" for name, value in chosen.items())
    return page("Catalogue", f"<p>Filters: {filters}</p>" + links(f"/post-{n}" for n in hits) + links(choices))


def facets_that_count(visit):
    chosen = query_of(visit)
    names = ("colour", "level", "term", "room")
    choices = {f"/trap/?{urlencode(chosen | {name: value})}": value for name in names for value in "ghijk"}
    hits = [f"/post-{n}" for n in range(5) if Random(f"{n} {visit.path}").random() < 0.6]
    return page("Catalogue", f"<p>Found: {len(hits)}</p>" + links(hits) + links(choices))


def facets_in_the_path(visit):
    tags = ("red", "green", "blue", "black", "large", "small", "old", "new")
    hits = [number for number in range(5) if (len(visit.path) + number) % 3]
    more = {f"{visit.path}{tag}/": tag for tag in tags if f"/{tag}/" not in visit.path}
    return page("Catalogue", links(f"/post-{n}" for n in hits) + links(more))


def relative_links(visit):
    return page("Department", prose("same") + links(f"{name}/" for name in "abcdefghijkl"))


def growing_path_that_names_itself(visit):
    return page("Index", f"<p>You are at {visit.path}</p>" + prose("same") + links(["more/", "other/"]))


def growing_query(visit):
    return page("Sign up", prose("same") + links({f"/trap/?{urlencode({'back': visit.path})}": "Again"}))


def empty_listing_pages(visit):
    number = int(query_of(visit).get("page", 1))
    return page(f"News, page {number}", "<p>No results.</p>" + links({f"?page={number + 1}": "Older"}))


def random_tokens(visit):
    tokens = {f"/trap/?token={secrets.token_hex(6)}": f"View {n}" for n in range(3)}
    return page("Notice board", prose("same"), menu=links(tokens))


TRAPS = [
    month_grid,
    month_names_in_the_path,
    days_in_the_query,
    days_as_timestamps,
    numbered_hits,
    facets,
    facets_that_count,
    facets_in_the_path,
    relative_links,
    growing_path_that_names_itself,
    growing_query,
    empty_listing_pages,
    random_tokens,
]


def host_of(trap):
    return f"{trap.__name__.replace('_', '-')}.test"


def set_trap(web, trap, address):
    host, requests = host_of(trap), itertools.count()

    def serve(visit):
        if not visit.path.startswith("/trap/") or next(requests) > GIVE_UP:
            return NOT_FOUND
        reply = trap(visit)
        return replace(reply, body=reply.body.replace("</h1>", f" ({trap.__name__})</h1>"))

    posts = {f"/post-{n}": article(f"Post {n} of {trap.__name__}") for n in range(5)}
    web.add_site(host, address=address, routes=posts | {"/": article(trap.__name__, *posts, "/trap/"), "*": serve})


@pytest.fixture(scope="module")
def trapped(shared_crawl, tmp_path_factory):
    """Two crawls of a site for each trap."""
    folder = tmp_path_factory.mktemp("traps")

    def run():
        for number, trap in enumerate(TRAPS, 2):
            set_trap(shared_crawl.web, trap, f"127.0.0.{number}")
        return shared_crawl.of_sites(map(host_of, TRAPS), DATA_DIR=folder)

    return run(), run()


@pytest.mark.parametrize("trap", TRAPS)
def test_an_endless_space_costs_a_bounded_share(trapped, trap):
    first = trapped[0].on(host_of(trap))
    assert len(first.asked) < FEW
    assert {f"/post-{n}" for n in range(5)} <= set(first.pages)


@pytest.mark.parametrize("trap", TRAPS)
def test_a_later_crawl_spends_no_more_on_it_and_finds_nothing_new(trapped, trap):
    first, second = (result.on(host_of(trap)) for result in trapped)
    assert len(second.asked) <= len(first.asked) + 30
    assert len(second.changes) <= (8 if trap is facets_that_count else 0)  # until it has seen what the number counts


def test_the_summary_counts_what_waits(trapped):
    assert all(re.search(r"\d+ wait as suspected endless URL spaces", result.err) for result in trapped)


@pytest.mark.parametrize("posts", [0, 8], ids=["unproven", "sampled"])
def test_a_trap_is_not_entered_again_on_a_mirror(crawl, web, site, posts):
    """Most pages of a tree are at the edge of what was read, whichever of them the samples are."""

    def tree(visit):
        place = int(query_of(visit).get("at", 0))
        onward = links({f"?at={4 * place + step}": "On" for step in (1, 2, 3, 4)})
        return page(f"Page {place}", f"<p>Nothing here.</p>{onward}")

    fill(site, posts, "/trap/", web.url(f"www.{HOST}"))
    site["/trap/"] = tree
    assert sum("?at=" in path for path in crawl().on(f"www.{HOST}").asked) < 10


@pytest.fixture(scope="module")
def long_chains(shared_crawl):
    site = shared_crawl.web.add_site(HOST)

    def chain(name, length, content):
        for n in range(length):
            onward = links({f"/{name}/{n + 1}": "Next"}) if n + 1 < length else ""
            title, main = content(n)
            site[f"/{name}/{n}"] = page(title, main + onward)
        return f"/{name}/0"

    site.update({f"/{kind}-{n}": article(f"{kind} {n}") for kind in ("story", "known") for n in range(60)})
    site.update({f"/minutes-{n}.pdf": pdf(f"Minutes of meeting {n}") for n in range(60)})
    site.update({f"/room/{n}": page(f"Room {n}", f"<p>Seats: {n + 10}. Phone: 2461{n:04}.</p>") for n in range(80)})
    site.update({f"/copy/{n}": page("Copied", prose("copied", 30)) for n in range(60)})
    site.update({f"/grades/{n}/{m}": page("Grades", f"<p>Mean: {n}.{m}</p>") for n in range(40) for m in (1, 2)})
    site.update({f"/card-{n}": article(f"Card {n}") for n in range(60)})
    site["/copy/60"] = site["/copy/61"] = article("The one that differs")
    site["/behind-known"], site["/behind-bare"] = article("Behind known posts"), article("Behind bare listings")
    site["/sitemap.xml"] = sitemap(shared_crawl.web.url(HOST, f"/known-{n}") for n in range(60))
    site["/a/b/c/d/e/f/g/h/i/j/k/l/a/b/c/"] = article("Deep")
    site["/"] = article(
        "Home",
        chain("news", 60, lambda n: (f"News {n}", links({f"/story-{n}": "Read more"}))),
        chain("known", 60, lambda n: (f"Archive {n}", links([f"/known-{n}" if n < 59 else "/behind-known"]))),
        chain("files", 60, lambda n: (f"Minutes {n}", links({f"/minutes-{n}.pdf": "Download"}))),
        chain("bare", 20, lambda n: (f"Older {n}", links(["/behind-bare"]) if n == 19 else "")),
        chain("grades", 40, lambda n: (f"Year {n}", links({f"/grades/{n}/{m}": f"Term {m}" for m in (1, 2)}))),
        chain(
            "weather", 60, lambda n: (f"Day {n}", f"<p>Rain: {n * 7 % 31}.{n % 9} mm. Wind: {n * 13 % 47} km/h.</p>")
        ),
        chain("cards", 60, lambda n: ("Gallery", f'<a href="/card-{n}"><img src="/{n}.jpg"></a>')),
        chain("book", 60, lambda n: (f"Chapter {n}", prose(f"chapter {n}"))),
        *(f"/room/{n}" for n in range(80)),
        *(f"/copy/{n}" for n in range(62)),
        "/a/b/c/d/e/f/g/h/i/j/k/l/a/b/c/",
    )
    return shared_crawl()


@pytest.mark.parametrize(
    "wanted",
    [
        pytest.param([f"/story-{n}" for n in range(60)], id="listings that lead to new posts"),
        pytest.param(["/behind-known"], id="listings whose posts the sitemap gave"),
        pytest.param([f"/minutes-{n}.pdf" for n in range(60)], id="listings that lead to PDFs"),
        pytest.param(["/behind-bare"], id="a short run of bare listings"),
        pytest.param([f"/book/{n}" for n in range(60)], id="chapters"),
        pytest.param([f"/room/{n}" for n in range(80)], id="pages that differ only in numbers"),
        pytest.param([f"/grades/{n}/2" for n in range(40)], id="listings of pages that differ only in numbers"),
        pytest.param([f"/weather/{n}" for n in range(60)], id="a chain of measurements"),
        pytest.param([f"/card-{n}" for n in range(60)], id="listings of picture links"),
        pytest.param(["/copy/0", "/copy/60"], id="a page after many duplicates"),
        pytest.param(["/a/b/c/d/e/f/g/h/i/j/k/l/a/b/c/"], id="a deep path"),
    ],
)
def test_long_real_spaces_are_followed_to_their_end(long_chains, wanted):
    assert set(wanted) <= {*long_chains.pages, *long_chains.pdfs}


def test_real_pages_behind_look_alike_pages_are_reached(crawl, site):
    for year in range(1980, 2026):
        site[f"/year/{year}"] = page(f"Theses of {year}", links({f"/year/{year}/list": "The list"}))
        site[f"/year/{year}/list"] = article(f"Theses written in {year}")
    site["/"] = article("Home", *(f"/year/{year}" for year in range(1980, 2026)))
    assert set(crawl().pages) == set(site)


def test_dead_links_do_not_cut_their_living_neighbours(crawl, site):
    site.update({f"/list/{n}": page("News", links({f"/item/{n}": "Item"})) for n in range(60)})
    site.update({f"/item/{n}": article(f"Item {n}") for n in range(40, 60)})
    site["/"] = article("Home", *(f"/list/{n}" for n in range(60)))
    assert {f"/item/{n}" for n in range(40, 60)} <= set(crawl().pages)


def test_a_random_quotation_makes_no_documents_of_empty_months(crawl, site):
    quotes = itertools.count()

    def month(visit):
        year, month = divmod(number := int(query_of(visit)["m"]), 12)
        event = prose("a concert") if number == 24_330 else "<p>No events.</p>"
        around = links({f"?m={number - 1}": "Back", f"?m={number + 1}": "Next"})
        return page(f"{calendar.month_name[month + 1]} {year}", prose(next(quotes), 1) + event + around)

    site.update({"/": article("Home", "/events?m=24320"), "/events": month})
    result = crawl()
    assert "/events?m=24330" in result.pages and len(result.pages) < 12 and len(result.asked) < FEW


def test_dated_pages_are_kept_if_their_row_has_an_end_and_else_say_why_not(crawl, site):
    def dated(name, last, text):
        def answer(visit):
            number = int(query_of(visit)["n"])
            day = datetime.date(2020, 1, 1) + datetime.timedelta(7 * number)
            return page(f"{name} on {day:%d %B %Y}", text + links({f"?n={min(number + 1, last)}": "Next"}))

        return answer

    site["/board"], site["/choir"] = dated("Meeting", 120, "<p>In room B.</p>"), dated("Choir", 10**5, prose("choir"))
    site["/"] = article("Home", "/board?n=100", "/choir?n=100")
    first = crawl()
    assert {f"/board?n={n}" for n in range(100, 121)} <= first.pages.keys() and len(first.pages) < 28
    url = crawl.web.url(HOST, "/choir?n=110")
    assert "has shown an end" in crawl.command("why", url).out
    second = crawl(url=url)
    assert second.changes == {"/choir?n=110": "new"}


def test_the_empty_days_of_a_calendar_that_has_an_end_are_no_documents(crawl, site):
    def calendar_of(step, nothing):
        def answer(visit):
            number = int(query_of(visit)["n"])
            day = datetime.date(2027, 3, 1) + datetime.timedelta(step * (number - 100))
            text = prose(visit.path) if number == 112 else f"<p>{nothing}</p>"
            return page(f"{day:%d.%m.%Y}", text + links({f"?n={min(number + 1, 120)}": "»"}))

        return answer

    site["/days"], site["/weeks"] = calendar_of(1, "Ei tapahtumia."), calendar_of(7, "Δεν βρέθηκαν εκδηλώσεις")
    site["/"] = article("Home", "/days?n=100", "/weeks?n=100")
    kept = crawl().pages.keys()
    assert {"/days?n=112", "/weeks?n=112"} <= kept and len(kept) <= 7
    assert crawl().changes == {}


def test_what_a_document_lists_is_kept_and_so_is_a_page_that_stands_in_for_missing_ones(crawl, site):
    lectures = {f"/lecture/{n}": f"Lecture {n}" for n in range(12)}
    for n, (path, title) in enumerate(lectures.items()):
        recording = links({f"http://video.test/{n * 97}": "Recording", f"/lecture/{(n + 1) % 12}": "Next"})
        site[path] = page(title, recording)
    site.update({"/": article("Home", "/contact", extra=links(lectures)), "/contact": article("Contact")})
    site["*"] = redirect("/contact", 302)
    assert crawl().pages.keys() == {"/", "/contact", *lectures}
