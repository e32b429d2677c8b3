"""What a site repeats around its content."""

import random

import pytest

from crawler.formats.html.frame import learn_frame
from crawler.formats.html.margin_record import Doubt, margins_of
from crawler.formats.html.page import Page, read_page
from crawler.formats.html.unframing import without_frame

SITE = "https://example.org"
MOTTO = "The union of the harbour town, since 1974."
HOURS = "Ask at the desk on any working day."
WARNING = "Bring your card to every meeting."
BOXES = f"<div class=w><div class=t><p>{MOTTO}</div><div class=c>{{}}</div><div class=b><p>{HOURS}</div></div>"


def content(number: int) -> str:
    return (
        f"<h1>Meeting {number}</h1><p>It is held in room {number} of the old building.<h2>Agenda</h2><p>{WARNING}</p>"
    )


def own_text(number: int) -> str:
    return f"# Meeting {number}\n\nIt is held in room {number} of the old building.\n\n## Agenda\n\n{WARNING}"


def texts(pages: dict[str, str]) -> dict[str, str]:
    read = {path: read_page(html, SITE + path) for path, html in pages.items()}
    frame = learn_frame(page.margins for page in read.values())
    return {
        path: without_frame(page.text, page.margins, frame, is_start_page=path == "/") for path, page in read.items()
    }


def alone(page: Page) -> str:
    """What a crawl keeps of it where the site has no other page."""
    return without_frame(page.text, page.margins, learn_frame([page.margins]), is_start_page=True)


def site(layout: str, size: int, folder: str = "/") -> dict[str, str]:
    return {f"{folder}{n or ''}": f"<title>Meeting {n}</title>{layout.format(content(n), n)}" for n in range(size)}


@pytest.mark.parametrize(
    "layout",
    [
        BOXES,
        f"<p>{MOTTO}</p>{{}}<hr>{HOURS}",
        f"{MOTTO}{{}}<address>{HOURS}</address>",
        f"<main><div>{MOTTO}</div><article>{{}}</article><section><h2>Hours</h2><p>{HOURS}</section></main>",
        f"<table><tr><td colspan=2>{MOTTO}<tr><td>{HOURS * 9}<td>{{}}</table>",
    ],
)
def test_only_the_start_page_keeps_the_frame(layout: str) -> None:
    found = texts(site(layout, 4))
    start = found.pop("/")
    assert MOTTO in start
    assert HOURS in start
    assert list(found.values()) == [own_text(n) for n in (1, 2, 3)]


@pytest.mark.parametrize(("size", "framed"), [(1, 1), (2, 2), (3, 1)])
def test_a_few_pages_prove_nothing(size: int, framed: int) -> None:
    assert sum(MOTTO in text for text in texts(site(BOXES, size)).values()) == framed


def test_a_section_has_a_frame_of_its_own_which_its_first_page_keeps() -> None:
    pages = site("{}", 30) | site(BOXES, 5, "/union/")
    assert [path for path, text in texts(pages).items() if MOTTO in text] == ["/union/"]


def test_what_a_few_pages_share_stays() -> None:
    pages = site("{}", 30) | site(BOXES, 5, "/x")
    assert sum(MOTTO in text for text in texts(pages).values()) == 5


def test_a_line_of_the_frame_stays_where_the_content_has_it() -> None:
    pages = site(BOXES, 5) | {"/a": BOXES.format(f"<h1>Help</h1><p>{HOURS}<p>{MOTTO}<p>That is all.")}
    assert texts(pages)["/a"] == f"# Help\n\n{HOURS}\n\n{MOTTO}\n\nThat is all."


@pytest.mark.parametrize(
    ("box", "left"),
    [
        (f"<p>{HOURS}<p>Page {{1}}", "Page 2"),
        (f"<p>{MOTTO}<p>{HOURS}<h3>Room</h3><p>{{1}}", "### Room\n\n2"),
        ("<p>Teacher<p>Doctor number {1}", "Teacher\n\nDoctor number 2"),
        ("<table><tr><th>Day<th>Room<tr><td>Monday<td>{1}</table>", "| Day | Room |\n| --- | --- |\n| Monday | 2 |"),
    ],
)
def test_a_box_keeps_its_own_values_with_their_labels(box: str, left: str) -> None:
    assert texts(site(f"<div>{{0}}</div><div class=b>{box}</div>", 5))["/2"] == f"{own_text(2)}\n\n{left}"


def records(doubt: Doubt, count: int, language: str = "en") -> list[str]:
    return [
        margins_of([(f"Own {n}", None), (language, doubt)], f"{SITE}/{language}{n}", language) for n in range(count)
    ]


def test_each_language_has_its_frame_in_any_order() -> None:
    margins = records(Doubt.AROUND, 40) + records(Doubt.AROUND, 5, "el") + [""] * 3
    frame = learn_frame(margins)
    assert without_frame("Own 4\n\nel", margins[44], frame, is_start_page=False) == "Own 4"
    assert learn_frame(random.Random(1).sample(margins, len(margins))) == frame


def test_no_other_page_keeps_what_the_start_page_has() -> None:
    margins = records(Doubt.AROUND, 3)
    frame = learn_frame(margins, of_start_pages=margins[2:])
    assert [without_frame("A\n\nen", each, frame, is_start_page=False) for each in margins] == ["A"] * 3


def test_named_chrome_goes_from_the_start_page_too_and_sooner() -> None:
    margins = records(Doubt.NAMED, 2)
    assert without_frame("Own 0\n\nen", margins[0], learn_frame(margins), is_start_page=True) == "Own 0"


@pytest.mark.parametrize(
    ("edited", "left"), [("New\n\nOWN\n\nen\n\nEnd", "New\n\nOWN\n\nEnd"), ("A", "A"), ("en", "en")]
)
def test_an_edited_text_only_loses_lines_and_never_all(edited: str, left: str) -> None:
    margins = records(Doubt.NAMED, 5)
    assert without_frame(edited, margins[0], learn_frame(margins), is_start_page=False) == left


def test_three_pages_are_enough_for_a_language_that_has_no_more() -> None:
    margins = records(Doubt.AROUND, 40) + records(Doubt.AROUND, 3, "el")
    frame = learn_frame(margins)
    assert sum("el" in without_frame("A\n\nel", each, frame, is_start_page=False) for each in margins[40:]) == 1


@pytest.mark.parametrize(("bar", "stays"), [("Meeting 1", False), ("Meet", True), ("Cancelled", True)])
def test_a_bar_above_the_text_does_not_repeat_the_title(bar: str, stays: bool) -> None:
    html = f"<title>Meeting 1 | Union</title><main><header><b>{bar}</b></header><article>{content(1)}</article></main>"
    assert read_page(html, SITE + "/").text == f"{bar}\n\n" * stays + own_text(1)
