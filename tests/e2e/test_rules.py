"""The user's rules hold for links, sitemaps, redirects and what is stored already."""

import json
from types import SimpleNamespace

import pytest

from crawler.demo.replies import links, page, pdf, redirect, sitemap
from tests.e2e.harness import HOST, article, fill, prose

STUDIES = {"/studies/", "/studies/a", "/studies/β", "/studies/old/c"}
NEWS = {"/news/1", "/news/2", "/news/3", "/news/4", "/news/5"}


def department(web):
    site = web.add_site(HOST)
    site.update({path: article(path, "/") for path in STUDIES | NEWS})
    site["/"] = article("Home", *sorted(NEWS), "/files/logo-rules.pdf", "/go")
    site["/studies/"] = article("Studies", *sorted(STUDIES), "/news/1", "/files/guide.pdf", "/studies/get")
    site["/news/2"] = article("/news/2", "/files/poster.pdf", "/studies/")
    site["/go"], site["/studies/get"] = redirect("/studies/a"), redirect("/files/form.pdf")
    site.update({f"/files/{name}.pdf": pdf(f"The {name}") for name in ("guide", "poster", "form", "logo-rules")})
    site["/sitemap.xml"] = sitemap(web.url(HOST, path) for path in sorted(STUDIES | NEWS))
    return site


@pytest.fixture(scope="module")
def runs(shared_crawl):
    department(shared_crawl.web)
    return SimpleNamespace(
        folder=shared_crawl("-a", "include=/studies/", "-a", "exclude=/studies/old/"),
        whole=shared_crawl(),
        excluded=shared_crawl("-a", "exclude=/studies/,/news/5", "-a", "revisit=due"),
        lifted=shared_crawl("-a", "exclude=", "-a", "revisit=due"),
        mistyped=shared_crawl("-a", "include=/studeis/", status=2),
        narrowed=shared_crawl("-a", "include=/studies/", "-a", f"accept={HOST}"),
    )


def ids(result):
    return {path: record["id"] for path, record in (result.pages | result.pdfs).items()}


def test_one_folder_is_found_and_takes_the_files_that_its_pages_link_to(runs):
    assert set(runs.folder.pages) == STUDIES - {"/studies/old/c"}
    assert set(runs.folder.pdfs) == {"/files/guide.pdf", "/files/form.pdf"}
    assert not [path for path in runs.folder.asked if path.startswith(("/news", "/studies/old", "/go"))]


def test_wider_rules_reach_what_a_304_would_hide(runs):
    assert set(runs.whole.pages) == {"/", *STUDIES, *NEWS}
    assert len(runs.whole.pdfs) == 4
    assert set(runs.whole.changes.values()) == {"new"}


def test_an_exclude_is_obeyed_at_once_and_is_no_outage(runs):
    lost = {*STUDIES, "/news/5", "/files/guide.pdf", "/files/form.pdf"}
    assert runs.excluded.changes == dict.fromkeys(lost, "gone")
    assert not {*STUDIES, "/news/5"} & set(runs.excluded.asked)
    reasons = {record["url"].rpartition("/")[2]: record["reason"] for record in runs.excluded.records("changes.jsonl")}
    assert (reasons["a"], reasons["guide.pdf"]) == ("left out by exclude: /studies/", "no page links to it any more")


def test_what_is_admitted_again_returns_with_its_id(runs):
    assert ids(runs.lifted) == ids(runs.whole)


def test_a_narrower_include_must_be_confirmed(runs):
    assert f"accept={HOST}" in runs.mistyped.last_line
    assert (runs.mistyped.asked, ids(runs.mistyped)) == ([], ids(runs.whole))
    assert set(runs.narrowed.pages) == STUDIES
    assert set(runs.narrowed.pdfs) == {"/files/guide.pdf", "/files/form.pdf"}


def test_a_limit_only_bounds_a_run(crawl, site):
    site.update({"/": article("Home", "/a"), "/a": article("A", "/b"), "/b": article("B")})
    assert set(crawl(DEPTH_LIMIT=1).pages) == {"/", "/a"}
    assert set(crawl().pages) == {"/", "/a", "/b"}
    limited = crawl(DEPTH_LIMIT=1)
    assert (set(limited.pages), limited.changes, "/b" in limited.asked) == ({"/", "/a", "/b"}, {}, False)


def test_a_sites_file_reaches_stored_pages_and_file_hosts(crawl, site, web, tmp_path):
    fill(site, 3)
    cdn = web.add_site("cdn.test", routes={"/rules.pdf": pdf("The rules"), "/list": article("List", "/more.pdf")})
    cdn["/more.pdf"] = pdf("Not linked from the club")
    targets = links([web.url("cdn.test", "/rules.pdf"), web.url("cdn.test", "/list")])
    club = (
        f'<div class="a">{prose(1)}</div><div class="b"><p>We meet on Friday.</p><p class="c">Buy!</p>{targets}</div>'
    )
    web.add_site("club.test")["/"] = page("Club", club)
    file = tmp_path / "sites.toml"
    file.write_text(f'[[site]]\nurl = "{web.url(HOST)}"\n[[site]]\nurl = "{web.url("club.test")}"\n')
    crawl("-a", f"sites={file}", url=None)
    file.write_text(file.read_text() + 'content = "div.b"\nremove = [".c", ".typo"]\nfile_hosts = ["cdn.test"]\n')
    second = crawl("-a", f"sites={file}", "-a", "revisit=due", url=None)
    text = second.on("club.test").pages["/"]["text"]
    assert text.startswith("We meet on Friday.") and "Buy" not in text
    assert second.changes == {"/rules.pdf": "new"}
    assert [visit.status for visit in second.on("club.test").visits if visit.path == "/"] == [304]
    assert set(second.on("cdn.test").asked) == {"/robots.txt", "/rules.pdf", "/list"}
    assert [line for line in second.err.splitlines() if "selector" in line] == [
        f"Note      the selector '.typo' matches no page of club.test:{web.port}"
    ]


def test_a_site_that_is_left_out_goes_and_one_that_holds_most_of_the_store_must_be_confirmed(crawl, site, web):
    fill(site, 4)
    web.add_site("club.test")["/"] = article("Club")
    crawl.of_sites([HOST, "club.test"])
    refused = crawl.of_sites(["club.test"], status=2)
    assert "drop 5 of the store's 6 documents" in refused.last_line
    [gone] = crawl.of_sites([HOST]).records("changes.jsonl")
    assert (gone["change"], gone["url"], gone["reason"]) == ("gone", web.url("club.test"), "out of scope")


def test_esperanto_can_block_a_host(crawl, web):
    spam = web.add_site("esperanto-spam.test", address="127.0.0.2")
    spam["/sitemap.xml"] = sitemap(web.url("esperanto-spam.test", path) for path in fill(spam, 3))
    web.add_site(HOST)["/"] = article("Hejmo", web.url("esperanto-spam.test"))
    assert len(crawl(spider="esperanto").records("html.jsonl")) == 5
    blocked = crawl("-a", "exclude=esperanto-spam.test", spider="esperanto")
    assert [record["url"] for record in blocked.records("html.jsonl")] == [web.url(HOST)]
    assert blocked.on("esperanto-spam.test").asked == []


DROPPING = """
import os
from scrapy.exceptions import DropItem

class Drop:
    def process_item(self, item):
        if item.url.endswith(os.environ["UNWANTED"]):
            raise DropItem("unwanted")
        return item
"""


def test_the_store_follows_what_a_pipeline_drops_without_a_download(crawl, site, tmp_path):
    fill(site, 6, "/a.pdf")
    site["/a.pdf"] = pdf("A file")
    (tmp_path / "mine.py").write_text(DROPPING)

    def dropping(ending):
        crawl.environment["UNWANTED"] = ending
        return crawl(ITEM_PIPELINES={"mine.Drop": 300})

    first = dropping("/post-1")
    second = dropping("/a.pdf")
    assert second.changes == {"/post-1": "new", "/a.pdf": "gone"}
    assert [visit.status for visit in second.visits if visit.path == "/a.pdf"] == [304]
    assert dropping("/post-1").pdfs["/a.pdf"]["id"] == first.pdfs["/a.pdf"]["id"]


def test_read_prints_one_page_and_stores_nothing(crawl, site, web):
    fill(site, 2)
    site["/old"] = redirect("/fees")
    site["/fees"] = page("Fees", '<p>The fee is 40 euros. <a href="/">Home</a></p><p class="ad">Buy!</p>')
    site["/sitemap.xml"] = sitemap([web.url(HOST, "/post-1")])
    plain = crawl.command("read", "-a", "remove=.ad,.typo", spider=web.url(HOST, "/old"))
    assert plain.out == f"# Fees\n\nThe fee is 40 euros. [Home]({web.url(HOST)})\n"
    assert (plain.asked, plain.err, crawl.data_dir.exists()) == (["/robots.txt", "/old", "/fees"], "", False)
    shown = crawl.command("read", "--json", "-a", "content=#typo", spider=web.url(HOST, "/fees"))
    record = json.loads(shown.out)
    assert (record["title"], record["language"], record["links"]) == ("Fees", "en", [web.url(HOST)])
    assert "'#typo' matches no page" in shown.err
    assert "HTTP 404" in crawl.command("read", spider=web.url(HOST, "/none"), status=1).last_line
