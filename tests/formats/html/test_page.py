"""Titles, roles and what a page declares about itself."""

import pytest

from crawler.formats.html.directives import robots_directives
from crawler.formats.html.page import Page, read_page

URL = "https://example.org/a/"
WORDPRESS = "<link rel=https://api.w.org/ href=/wp-json/>"
PROSE = "<p>Students of the first year may enrol in the winter courses until the end of next week.</p>" * 10
MAY_FIRST = 1714521600


def read(html: str) -> Page:
    return read_page(html, URL)


def test_an_empty_page() -> None:
    assert read("") == Page("", "", "", None, {}, None, None, False, False, "document", None, None, None)


@pytest.mark.parametrize(
    ("html", "title"),
    [
        ("<title> Exams\n – The School</title><h1>Exams</h1>", "Exams"),
        ("<title>Exams - June | School</title><h1>School</h1><h2>Exams – June</h2>", "Exams - June"),
        ("<title>ECE | Winter exams</title><h1>Winter exams</h1>", "Winter exams"),
        ("<title>Exams | School</title><meta property=og:site_name content=School>", "Exams"),
        ("<title>School</title><meta property=og:site_name content=School><h1>Exams</h1>", "Exams"),
        (f"<title>Exams – School</title>{WORDPRESS}", "Exams"),
        ("<title>Νε\u0301α – ECE</title><h1>Νε\u0301α</h1>", "Νέα"),
        ("<title>Athens - Kozani</title>", "Athens - Kozani"),
        ("<svg><title>Icon</title></svg><h1>Exams</h1>", "Exams"),
    ],
)
def test_title(html: str, title: str) -> None:
    assert read(html).title == title


@pytest.mark.parametrize(
    ("classes", "role"),
    [
        ("single single-post", "document"),
        ("home page blog", "document"),
        ("archive category", "archive"),
        ("archive date paged", "archive"),
        ("archive post-type-archive", "listing"),
        ("archive tax-semester", "listing"),
        ("home blog", "listing"),
        ("search search-results", "listing"),
        ("attachment single", "listing"),
        ("error404", "missing"),
    ],
)
def test_body_classes_give_the_role_on_wordpress_only(classes: str, role: str) -> None:
    body = f"<body class='{classes}'><article>{PROSE}</article>"
    assert (read(WORDPRESS + body).role, read(body).role) == (role, "document")


def test_a_comment_page_is_a_listing() -> None:
    assert read_page(f"{WORDPRESS}<body class=single>{PROSE}", f"{URL}comment-page-2/").role == "listing"


def test_a_blog_home_with_text_of_its_own_is_kept_without_its_posts() -> None:
    page = read(f"{WORDPRESS}<body class='home blog'>{PROSE}<article>The newest post</article>")
    assert (page.role, page.wordpress_api) == ("document", "https://example.org/wp-json/")
    assert "newest" not in page.text


@pytest.mark.parametrize(
    ("html", "role"),
    [
        ("<title>404 Not Found</title>", "missing"),
        ("<title>Page not found – School</title><p>Try the search.", "missing"),
        ("<h1>Oops! That page can’t be found.</h1>", "missing"),
        ("<h1>Η ΣΕΛΙΔΑ ΔΕΝ ΒΡΕΘΗΚΕ</h1>", "missing"),
        ("<h2>Paĝo ne trovita</h2>", "missing"),
        (f"<h1>404 Not Found</h1>{PROSE}", "document"),
        ("<h1>How to fix a page not found error</h1>", "document"),
        ("<h1>Room: 404</h1><p>The class has moved.", "document"),
        ("<h1>Wallet not found</h1>", "document"),
        ("<h1>Members</h1><form><label>Name</label><input><input type=PASSWORD></form>", "locked"),
        ("<p>Please log in.</p><form><input type=password></form>", "locked"),
        ("<p>Closed tomorrow.</p><form>Log in <input type=password></form>", "document"),
        ("<p>Change your password.</p><aside><form><input type=password></form></aside>", "document"),
        (f"{PROSE}<p>Log in to reply.<form><input type=password></form>", "document"),
        (f"{WORDPRESS}<body class=page><p>Posted in<form class=post-password-form><input type=password>", "locked"),
    ],
)
def test_pages_that_stand_in_for_a_document(html: str, role: str) -> None:
    assert read(html).role == role


@pytest.mark.parametrize(
    ("html", "target"),
    [
        ("<meta content='0;url=b' http-equiv=refresh>", f"{URL}b"),
        ("<META HTTP-EQUIV=Refresh CONTENT=\"2; URL='/b'\"><p>We have moved.", "https://example.org/b"),
        ("<noscript><meta http-equiv=refresh content='0; url=/b'></noscript>", None),
        ("<meta http-equiv=refresh content='.5; url=b'>", f"{URL}b"),
        ("<meta http-equiv=refresh content=300>", None),
        ("<meta http-equiv=refresh content='5; url=/a/'>", None),
        ("<meta http-equiv=refresh content='0; url=javascript:go()'>", None),
    ],
)
def test_refresh(html: str, target: str | None) -> None:
    assert read(html).refresh == target


def test_a_page_to_be_read_before_it_forwards_only_links_to_its_target() -> None:
    page = read(f"<meta http-equiv=refresh content='600; url=b'>{PROSE}")
    assert (page.refresh, list(page.links)) == (None, [f"{URL}b"])


def test_canonical_and_robots() -> None:
    page = read("<link rel=Canonical href='/b?utm_id=1'><meta name=ROBOTS content=NOINDEX><meta name=x content=none>")
    assert (page.canonical, page.noindex, page.nofollow) == ("https://example.org/b", True, False)
    assert read("<meta name=rampilo content=nofollow>").nofollow


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ("index, follow", (False, False)),
        ("None", (True, True)),
        ("noindex nofollow", (True, True)),
        ("Rampilo: nofollow", (False, True)),
        ("otherbot: noindex, nofollow", (False, False)),
        ("otherbot: nofollow, rampilo: noindex", (True, False)),
        ("max-image-preview:none, nofollow", (False, True)),
        ("max-image-preview: none", (False, False)),
        ("unavailable_after: Fri, 25 Jun 2010 15:00:00 GMT, noindex", (True, False)),
    ],
)
def test_robots_directives(value: str, expected: tuple[bool, bool]) -> None:
    assert robots_directives(value) == expected


@pytest.mark.parametrize(
    ("html", "published", "modified"),
    [
        ("<meta property=article:published_time content=2024-05-01T03:00:00+03:00>", MAY_FIRST, None),
        ('<script type=application/ld+json>{"dateModified": "2024-05-01",}</script>', None, MAY_FIRST),
        ("<time class='published updated' datetime=2024-05-01T00:00Z>May</time>", MAY_FIRST, MAY_FIRST),
        ("<div class=wp-block-post-date><time datetime=2024-05-01></time></div>", MAY_FIRST, None),
        ("<aside><time class=published datetime=2024-05-01></time></aside>", None, None),
        ("<p>Exams start on <time>2024-05-01</time>", None, None),
        ("<meta itemprop=datePublished content=0000-00-00>", None, None),
    ],
)
def test_dates_come_from_explicit_markup_only(html: str, published: float | None, modified: float | None) -> None:
    page = read(html)
    assert (page.published, page.modified) == (published, modified)


def test_feeds_and_translations() -> None:
    page = read("""<link rel=alternate type=application/atom+xml href=feed hreflang=en><link rel=amphtml href=amp>
        <link rel=alternate hreflang=pt-BR href=pt><link rel=alternate hreflang=x-default href=any>
        <link rel=alternate media=print href=print>""")
    assert page.feeds == (f"{URL}feed",)
    assert (page.alternates, list(page.links)) == ({f"{URL}pt": "pt"}, [f"{URL}pt", f"{URL}any"])


def test_pages_in_one_dress_have_one_template() -> None:
    styled = read("<link rel=stylesheet href=../site.css?v=1><link rel=stylesheet href=post-7.css>").template
    assert styled == read("<link rel=stylesheet href=/site.css?v=2>").template != 0
    assert read("<nav><a href=#top>Skip</a><a href=/>Start</a></nav>").template not in (0, styled)
    assert read("<h1>Database error</h1><a href=/>Start</a>").template == 0


def test_a_robots_tag_for_the_users_own_agent() -> None:
    html = "<meta name=DeptBot content=noindex>"
    assert (read(html).noindex, read_page(html, URL, agent="deptbot").noindex) == (False, True)
