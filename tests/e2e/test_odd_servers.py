"""Cookies, visitor ids, redirect chains, catch-all pages and packed bodies."""

import gzip
import itertools
import lzma
import random
import zlib

import pytest

from crawler.demo.replies import page, pdf, redirect
from crawler.demo.server import Reply
from tests.e2e.harness import HOST, article, fill

CHARSETS = ("utf-8", "windows-1253")
XHTML_ROOT = """<html lang="eo" xmlns="http://www.w3.org/1999/xhtml">
<head><title>Kunveno</title><script src="a.js"/></head><body><p>Ni kunvenos ĵaŭde.</p></body></html>"""
XHTML = f"""<?xml version="1.0" encoding="ISO-8859-3"?>
<!DOCTYPE html PUBLIC "-//W3C//DTD XHTML 1.1//EN" "xhtml11.dtd"><!-- 2004 -->{XHTML_ROOT}""".encode("iso-8859-3")


def needs_cookie(name, reply, detour):
    return lambda visit: reply if f"{name}=1" in visit.headers.get("Cookie", "") else detour


def sets_cookie(name, location):
    return Reply(status=302, headers={"Location": location, "Set-Cookie": f"{name}=1; Path=/"})


def packed(reply, encoding, pack):
    body = reply.body if isinstance(reply.body, bytes) else reply.body.encode()
    return Reply(pack(body), content_type=reply.content_type, headers={"Content-Encoding": encoding})


def packed_twice(reply, pack):
    """In two header lines."""
    return Reply(pack(reply.body.encode()), headers={"Content-Encoding": "gzip", "content-encoding": "gzip"})


def spoilt(reply, spoil):
    """Unless it is asked for unpacked."""
    damaged = packed(reply, "gzip", lambda body: spoil(gzip.compress(body)))
    return lambda visit: damaged if "gzip" in visit.headers["Accept-Encoding"] else reply


def greek(charset):
    """Only its <meta> names the charset."""
    html = f"<meta charset={charset}><title>Ώρες</title><p>Η γραμματεία είναι ανοιχτή ({charset}).</p>"
    return Reply(html.encode(charset), content_type="text/html")


def cut_off():
    yield article("Cut").body.encode()[:300]
    raise OSError


@pytest.fixture(scope="module")
def result(shared_crawl):
    site, numbers = shared_crawl.web.add_site(HOST), itertools.count()
    site.update(
        {
            "/self": needs_cookie("self", article("Self"), sets_cookie("self", "/self")),
            "/round": needs_cookie("round", article("Round"), redirect("/consent?back=round", 302)),
            "/chain/0": redirect("1"),
            "/loop/a": redirect("/loop/b"),
            "/endless": lambda visit: redirect(f"/endless?hop={next(numbers)}", 302),
            "/nowhere": Reply(status=302),
            "/raw-bytes": redirect("/στόχος".encode().decode("latin-1")),
            "/visitor": lambda visit: article(
                "Visitor", f"/visitor?PHPSESSID={next(numbers):032x}", f"/visitor;jsessionid={next(numbers):032X}"
            ),
            "/gzip": packed(article("Gzip"), "gzip", gzip.compress),
            **{f"/gzip/{charset}": packed(greek(charset), "gzip", gzip.compress) for charset in CHARSETS},
            "/deflate": packed(article("Deflate"), "deflate", zlib.compress),
            "/gzip.pdf": packed(pdf("Packed"), "gzip", gzip.compress),
            "/not-gzip": packed(article("Not packed"), "UTF-8", bytes),
            "/said-gzip": packed(article("Said to be packed"), "gzip", bytes),
            "/said-twice": packed_twice(article("Said twice"), gzip.compress),
            "/packed-twice": packed_twice(article("Packed twice"), lambda body: gzip.compress(gzip.compress(body))),
            "/unsaid": Reply(gzip.compress(article("Unsaid").body.encode())),
            "/said-once": packed(article("Said once"), "gzip", lambda body: gzip.compress(gzip.compress(body))),
            "/archive": Reply(lzma.compress(random.Random(0).randbytes(2000))),
            "/warning": packed(article("Warning"), "gzip", lambda body: b"<b>Warning</b>" + gzip.compress(body)),
            "/no-checksum": spoilt(article("No checksum"), lambda body: body[:-8]),
            "/marked": spoilt(article("Marked"), lambda body: b"\xef\xbb\xbf" + body),
            "/two-types": Reply(article("Two types").body, content_type="text/plain, text/html"),
            "/no-semicolon": Reply(article("No semicolon").body, content_type="text/html charset=utf-8"),
            "/created": Reply(article("Created").body, status=201),
            "/refresh": Reply("<p>One moment.", headers={"Refresh": "0; url=/refreshed"}),
            "/half-gzip": packed(article("Half"), "gzip", lambda body: gzip.compress(body)[:-60]),
            "/cut": lambda visit: Reply(cut_off()),
            "/utf-16": Reply(page("Ĉeĥio", "<p>Eĥoŝanĝo.</p>").body.encode("utf-16"), content_type="text/html"),
            "/xhtml": Reply(article("Xhtml", head='<script src="a.js"/>').body, content_type="application/xhtml+xml"),
            "/xml": Reply(XHTML, content_type="text/xml"),
            "/atom": Reply(f"<feed><entry><content>{XHTML_ROOT}</content></entry></feed>", content_type="text/xml"),
            "/no-type": Reply(article("No type").body, content_type=None),
        }
    )
    site["/"] = article("Home", *site)
    site.update({f"/chain/{n}": redirect(f"/chain/{n + 1}", 307) for n in range(1, 8)})
    site.update({"/chain/8": article("End"), "/loop/b": redirect("/loop/a"), "/στόχος": article("Target")})
    site["/refreshed"] = article("Refreshed")
    site["/consent"] = sets_cookie("round", "/round")
    return shared_crawl()


@pytest.mark.parametrize(
    "path",
    [
        *("/self", "/round", "/chain/8", "/στόχος", "/gzip", "/deflate", "/not-gzip", "/xhtml", "/no-type"),
        *("/no-checksum", "/marked", "/two-types", "/no-semicolon", "/created"),
    ],
)
def test_what_a_browser_would_show_is_kept(result, path):
    assert path in result.pages


@pytest.mark.parametrize(
    ("path", "title"),
    [
        ("/said-gzip", "Said to be packed"),
        ("/said-twice", "Said twice"),
        ("/packed-twice", "Packed twice"),
        ("/unsaid", "Unsaid"),
        ("/said-once", "Said once"),
    ],
)
def test_a_page_is_unpacked_as_often_as_it_was_packed(result, path, title):
    assert result.pages[path]["title"] == title


@pytest.mark.parametrize("charset", CHARSETS)
def test_the_charset_of_a_packed_page_is_read_from_the_unpacked_one(result, charset):
    assert result.pages[f"/gzip/{charset}"]["text"] == f"Η γραμματεία είναι ανοιχτή ({charset})."


def test_xml_is_a_page_if_its_root_is_xhtml(result):
    assert result.pages["/xml"]["text"] == "Ni kunvenos ĵaŭde."
    assert "/atom" not in result.pages


def test_binary_data_that_is_sent_as_html_is_no_page(result):
    assert "/archive" in result.asked
    assert "/archive" not in result.pages


def test_the_refresh_header_forwards(result, shared_crawl):
    assert result.pages["/refreshed"]["aliases"] == [shared_crawl.web.url(HOST, "/refresh")]


def test_a_byte_order_mark_and_a_packed_pdf_are_understood(result):
    assert result.pages["/utf-16"]["title"] == "Ĉeĥio"
    assert result.pdfs["/gzip.pdf"]["text"] == "Packed"


def test_visitor_ids_make_no_further_requests(result):
    assert [path for path in result.asked if path.startswith("/visitor")] == ["/visitor"]


@pytest.mark.parametrize(
    ("start", "reason"),
    [
        ("/loop/", "redirect loop"),
        ("/endless", "redirect loop"),
        ("/nowhere", "bad redirect"),
        ("/cut", "cut off"),
        ("/half-gzip", "decompress"),
        ("/warning", "decompress"),
    ],
)
def test_what_cannot_be_read_whole_fails_with_its_reason(result, start, reason):
    assert any(path.startswith(start) and reason in given for path, given in result.failed.items())
    assert not any(path.startswith(start) for path in result.pages)


def test_a_link_that_sets_a_cookie_changes_no_other_page(crawl, site):
    site["/"] = article("Home", "/switch", "/english")
    site["/switch"] = sets_cookie("english", "/english")
    site["/english"] = Reply(article("English", "/next").body, headers={"Set-Cookie": "english=1"})
    site["/next"] = needs_cookie("english", article("Next"), article("Sekva"))
    assert crawl().pages["/next"]["title"] == "Sekva"


def test_apache_is_asked_with_the_etag_that_it_would_match(crawl, site):
    """mod_deflate adds -gzip to the ETag that it sends, and compares with the one that it had before."""
    whole = Reply(article("Home").body, headers={"ETag": '"5e-1-gzip"'}, etag=False)
    site["/"] = lambda visit: Reply(status=304) if '"5e-1"' in visit.headers.get("If-None-Match", "") else whole
    crawl()
    assert next(visit.status for visit in crawl().visits if visit.path == "/") == 304


def test_a_site_wide_cookie_check_is_passed_on_every_crawl(crawl, site, web):
    def check(visit):
        if visit.path.startswith("/check"):
            return sets_cookie("seen", visit.path.partition("=")[2])
        return needs_cookie("seen", None, redirect(f"/check?to={visit.path}", 302))(visit)

    paths = fill(site, 6)
    web.gate = lambda visit: None if visit.path == "/robots.txt" else check(visit)
    first, second = crawl(), crawl()
    assert (set(first.pages), first.failed) == ({"/", *paths}, {})
    assert (second.urls, second.changes, second.failed) == (first.urls, {}, {})


def test_asp_net_s_test_for_cookies_leaves_no_mark_in_a_url(crawl, site, web):
    mark, sessions = "AspxAutoDetectCookieSupport=1", itertools.count()

    def detect(visit):
        if visit.path.startswith("/(X(1)"):
            return site.get(visit.path.partition("))")[2].partition("?")[0])
        if mark in visit.headers.get("Cookie", "") or visit.path.partition("?")[0] not in site:
            return None
        if mark in visit.path:
            return redirect(f"/(X(1)S({next(sessions):024})){visit.path}", 302)
        return Reply(status=302, headers={"Location": f"{visit.path}?{mark}", "Set-Cookie": f"{mark}; path=/"})

    paths, web.gate = fill(site, 5), detect
    assert set(crawl().pages) == {"/", *paths}
    site["/post-1"] = article("Post 1", extra="<p>The exam is on Friday.</p>")
    second = crawl()
    assert (set(second.pages), second.changes, second.failed) == ({"/", *paths}, {"/post-1": "changed"}, {})


def test_a_site_s_own_way_to_say_not_found_is_learnt(crawl, site):
    paths = fill(site, 6, "/typo", "/other-typo.pdf")
    site["*"] = lambda visit: page("Department", f"<p>Oops! We looked everywhere for {visit.path} in vain.</p>")
    first = crawl()
    assert set(first.pages) == {"/", *paths}
    assert first.failed == {"/typo": "soft 404", "/other-typo.pdf": "soft 404"}
    del site["/post-0"]
    assert crawl().changes == {"/post-0": "gone"}


def test_a_page_is_gone_when_the_home_page_answers_for_it(crawl, site):
    fill(site, 6, "/typo")
    site["*"] = site["/"]
    assert len(crawl().pages) == 7
    del site["/post-0"]
    assert crawl().changes == {"/post-0": "gone"}


def test_a_page_is_gone_when_apache_offers_similar_names_for_it(crawl, site):
    fill(site, 6)
    crawl()
    site["/post-0"] = Reply(page("300 Multiple Choices", "<a href=/post-1>(mistyped character)</a>").body, status=300)
    assert crawl().changes == {"/post-0": "gone"}


def test_a_server_that_negotiates_gives_the_page_and_not_its_pdf(crawl, site):
    def negotiate(visit):  # as Apache's MultiViews may, where both are as welcome
        return pdf("The life in print") if "application/pdf," in visit.headers["Accept"] else article("Life")

    fill(site, 2, "/cv")
    site["/cv"] = negotiate
    assert "/cv" in crawl().pages


def test_a_refresh_header_may_name_its_target_in_raw_bytes(crawl, site):
    fill(site, 2, "/old")
    site["/old"] = Reply("<p>One moment.", headers={"Refresh": "0; url=/νέα".encode().decode("latin-1")})
    site["/%CE%BD%CE%AD%CE%B1"] = article("News")
    result = crawl()
    assert ("/νέα" in result.pages, result.failed) == (True, {})
