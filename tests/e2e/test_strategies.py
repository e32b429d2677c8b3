import codecs
import json
from collections import Counter
from contextlib import closing
from random import Random

import pytest

from crawler.demo.replies import links, page, redirect, sitemap
from crawler.demo.server import NOT_FOUND, Reply
from crawler.spiders.esperanto import EsperantoSpider
from crawler.store.connect import open_store
from tests.e2e.harness import article, fill
from tests.e2e.mirror_web import kept_titles
from tests.name_server import NameServer

START = "esperanto.test"
NOINDEX = '<meta name="robots" content="noindex">'
_PARTS = (
    ("Niaj geamikoj", "La junaj lernantoj", "Ĉiuj najbaroj", "Kelkaj vojaĝantoj", "La loĝantoj de nia urbo"),
    ("ŝatas paroli pri", "hodiaŭ legis multon pri", "ĵus aŭdis ion pri", "volas skribi al vi pri"),
    ("la belaj ĝardenoj", "la venonta kongreso", "siaj ĉevaloj", "la malnovaj libroj", "la longa vojo hejmen"),
    ("ĉar ili havas tempon", "kvankam estas malfrue", "kaj ankaŭ pri aliaj aferoj", "antaŭ la vespermanĝo"),
)
_X_SYSTEM = str.maketrans({"ĉ": "cx", "ĝ": "gx", "ĵ": "jx", "ŝ": "sx", "ŭ": "ux", "Ĉ": "Cx"})


def eo(title, *targets, x_system=False):
    """A page in Esperanto whose template claims English, as templates often do."""
    random = Random(title)
    text = " ".join(" ".join(map(random.choice, _PARTS)) + "." for _ in range(5))
    return page(title, f"<p>{text.translate(_X_SYSTEM if x_system else {})}</p>{links(dict.fromkeys(targets, 'pli'))}")


def section(name, folder, size, write=eo, **options):
    """An index at `folder`, and its pages."""
    pages = {f"{folder}p{number}": write(f"{name} {number}", **options) for number in range(size)}
    return pages | {folder: write(name, *pages, **options)}


@pytest.fixture
def run(crawl, web):
    def run(*arguments, **options):
        words = [word for argument in arguments for word in ("-a", argument)]
        return crawl(*words, spider="esperanto", **{"url": web.url(START)} | options)

    return run


def kept_by_host(result):
    return Counter(url.split("/")[2].partition(":")[0] for url in result.urls["html"])


def pages_asked(result, host):
    return [visit.path for visit in result.visits if visit.host == host and not visit.path.endswith((".txt", ".xml"))]


def switches(crawl, store_url=""):
    with closing(open_store(crawl.data_dir / "esperanto", store_url)) as db:
        return db.rows("SELECT old, new, reason, yield FROM switches ORDER BY at")


def test_hosts_stays_on_the_start_sites_and_where_they_redirect(web, run):
    web.add_site(START, routes={"/": redirect(web.url("nova.test"))})
    web.add_site("nova.test", routes={"/": eo("Nova", web.url("www.nova.test", "/a"), web.url("esperanto.example"))})
    web.add_site("www.nova.test", routes={"/a": eo("A")})
    web.add_site("esperanto.example", routes={"/": eo("Alia")})
    result = run("strategy=hosts")
    assert set(kept_titles(result)) == {"Nova", "A"}
    assert "esperanto.example" not in {visit.host for visit in result.visits}


def test_keyword_matches_in_any_case_and_anywhere_in_the_url(web, run):
    paths = ["/ESPERANTO/", "/lerni-Esperanton.html", "/?lingvo=esperanto", "/%45speranto", "/plain"]
    web.add_site("other.test", routes={"*": lambda visit: article(visit.path, "/deeper")})
    web.add_site("mi-esperantos.test", routes=section("Mi", "/", 2, article))
    targets = [web.url("other.test", path) for path in paths]
    web.add_site(START, routes={"/": eo("Hejmo", *targets, web.url("MI-Esperantos.test"))})
    result = run("strategy=keyword")
    assert set(pages_asked(result, "other.test")) == {*paths[:3], "/Esperanto"}
    assert kept_by_host(result)["mi-esperantos.test"] == 3


def test_another_keyword_may_have_any_letters(web, run):
    web.add_site(START, routes={"/": eo("Hejmo", "/Ĉevalo", "/hundo"), "/Ĉevalo": eo("Ĉevalo"), "/hundo": eo("Hundo")})
    assert set(kept_titles(run("strategy=keyword", "keyword=ĉEVAL"))) == {"Hejmo", "Ĉevalo"}


def test_language_finds_esperanto_wherever_it_is_and_leaves_the_rest(web, run, store_url):
    web.add_site("taglibro.test", routes=section("Taglibro", "/", 8, x_system=True))
    english = section("Club", "/en/", 20, article)
    web.add_site(
        "club.test", routes=english | section("Klubo", "/eo/", 8) | {"/": article("Welcome", *english, "/eo/")}
    )
    web.add_site("splash.test", routes=section("Enirejo", "/enen/", 8) | {"/": page("", links({"/enen/": "»"}))})
    web.add_site("moved.test", routes={"/": redirect(web.url("new.test"))})
    web.add_site("new.test", routes=section("Nova", "/", 8))
    shelves = [f"/shelf-{number}" for number in range(30)]
    shop = web.add_site("shop.test", routes={"/sitemap.xml": sitemap(web.url("shop.test", path) for path in shelves)})
    shop["*"] = lambda visit: article(f"Shop {visit.path}", *shelves, web.url("partner.test"))
    web.add_site("partner.test", routes=section("Partner", "/", 2, article))
    names = ["taglibro.test", "club.test", "splash.test", "moved.test", "shop.test"]
    web.add_site(START, routes={"/": eo("Hejmo", *map(web.url, names))})
    for _ in range(2):
        result = run("strategy=language", STORE_URL=store_url)
        wanted = {f"{name} {number}" for name in ("Taglibro", "Klubo", "Enirejo", "Nova") for number in range(8)}
        assert wanted - set(kept_titles(result)) == set()
        assert len(pages_asked(result, "shop.test")) <= 6
        assert len([path for path in pages_asked(result, "club.test") if path.startswith("/en/")]) <= 6
        assert (kept_by_host(result)["shop.test"], pages_asked(result, "partner.test")) == (0, [])


def test_many_links_into_a_foreign_site_cost_only_a_few_requests(web, run):
    web.add_site("wiki.test", routes={"*": lambda visit: article(visit.path)})
    web.add_site(START, routes={"/": eo("Hejmo", *(web.url("wiki.test", f"/{number}") for number in range(50)))})
    assert len(pages_asked(run("strategy=language"), "wiki.test")) <= 6


def test_an_esperanto_part_is_found_though_links_to_foreign_pages_used_up_the_probes(web, run):
    foreign = section("Museum", "/rooms/", 10, article)
    web.add_site("museum.test", routes=foreign | section("Muzeo", "/eo/", 3))
    home = eo("Hejmo", "/ligiloj", *(web.url("museum.test", path) for path in foreign))
    web.add_site(START, routes={"/": home, "/ligiloj": eo("Ligiloj", web.url("museum.test", "/eo/"))})
    assert {"Muzeo", "Muzeo 0", "Muzeo 1", "Muzeo 2"} <= set(kept_titles(run("strategy=language")))


@pytest.mark.parametrize("arguments", [(), ("strategy=language",)])
def test_a_start_site_with_an_english_home_page_and_no_keyword_is_searched(web, run, arguments):
    routes = web.add_site("lernu.test", routes=section("Kurso", "/eo/", 5) | section("Course", "/en/", 5, article))
    routes["/"] = article("Welcome", "/en/", "/eo/")
    assert {f"Kurso {number}" for number in range(5)} <= set(kept_titles(run(*arguments, url=web.url("lernu.test"))))


def test_a_section_under_the_three_letter_code_is_found_without_any_other_hint(web, run):
    english = section("Museum", "/rooms/", 10, article)
    routes = web.add_site("museum.test", routes=english | section("Muzeo", "/epo/", 3))
    routes["/"] = article("Welcome", *english, footer='<a href="/epo/"><img src="/flag.png"></a>')
    web.add_site(START, routes={"/": eo("Hejmo", web.url("museum.test"))})
    assert {"Muzeo", "Muzeo 0", "Muzeo 1", "Muzeo 2"} <= set(kept_titles(run("strategy=language")))


def test_dead_links_do_not_use_up_the_probes_of_a_living_site(web, run):
    web.add_site("verda.test", routes=section("Verda", "/", 5))
    dead = [web.url("verda.test", f"/malnova-{number}.html") for number in range(8)]
    web.add_site(START, routes={"/": eo("Hejmo", "/ligiloj", *dead), "/ligiloj": eo("Ligiloj", web.url("verda.test"))})
    assert kept_by_host(run("strategy=language"))["verda.test"] == 6


def test_a_site_that_was_down_or_foreign_is_probed_again_by_a_later_crawl(web, run):
    web.add_site("down.test", routes={"*": Reply(status=500), "/robots.txt": NOT_FOUND})
    web.add_site("foreign.test", routes=section("Foreign", "/", 8, article))
    targets = [web.url(name, path) for name in ("down.test", "foreign.test") for path in section("", "/", 8)]
    web.add_site(START, routes={"/": eo("Hejmo", *targets)})
    assert kept_by_host(run("strategy=language")) == {START: 1}
    for name in ("down.test", "foreign.test"):
        web.add_site(name, routes=section(name[:4], "/", 8))
    assert kept_by_host(run("strategy=language")) == {START: 1, "down.test": 9, "foreign.test": 9}


def test_one_esperanto_page_does_not_open_a_whole_foreign_site(web, run):
    shelves = section("Shop", "/shelf/", 40, article)
    routes = web.add_site("shop.test", routes=shelves | {"/saluton": eo("Saluton", "/shelf/")})
    routes["/sitemap.xml"] = sitemap(web.url("shop.test", path) for path in shelves)
    web.add_site(START, routes={"/": eo("Hejmo", web.url("shop.test", "/saluton"))})
    assert pages_asked(run(), "shop.test") == ["/saluton", "/shelf/"]


def test_endless_names_on_one_address_do_not_starve_a_site_on_another(web, run):
    def farm(visit):
        names = [f"{letter}{visit.host}" for letter in "ghi"]
        web.add_site(*names, address="127.0.0.2", routes=routes)
        return article(visit.host.split(".")[0], *map(web.url, names))

    routes = web.add_site("g.esperanto.test", address="127.0.0.2", routes={"/": farm})
    web.add_site(START, routes=section("Ejo", "/a/", 20) | {"/": eo("Hejmo", web.url("g.esperanto.test"), "/a/")})
    with NameServer() as dns:
        dns.records["*"] = ["127.0.0.2"]
        assert kept_by_host(run(PAGE_BUDGET=150, DNS_SERVERS=dns.setting))[START] == 22


def test_another_language_can_be_followed(web, run):
    web.add_site("english.test", routes=section("English", "/", 8, article))
    web.add_site("alia.test", routes=section("Alia", "/", 8))
    web.add_site(START, routes={"/": article("Home", web.url("english.test"), web.url("alia.test"))})
    assert kept_by_host(run("strategy=language", "language=en")) == {START: 1, "english.test": 9}


def test_an_empty_queue_brings_the_next_strategy_and_the_links_passed_over(web, crawl, run, store_url):
    web.add_site("verda.test", routes=section("Verda", "/", 3))
    web.add_site(START, routes=section("Ejo", "/a/", 5) | {"/": eo("Hejmo", web.url("verda.test"), "/a/")})
    result = run(STORE_URL=store_url)
    assert kept_by_host(result) == {START: 7, "verda.test": 4}
    hosts = [visit.host for visit in result.visits]
    assert START not in hosts[hosts.index("verda.test") :]
    assert switches(crawl, store_url) == [("keyword", "language", "its queue is empty", 1)]
    assert "language follows keyword: its queue is empty (recent yield 100%)" in result.err
    assert kept_by_host(run(STORE_URL=store_url)) == {START: 7, "verda.test": 4}


@pytest.mark.parametrize("barren", [article("Same"), article("No", "/", head=NOINDEX)])
def test_a_low_yield_brings_the_next_strategy_before_the_queue_is_empty(web, crawl, run, barren):
    web.add_site("verda.test", address="127.0.0.2", routes=section("Verda", "/", 3))
    words = ["".join(Random(number).choices("ghijklmnop", k=8)) for number in range(150)]
    web.add_site(START, routes={"/": eo("Hejmo", web.url("verda.test"), *words), "*": barren})
    web.latency = 0.03
    assert kept_by_host(run(STRATEGY_WINDOW=20))["verda.test"] == 4
    [(_, new, reason, recent)] = switches(crawl)
    assert (new, reason) == ("language", "new documents ran low")
    assert recent < 0.1


def test_a_high_yield_keeps_the_strategy_also_in_a_second_crawl(web, crawl, run):
    web.add_site(START, routes=section("Ejo", "/", 80))
    for _ in range(2):
        run(STRATEGY_WINDOW=20)
    assert {reason for _, _, reason, _ in switches(crawl)} == {"its queue is empty"}


def test_links_that_one_command_passed_over_are_there_for_the_next(web, run):
    web.add_site("verda.test", routes=section("Verda", "/", 3))
    web.add_site(START, routes={"/": eo("Hejmo", web.url("verda.test"))})
    assert kept_by_host(run("strategy=keyword")) == {START: 1}
    assert kept_by_host(run("strategy=language")) == {START: 1, "verda.test": 4}


def test_hosts_stays_on_the_start_sites_after_a_wider_crawl(web, run):
    web.add_site("verda.test", routes=section("Verda", "/", 3))
    web.add_site(START, routes={"/": eo("Hejmo", web.url("verda.test"))})
    run()
    assert {visit.host for visit in run("strategy=hosts").visits} == {START}


@pytest.mark.parametrize("address", ["127.0.0.1", "127.0.0.2"])
def test_a_huge_site_does_not_starve_a_small_one(web, run, address):
    web.add_site("eta-esperanto.test", address=address, routes=section("Eta", "/", 10))
    fill(web.add_site(START), 2000, web.url("eta-esperanto.test"))
    web.latency = 0.02
    assert kept_by_host(run(PAGE_BUDGET=200))["eta-esperanto.test"] == 11


def test_a_domain_with_many_names_does_not_starve_its_neighbour(web, run):
    names = [f"n{number}.esperanto-blogoj.test" for number in range(60)]
    for name in names:
        web.add_site(name, routes=section(name, "/", 10))
    web.add_site("eta-esperanto.test", routes=section("Eta", "/", 20))
    fill(web.add_site(START), 1, *map(web.url, [*names, "eta-esperanto.test"]))
    assert kept_by_host(run(PAGE_BUDGET=150))["eta-esperanto.test"] == 21


def test_the_budget_stops_a_crawl_and_the_next_goes_on_from_there(web, crawl, run, store_url):
    web.add_site("verda.test", address="127.0.0.2", routes=section("Verda", "/", 29))
    fill(web.add_site(START), 38, "/eo")
    web.sites[START]["/eo"] = eo("Ligiloj", web.url("verda.test"))
    results = [run(PAGE_BUDGET=25, STORE_URL=store_url) for _ in range(3)]
    assert [len(result.urls["html"]) for result in results] == [25, 49, 70]  # each reads the start URL
    assert ["budget of 25 pages" in result.last_line for result in results] == [True, True, False]
    assert [len(result.records("changes.jsonl")) for result in results] == [25, 24, 21]
    asked = Counter((visit.host, visit.path) for visit in web.log if visit.status != 404)
    assert {page for page, times in asked.items() if times > 1} == {(START, "/")}
    status = json.loads(crawl.command("status", "--json", spider="esperanto", STORE_URL=store_url).out)
    assert [record["state"] for record in status["crawls"]] == ["finished", "budget", "budget"]


def test_the_built_in_start_urls_and_budget():
    assert EsperantoSpider.custom_settings["PAGE_BUDGET"] == 20_000
    assert {"www.esperantoland.org", "uea.org", "lernu.net"} < set(EsperantoSpider.start_urls)


@pytest.mark.parametrize(
    ("template", "encoding"),
    [
        ("\ufeff# miaj ejoj\r\n\r\n  {a}  \r\nhttp://{b}/ # ĉi tiu\r\ndead.test\r\n", "utf-8"),
        ("{a}\r\nHTTP://{b}\r\n{a}/#top", "utf-16"),
        ("# café\r{a}\r{b}\r", "cp1252"),
        ('"{a}",,\n,,\n"http://{b}/",,\n', "utf-8"),
    ],
)
def test_a_seed_file_is_read_as_people_save_it(web, run, tmp_path, template, encoding):
    for name in "ab":
        web.add_site(f"{name}.test", routes={"/": eo(name)})
    text = template.format(a=f"a.test:{web.port}", b=f"B.test:{web.port}")
    (seeds := tmp_path / "my seeds.txt").write_bytes(codecs.encode(text, encoding))
    assert run(f"seeds={seeds}", url=None).urls["html"] == [web.url("a.test"), web.url("b.test")]


@pytest.mark.parametrize("line", ["ftp://a.test/", "two words", "Address", "anna@a.test", "a.test b.test", "http://"])
def test_a_seed_line_that_cannot_be_used_is_named_before_any_request(web, run, tmp_path, line):
    web.add_site(START, routes={"/": eo("Hejmo")})
    (seeds := tmp_path / "seeds.txt").write_text(f"# sites\r\n{web.url(START)}\r\n\r\n{line}\r\n")
    result = run(f"seeds={seeds}", url=None, status=2)
    assert f"seeds.txt, line 4: {line!r}" in result.last_line
    assert result.visits == []


def test_a_seed_that_is_added_to_the_file_joins_a_crawl_that_goes_on(web, run, tmp_path):
    fill(web.add_site(START), 30)
    web.add_site("nova.test", routes={"/": eo("Nova")})
    (seeds := tmp_path / "seeds.txt").write_text(web.url(START))
    run(f"seeds={seeds}", url=None, CLOSESPIDER_PAGECOUNT=5)
    seeds.write_text(f"{web.url(START)}\n{web.url('nova.test')}")
    result = run(f"seeds={seeds}", url=None)
    assert kept_by_host(result) == {START: 31, "nova.test": 1}


def test_menus_and_folders_that_lead_to_the_language_are_followed_whole(web, run):
    texts = {f"/t{number}.html": eo(f"Teksto {number}") for number in range(8)}
    frames = Reply('<title>Kadroj</title><frameset><frame src="menu.html"></frameset>')
    web.add_site("frames.test", routes=texts | {"/": frames, "/menu.html": page("", links(list(texts)))})
    web.add_site(START, routes={"/": eo("Hejmo", web.url("frames.test"))})
    assert {f"Teksto {number}" for number in range(8)} <= set(kept_titles(run("strategy=language")))
