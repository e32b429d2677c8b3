"""Documents that say just what their siblings say, and differ only in a number, a list or a link."""

import secrets

import pytest

from crawler.demo.replies import links, page, pdf
from tests.e2e.harness import article, prose
from tests.e2e.test_ordinary_sites import host_of
from tests.e2e.test_traps import query_of

NAMES = [first + second for first in ("bor", "kal", "mit", "zen") for second in ("ano", "elo", "ino", "uzo", "ejo")]


def decisions_that_only_lead_to_each_other(routes):
    """The same script serves an endless calendar."""

    def months(visit):
        year, month = map(int, query_of(visit).values())
        return page(f"{month:02}/{year}", links({f"?y={year + month // 12}&m={month % 12 + 1}": "»"}))

    for number in range(101, 113):
        onward = links({f"/index.php?decision={min(number + 1, 112)}": "Επόμενη"})
        routes[f"/index.php?decision={number}"] = page(
            f"Απόφαση {number}", f"<p>Ο Πρόεδρος εγκρίνει τη δαπάνη.</p>{onward}"
        )
    routes["/"], routes["/index.php"] = article("Decisions", "/index.php?decision=101", "/index.php?y=2026&m=1"), months
    return [path for path in routes if "decision" in path]


def lectures_with_a_recording_each(routes):
    lectures = {f"/lectures?n={number}": f"Διάλεξη {number}" for number in range(1, 13)}
    for name, (path, title) in zip(NAMES, lectures.items(), strict=False):
        routes[path] = page(title, links({f"http://video.test/{name}": "Βίντεο", "/lectures?n=1": "Πρώτη"}))
    routes["/"], routes["/lectures"] = article("Lectures", "/lectures"), page("Διαλέξεις", links(lectures))
    return list(lectures)


def terms_that_list_known_courses(routes):
    courses = [(f"/course/{name}", name) for name in NAMES]
    terms = {f"/studies?term={term}": f"{term}ο" for term in range(1, 6)}
    for place, (path, title) in enumerate(terms.items()):
        routes[path] = page(f"{title} Εξάμηνο", links(dict(courses[place::5])) + links(terms))
    routes |= {path: article(name) for path, name in courses}
    routes["/studies?all"] = page("Μαθήματα", links(dict(courses)) + links(terms))
    routes["/"] = article("Studies", "/studies?all")
    return list(terms)


def years_in_the_same_words_with_a_file_each(routes):
    years = links({f"?level=1&year={year}": str(year) for year in range(2010, 2026)})
    for year in range(2010, 2027):
        path = f"/exams?level=1&year={year}" if year < 2026 else "/exams"
        routes[path] = page("Exams", prose("exams") + links({f"?file={year * 7 % 997}": "Timetable"}) + years)
        routes[f"/exams?file={year * 7 % 997}"] = pdf(f"The timetable of {NAMES[year - 2010]}")
    routes["/"] = article("Years", "/exams")
    return [path for path in routes if "file" in path]


def short_notices_under_two_menu_items(routes):
    def serve(visit):
        number, item = map(int, query_of(visit).values())
        onward = links({f"/show?id={min(number + 1, 5)}&item={item}": "Next", "/?item=1": "News"})
        return page(NAMES[number], prose(number, 1 if number > 2 else 3) + onward)

    routes["/"], routes["/show"] = article("Short", "/show?id=0&item=1", "/show?id=0&item=2"), serve
    return []


def empty_months_with_an_advertisement(routes):
    def serve(visit):
        year, month = map(int, query_of(visit).values())
        away = {f"http://ads.test/?c={secrets.token_hex(4)}": "Reklamo", f"http://cal.test/?on={year}{month}": "Aldonu"}
        onward = {f"?y={year + month // 12}&m={month % 12 + 1}": "»"}
        return page(f"{year}-{month:02}", "<p>Nenio okazos.</p>" + links(away | onward))

    routes["/"], routes["/months"] = article("Months", "/months?y=2026&m=1"), serve
    return []


# The most records that each may have.
SITES = {
    decisions_that_only_lead_to_each_other: 16,
    lectures_with_a_recording_each: 14,
    terms_that_list_known_courses: 27,
    years_in_the_same_words_with_a_file_each: 20,
    short_notices_under_two_menu_items: 7,
    empty_months_with_an_advertisement: 4,
}


@pytest.fixture(scope="module")
def wanted(shared_crawl):
    web = shared_crawl.web
    return {site: site(web.add_site(host_of(site), address=f"127.0.0.{n}")) for n, site in enumerate(SITES, 2)}


@pytest.fixture(scope="module")
def crawls(shared_crawl, wanted):
    return [shared_crawl.of_sites(map(host_of, SITES)) for _ in range(2)]


@pytest.mark.parametrize("site", SITES)
def test_each_is_kept_once_by_the_first_crawl(crawls, wanted, site):
    first, second = (result.on(host_of(site)) for result in crawls)
    kept = {*first.pages, *first.pdfs}
    assert set(wanted[site]) <= kept
    assert len(kept) <= SITES[site]
    assert len(first.asked) < 100
    assert second.changes == {}
