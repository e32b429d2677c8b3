"""Shapes of ordinary sites on which documents were lost, kept twice, or paid for with endless requests."""

import calendar
import itertools
import json
from collections import Counter, defaultdict
from contextlib import closing
from datetime import date, timedelta
from random import Random

import pytest

from crawler.demo.replies import links, page
from crawler.demo.server import NOT_FOUND
from crawler.frontier.selections import stored_counts
from crawler.store.connect import open_store
from tests.e2e.harness import article, prose
from tests.e2e.test_traps import query_of

GIVE_UP = 2500  # requests, after which a site lets go of a crawl that it has caught
NOW = 2026 * 12


def calendar_of(routes, events, *, with_days):
    """In Japanese, whose dates the crawler cannot read. `events` are counted in months from now."""

    def month_path(month):
        return f"/cal?y={month // 12}&m={month % 12 + 1}"

    def serve(visit):
        query = {key: int(value) for key, value in query_of(visit).items()}
        month = query["y"] * 12 + query["m"] - 1
        title = f"{query['y']}年{query['m']}月"
        if "d" in query:
            return page(f"{title}{query['d']}日", "<p>予定はありません。</p>", menu=links([month_path(month)]))
        days = range(1, calendar.monthrange(query["y"], query["m"])[1] + 1) if with_days else ()
        onward = {f"{month_path(month)}&d={day}": str(day) for day in days}
        onward |= {month_path(month - 1): "«", month_path(month + 1): "»"}
        listed = {f"/event/{abs(month - NOW)}": "催し"} if month - NOW in events else {}
        return page(title, links(listed | onward))

    routes |= {f"/event/{abs(event)}": article(f"Event {event} {with_days}") for event in events}
    routes["/"], routes["/cal"] = article(f"Home {with_days}", month_path(NOW)), serve


def months_with_days(routes):
    calendar_of(routes, (0, -1, -2, -9, 14), with_days=True)


def months_with_a_gap(routes):
    calendar_of(routes, (0, -1, -2, -42, 36), with_days=False)


def articles_under_two_menu_items(routes):
    hits = defaultdict(itertools.count)

    def serve(visit):
        query = query_of(visit)
        back = links({f"/list?item={query['item']}": "Back"})
        return article(f"Notice {query['id']}", extra=f"<p>Hits: {next(hits[query['id']])}</p>{back}")

    routes["/"], routes["/show"] = article("Notices", "/list?item=1", "/list?item=2"), serve
    for item in (1, 2):
        listed = {f"/show?id={number}&item={item}": f"Notice {number}" for number in range(20)}
        routes[f"/list?item={item}"] = article(f"List {item}", extra=links(listed))


def pager_that_hands_on_its_place(routes):
    """It shows its last page under any higher number."""

    def listing(visit):
        number = int(query_of(visit)["page"])
        first = 3 * min(number, 3)
        listed = {f"/show?id={each}&back={number}": f"Story {each}" for each in range(first, first + 3)}
        return page("Stories", links(listed | {f"?page={number + 1}": "Next"}))

    def story(visit):
        query = query_of(visit)
        return article(f"Story {query['id']}", extra=links({f"/list?page={query['back']}": "Back"}))

    routes |= {"/": article("Stories", "/list?page=0"), "/list": listing, "/show": story}


def shop_with_filters_in_the_path(routes):
    tags = ("red", "green", "blue", "black", "large", "small", "old", "new", "oak", "pine", "round", "flat")
    goods = {f"/goods/{number}": set(Random(number).sample(tags, 8)) for number in range(12)}

    def serve(visit):
        chosen = set(visit.path.split("/")[2:-1])
        found = [path for path, own in goods.items() if chosen <= own]
        entries = "".join(f'<p><a href="{path}">Chair</a> for 1{path[7:]},99</p>' for path in found)
        filters = links({f"{visit.path}{tag}/": tag for tag in tags if tag not in chosen})
        return page("Shop", f"<p>Goods 1-{len(found)} of {len(found)}</p>{entries}{filters}")

    routes |= {path: page(f"Chair {path[7:]}", prose(path)) for path in goods}
    routes["/"], routes["*"] = (
        article("Shop", "/shop/"),
        lambda visit: serve(visit) if "shop" in visit.path else NOT_FOUND,
    )


def register_of(routes, entry_path, list_path):
    for number in range(1, 181):
        text = f"<p>Der Rat genehmigt die Niederschrift, wie unter {list_path.partition('?')[0]} verzeichnet.</p>"
        day = date(2019, 1, 7) + timedelta(number // 3 * 21)
        routes[f"{entry_path}{number}"] = page(f"Beschluss Nr. {number} vom {day:%d.%m.%Y}", text)
    for first in range(1, 181, 10):
        listed = {f"{entry_path}{each}": "Details" for each in range(first, first + 10)}
        routes[f"{list_path}{first}"] = page("Liste", links(listed | {f"{list_path}{first + 10}": "Weiter"}))
    routes["/"] = article(list_path, f"{list_path}1")


def numbered_decisions(routes):
    register_of(routes, "/beschluss/", "/liste?ab=")


def decisions_and_their_list_in_one_script(routes):
    register_of(routes, "/index.php?id=", "/index.php?ab=")


def numbered_weeks_without_a_year(routes):
    def listing(visit):
        year, month = map(int, query_of(visit).values())
        number = 12 * year + month
        weeks = {f"/tydzien?n={week}": f"Tydzień {week % 52 + 1}" for week in range(4 * number, 4 * number + 4)}
        return page(f"Kalendarz {year}-{month:02}", links(weeks | {f"?y={year + month // 12}&m={month % 12 + 1}": "»"}))

    def week(visit):
        return page(f"Tydzień {int(query_of(visit)['n']) % 52 + 1}", "<p>Niczego jeszcze nie zaplanowano.</p>")

    routes |= {"/": article("Kalendarz", "/miesiac?y=2026&m=1"), "/miesiac": listing, "/tydzien": week}


# The start of its documents' titles, how many they are, and the most requests and other records.
SITES = {
    months_with_days: ("Event", 5, 800, 20),
    months_with_a_gap: ("Event", 5, 350, 20),
    articles_under_two_menu_items: ("Notice ", 20, 100, 3),
    pager_that_hands_on_its_place: ("Story", 12, 400, 70),
    numbered_decisions: ("Beschluss", 180, 230, 25),
    decisions_and_their_list_in_one_script: ("Beschluss", 180, 230, 25),
    numbered_weeks_without_a_year: ("Event", 0, 900, 70),
    shop_with_filters_in_the_path: ("Chair", 12, 500, 70),
}


def host_of(site):
    return f"{site.__name__.replace('_', '-')}.test"


@pytest.fixture(scope="module")
def first(shared_crawl):
    web, requests = shared_crawl.web, defaultdict(itertools.count)
    web.gate = lambda visit: NOT_FOUND if next(requests[visit.host]) > GIVE_UP else None
    for number, site in enumerate(SITES, 2):
        site(web.add_site(host_of(site), address=f"127.0.0.{number}"))
    return shared_crawl.of_sites(map(host_of, SITES))


def titles_of(result, start):
    return Counter(each["title"] for each in result.pages.values() if each["title"].startswith(start))


@pytest.mark.parametrize("site", SITES)
def test_each_document_comes_out_once_at_a_bounded_cost(first, site):
    start, documents, most_requests, most_others = SITES[site]
    result = first.on(host_of(site))
    assert list(titles_of(result, start).values()) == [1] * documents
    assert len(result.asked) <= most_requests
    assert len(result.pages) - documents <= most_others


def test_why_names_the_page_that_a_further_view_repeats(first, shared_crawl):
    lines = shared_crawl.command("why", "--cause", "further views", "--json").out.splitlines()
    views = [json.loads(line) for line in lines if host_of(articles_under_two_menu_items) in line]
    assert len(views) == 20
    assert all(view["url"].partition("&")[0] in view["reason"] for view in views)


def test_why_names_the_count_of_a_shop_and_a_later_crawl_reads_it_from_there(first, shared_crawl):
    assert "counts what it lists in the words Goods #" in shared_crawl.command("why").out
    with closing(open_store(shared_crawl.data_dir / "site", "")) as db:
        assert {count for _, count in stored_counts(db)} == {"Goods #"}


def test_a_further_view_stays_one_through_an_edit_and_stands_in_once_its_original_is_gone(crawl, site):
    def publish(items, extra=""):
        site.update({f"/show?item={n}": article("Notice", extra=extra + links({f"/?item={n}": "Back"})) for n in items})

    site["/"] = article("Home", "/show?item=1", "/show?item=2")
    publish((1, 2))
    [original] = [path for path in crawl().pages if "show" in path]
    publish((1, 2), "<p>It was moved to the great hall.</p>")
    assert crawl().changes == {original: "changed"}
    del site[original]
    crawl()
    assert titles_of(crawl(), "Notice") == {"Notice": 1}


def test_notices_in_the_same_words_that_lead_to_other_things_are_no_views(crawl, site):
    targets = ["/files/{}.pdf", "/get.php?id={}", "/apply/{}", "https://forms.example/{}"]
    for kind, target in enumerate(targets):
        for n in (1, 2):
            site[f"/notice?kind={kind}&n={n}"] = article(f"Notice {kind}", extra=links({target.format(70 + n): "Here"}))
    site["/"] = article("Home", *site)
    assert len([path for path in crawl().pages if "notice" in path]) == 8


def test_the_summary_tells_of_a_pager_that_cannot_be_followed(crawl, site):
    pager = """<a href="javascript:__doPostBack(&#39;ctl00$Grid&#39;,&#39;Page$2&#39;)">2</a>"""
    button = """<a href="javascript:__doPostBack('ctl00$Print','')">Print</a>"""
    site["/"] = article("Home", "/News.aspx", "/About.aspx")
    site["/News.aspx"], site["/About.aspx"] = article("News", extra=pager), article("About", extra=button)
    err = crawl().err
    assert "/News.aspx has further pages" in err
    assert "/About.aspx" not in err


def test_a_further_url_of_the_very_same_page_is_requested_once(crawl, site):
    site["/"], site["/a"], site["/b"] = article("Home", "/a", "/b"), article("Same"), article("Same")
    asked = crawl().asked
    assert (asked.count("/a"), asked.count("/b")) == (1, 1)
