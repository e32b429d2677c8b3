import csv
import json
import signal
from collections import Counter
from dataclasses import replace

import pytest

from crawler.demo.replies import links, page, pdf, plain, redirect, sitemap
from crawler.demo.server import NOT_FOUND, Reply
from tests.e2e.harness import article, path_of, prose
from tests.e2e.mirror_web import build_random_web, counter_and_host, directory, kept_titles, routes_for

ONE, TWO, THREE = NAMES = ("one.test", "two.test", "three.test")
NEWS = directory("Club", "/news/", 30)


@pytest.fixture
def crawl_all(crawl, web, tmp_path):
    """Crawls with every name of the web as a start URL."""

    def run(*arguments, **options):
        (seeds := tmp_path / "seeds.txt").write_text("\n".join(map(web.url, web.sites)))
        return crawl(
            "-a", f"seeds={seeds}", "-a", "strategy=hosts", *arguments, spider="esperanto", url=None, **options
        )

    return run


def requests_for(result, prefix="/news/page"):
    return sum(visit.path.startswith(prefix) for visit in result.visits)


def assert_kept_once(result, *directories):
    kept = kept_titles(result)
    assert {title: kept[title] for titles in directories for title in titles.values() if kept[title] != 1} == {}
    assert set(kept.values()) == {1}


def ids(result):
    return {record["title"]: record["id"] for record in result.records("html.jsonl")}


def changes(result):
    return sorted((record["change"], path_of(record["url"])) for record in result.records("changes.jsonl"))


def echo(template):
    return lambda visit: f"<p>{template.format(host=visit.host, HOST=visit.host.upper(), path=visit.path)}</p>"


@pytest.mark.parametrize(
    "extra",
    [
        pytest.param(None, id="exact copies"),
        pytest.param(counter_and_host(), id="counter and host"),
        pytest.param(echo("Thank you for reading {host}."), id="host before a full stop"),
        pytest.param(echo("Write to info@{host} or cite http://{host}{path} here."), id="mail address and own URL"),
        pytest.param(echo("Welcome to {HOST} today"), id="host in capitals"),
        pytest.param(echo('Please <a href="http://{host}/about.png">see our picture</a> too.'), id="absolute link"),
        pytest.param(echo(f'Please <a href="http://{ONE}/about.png">see our picture</a> too.'), id="link to one name"),
    ],
)
def test_a_site_with_three_names_is_fetched_little_more_than_once(web, crawl_all, extra):
    web.add_site(*NAMES, routes=routes_for(NEWS, extra=extra))
    first = crawl_all()
    assert_kept_once(first, NEWS)
    assert requests_for(first) <= 1.6 * len(NEWS)
    second = crawl_all()
    assert (ids(second), changes(second)) == (ids(first), [])


def test_names_with_a_visitor_counter_each_are_one_site(web, crawl_all):
    for name in NAMES:
        web.add_site(name, routes=routes_for(NEWS, extra=counter_and_host()))
    result = crawl_all()
    assert_kept_once(result, NEWS)
    assert requests_for(result) < 2 * len(NEWS)  # the requests that are open when a counter shows are made twice


def test_numbers_in_a_header_do_not_tell_names_apart(web, crawl_all):
    def serve(title, number):
        body = article(title).body.replace("<nav>", f"<header><p>Kävijöitä {number}</p></header><nav>")
        return Reply(body, etag=False)

    for number, name in enumerate(NAMES):
        site = web.add_site(name, routes=routes_for(NEWS))
        site.update({path: serve(title, 4410 + number) for path, title in NEWS.items()})
    assert requests_for(crawl_all()) < 2 * len(NEWS)


def test_a_counter_that_belongs_to_each_page_is_tolerated(web, crawl_all):
    views = Counter()

    def count_view(visit):
        views[visit.path] += 1
        return f"<p>This article has been read {views[visit.path] + len(visit.path)} times.</p>"

    web.add_site(*NAMES, routes=routes_for(NEWS, extra=count_view))
    result = crawl_all()
    assert_kept_once(result, NEWS)
    assert requests_for(result) < 2 * len(NEWS)


def test_sites_that_differ_only_in_their_figures_are_both_kept(web, crawl_all):
    for name, euros in ((ONE, 80), (TWO, 95)):
        web.add_site(name, routes=routes_for(NEWS, extra=echo(f"The fee is {euros} euros.")))
    kept = kept_titles(crawl_all())
    assert {kept[title] for title in NEWS.values()} == {2}


@pytest.mark.parametrize("folder", ["/local/", "/news/local/", "/news/2024/", "/news/a/b/c/"])
def test_a_directory_that_differs_on_a_mirror_is_fetched_from_both(web, crawl_all, folder):
    own = {name: directory(name[:3], folder, 12) for name in (ONE, TWO)}
    for name, titles in own.items():
        web.add_site(name, routes=routes_for(NEWS | titles))
    result = crawl_all()
    assert_kept_once(result, NEWS, *own.values())
    assert requests_for(result) <= 1.4 * len(NEWS)


def test_one_year_that_differs_among_mirrored_years_is_fetched_from_both(web, crawl_all):
    shared = {
        path: title for year in range(2014, 2024) for path, title in directory("Club", f"/news/{year}/", 25).items()
    }
    own = {name: directory(name[:3], "/news/2024/", 25) for name in (ONE, TWO)}
    for name, titles in own.items():
        web.add_site(name, routes=routes_for(shared | titles))
    assert_kept_once(crawl_all(), shared, *own.values())


def test_a_directory_behind_a_dropped_page_is_still_sampled(web, crawl_all):
    own = {name: directory(name[:3], "/hidden/", 5) for name in (ONE, TWO)}
    for name, titles in own.items():
        routes = web.add_site(name, routes=routes_for(NEWS))
        routes["/news/page-7"] = article(NEWS["/news/page-7"], *titles)
        routes |= {path: article(title) for path, title in titles.items()}
    assert_kept_once(crawl_all(), NEWS, *own.values())


def test_sites_that_share_only_the_stock_pages_of_their_software_are_both_kept(web, crawl_all):
    stock = {f"/{name}": f"Stock {name}" for name in ("privacy", "terms", "cookies", "login")}
    own = {name: {f"/story-{n}": f"{name[:3]} story {n}" for n in range(12)} for name in (ONE, TWO)}
    for name, titles in own.items():
        routes = web.add_site(name, routes={path: article(title) for path, title in (stock | titles).items()})
        routes["/"] = article(f"Home {name[:3]}", *stock)
        routes["/login"] = article(stock["/login"], *titles)
    assert_kept_once(crawl_all(), stock, *own.values())


def test_a_page_that_only_a_mirrors_sitemap_lists_is_kept(web, crawl_all):
    web.add_site(ONE, routes=routes_for(NEWS))
    routes = web.add_site(TWO, routes=routes_for(NEWS))
    routes |= {"/sitemap.xml": sitemap([web.url(TWO, "/news/own")]), "/news/own": article("Own")}
    assert_kept_once(crawl_all(), NEWS, {"": "Own"})


def add_late_mismatch(web):
    """The first pages agree, and each later one is a level deeper, so that it comes after them."""
    first, own = directory("Club", "/news/", 5), {}
    for name in (ONE, TWO):
        own[name] = {f"/news/later-{n}": f"{name[:3]} later {n}" for n in range(60)}
        routes = web.add_site(name, routes=routes_for(first))
        routes["/news/page-0"] = article(first["/news/page-0"], *own[name])
        routes |= {path: article(title) for path, title in own[name].items()}
    return first, *own.values()


def test_a_late_mismatch_splits_the_names_and_fetches_what_was_dropped(web, crawl_all):
    directories = add_late_mismatch(web)
    assert_kept_once(crawl_all(), *directories)


KILL_AT_SPLIT = """
import os, signal

class Killer:
    @classmethod
    def from_crawler(cls, crawler):
        buffer = crawler.spider.worker.buffer
        commit = buffer.commit

        def commit_and_look(**options):
            commit(**options)
            if buffer.db.value("SELECT count(*) FROM sections WHERE differs <> ''"):
                os.kill(os.getpid(), signal.SIGKILL)

        buffer.commit = commit_and_look
        return cls()
"""


def test_a_kill_at_the_moment_of_a_split_loses_no_dropped_page(web, crawl_all, tmp_path):
    directories = add_late_mismatch(web)
    (tmp_path / "killer.py").write_text(KILL_AT_SPLIT)
    crawl_all(EXTENSIONS={"killer.Killer": 0}, status=-signal.SIGKILL)
    assert_kept_once(crawl_all(), *directories)


def test_mirrored_pdfs_are_kept_once_and_different_ones_twice(web, crawl_all):
    for name in (ONE, TWO):
        files = {f"/same/{n}.pdf": pdf(prose(n)) for n in range(12)}
        files |= {f"/own/{n}.pdf": pdf(prose((name, n))) for n in range(6)}
        web.add_site(name, routes=files | {"/": article("Home", *files)})
    result = crawl_all()
    assert Counter(path_of(url).split("/")[1] for url in result.urls["pdf"]) == {"same": 12, "own": 12}
    assert requests_for(result, "/same/") < 24


@pytest.mark.parametrize("error", [Reply(status=500), NOT_FOUND, Reply(status=403), redirect("/")])
def test_an_error_on_one_name_never_suppresses_the_other(web, crawl_all, error):
    web.add_site(ONE, TWO, routes=routes_for(NEWS))
    broken = {(ONE, "/news/page-4"), (TWO, "/news/page-9"), (ONE, "/news/page-21"), (TWO, "/news/page-22")}
    web.gate = lambda visit: error if (visit.host, visit.path) in broken else None
    assert_kept_once(crawl_all(), NEWS)


def test_each_names_robots_txt_holds(web, crawl_all):
    closed = {ONE: "/news/page-1", TWO: "/news/page-2"}
    for name, prefix in closed.items():
        web.add_site(name, routes=routes_for(NEWS) | {"/robots.txt": plain(f"User-agent: *\nDisallow: {prefix}")})
    result = crawl_all()
    assert_kept_once(result, NEWS)
    assert not [visit for visit in result.visits if visit.path.startswith(closed[visit.host])]
    assert not [url for url in result.urls["html"] for name in closed if url.startswith(web.url(name, closed[name]))]


def test_a_change_and_a_loss_on_a_site_with_three_names_are_reported_once(web, crawl_all, store_url):
    routes = web.add_site(*NAMES, routes=routes_for(NEWS))
    first = crawl_all(STORE_URL=store_url)
    edited = [f"/news/page-{number}" for number in range(10, 20)]
    routes |= {path: article(NEWS[path], extra="<p>The meeting has moved to the town hall.</p>") for path in edited}
    del routes["/news/page-3"]
    second = crawl_all(STORE_URL=store_url)
    assert changes(second) == [*(("changed", path) for path in edited), ("gone", "/news/page-3")]
    assert ids(second).items() < ids(first).items()


def test_a_page_known_to_differ_on_a_mirror_is_not_dropped_by_a_later_crawl(web, crawl_all):
    shared = directory("Club", "/news/", 100)
    web.add_site(ONE, routes=routes_for(shared))
    routes = web.add_site(TWO, routes=routes_for(shared | {"/news/page-7": "Own"}))
    first = crawl_all(ALIAS_MODE="off")
    for _ in range(2):
        later = crawl_all()
        assert (ids(later), changes(later)) == (ids(first), [])
    routes["/news/page-7"] = article("Own", extra="<p>The meeting has moved to the town hall.</p>")
    assert changes(crawl_all()) == [("changed", "/news/page-7")]


def test_a_page_that_only_the_further_name_still_serves_is_not_gone(web, crawl_all):
    web.add_site(*NAMES, routes=routes_for(NEWS))
    first = crawl_all()
    lost = set(first.urls["html"][5:8])
    web.gate = lambda visit: NOT_FOUND if web.url(visit.host, visit.path) in lost else None
    second = crawl_all()
    assert (ids(second), changes(second)) == (ids(first), [])
    assert not lost & set(second.urls["html"])


def test_a_crawl_of_mirrors_in_several_runs_keeps_every_document_once(web, crawl_all):
    own = directory("Own", "/local/", 10)
    web.add_site(ONE, TWO, routes=routes_for(NEWS | directory("Club", "/local/", 10)))
    web.add_site(THREE, routes=routes_for(NEWS | own))
    results = [crawl_all(PAGE_BUDGET=20)]
    while "budget" in results[-1].last_line and len(results) < 9:
        results.append(crawl_all(PAGE_BUDGET=20))
    assert_kept_once(results[-1], NEWS, own)
    assert sum(map(requests_for, results)) <= 1.6 * len(NEWS)
    assert sorted(change for result in results for change, _ in changes(result)) == ["new"] * len(ids(results[-1]))


def test_a_name_that_redirects_most_paths_keeps_its_own_directory(web, crawl_all):
    web.add_site(ONE, routes=routes_for(NEWS))
    own = directory("Own", "/local/", 5)
    routes = web.add_site(TWO, routes={path: article(title) for path, title in own.items()})
    routes |= {"/": article("Old home", *NEWS, *own), "*": lambda visit: redirect(web.url(ONE, visit.path))}
    result = crawl_all()
    assert_kept_once(result, NEWS, own)
    assert requests_for(result) <= 1.4 * len(NEWS)


def test_a_part_that_differs_is_found_where_queries_take_the_place_of_directories(web, crawl_all):
    shared = {f"/index.php?section=news&id={n}": f"Club news {n}" for n in range(200)}
    own = {name: {f"/index.php?section=local&id={n}": f"{name[:3]} {n}" for n in range(15)} for name in (ONE, TWO)}
    for name, titles in own.items():
        web.add_site(name, routes=routes_for(shared | titles) | {"/": article("Home", *shared, *titles)})
    assert_kept_once(crawl_all(), shared, *own.values())


@pytest.mark.parametrize("other", ["www.esperanto-24.test", "ĉeĥio.test", "127.0.0.1"])
def test_a_host_name_in_titles_is_tolerated(web, crawl_all, other):
    names = {name.encode("idna").decode(): name for name in (ONE, other)}

    def route(title, *targets):
        return lambda visit: page(f"{title} on {names[visit.host]}", prose(title) + links(targets))

    web.add_site(*names, routes={path: route(title) for path, title in NEWS.items()} | {"/": route("Home", *NEWS)})
    result = crawl_all()
    assert len(result.urls["html"]) == len(NEWS) + 1
    assert requests_for(result) <= 1.6 * len(NEWS)


def sampled(result):
    on_each_name = {(visit.host, visit.path) for visit in result.visits}
    asked = Counter(path for _, path in on_each_name if path.startswith("/news/page"))
    return frozenset(path for path, times in asked.items() if times > 1)


def add_odd_mirror(web, **reply):
    """Three of a hundred pages differ, and one of them leads on. Returns the titles by path."""
    shared, odd = directory("Club", "/news/", 100), {f"/news/page-{number}": f"Odd {number}" for number in (7, 50, 93)}
    web.add_site(ONE, routes=routes_for(shared))
    routes = web.add_site(TWO, routes=routes_for(shared))
    routes |= {path: article(title) for path, title in odd.items()} | {"/own": article("Own")}
    routes["/news/page-7"] = article("Odd 7", "/own")
    for routes in web.sites.values():
        routes |= {path: replace(route, **reply) for path, route in routes.items()}
    return shared, odd, {"/own": "Own"}


def presumed(crawl):
    return sum(
        row["presumed"] for row in json.loads(crawl.command("hosts", "--format", "json", spider="esperanto").out)
    )


@pytest.mark.parametrize("reply", [{}, {"etag": False}, {"headers": {"ETag": '"v1"'}}], ids=["ETags", "none", "one"])
def test_the_second_crawl_finds_the_few_pages_in_which_a_mirror_differs(web, crawl_all, reply):
    directories = add_odd_mirror(web, **reply)
    first, second = crawl_all(), crawl_all()
    assert_kept_once(second, *directories)
    assert ids(first).items() <= ids(second).items()
    assert {change for change, _ in changes(second)} <= {"new"}


def test_a_presumed_alias_that_differs_and_answers_first_does_not_take_its_twins_document(web, crawl_all):
    shared = directory("Club", "/news/", 40)
    common = directory("Club", "/help/", 5)
    web.add_site(THREE, routes=routes_for(common, "Other"))  # the name that the other two wait for
    for name in (ONE, TWO):
        web.add_site(name, routes=routes_for(shared | common))

    def slow(*names):
        delays = {(name, "/robots.txt"): seconds for seconds, name in enumerate(names, 1)}
        return lambda visit: (delay := delays.get((visit.host, visit.path))) and replace(NOT_FOUND, delay=delay)

    web.gate = slow(ONE, TWO)
    first = crawl_all()
    odd = dict.fromkeys(sorted(shared.keys() - set(first.on(TWO).asked))[:1], "Odd")
    for path in odd:
        web.sites[TWO][path] = page("Odd", prose(shared[path]) + "<p>This branch is closed in August.</p>")
    web.gate = slow(TWO, ONE)
    second = crawl_all()
    assert_kept_once(second, shared, odd)
    assert changes(second) == [("new", *odd)]


@pytest.mark.parametrize("slow", [ONE, TWO])
def test_a_true_mirror_is_asked_once_without_downloads_and_then_only_sampled(web, crawl, crawl_all, slow):
    web.add_site(ONE, TWO, routes=routes_for(directory("Club", "/news/", 100)))
    first = crawl_all()
    assert presumed(crawl) == 200 - requests_for(first) > 80
    web.gate = lambda visit: replace(NOT_FOUND, delay=1) if (visit.host, visit.path) == (slow, "/robots.txt") else None
    second = crawl_all()
    assert len(sampled(first) | sampled(second)) == 100
    assert sum(visit.status == 200 for visit in second.visits) <= 12
    assert len(sampled(crawl_all())) == 4  # three that agree, and a spot check


@pytest.mark.parametrize("place", ["sold", "parked", "emptied", "dead", "moved away"])
def test_when_a_name_leaves_its_site_the_documents_move_and_keep_their_ids(web, crawl_all, place):
    web.add_site(*NAMES, routes=routes_for(NEWS))
    first = crawl_all()
    leaving = Counter(url.split("/")[2].split(":")[0] for url in first.urls["html"]).most_common(1)[0][0]
    buyer = routes_for(directory("Buyer", "/news/", 30), "Buyer")
    buyer["/news/"] = page("Offers", links({path: f"Buy watch {path[11:]} cheaply today" for path in NEWS}))
    routes = {"parked": {"*": page("For sale", prose("sale"))}, "emptied": {}}.get(place, buyer)
    web.add_site(leaving, routes=routes, address="127.0.0.2" if place == "moved away" else "127.0.0.1")
    if place == "dead":
        del web.addresses[leaving]
    second = crawl_all()
    assert ids(first).items() <= ids(second).items()
    assert [record["url"] for record in second.records("html.jsonl") if record["title"] in ids(first)] == [
        url for url in second.urls["html"] if leaving not in url
    ]
    assert {change for change, _ in changes(second)} <= {"new"}
    if routes is buyer and place != "dead":
        assert_kept_once(second, directory("Buyer", "/news/", 30))


def test_a_mirror_that_becomes_a_site_of_its_own_is_fetched_in_full(web, crawl_all):
    web.add_site(ONE, TWO, routes=routes_for(NEWS))
    first = crawl_all()
    further = min((ONE, TWO), key=lambda name: sum(name in url for url in first.urls["html"]))
    web.add_site(further, routes=routes_for(own := directory("Own", "/news/", 30)))
    second = crawl_all()
    assert_kept_once(second, NEWS, own)
    assert ids(first).items() <= ids(second).items()


def test_many_unrelated_names_on_one_address_cost_no_extra_requests(web, crawl_all):
    for number in range(300):
        web.add_site(f"n{number}.test", routes={"/": article(f"Home {number}", "/a"), "/a": article(f"A {number}")})
    result = crawl_all()
    assert len(kept_titles(result)) == 600
    assert max(Counter((visit.host, visit.path) for visit in result.visits).values()) == 1


@pytest.mark.parametrize(("mode", "requests", "documents"), [("address", 30, 30), ("off", 90, 60)])
def test_alias_mode_gives_the_unchecked_rule_and_none(web, crawl_all, mode, requests, documents):
    web.add_site(ONE, TWO, routes=routes_for(NEWS))
    web.add_site(THREE, routes=routes_for(directory("Other", "/news/", 30)))
    result = crawl_all(ALIAS_MODE=mode, SERVER_CONCURRENCY=1)
    in_flight = 9 if mode == "address" else 0  # a path counts as fetched only once its answer is read
    assert requests <= requests_for(result) <= requests + in_flight
    assert documents <= sum("/news/page" in url for url in result.urls["html"]) <= documents + in_flight


def test_the_hosts_table_shows_sites_evidence_and_the_requests_saved(web, crawl, crawl_all):
    web.add_site(ONE, TWO, routes=routes_for(NEWS))
    web.add_site(THREE, routes=routes_for(directory("Other", "/news/", 30), "Other"))
    result = crawl_all()
    rows = json.loads(crawl.command("hosts", "--format", "json", spider="esperanto").out)
    one, two, three = (next(row for row in rows if row["authority"] == f"{name}:{web.port}") for name in NAMES)
    assert one["site"] == two["site"] != three["site"]
    assert "same in /news/" in one["evidence"] + two["evidence"]
    assert sum(row["requests_saved"] for row in rows) == 3 * len(NEWS) - requests_for(result)
    assert {(row["address_id"], row["ip"]) for row in rows} == {(1, "127.0.0.1")}
    table = csv.DictReader(crawl.command("hosts", "--format", "csv", spider="esperanto").out.splitlines())
    assert [row["requests_saved"] for row in table] == [str(row["requests_saved"]) for row in rows]


@pytest.mark.parametrize("seed", range(4))
def test_in_a_random_web_of_mirrors_every_document_is_kept_once(web, crawl_all, seed):
    titles = build_random_web(web, seed)
    first = crawl_all()
    assert kept_titles(first) == Counter(titles)
    assert sum(visit.status == 200 for visit in first.visits) < sum(map(len, web.sites.values()))
    second = crawl_all()
    assert (ids(second), changes(second)) == (ids(first), [])
