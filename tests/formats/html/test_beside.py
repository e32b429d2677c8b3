"""Prose outside the content, which counts where the site shows that only one page has it."""

import pytest

from crawler.formats.html.page import read_page
from tests.formats.html.test_asides import LINKS, TEXT, site
from tests.formats.html.test_frame import alone

SHARED = f"<div><h3>About us</h3><p>{'The school has taught the engineers of the town since 1974. ' * 3}</p></div>"
OWN = "<div><h3>Note</h3><p>Students of course {} must bring their own meter to the first of the exercises.</p></div>"
PLACES = [
    f"<aside>{LINKS}{{}}</aside>",
    "<aside>{}</aside>",
    "<section>{}</section>",
    "<dialog>{}<button>Close</button></dialog>",
    "<div class=modal role=dialog style=display:none><div>{}<button>Close</button></div></div>",
]


def page(number, place):
    return f"<main><h1>Course {number}</h1>{TEXT}</main>{place.format(SHARED + OWN.format(number))}"


@pytest.mark.parametrize("place", PLACES)
def test_only_what_the_site_does_not_repeat_stays(place):
    for number, text in enumerate(site(lambda n: page(n, place))):
        assert text.endswith(f"Students of course {number} must bring their own meter to the first of the exercises.")
        assert not any(words in text for words in ("About us", "1974", "other courses", "Close"))


@pytest.mark.parametrize("place", PLACES)
def test_a_page_alone_is_read_without_it(place):
    assert alone(read_page(page(1, place), "https://example.org/1")).endswith("at its end.")


@pytest.mark.parametrize(
    "box",
    [
        "<div role=dialog><p>We use cookies on page {}, and hope that you will agree to every one of them.</div>",
        "<aside><h3><a href=/a>News</a></h3><p>A teaser, the {}th, which the site draws anew for each visit.</aside>",
        "<aside class=stats><p>This page has been read by {} of our many visitors since the last week.</aside>",
    ],
)
def test_notices_teasers_and_counters_do_not_count(box):
    texts = site(lambda n: f"<main><h1>Course {n}</h1>{TEXT}</main>{box.format(n)}")
    assert all(text.endswith("at its end.") for text in texts)


def test_it_does_not_decide_the_language():
    greek = "<p>Το μάθημα καλύπτει τις αρχές των κυκλωμάτων, με ασκήσεις κάθε εβδομάδα και γραπτή εξέταση.</p>"
    assert read_page(f"<main>{greek * 4}</main><aside>{TEXT * 9}</aside>", "https://example.org/").language == "el"


@pytest.mark.parametrize(
    ("box", "stays"),
    [
        ("<div><a class='btn btn-primary' href=https://meet.example/7>Words of the link</a></div>", True),
        ("<div><div><a href=mailto:lee@example.org>Words of the link</a></div><div>Host</div></div>", True),
        ("<div><a href=/another-story>Words of the link</a></div>", False),
    ],
)
def test_an_article_keeps_its_button_and_its_contacts_but_no_teaser(box, stays):
    html = f"<meta property=og:type content=article><article>{TEXT * 3}{box}</article>"
    assert ("Words of the link" in read_page(html, "https://example.org/").text) == stays
