"""What the model may and may not do to a crowded page."""

import random
import re
from math import exp

import pytest

from crawler.formats.html.page import Page, read_page
from crawler.formats.html.scoring import choice
from crawler.formats.html.scoring.features import Features
from crawler.formats.html.scoring.forest import Forest
from tests.formats.html.test_frame import alone

CROWD = "".join(f"<div class=grid-{number}></div>" for number in range(40))
SENTENCE = "Students of year {} may enrol in the winter courses at the office, until the end of next week. "
PARAGRAPHS = "".join(f"<p>{SENTENCE.format(year) * 3}</p>" for year in range(6))
TEASERS = "".join(
    f"<div class=card><a href=/{n}><h3>Another story of the week, {n}</h3></a><p>It was said that {n} more…</p></div>"
    for n in range(6)
)


def read(body: str, head: str = "") -> Page:
    return read_page(f"<title>Enrolment</title>{head}<body>{CROWD}{body}", "https://example.org/page")


def text_of(body: str, head: str = "") -> str:
    return read(body, head).text


def test_the_forest_gives_what_a_walk_down_each_tree_gives():
    rng = random.Random(1)

    def grow(depth):
        if depth == 0 or rng.random() < 0.2:
            return rng.randint(-200, 200)
        return [rng.randrange(6), rng.randrange(5), grow(depth - 1), grow(depth - 1)]

    def walk(tree, row):
        return tree if isinstance(tree, int) else walk(tree[2 if row[tree[0]] <= tree[1] else 3], row)

    trees = [grow(4) for _ in range(30)]
    page, groups = [2], {name: [rng.randrange(6), rng.randrange(6)] for name in "abc"}
    blocks = [(rng.choice("abc"), [rng.randrange(6) for _ in range(3)]) for _ in range(50)]
    sums = [sum(walk(tree, row + groups[group] + page) for tree in trees) for group, row in blocks]
    chances = list(Forest(trees, 0.001).chances(Features(page, groups, blocks)))
    assert chances == pytest.approx([1 / (1 + exp(-total / 1000)) for total in sums])


@pytest.fixture
def long_blocks_only(monkeypatch):
    monkeypatch.setattr(choice, "shipped_forest", lambda: Forest([[0, 200, -9, 9]], 1))


def test_teasers_after_the_text_are_left_to_the_site(long_blocks_only):
    page = read(f"<main><div><h1>Enrolment</h1>{PARAGRAPHS}</div><section>{TEASERS}</section></main>")
    assert page.text.startswith("# Enrolment") and page.text.count("Another story") == 6
    assert alone(page).count("Students of") == 18 and "Another story" not in alone(page)


@pytest.mark.parametrize(
    "block",
    [
        "<div class=x>Own 5</div>",
        "<div class=x><div>Teacher</div><div><a href=/t>A. Teacher</a></div><div>Credits</div><div>Own 5</div></div>",
        "<div class=x><a href=/a.pdf>Own 5</a> <a href=/b.pdf>Form B</a> <a href=/c.pdf>Form C</a></div>",
        "<table class=weekly-menu><tr><td>Monday<td>Own 5</table>",
    ],
)
@pytest.mark.parametrize("layout", ["{own}{text}", "{text}{own}{text}", "{text}{own}"])
def test_the_pages_own_block_stays_whatever_the_model_thinks(block, layout, long_blocks_only):
    content = layout.format(own=block, text=f"<div>{PARAGRAPHS}</div>")
    assert "Own 5" in text_of(f"<main><h1>Enrolment</h1>{content}</main>")


@pytest.mark.parametrize("head", ["", "<meta property=og:type content=article>"])
def test_a_page_alone_loses_unlikely_blocks_only_outside_its_text(head, long_blocks_only):
    inside = "<div class=x><div>Teacher</div><div>A. Teacher</div></div>"
    after = (
        "<div class=y><div><p>Thanks for reading.</div><div><table><tr><th>Day<th>Room<tr><td>1<td>B12</table></div>"
    )
    page = read(f"<article><h1>Enrolment</h1><div>{PARAGRAPHS}{inside}{PARAGRAPHS}{after}</div></article>", head)
    assert "Thanks for reading.\n\n" in page.text and "A. Teacher" in page.text and "B12" in page.text
    assert alone(page) == page.text.replace("Thanks for reading.\n\n", "")


def test_the_model_takes_back_content_that_is_named_like_chrome(long_blocks_only):
    boxes = f"<div class=filter-menu><p>Own. {SENTENCE * 3}</div><div class=share>{'Pass it on. ' * 9}</div>"
    page = read(f"<div><h1>Enrolment</h1><div>{PARAGRAPHS}</div></div>{boxes}<nav><p>Menu. {SENTENCE * 3}</nav>")
    assert "Own." in page.own_text and "Pass it on" not in page.own_text and "Menu." not in page.own_text


def test_a_forum_keeps_each_answer_without_its_buttons():
    answers = [*(SENTENCE.format(year) * 2 for year in range(5)), "Yes, on Tuesday."]
    posts = "".join(
        f"<div class=post><div class=who><a href=/u{n}>User {n}</a></div><div class=words><p>{answer}</p></div>"
        f"<div class=tools><a href=/quote{n}>Quote</a></div></div>"
        for n, answer in enumerate(answers)
    )
    text = text_of(f"<main><h1>Enrolment</h1>{posts}</main>", "<link rel=canonical href=/forum/1>")
    assert all(answer.strip() in text for answer in answers) and "Quote" not in text


def test_a_list_that_calls_itself_an_article_keeps_its_items():
    items = "".join(
        f"<div class=item{n}><h2>Course {n}</h2><div class=about{n}><p>{SENTENCE.format(n) * 2}</p></div></div>"
        for n in range(8)
    )
    text = text_of(f"<main><h1>Enrolment</h1>{items}</main>", "<meta property=og:type content=article>")
    assert text.count("Students of") == 16


@pytest.mark.parametrize(
    "body", ["", "Loose words", f"<span><x-part>{PARAGRAPHS}</x-part></span>", "<div>" * 600 + "Deep", "<p>a" * 4000]
)
def test_an_odd_crowded_page_keeps_its_words(body):
    plain = read_page(f"<title>Enrolment</title>{body}", "https://example.org/page").text
    assert text_of(body) == plain


@pytest.mark.parametrize(
    ("box", "stays"),
    [
        (
            "<ul><li><a href=https://ministry.example/>Last words</a><li><a href=https://city.example/>City</a></ul>",
            True,
        ),
        ("<div><a href=mailto:lee@example.org>Last words</a></div>", True),
        ("<div><a class=btn href=/apply>Last words</a></div>", True),
        ("<div><a href=https://social.example/share?u=https%3A%2F%2Fexample.org%2Fpage>Last words</a></div>", False),
        ("<div><a href=/another>Last words</a></div>", True),
        ("<div><a href=/>Home</a> <a href=/another>Last words</a></div>", False),
    ],
)
def test_links_after_the_text_are_left_to_the_site(long_blocks_only, box, stays):
    page = read(f"<main><div><h1>Enrolment</h1>{PARAGRAPHS}</div><section>{box}</section></main>")
    assert ("Last words" in page.text, "Last words" in alone(page)) == (stays, False)


@pytest.mark.parametrize(
    "row",
    [
        "<div class=row><div class=col>{0}</div><div class=col>{1}</div><div class=col>Room 1</div></div>",
        "<div class=row><div class=col>{0}</div><div class=col>{1}</div></div>",
        "<h3>{0}</h3><p>{1}</p><p>Room 1</p>",
        "<div class=card><h3>{0}</h3><p>It has weekly exercises.</p><div>{1}</div></div>",
    ],
)
def test_a_link_that_is_a_value_stays_in_each_row(row):
    courses = ["Circuits", "Algebra", "Physics", "Signals", "Networks", "Compilers", "Databases", "Robotics"]
    rows = "".join(row.format(name, f"<a href=/t/{n % 3}>Teacher {'ABC'[n % 3]}</a>") for n, name in enumerate(courses))
    text = read(f"<main><h1>Enrolment</h1><p>{SENTENCE.format(1)}</p><div class=grid>{rows}</div></main>").own_text
    assert re.findall(r"Teacher (\w)", text) == list("ABCABCAB")


def test_parts_under_their_own_headings_are_no_teasers():
    parts = "".join(
        f"<section><h3>Field {n}</h3><div>See <a href=/{n}>its values</a></div></section>" for n in range(9)
    )
    page = read(f"<main><h1>Enrolment</h1>{PARAGRAPHS}<div>{parts}</div></main>")
    assert all(f"Field {n}" in page.own_text for n in range(9))
