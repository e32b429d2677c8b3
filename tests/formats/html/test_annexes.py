import pytest

from crawler.formats.html.frame import learn_frame
from crawler.formats.html.page import read_page
from crawler.formats.html.unframing import without_frame

PROSE = "The club meets in the old boathouse, where members repair the dinghies and plan the races of the summer."
TEXT = f"<p>{PROSE}</p>" * 4


def lines_of(html):
    return [line for line in read_page(html, "https://example.org/a").text.split("\n") if line not in ("", PROSE)]


def post(inside="", after=""):
    head = '<meta name=generator content="WordPress 6.5"><title>Race</title><body class="single single-post">'
    return f"{head}<article><h1>Race</h1><div class=entry-content>{TEXT}{inside}{TEXT}</div>{after}</article>"


def site(page):
    pages = [read_page(page(n), f"https://example.org/{n}") for n in range(6)]
    frame = learn_frame([each.margins for each in pages], [pages[0].margins])
    return [without_frame(each.text, each.margins, frame, is_start_page=each is pages[0]) for each in pages]


@pytest.mark.parametrize(
    ("after", "lines"),
    [
        ("<div><a href=/form.pdf>Entry form</a></div>", ["[Entry form](https://example.org/form.pdf)"]),
        ("<dl><dt>Venue<dd>The pier</dl>", ["Venue", "The pier"]),
        ("<div class=fields>Deadline: 4/5</div>", ["Deadline: 4/5"]),
        ("<footer class=footnotes><p>By vote.</footer>", ["By vote."]),
        ("<div>Published at 10:02</div><div><a href=/b rel=next>Next race, 10:00</a></div>", []),
    ],
)
def test_what_a_template_puts_beside_a_post(after, lines):
    assert lines_of(post(after=after)) == lines


def test_the_fillers_of_an_article_go():
    caption = "The juniors round the last buoy in a fresh wind from the north"
    fillers = [
        "Advertisement",
        "Image 2 of 9",
        "Published 10:02 AM EST Nov 19, 2019",
        "Photo: A. Name, AP",
        f"{caption} (Image: Agency)",
        f"{caption[:50]}... more",
    ]
    own = [
        "Photo: the new pier",
        "Posted 3 May 2027: the race is off",
        "Advertisement rates are low.",
        "And so the season ended, with the boats back on land...",
    ]
    assert lines_of(post("".join(f"<p>{line}</p>" for line in fillers + own))) == [caption, *own]


def test_a_form_leaves_its_terms():
    form = "<form><p>Entries close on 3 May and cost 20 euros.<p><label>Name <input></label></form>"
    assert lines_of(post(form)) == ["Entries close on 3 May and cost 20 euros."]


def test_the_menu_of_a_restaurant_is_no_navigation():
    dishes = [f"Dish {name} 4.50" for name in "ABC"]
    menu = "".join(f"<div class=menu-item>{dish}</div>" for dish in dishes)
    links = "<div class=menu><a href=/>Home</a></div>"
    assert lines_of(f"{links}<section id=menu>{menu}</section><section>{TEXT}</section>") == dishes


def test_an_alert_is_kept_once_if_the_site_repeats_it():
    closed, moved = "The library is closed until May.", "This lecture moves to the great hall."
    waiting = "<div class='alert hide'>Your connection to the forum was lost.</div>"
    texts = site(
        lambda n: (
            f"<header><div role=alert>{closed}</div></header>{waiting}<main><p>Lecture {n}</main>"
            + f"<aside><div class=alert>{moved}</div></aside>" * (n == 2)
        )
    )
    assert texts[:3] == [f"{closed}\n\nLecture 0", "Lecture 1", f"{moved}\n\nLecture 2"]


def test_a_value_or_a_chapter_that_most_pages_share_is_no_frame():
    own = "<div>ECTS: 6</div></section><section><h2>Assessment</h2><p>A written exam.</section>"
    texts = site(
        lambda n: (
            f"<title>Course {n}</title><main><section><h1>Course {n}</h1><p>{PROSE}</p>{own}<div>© 2027</div></main>"
        )
    )
    assert texts[3] == f"# Course 3\n\n{PROSE}\n\nECTS: 6\n\n## Assessment\n\nA written exam."
