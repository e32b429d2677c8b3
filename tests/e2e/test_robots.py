"""robots.txt, and noindex and nofollow in pages and headers."""

import pytest

from crawler.demo.replies import pdf, plain, redirect
from crawler.demo.server import Reply
from tests.e2e.harness import HOST, article, fill, prose

RULES = """\ufeffUser-agent: *
Disallow: /

User-agent: other
User-agent: RAMPILO  # us
Disallow: /private
Allow: /private/open
Disallow: /*.pdf$
Disallow: /*?sort=
Disallow: /κρυφό

user-agent: rampilo
disallow: /second-group
"""
ALLOWED = ["/private/open", "/Private", "/a.pdf?x=1"]
FORBIDDEN = ["/private/a", "/private-too", "/a.pdf", "/list?sort=1", "/κρυφό", "/second-group"]
# name: meta tags, X-Robots-Tag, is kept, is followed
DIRECTIVES = {
    "meta-noindex": ('<meta name="robots" content="noindex">', None, False, True),
    "meta-nofollow": ('<meta name="ROBOTS" content="index,NoFollow">', None, True, False),
    "meta-none": ('<meta content="none" name="robots">', None, False, False),
    "meta-for-us": ('<meta name="rampilo" content="noindex">', None, False, True),
    "meta-for-others": ('<meta name="googlebot" content="noindex, nofollow">', None, True, True),
    "meta-preview": ('<meta name="robots" content="max-image-preview:none, noimageindex">', None, True, True),
    "header-noindex": ("", "noarchive, noindex", False, True),
    "header-nofollow": ("", "nofollow", True, False),
    "header-for-us": ("", "Rampilo: none", False, False),
    "header-for-others": ("", "bingbot: noindex, nofollow", True, True),
}


@pytest.fixture(scope="module")
def result(shared_crawl):
    site = shared_crawl.web.add_site(HOST)
    for name, (meta, header, _, _) in DIRECTIVES.items():
        body = article(name, f"/behind-{name}", head=meta).body
        site[f"/{name}"] = Reply(body, headers={"X-Robots-Tag": header} if header else {})
    site["/closed"] = Reply(pdf("Closed").body, content_type="application/pdf", headers={"X-Robots-Tag": "noindex"})
    site["/detour"] = redirect("/private/by-redirect")
    site["/"] = article("Home", *site, *ALLOWED, *FORBIDDEN)
    site.update(
        {
            path: article(path[1:], extra=prose(path, 9))
            for path in [*ALLOWED, *(f"/behind-{name}" for name in DIRECTIVES)]
        }
    )
    site["/robots.txt"], site["/rules.txt"] = redirect("/rules.txt"), plain(RULES)
    return shared_crawl()


def test_the_longest_rule_of_our_own_groups_decides(result):
    assert result.asked[:2] == ["/robots.txt", "/rules.txt"]
    assert set(ALLOWED) <= set(result.pages)
    assert not {*FORBIDDEN, "/private/by-redirect"} & set(result.asked)
    assert result.failed == {}
    assert "7 forbidden by robots.txt" in result.err


@pytest.mark.parametrize("name", DIRECTIVES)
def test_noindex_and_nofollow_are_obeyed_when_meant_for_us(result, name):
    assert (f"/{name}" in result.pages, f"/behind-{name}" in result.asked) == DIRECTIVES[name][2:]


def test_a_pdf_with_noindex_is_not_saved(result):
    assert result.pdfs == {}
    assert not list(result.folder.rglob("*.pdf"))


def test_a_robots_txt_that_fails_forbids_everything(crawl, site):
    fill(site, 1)
    site["/robots.txt"] = Reply(status=500)
    result = crawl(status=1)
    assert result.asked == ["/robots.txt"]
    assert "robots.txt" in result.last_line


def test_rules_and_tags_hold_for_the_users_own_agent(crawl, site):
    fill(site, 2)
    site["/robots.txt"] = plain("User-agent: DeptBot\nDisallow: /post-0")
    site["/post-1"] = article("Hidden", head='<meta name="deptbot" content="noindex">')
    result = crawl(USER_AGENT="Mozilla/5.0 (compatible; DeptBot/1.0; +https://example.test/bot)")
    assert "/post-0" not in result.asked
    assert result.pages.keys() == {"/"}


def test_a_forbidden_robots_txt_forbids_nothing(crawl, site):
    fill(site, 1)
    site["/robots.txt"] = Reply(status=403)
    assert set(crawl().pages) == {"/", "/post-0"}


def test_new_rules_hold_on_the_next_crawl_and_remove_nothing(crawl, site):
    fill(site, 3)
    crawl()
    site["/robots.txt"] = plain("User-agent: *\nDisallow: /post-1")
    partly = crawl()
    assert "/post-1" not in partly.asked
    site["/robots.txt"] = plain("User-agent: *\nDisallow: /")
    closed = crawl(status=1)
    assert closed.asked == ["/robots.txt"]
    assert "robots.txt" in closed.last_line
    assert len(closed.pages) == 4
