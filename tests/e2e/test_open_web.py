"""Sites that only the language strategy admits: their news, their lists, and sections of other sites."""

from dataclasses import replace

import pytest

from crawler.demo.replies import sitemap
from crawler.demo.server import Reply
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
