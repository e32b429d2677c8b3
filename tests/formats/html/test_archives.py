"""Which of WordPress's lists of posts are documents."""

import pytest

from crawler.formats.html.page import read_page

OWN = "<p>The laboratory studies circuits and fields, and takes four new students in each year.</p>" * 3
EXCERPT = "<p>An excerpt of a post, which has its own page and says all of this there again, at length.</p>" * 3
POSTS = f"<article><h2><a href=/p>Post</a></h2>{EXCERPT}</article>" * 3
UNNAMED_POSTS = f"<div><h2><a href=/p>Post</a></h2>{EXCERPT}</div>" * 9


def read(classes, body):
    head = "<title>Lab</title><meta name=generator content='WordPress 6.5'>"
    return read_page(f"{head}<body class='{classes}'>{body}", "https://example.org/lab/")


@pytest.mark.parametrize(
    "body",
    [
        *(
            f"<div class={name}-description>{OWN}</div><main><h1>Lab</h1>{UNNAMED_POSTS}</main>"
            for name in ("term", "archive", "taxonomy", "Category")
        ),
        f"<div><h1>Lab</h1>{OWN}{POSTS}</div>",
        f"<main><h1>Lab</h1>{POSTS}<h2>Questions</h2>{OWN * 5}</main>",
    ],
)
def test_an_archives_own_text_is_a_document_without_the_posts(body):
    page = read("archive category", body)
    assert (page.role, "laboratory" in page.text, "excerpt" in page.text) == ("document", True, False)


@pytest.mark.parametrize(
    ("classes", "body"),
    [
        ("archive category", f"<main><h1>Lab</h1>{UNNAMED_POSTS}</main>"),
        ("archive category", f"<main><h1>Lab</h1>{POSTS}<h2>Our letter</h2>{OWN}</main>"),
        ("archive category", f"<h1>Lab</h1>{POSTS}<h2>About us</h2>{OWN * 5}"),
        ("archive category paged", f"<main><h1>Lab</h1>{OWN}{POSTS}</main>"),
        ("archive author", f"<main><h1>Lab</h1>{OWN}{POSTS}</main>"),
    ],
)
def test_any_other_archive_is_none(classes, body):
    assert read(classes, body).role == "archive"


def test_items_that_have_no_pages_are_kept_in_their_list():
    people = "".join(f"<article><h2>Dr {name}</h2><a href=mailto:a@example.org>Mail</a></article>" for name in "AB")
    page = read("archive post-type-archive paged", f"<main><h1>Staff</h1>{people}</main>")
    assert (page.role, "Dr B" in page.text) == ("document", True)


def test_a_shops_category_keeps_its_products():
    products = "<li class=type-product><a href=/oar>Oar</a> 40 €</li>" * 2
    page = read("archive tax-product_cat", f"<main><h1>Boats</h1><ul>{products}</ul></main>")
    assert (page.role, "40 €" in page.text) == ("document", True)


@pytest.mark.parametrize(
    ("path", "heading", "caption", "role"),
    [
        ("lib/exe/detail.php?id=start&media=wiki%3Apier.png", "pier.png", "PNG", "listing"),
        ("_detail/wiki/pier.png?id=start", "pier.png", "PNG", "listing"),
        ("_detail/wiki/pier.png?id=start", "The pier", "PNG", "document"),
        ("_detail/wiki/pier.png", "pier.png", "The old pier on the morning after the storm of that winter", "document"),
    ],
)
def test_a_wikis_page_for_a_picture_is_no_document_unless_it_describes_it(path, heading, caption, role):
    html = f"<main><h1>{heading}</h1><img src=pier.png><dl><dt>Width:<dd>128<dt>About:<dd>{caption}</dl></main>"
    assert read_page(html, f"https://example.org/{path}").role == role


def blogger(path, permalink="/2019/05/saluton.html", generator="blogger", own=""):
    post = f"<div class='post hentry'><h3>Saluton</h3><div class='post-body entry-content'>{EXCERPT}</div>"
    days = f"<h2>dimanĉo, la 5-a de majo 2019</h2>{post}<a href='https://a.test{permalink}'>10:15</a></div>" * 9
    html = (
        f"<meta content={generator} name=generator><title>Blogo</title>{own}<div class='blog-posts hfeed'>{days}</div>"
    )
    return read_page(html, f"https://a.test{path}")


@pytest.mark.parametrize("path", ["/", "/?m=1", "/2019/", "/2019/05/", "/2019_05_01_archive.html", "/search/label/a"])
def test_bloggers_lists_repeat_its_posts(path):
    page = blogger(path)
    assert page.role == ("listing" if path in ("/", "/?m=1") else "archive")
    assert "https://a.test/2019/05/saluton.html" in page.links


def test_bloggers_posts_and_pages_are_documents_and_so_are_archives_whose_posts_have_no_pages():
    pages = [blogger("/2019/05/saluton.html"), blogger("/p/pri.html"), blogger("/2019/05/", generator="Hugo")]
    pages.append(blogger("/2019_05_01_archive.html", permalink="/2019_05_01_archive.html#1234"))
    assert all(page.role == "document" and "An excerpt" in page.text for page in pages)


def test_bloggers_home_keeps_a_text_of_its_own():
    page = blogger("/", own=f"<div>{OWN}</div>")
    assert page.role == "document" and "The laboratory" in page.text and "majo" not in page.text
