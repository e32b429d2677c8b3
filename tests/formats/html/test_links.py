from html import escape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crawler.core.model import Why
from crawler.core.urls import normalize
from crawler.formats.errors import Unreadable
from crawler.formats.html import links
from crawler.formats.html.page import read_page

SITE = "https://example.org"
URL = f"{SITE}/dir/page"


def paths(html: str) -> list[str]:
    return [url.removeprefix(SITE) for url in read_page(html, URL).links]


def test_links_come_from_the_whole_page() -> None:
    html = """<link rel=next href=/2><link rel=alternate hreflang=en href=/en><link rel=alternate href=/rss>
        <nav><a href=a>A</a></nav><map><area href=/b></map><iframe src=/c></iframe><embed src=/d.pdf>
        <object data=/e.pdf></object><iframe src=about:blank data-src=/f></iframe><img src=/g>"""
    assert paths(html) == ["/dir/a", "/b", "/c", "/f", "/d.pdf", "/e.pdf", "/2", "/en"]


def test_the_head_may_name_the_pages_pdf() -> None:
    html = "<link rel=alternate type=application/pdf href=/a><meta name=citation_pdf_url content=/b>"
    assert paths(html) == ["/a", "/b"]


def test_a_frameset_has_links_and_no_text() -> None:
    page = read_page("<frameset><frame src=menu.htm><frame src=main.htm></frameset>", URL)
    assert (list(page.links), page.text) == ([f"{SITE}/dir/menu.htm", f"{SITE}/dir/main.htm"], "")


def test_the_first_base_holds() -> None:
    assert paths("<base target=_top><base href=/docs/><base href=/no/><a href=a>A</a>") == ["/docs/a"]


def test_what_is_not_followed() -> None:
    hrefs = ["#top", "page", "mailto:a@example.org", "http://[broken", "/cdn-cgi/l/email-protection"]
    assert paths("".join(f'<a href="{href}">x</a>' for href in hrefs) + '<a rel="ugc NoFollow" href=/b>x</a>') == []


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("""<a href="javascript:window.open('/a', 'w')">x</a>""", ["/a"]),
        ("""<a href="JavaScript:popup('a.pdf')">x</a>""", ["/dir/a.pdf"]),
        ("""<a href=# onclick="location.href='/a'; return false">x</a>""", ["/a"]),
        ("<a href=# data-downloadurl='/a/?wpdmdl=5&refresh=65a1b2c3d4e5f1700000000'>x</a>", ["/a/?wpdmdl=5"]),
        ("""<a href=/a onclick="window.open('/b')">x</a>""", ["/a"]),
        ("""<a href="javascript:location='/a?id=' + id">x</a><a href="javascript:show('menu')">x</a>""", []),
        ("""<a href=# onclick="if (confirm('Sure?')) location='/delete?id=1'">x</a>""", []),
        ("<script>if (greek) location.replace('/el/'); else window.location = '/en/'</script>", ["/el/", "/en/"]),
        ("<script>if (old) location = '/upgrade'</script><a href=/a>x</a>", ["/a"]),
    ],
)
def test_an_address_that_a_script_is_given_whole_is_followed(html: str, expected: list[str]) -> None:
    assert paths(html) == expected


def test_the_first_text_of_a_link_is_kept_on_one_line() -> None:
    html = f"""<a href=/a><img></a><a href=/a> Study\n <b>guide</b></a><a href=/a>again</a>
        <a href=/b><img alt=Map></a><a href=/c>{"x" * 300}</a>"""
    assert list(read_page(html, URL).links.values()) == ["Study guide", "Map", "x" * 200]


def test_a_viewer_also_gives_its_pdf() -> None:
    assert paths("<iframe src='/pdfjs/viewer.html?file=%2Ffiles%2Fa.pdf#page=2'></iframe>")[1:] == ["/files/a.pdf"]
    assert paths(f"<iframe src='https://docs.example/gview?url={SITE}/b.pdf&embedded=true'></iframe>")[1:] == ["/b.pdf"]
    assert paths("<a href='/get.php?file=a.pdf'>x</a>") == ["/get.php?file=a.pdf"]


def test_wordpress_machinery_is_skipped_only_on_wordpress() -> None:
    machinery = ["/feed/", "/a/feed/atom/", "/a/embed/", "/wp-login.php", "/wp-admin/", "/xmlrpc.php?rsd"]
    machinery += ["/wp-json/wp/v2/posts/1", "/a/trackback/", "/a/comment-page-2/", "/?feed=rss2", "/?p=1&cpage=2"]
    wanted = ["/?p=1", "/feedback/", "/feed/cattle/", "/embedded-systems/"]
    html = "".join(f'<a href="{href}">x</a>' for href in machinery + wanted)
    assert paths(html) == machinery + wanted
    assert paths('<meta name=generator content="WordPress 6.1">' + html) == wanted


def test_written_links_do_not_depend_on_where_or_to_whom_the_page_is_served() -> None:
    def written(url: str, origin: str, visitor: str) -> str:
        return read_page(f'<a href="b/?PHPSESSID={visitor}">B</a> <a href="{origin}/c#d">C</a>', url).written_links

    assert written(f"{SITE}/a/", SITE, "1") == "b/\n/c"
    assert written("http://mirror.example/a/b/", "http://www.mirror.example", "2") == "b/\n/c"
    assert written(URL, "https://other.example", "3") == "b/\nhttps://other.example/c"


def test_too_many_links(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(links, "MAX_LINKS", 2)
    assert paths("<a href=/a>x</a>" * 2) == ["/a"]
    with pytest.raises(Unreadable, match="more than 2 links"):
        paths("<a href=/a>x</a>" * 3)


pieces = st.sampled_from([*"/\\?#.:&= \t\nabλ", "..", "http:", "https:", "//", "example.org", ".png", "%2f"])
pages = st.sampled_from([f"{SITE}/", f"{SITE}/a/b", f"{SITE}/a/c?d=/e", "http://other.example:81/a/"])


@settings(max_examples=500)
@given(st.lists(st.lists(pieces, max_size=6).map("".join), max_size=8), pages)
def test_cached_resolution_agrees_with_resolving_each_link_alone(hrefs: list[str], url: str) -> None:
    found = read_page("".join(f'<a href="{escape(href)}">x</a>' for href in hrefs), url).links
    targets = {normalize(href, url) for href in hrefs}
    assert set(found) == {target for target in targets if target and target != url}


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("""<div onclick="location.href='a.html'">x</div>""", ["/dir/a.html"]),
        ("""<input type=button onClick="window.open('/a.pdf')">""", ["/a.pdf"]),
        ("""<button onclick="if (confirm('Sure?')) location='/delete'">x</button>""", []),
        ("<table><tr data-href=/a><td>x<tr data-href='/b/{{id}}'><td>y</table>", ["/a"]),
        ("<table><tr data-url=/a><td>x<tr data-link=b><td><button data-url=/like>y</table>", ["/a", "/dir/b"]),
        ("<div hx-get=/a></div><turbo-frame src=/b></turbo-frame><turbo-frame></turbo-frame>", ["/a", "/b"]),
        ("<a hx-get=/drop hx-confirm=Sure>x</a><p hx-get=/n hx-trigger='every 2s'><input hx-get=/search>", []),
        ("<svg><a xlink:href=/a><text>x</text></a><use xlink:href=/icons.svg /></svg>", ["/a"]),
        ("<link rel=prev href=/older>", ["/older"]),
        ("<button data-href=/delete/1 data-bs-toggle=modal>x</button>", []),
        ("<select><option value=''><option value=7><option value=/a><option value=b.html>", ["/a", "/dir/b.html"]),
        ("<select><option value=Europe/Athens><option value=1.5><option value=text/html></select>", []),
        ("<div data-book='/files/a b.pdf'></div><p data-src=b.docx>", ["/files/a%20b.pdf", "/dir/b.docx"]),
        (r"""<div data-options='{"name":"a.pdf","url":"\/files\/a.pdf"}'></div>""", ["/files/a.pdf"]),
        ("<div data-pdf-url='/get.php?id=1'></div><div data-pdf='true'></div>", ["/get.php?id=1"]),
        (r"""<script>book = {"source":"\/files\/a.pdf"}; embed('../b.pdf', 1)</script>""", ["/files/a.pdf", "/b.pdf"]),
        ("<script>open(base + '/a.pdf'); is(x, '.pdf'); name = 'b.pdf'</script>", []),
        ("<object><param name=src value=/a.pdf></object><form action=/b.pdf></form>", ["/a.pdf", "/b.pdf"]),
        ("<div data-name=a.pdf></div><!-- <div data-source=/old.pdf> -->", []),
        ("<iframe src='/ViewerJS/#../files/a.odt'></iframe>", ["/files/a.odt", "/ViewerJS/"]),
        ("<a href='/view#file=%2Fa.pdf&page=2'>x</a><a href='/view#/b.pdf'>y</a>", ["/a.pdf", "/view", "/b.pdf"]),
        ("<a href='/api#module.pdf'>x</a>", ["/api"]),
        ("<iframe src='/embed?doc=/a.docx'></iframe>", ["/embed?doc=/a.docx", "/a.docx"]),
    ],
)
def test_addresses_that_are_no_links(html: str, expected: list[str]) -> None:
    assert paths(html) == expected


def test_links_that_are_not_followed_have_a_reason() -> None:
    html = """<meta name=generator content=WordPress><a rel=nofollow href=/a>x</a><a href=/feed/>x</a>
        <a rel=nofollow href=/b>x</a><a href=/b>x</a><a rel=shortlink href=/c>x</a>"""
    reasons = {f"{SITE}/a": Why.NOFOLLOW, f"{SITE}/feed/": Why.MACHINERY, f"{SITE}/c": Why.MACHINERY}
    assert read_page(html, URL).unfollowed == {url: why.value for url, why in reasons.items()}


@pytest.mark.parametrize("route", ["#/2/1", "#!/guide?part=a/b"])
def test_a_route_is_no_folder(route: str) -> None:
    page = read_page("<a href=notes.pdf>Notes</a> <a href=../plan.pdf>Plan</a>", f"https://a.test/talks/one/{route}")
    assert list(page.links) == ["https://a.test/talks/one/notes.pdf", "https://a.test/talks/plan.pdf"]


def test_a_route_is_a_link_and_an_anchor_is_not() -> None:
    page = read_page("<p><a href=#top>Up</a> <a href=#/guide>Guide</a>", URL)
    assert (list(page.links), page.text) == ([f"{URL}#/guide"], f"Up [Guide]({URL}#/guide)")


def test_a_file_that_is_embedded_and_linked_has_the_words_of_its_link() -> None:
    html = '<object data=/plan.pdf aria-label="Embed of the plan"></object><a href=/plan.pdf>The plan</a>'
    assert read_page(html, URL).links == {f"{SITE}/plan.pdf": "The plan"}
