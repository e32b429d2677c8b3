import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crawler.core.urls import host_of, normalize, origin_of, path_of, without_visitor_marks
from crawler.formats.html.links import LinkResolver

BASE = "https://example.org/dir/page?x=1"
VISITOR = "0123456789abcdef0123456789abcdef"
thorough = settings(max_examples=500)


@pytest.mark.parametrize(
    ("href", "path"),
    [
        ("", "/dir/page?x=1"),
        ("#top", "/dir/page?x=1"),
        ("?", "/dir/page"),
        ("  a b.html \n", "/dir/a%20b.html"),
        ("/line\r\n\tbreak", "/linebreak"),
        ("old\\a.html", "/dir/old/a.html"),
        ("../../../a", "/a"),
        ("/νέα", "/%CE%BD%CE%AD%CE%B1"),
        ("/%ce%bd%7e%41%2f", "/%CE%BD~A%2F"),
        ("/%ed%dd%e1.html", "/%ED%DD%E1.html"),
        ("/100%", "/100%25"),
        ("/%%34%31", "/%2541"),
        ("/?q=%u0391", "/?q=%u0391"),
        ("/?b=2&a=1&b=&c", "/?b=2&a=1&b=&c"),
        ("/?utm_source=x&id=7&fbclid=y&UTM_Medium=z", "/?id=7"),
        ("/?replytocom=5#respond", "/"),
        (f"/?PHPSESSID=x&sid={VISITOR}", f"/?sid={VISITOR}"),
        ("/?sid=12&s=exams&gclid_note=1", "/?sid=12&s=exams&gclid_note=1"),
        ("/a.jsp;jsessionid=AB12.node1?id=2", "/a.jsp?id=2"),
        ("/a/..;jsessionid=1", "/"),
        ("/(S(lit3py55t21z5v55vlm25s55))/a.aspx", "/a.aspx"),
        ("/(X(1)S(lit3py55t21z5v55vlm25s55))/a.aspx?id=1&AspxAutoDetectCookieSupport=1", "/a.aspx?id=1"),
        ("HTTPS://user:p@ss@EXAMPLE.org.:443/a@b", "/a@b"),
    ],
)
def test_spellings_of_a_link(href: str, path: str) -> None:
    assert normalize(href, BASE) == "https://example.org" + path


@pytest.mark.parametrize(
    "href",
    [
        *("javascript:void(0)", "mailto:a@example.org", "ftp://example.org/", "file:///a", "data:text/html,a"),
        *("https://", "http://[your-site]/", "http://a:port/", "http://a:99999/", "http://./", "http://{host}/"),
        *("/\ud800", "/" + "a" * 8000),
    ],
    ids=lambda href: ascii(href[:30]),
)
def test_what_cannot_be_requested_is_none(href: str) -> None:
    assert normalize(href, BASE) is None


def test_a_relative_link_needs_a_base() -> None:
    assert normalize("example.org/a") is None


def test_names_stay_apart_and_become_ascii() -> None:
    assert normalize("http://www.example.org:8080") == "http://www.example.org:8080/"
    assert normalize("http://ĉeĥio.example") == "http://xn--eio-xpa5l.example/"


def test_only_the_query_goes_in_the_pages_encoding() -> None:
    assert normalize("/νέα?tag=νέα", BASE, "cp1253") == "https://example.org/%CE%BD%CE%AD%CE%B1?tag=%ED%DD%E1"
    assert normalize("/?q=ĉ", BASE, "cp1253") == "https://example.org/?q=%26%23265%3B"
    assert normalize("/?q=ĉ", BASE, "utf-16-le") == "https://example.org/?q=%C4%89"


@pytest.mark.parametrize(
    ("url", "origin", "host", "path"),
    [
        ("http://a/", "http://a", "a", "/"),
        ("https://a.org:8443/b/c?d=/e", "https://a.org:8443", "a.org", "/b/c?d=/e"),
        ("http://[::1]:81/x", "http://[::1]:81", "::1", "/x"),
    ],
)
def test_parts(url: str, origin: str, host: str, path: str) -> None:
    assert (origin_of(url), host_of(url), path_of(url)) == (origin, host, path)


def test_a_written_link_loses_only_visitor_marks() -> None:
    assert without_visitor_marks(f"../a;jsessionid=1?id=2&PHPSESSID={VISITOR}#b") == "../a?id=2"


pieces = st.sampled_from(
    [*"/\\.?#&=%;:@[] \t\0aZ1é", "..", "%2e", "%2F", "%41", "%ff", "%u", "utm_a=1", ";jsessionid=1", "//", "0x1"]
)
hrefs = st.builds(str.__add__, st.sampled_from(["", "/", "http://", "https://a"]), st.lists(pieces).map("".join))


@thorough
@given(hrefs | st.text(), st.sampled_from(["utf-8", "cp1253", "shift_jis"]))
def test_a_result_is_plain_ascii_and_final(href: str, encoding: str) -> None:
    if url := normalize(href, BASE, encoding):
        assert re.fullmatch(r"https?://[^/@]+/[!-\"$-~]*", url)
        assert normalize(url) == normalize(url, "http://other.example/", encoding) == url
        assert origin_of(url) + path_of(url) == url


@thorough
@given(st.text("abcλĉ -_~", min_size=1), st.randoms(use_true_random=False))
def test_escaping_and_tracking_make_no_second_url(word: str, random) -> None:
    escaped = "".join(random.choice([char, "%" + char.encode().hex("%")]) for char in word)
    assert normalize(f"/{escaped}/?utm_id=1&q={escaped}.#f", BASE) == normalize(f"/{word}/?q={word}.", BASE)


@thorough
@given(
    st.sampled_from(["http://a.test/", "https://xn--a.b/", "http://1.2.3.0x4/", "http://-a.b-.co/"])
    | st.sampled_from(["", "/", "./", "../", "../../", "../../../../", "./../", "/../"]),
    st.text("aZ9._~-/", max_size=8),
    st.sampled_from(["http://a.test/", "http://a.test:81/b/c.html", "https://a.test/b//c/d/?e=/f/"]),
)
def test_a_plain_link_is_spelt_as_the_parser_spells_it(start, path, base):
    target = LinkResolver(base, None, "utf-8", False).resolve(start + path)
    assert (target and target.url) == normalize(f" {start}{path}", base)  # the blank forces the long way
