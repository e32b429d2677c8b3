"""What stands outside the content, which counts where the site shows that only one page has it."""

from itertools import product

import pytest

from crawler.formats.html.frame import learn_frame
from crawler.formats.html.page import read_page
from crawler.formats.html.unframing import without_frame
from tests.formats.html.test_asides import LINKS, TEXT, site
from tests.formats.html.test_frame import alone
from tests.formats.html.themes import CROWD, THEMES, themed
from tests.formats.html.themes import PLACES as THEME_PLACES
from tests.formats.html.themes import SHARED as SHARED_WORDS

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
        "<aside><h3><a href=/a>News</a></h3><p>A teaser, the {}th, which the site draws anew for each visit…</aside>",
        "<aside class=stats><p>This page has been read by {} of our many visitors since the last week.</aside>",
    ],
)
def test_notices_teasers_and_counters_do_not_count(box):
    texts = site(lambda n: f"<main><h1>Course {n}</h1>{TEXT}</main>{box.format(n)}")
    assert all(text.endswith("at its end.") for text in texts)


def test_it_does_not_decide_the_language():
    greek = "<p>Το μάθημα καλύπτει τις αρχές των κυκλωμάτων, με ασκήσεις κάθε εβδομάδα και γραπτή εξέταση.</p>"
    assert read_page(f"<main>{greek * 4}</main><aside>{TEXT * 9}</aside>", "https://example.org/").language == "el"


NOTE = "Bring a zebra to the first of the exercises in the laboratory."
BOXES = [
    f"<aside class=note><p>{NOTE}</p></aside>",
    f"<div class=promo><h3>Open day</h3>{NOTE}<form><input name=mail></form></div>",
    f"<div class=card><h3><a href=/lee>Dr Lee</a></h3><p>{NOTE}</p></div>",
    "<div class=related><h3>Related forms</h3><ul><li><a href=/f/1>A zebra</a><li><a href=/f/2>Fees</a></div>",
    "<div><h4>Mascot</h4>A zebra</div>",
]


def shown(pages):
    frame = learn_frame([each.margins for each in pages], [pages[0].margins])
    return [without_frame(each.text, each.margins, frame, is_start_page=each is pages[0]) for each in pages]


@pytest.mark.parametrize("crowded", [False, True])
@pytest.mark.parametrize("theme", THEMES)
def test_what_one_page_says_is_in_its_text_wherever_the_theme_puts_it(theme, crowded):
    others = [read_page(themed(theme, n, crowded), f"https://example.org/p{n}") for n in range(4)]
    assert not any(SHARED_WORDS in text or "Campus map" in text for text in shown(others)[1:])
    for place, box in product(THEME_PLACES, BOXES):
        own = read_page(themed(theme, 4, crowded, **{place: box}), "https://example.org/p4")
        assert "zebra" in shown([*others, own])[-1], (place, box)


def beside_an_article(box, head="<meta property=og:type content=article>"):
    html = f"<title>Optics</title>{head}<article><h1>Optics</h1><div class=entry-content>{TEXT}</div></article>"
    return read_page(f"{html}<aside>{box}</aside>", "https://example.org/optics").text.rpartition("at its end.")[2]


@pytest.mark.parametrize(
    "box",
    [
        "<div><a href=/>Home</a> / <a href=/physics>Physics</a></div>",
        "<h3>Physics</h3><ul><li><a href=/optics>Optics</a><li><a href=/heat>Heat</a></ul>",
        "<h3>Physics</h3><ul><li>Light<li><a href=/heat>Heat and cold</a><li><a href=/sound>Sound</a></ul>",
        "<h3>Contents</h3><ul><li><a href=#lenses>Lenses</a></ul>",
        "<div><a href=/heat>« Heat</a></div>",
        "<div>Filed under <a href=/physics rel=tag>Physics</a></div>",
        "<h3>Pass it on</h3><a href='https://social.example/?u=https%3A%2F%2Fexample.org%2Foptics'>Social</a>",
        "<h3>News</h3><ul><li><a href=/heat>Heat</a> <time>3 May</time></ul>",
        "<h3>All</h3>" + "".join(f"<a href=/{n}>Course {n}</a>" for n in range(30)),
        "".join(f"<div><h3><a href=/{n}>Course {n}</a></h3><div>{NOTE}</div></div>" for n in range(2)),
        "<div class=author-box>Written by <a href=/lee>Dr Lee</a></div>",
        "<h3>Tools</h3><a href=/wiki?do=index rel=nofollow>Sitemap</a>",
        "<h3>Members</h3><a href=/login?next=%2Foptics>Sign in</a>",
        TEXT,
    ],
)
def test_what_only_leads_elsewhere_or_repeats_the_text_is_not_kept(box):
    assert beside_an_article(box) == ""


@pytest.mark.parametrize(
    "sidebar",
    [
        "<ul><li><h2>Pages</h2><ul><li><a href=/>Home</a></ul><li><h2>Note</h2>{}</ul>",
        "<x-side><div><h3>Pages</h3><a href=/>Home</a></div>{}</x-side>",
        "<h3>Pages</h3><ul><li><a href=/>Home</a></ul>{}",
        "<a href=/>Home</a>{}",
        "{}<a href=/a><img></a><a href=/b><img></a>",
        "<div><h3><a href=/a>Home</a></h3></div><div><h3><a href=/b>Home</a></h3></div>{}",
    ],
)
def test_a_menu_or_teasers_do_not_take_the_note_beside_them(sidebar):
    text = beside_an_article(sidebar.format("<p>Bring a zebra.</p>"))
    assert ("zebra" in text, "Home" in text) == (True, False)


@pytest.mark.parametrize("tag", ["footer", "nav"])
def test_a_footer_or_a_menu_may_hold_a_note_but_a_time_stamp_is_none(tag):
    stamp = "<p>This page was last edited by one of our staff on 3 May, at 12:0{}."
    texts = site(lambda n: f"<main>{TEXT}</main><{tag}>{SHARED}{stamp.format(n)}{f'<p>{NOTE}' * (n == 2)}</{tag}>")
    assert [text.rpartition("at its end.")[2].strip() for text in texts] == ["", "", NOTE, "", "", ""]


def test_a_layout_tables_menu_and_small_print_may_hold_a_note():
    def page(n):
        menu, own = "<a href=/>The start page of the school</a><br>" * 9, f"<p>{NOTE}" * (n == 2)
        end = f"<small>© School. {'Ask Dr Lee about anything that this one page says.' * (n == 2)}</small>"
        return f"<table><tr><td>{menu}{own}<td><h1>Course {n}</h1>{TEXT * 3}<tr><td colspan=2>{end}</table>"

    texts = site(page)
    assert ("zebra" in texts[2], "Dr Lee" in texts[2], "start page" in texts[2]) == (True, True, False)
    assert texts[1].endswith("at its end.")


def test_a_short_sentence_may_link_to_the_page_itself():
    assert "moved" in beside_an_article("<p>The exam in <a href=/optics>Optics</a> has moved.")


def test_a_menu_is_known_under_any_name_of_the_site():
    assert not beside_an_article("<h3>Physics</h3><a href=https://www.example.net/optics/>Optics</a>")
    canonical = "<link rel=canonical href=https://example.net/optics>"
    assert not beside_an_article("<a href=https://example.net/>Home</a> <a href=/heat>Heat</a>", canonical)


def test_a_forum_keeps_no_figures_beside_its_posts():
    box = "<h3>Similar</h3><table><tr><td><a href=/t/2>Heat</a><td>12</table>"
    assert "Heat" in beside_an_article(box) and not beside_an_article(box, "<body class=viewtopic>")


@pytest.mark.parametrize("box", [*BOXES, f"<footer>{NOTE}</footer>"])
def test_a_plain_article_keeps_the_boxes_in_it_even_alone(box):
    html = f"<meta property=og:type content=article><article><div class=entry-content>{TEXT}</div>{box}</article>"
    assert "zebra" in alone(read_page(html, "https://example.org/"))


def test_a_headline_stays_if_the_title_does_not_have_it():
    html = themed("wordpress post", 1)
    texts = [read_page(each, "https://example.org/p").text for each in (html, html.replace("Subject 1", "News", 1))]
    assert ["Subject 1" in text for text in texts] == [False, True]


@pytest.mark.parametrize("count", [2, 5])
def test_a_box_of_the_start_page_and_a_few_others_is_kept_once(count):
    pages = [themed("drupal", n, side=BOXES[0] * (n < count)) for n in range(12)]
    texts = shown([read_page(html, "https://example.org/" + "p" * n) for n, html in enumerate(pages)])
    assert ["zebra" in text for text in texts] == [True] + [False] * 11


@pytest.mark.parametrize("have_one_menu", [True, False])
def test_pages_without_a_menu_in_common_are_each_read_alone(have_one_menu):
    def read(n):
        menu = "".join(f"<a href=/{0 if have_one_menu else n}/{item}>More</a>" for item in range(20))
        html = f"{CROWD}<nav>{menu}</nav><main><h1>Course {n}</h1>{TEXT}</main><aside>{OWN.format(n)}</aside>"
        return read_page(html, f"https://example.org/{n}")

    assert ["own meter" in text for text in shown(list(map(read, range(6))))] == [have_one_menu] * 6


@pytest.mark.parametrize("menu", ["<ul class=menu>{}</ul>", f"<div class=menu>{LINKS}<ul>{{}}</ul></div>"])
def test_a_list_without_links_is_no_menu_whatever_its_name(menu):
    dishes = [
        [f"{way} {food}" for way in ("Cold", "Hot", "Raw")]
        for food in ("beans", "rice", "peas", "fish", "figs", "oats")
    ]
    texts = site(lambda n: page(n, menu.format("".join(f"<li>{dish}" for dish in dishes[n]))))
    for own, text in zip(dishes, texts, strict=True):
        assert all(dish in text for dish in own) and "other courses" not in text


@pytest.mark.parametrize("entries", ["<ul><li>{}</li><li>{}</li></ul>", "<div>{}</div><div>{}</div>"])
def test_a_page_in_the_sites_list_of_events_gets_no_details_of_the_others(entries):
    events = [f"<a href=/{n}>Course {n}</a> <span>{n + 10} May, 12:00, in the hall B{n}</span>" for n in (2, 3)]
    box = f"<aside><div><h3>Coming up</h3>{entries.format(*events)}</div></aside>"
    texts = site(lambda n: f"<main><h1>Course {n}</h1>{TEXT}</main>{box}")
    assert [text.endswith("at its end.") for text in texts[1:]] == [True] * (len(texts) - 1)
