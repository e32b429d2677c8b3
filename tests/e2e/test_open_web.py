"""Sites that only the language strategy admits: their news, their lists, and sections of other sites."""

from dataclasses import replace

import pytest

from crawler.demo.replies import links, page, pdf, plain, redirect, sitemap
from crawler.demo.server import Reply
from tests.e2e.harness import article
from tests.e2e.mirror_web import kept_titles
from tests.e2e.test_strategies import START, eo, section


@pytest.fixture
def run(crawl, web):
    return lambda *arguments: crawl(*arguments, spider="esperanto", url=web.url(START))


def with_feed(reply, path="/feed"):
    link = f'<link rel="alternate" type="application/rss+xml" href="{path}">'
    return replace(reply, body=reply.body.replace("</head>", f"{link}</head>"))


def feed(*urls):
    items = "".join(f"<item><link>{url}</link></item>" for url in urls)
    return Reply(f"<rss><channel>{items}</channel></rss>", content_type="application/rss+xml")


def new_titles(result):
    return {record["title"] for record in result.records("changes.jsonl") if record["change"] == "new"}


def test_quick_crawls_find_new_pages_whose_urls_lack_the_keyword(web, run):
    listed = web.add_site("listo.test", routes={"/": eo("Listo"), "/sitemap.xml": sitemap([web.url("listo.test")])})
    bare = web.add_site("nuda.test", routes=section("Nuda", "/", 2))
    web.add_site("paneo.test", routes={"/": Reply(status=403)})
    homes = [web.url(name) for name in ("listo.test", "nuda.test", "paneo.test")]
    start = web.add_site(START, routes={"/": eo("Hejmo", *homes)})
    run()

    web.add_site("paneo.test", routes=section("Paneo", "/", 1))
    assert new_titles(run("-a", "revisit=failed")) == {"Paneo", "Paneo 0"}

    listed |= {"/orfo": eo("Orfo"), "/sitemap.xml": sitemap([web.url("listo.test", "/orfo")])}
    bare |= section("Nuda", "/", 3)
    web.add_site("nova.test", routes=section("Nova", "/", 1))
    start["/"] = eo("Hejmo", *homes, web.url("nova.test"))
    assert new_titles(run("-a", "revisit=due")) == {"Orfo", "Nuda 2", "Nova", "Nova 0"}


def test_a_site_in_the_language_has_its_lists_read_however_they_and_its_front_page_are_reached(web, run):
    def add(name, front="/", **routes):
        paths = {f"/{path.replace('_', '.')}": reply for path, reply in routes.items()}
        return web.add_site(name, f"www.{name}", routes={front: eo(name), "/orfo": eo(f"Orfo {name}")} | paths)

    def orphan(name):
        return sitemap([web.url(name, "/orfo")])

    cdn = web.add_site("cdn.test", routes={"/a.xml": orphan("a.test"), "/feeds/b": feed(web.url("b.test", "/orfo"))})
    cdn["/index.xml"] = Reply(f"<sitemapindex><sitemap><loc>{web.url('cdn.test', '/a.xml')}</loc></sitemap>")
    add("a.test", robots_txt=plain(f"Sitemap: {web.url('cdn.test', '/index.xml')}"))
    add("b.test", feed=redirect(web.url("cdn.test", "/feeds/b")))["/"] = with_feed(eo("b.test"))
    add("c.test", robots_txt=plain(f"Sitemap: {web.url('www.c.test', '/m.xml')}"), m_xml=orphan("www.c.test"))
    add("d.test", "/blogo/", sitemap_xml=orphan("d.test"))["/"] = redirect("/blogo/")
    add("e.test", "/hejmo.html", sitemap_xml=orphan("e.test"))["/"] = page("", links({"/hejmo.html": "»"}))
    add("chooser.test", "/eo/", sitemap_xml=orphan("chooser.test"))["/"] = page("", links(["/en/", "/eo/"]))
    late = add("late.test")
    names = [f"{name}.test" for name in "abcde"]
    web.add_site(START, routes={"/": eo("Hejmo", *map(web.url, [*names, "chooser.test", "late.test"]))})
    assert {title for title in kept_titles(run()) if "Orfo" in title} == {f"Orfo {name}" for name in names}

    late |= {"/robots.txt": plain(f"Sitemap: {web.url('late.test', '/m.xml')}"), "/m.xml": orphan("late.test")}
    assert new_titles(run()) == {"Orfo late.test"}


def test_a_section_in_the_language_has_its_own_feed_read_and_not_that_of_the_site(web, run):
    pages = {path: with_feed(with_feed(reply), "/eo/feed") for path, reply in section("Klubo", "/eo/", 3).items()}
    feeds = {"/eo/feed": feed(web.url("club.test", "/eo/p0")), "/feed": feed(web.url("club.test", "/news"))}
    routes = web.add_site("club.test", routes=pages | feeds)
    web.add_site(START, routes={"/": eo("Hejmo", web.url("club.test", "/eo/p0"), web.url("club.test", "/eo/"))})
    assert "/feed" not in run().asked
    routes |= {"/eo/nova": eo("Nova"), "/eo/feed": feed(web.url("club.test", "/eo/nova"))}
    assert new_titles(run("-a", "revisit=due")) == {"Nova"}


def test_users_who_write_another_language_do_not_hide_their_neighbour(web, run):
    fronts = []
    for name, folder in (("uni.test", "/~{}/pages/"), ("free.test", "/{}/")):
        routes = web.add_site(name, routes=section(name, folder.format("zo"), 2))
        for user in "abcdefgh":
            routes |= section(f"{name} {user}", folder.format(user), 3, article)
            fronts.append(web.url(name, folder.format(user)))
    later = eo("Ligiloj", web.url("uni.test", "/~zo/pages/"), web.url("free.test", "/zo/"))
    web.add_site(START, routes={"/": eo("Hejmo", *fronts, "/a"), "/a": eo("A", "/b"), "/b": later})
    kept = kept_titles(run())
    assert {"uni.test 0", "uni.test 1", "free.test 0", "free.test 1"} <= set(kept)


def test_a_flag_leads_to_each_pages_translation_where_a_cookie_keeps_the_language(web, run):
    paths = ["/", *(f"/{name}" for name in "abcdef")]
    routes = web.add_site("flago.test")
    for path in paths:
        routes[path] = article(f"English {path}", *paths, menu='<a href="?lang=eo"><img src="/flag.png"></a>')
        routes[f"{path}?lang=eo"] = replace(eo(f"Traduko {path}", *paths), headers={"Set-Cookie": "lang=eo"})
    web.add_site(START, routes={"/": eo("Hejmo", web.url("flago.test"))})
    assert {f"Traduko {path}" for path in paths} <= set(kept_titles(run()))


def test_a_revisit_asks_once_for_a_file_that_has_moved_to_another_site(web, run):
    web.add_site("a.test", routes={"/": eo("A", "/x.pdf"), "/x.pdf": redirect(web.url("b.test", "/x.pdf"))})
    web.add_site("b.test", routes={"/x.pdf": pdf("La junaj lernantoj legas multon pri la venonta kongreso.")})
    web.add_site(START, routes={"/": eo("Hejmo", web.url("a.test"))})
    run()
    assert [visit.status for visit in run().on("b.test").visits if visit.path == "/x.pdf"] == [304]
