"""Lists of other posts, which the site tells from a page's own links."""

import pytest

from crawler.formats.html.margin_record import Doubt, boxes_of
from crawler.formats.html.page import read_page
from tests.formats.html.test_asides import TEXT
from tests.formats.html.test_beside import shown
from tests.formats.html.themes import themed

POSTS = range(1, 8)
SUMMARY = "<p>A summary of that other post, which is a whole sentence of some length.</p>"
LIST = "<div class=onward><h3>Lue myös</h3><ul>{}</ul></div>"


def link(number, folder="p"):
    return f"<a href=/{folder}{number}>Other {number}</a>"


def others(number):
    return [(number + step) % len(POSTS) + 1 for step in (0, 1, 3)]


def items(numbers, item="<li>{}", folder="p"):
    return "".join(item.format(link(each, folder)) for each in numbers)


def neighbours(number, item):
    sides = {"Back": number - 1, "On": number + 1}
    return "".join(item.format(link(to), side) for side, to in sides.items() if to in POSTS)


def posts(page):
    """Their texts, on a site that has a start page too."""
    pages = [f"<title>Start</title>{TEXT}", *map(page, POSTS)]
    return shown([read_page(html, f"https://example.org/p{n}") for n, html in enumerate(pages)])[1:]


BOXES = {
    "list": lambda n: LIST.format(items(others(n))),
    "latest": lambda n: LIST.format(items(each for each in POSTS[-4:] if each != n)),
    "dated": lambda n: f"<section><div>Lue myös</div><ul>{items(others(n), '<li>3 May {}')}</ul></section>",
    "cards": lambda n: f"<section><h2>Lue myös</h2>{items(others(n), f'<div><h3>{{}}</h3>{SUMMARY}</div>')}</section>",
    "neighbours": lambda n: f"<div class=steps>{neighbours(n, '{} ')}</div>",
    "labelled": lambda n: f"<div class=steps>{neighbours(n, '<div class={1}><div>{1}</div>{0}</div>')}</div>",
}


@pytest.mark.parametrize("box", BOXES)
@pytest.mark.parametrize("theme", ["wordpress post", "joomla article", "drupal article", "article by hand"])
def test_posts_do_not_keep_each_others_titles(theme, box):
    for place in ("inside", "after", "side"):
        texts = posts(lambda n, place=place: themed(theme, n, **{place: BOXES[box](n)}))
        assert [text for text in texts if "Other" in text or "Lue" in text or "summary" in text] == [], place


@pytest.mark.parametrize(
    "box",
    [
        lambda n: LIST.format(items(others(n), folder="course")),
        lambda n: LIST.format(items(range(1, n))),
        lambda n: LIST.format(items(range(max(n - 1, 1), n))),
        lambda n: LIST.format(items(others(n)) + "<li><a href=/minutes.pdf>Minutes</a>"),
        lambda n: LIST.format(items(others(n))) * (n in (4, 5)),
        lambda n: (
            f"<div class=note><p>It takes the place of the meetings once planned: {items(others(n), '{} ')}</div>"
        ),
        lambda n: LIST.format(items(each for each in (POSTS[:3] if n < 4 else POSTS[3:]) if each != n)),
        lambda n: LIST.format(items(others(n)[: 1 + n % 3])),
    ],
    ids=["courses", "prerequisites", "one prerequisite", "attachment", "rare", "sentence", "groups", "uneven"],
)
def test_a_pages_own_box_of_links_stays(box):
    assert "Other" in posts(lambda n: themed("drupal article", n, after=box(n)))[4]


@pytest.mark.parametrize(
    "layout",
    [
        "<article><h1>Post</h1>{text}<h3>See also</h3><ul>{items}</ul></article>",
        "<article><h1>Post</h1>{text}<div class=box><h3>See also</h3><ul>{items}</ul></div>{text}</article>",
        "<h1>Post</h1><div class=entry-content>{text}<div class=box><h3>See also</h3><ul>{items}</ul></div></div>",
        "<h1>Post</h1><div class=part><h2>Use</h2>{text}</div><div class=part><h2>See also</h2><ul>{items}</ul></div>",
    ],
)
def test_an_authors_list_in_the_text_stays(layout):
    texts = posts(
        lambda n: f"<title>Post</title><time></time><main>{layout.format(text=TEXT, items=items(others(n)))}</main>"
    )
    assert all("Other" in text for text in texts)


@pytest.mark.parametrize(("date", "stays"), [("", True), ("<time>3 May</time>", False)])
def test_pages_that_list_each_other_are_posts_only_if_they_are_dated(date, stays):
    texts = posts(lambda n: themed("drupal", n, before=date, after=BOXES["list"](n)))
    assert {"Other" in text for text in texts} == {stays}


def test_the_first_and_the_last_post_lose_their_one_neighbour():
    texts = posts(lambda n: themed("drupal article", n, after=f"<p>{neighbours(n, '{1}: {0}<br>')}</p>"))
    assert [text for text in texts if "Other" in text] == []


def test_a_link_to_no_post_stays_in_a_box_of_the_same_make():
    form = "<div class=steps><a href=/apply>The form</a></div>"
    texts = posts(lambda n: themed("drupal article", n, inside=form * (n == 3), after=BOXES["neighbours"](n)))
    assert ("The form" in texts[2], "Other" in texts[2]) == (True, False)


def test_a_fact_in_the_same_wrapper_stays():
    texts = posts(lambda n: themed("drupal article", n, after=f"<div><div>Room B{n}</div>{BOXES['list'](n)}</div>"))
    assert texts[2].endswith("Room B3")


def test_a_list_goes_from_a_sidebars_box_of_facts():
    box = "<div><h2>Related</h2><div>Room: B{}</div><ul>{}</ul></div>"
    texts = posts(lambda n: themed("drupal article", n, side=box.format(n, items(others(n)))))
    assert ("Room: B3" in texts[2], "Other" in texts[2]) == (True, False)


def test_a_list_is_one_box_of_the_record_whichever_kinds_are_asked_for():
    page = read_page(themed("drupal article", 1, side=BOXES["list"](1)), "https://example.org/p1")
    assert sum("### Lue myös" in box.lines.values() for box in boxes_of(page.text, page.margins, tuple(Doubt))) == 1


def test_the_lists_are_stored():
    assert "Other 2" in read_page(themed("drupal article", 1, after=BOXES["list"](1)), "https://example.org/p1").text
