"""Short lines outside the content, which count where the site shows that they are a page's own."""

import pytest

from crawler.formats.html.page import read_page
from tests.formats.html.test_asides import TEXT, site
from tests.formats.html.test_beside import shown
from tests.formats.html.test_frame import alone
from tests.formats.html.themes import themed

NAMES = ["Abel", "Baker", "Cole", "Dunn", "Eden", "Ford"]
MENU = "<nav><a href=/0>Home</a></nav>"
FIELD = "<div class='field field--label-above'><div class=field__label>{}</div><div class=field__item>{}</div></div>"
ARTICLE = "<meta property=og:type content=article>"


def rest_of(place, line):
    """What each of six pages keeps besides its content. The first is the start page."""
    content = "<main><h1>Course {}</h1><div class=entry-content>" + TEXT + "</div></main>"
    texts = site(lambda n: ARTICLE + place.format(line=line(n), content=content.format(n)))
    return [text.rpartition("at its end.")[2].strip() for text in texts]


PLACES = [
    f"<header><span>The school</span>{MENU}<div>{{line}}</div></header>{{content}}",
    "<div class=site-header><div class=site-header__inner><p>The school<p>{line}</div></div>{content}",
    "<div class=page-banner>{line}</div>{content}",
    "{content}<footer><p>Harbour Road 1<br>{line}</p><p>© 2024 School</footer>",
    "{content}<div id=footer>© 2024 School | {line} | <a href=/terms>Terms</a></div>",
    "{content}<div role=contentinfo><ul><li><a href=/terms>Terms</a><li>Harbour Road 1</ul><small>{line}</small></div>",
    "{content}<aside><div>{line}</div></aside>",
    f"<header><div class=top-bar><p>{{line}}</div>{MENU}</header>{{content}}",
]


@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize("line", ["Tutor: Dr {name}", "Deadline: {n} May 2031, 14:00", "Phone 555 010{n}"])
def test_a_line_that_only_one_page_has_stays_and_the_sites_own_go(place, line):
    lines = [line.format(name=name, n=n) * bool(n) for n, name in enumerate(NAMES)]
    assert rest_of(place, lines.__getitem__)[1:] == lines[1:]


@pytest.mark.parametrize("place", PLACES)
def test_a_line_without_a_label_counts_anywhere_but_in_a_footer(place):
    line = "" if "©" in place or "contentinfo" in place else "With Dr Cole"
    assert rest_of(place, lambda n: f"With Dr {NAMES[n]}")[2] == line


@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize("stamp", ["Sivu luotu 0,0{} sekunnissa", "Kello on 10:1{}", "Kävijöitä 4410{}"])
def test_numbers_that_the_start_page_has_in_the_same_words_are_a_stamp(place, stamp):
    assert rest_of(place, stamp.format)[1:] == [""] * 5


@pytest.mark.parametrize(
    "stamp", ["page generated in 0.02 s", "Now 10:15:07", "Hits: 1,204", "Kävijät: 441023", "Monday 4 May, 10:15"]
)
def test_a_stamp_that_its_form_gives_away_is_not_even_stored(stamp):
    assert read_page(f"<main>{TEXT}</main><footer>{stamp}</footer>", "https://example.org/").text.endswith("its end.")


@pytest.mark.parametrize("theme", ["drupal", "wordpress post", "by hand"])
@pytest.mark.parametrize(("names", "at_start", "stays"), [(2, False, True), (1, False, False), (2, True, False)])
def test_a_field_is_no_frame_where_its_values_differ_and_the_start_page_lacks_it(theme, names, at_start, stays):
    def page(n):
        return themed(theme, n, side=f"<p>Teacher: Dr {NAMES[n % names]}</p>" * (at_start or n > 0))

    texts = shown([read_page(page(n), f"https://example.org/p{n}") for n in range(14)])
    count = sum("Teacher: Dr" in text for text in texts[1:])
    assert count == 13 if stays else count <= 2  # a section's frame is kept once


def test_a_phone_number_is_no_stamp():
    assert rest_of(PLACES[3], "Phone 555 010{}".format) == [f"Phone 555 010{n}" for n in range(6)]


def test_a_date_under_the_headline_is_no_stamp():
    banner = "<header><div><h1>Course {0}</h1></div><ul><li>Deadline: 1{0} May</ul></header>"
    texts = site(lambda n: f"{ARTICLE}{banner.format(n)}<article>{TEXT}</article>")
    assert all(f"Deadline: 1{n} May" in text for n, text in enumerate(texts))


def test_a_day_in_the_header_is_no_stamp_and_one_in_the_footer_is():
    days = [rest_of(PLACES[place], "Open until: 1{} May".format)[2] for place in (0, 3)]
    assert days == ["Open until: 12 May", ""]


def test_numbers_that_few_pages_share_with_the_start_page_are_no_stamp():
    assert rest_of(PLACES[0], lambda n: f"Room 1{n}" * (n < 3))[2] == "Room 12"


def test_the_labels_of_other_items_are_no_fields():
    cards = "<div class=related-posts><div>Teacher: Dr {0}</div><div>Teacher: Dr Lee</div></div>"
    assert rest_of("{content}{line}", lambda n: cards.format(NAMES[n]))[2] == ""


def test_another_language_has_its_stamps_on_all_its_pages():
    greek = "<p>Το μάθημα καλύπτει τις αρχές των κυκλωμάτων, με ασκήσεις κάθε εβδομάδα και γραπτή εξέταση.</p>"
    texts = site(lambda n: f"<main>{greek}</main><footer>Ώρα 10:1{n}</footer>" if n else TEXT)
    assert [text for text in texts if "10:1" in text] == []


def test_a_page_alone_is_read_without_them():
    page = read_page(f"<main>{TEXT}</main><footer>Ask: Dr Lee</footer>", "https://example.org/")
    assert ("Dr Lee" in page.text, "Dr Lee" in alone(page)) == (True, False)


@pytest.mark.parametrize("crowded", [False, True])
@pytest.mark.parametrize("theme", ["drupal", "drupal article"])
@pytest.mark.parametrize("place", ["inside", "after", "side"])
@pytest.mark.parametrize("name", ["block-related-info", "related-posts", "recommended", "entry-meta"])
def test_a_profile_keeps_its_fields_whatever_their_block_is_named(name, theme, place, crowded):
    def fields(n):
        return {"Office": f"B{n}", "Phone": f"555 010{n}", "Courses": f"<a href=/course/{n}>Optics of {NAMES[n]}</a>"}

    def page(n):
        box = "".join(FIELD.format(*pair) for pair in fields(n).items()) * bool(n)
        return themed(theme, n, crowded, **{place: f"<div class='block {name}'>{box}</div>"})

    text = shown([read_page(page(n), f"https://example.org/p{n}") for n in range(6)])[3]
    assert [words for words in ("Office", "B3", "555 0103", "Courses", "Optics of Dunn") if words not in text] == []


@pytest.mark.parametrize(
    ("markup", "line"),
    [
        ("<b>Tutor</b><br>{}", "Tutor: Cole"),
        ("<dl><dt>Tutor<dd>{}</dl>", "Tutor: Cole"),
        ("<div><div class=label>Tutors</div><div>{}</div><div>Lee</div></div>", "Tutors: Cole, Lee"),
        ("<div><span>Tutor:</span></div><div>{}</div>", "Tutor: Cole"),
        ("<h4>Tutor</h4><p>{}", "#### Tutor\n\nCole"),
        ("<a href=mailto:a@example.org>{}</a>", "[Cole](mailto:a@example.org)"),
    ],
)
def test_a_value_keeps_the_label_that_every_page_has(markup, line):
    assert rest_of("{content}<footer>{line}</footer>", lambda n: markup.format(NAMES[n]))[2] == line


@pytest.mark.parametrize(
    "markup",
    [
        "<ul><li><a href=/a>Optics</a><li>{}<li><a href=/b>Heat</a></ul>",
        "<div>You are in <a href=/>Home</a> / {}</div>",
        "<div class=breadcrumb>Studies / {}</div>",
        "<div class=cookie-notice>{} uses cookies</div>",
        "<a href=/people>{}</a>",
    ],
)
def test_menus_and_notices_in_a_header_have_no_such_lines(markup):
    assert rest_of("<header>{line}</header>{content}", lambda n: markup.format(NAMES[n]))[2] == ""


def test_a_bare_number_keeps_its_label_in_a_column_that_is_named_as_a_menu():
    column = "{content}<div class=sidebar-nav><a href=/a>Optics</a>{line}</div>"
    assert rest_of(column, lambda n: f"<div><span>Credits</span> <span>{n}</span></div>" * bool(n))[2] == "Credits: 2"


def test_the_small_print_of_a_layout_table_may_have_one():
    def page(n):
        end = f"<small>© 2024 School<br>Editor: {NAMES[n]}</small>"
        return f"<table><tr><td><a href=/0>Home</a><td><h1>Course {n}</h1>{TEXT * 3}<tr><td colspan=2>{end}</table>"

    assert site(page)[2].endswith("at its end.\n\nEditor: Cole")


def test_joomlas_counter_is_no_text():
    assert "Hits" not in read_page(themed("joomla", 1), "https://example.org/p1").text


def test_the_lines_before_a_notice_of_copyright_are_not_its_label():
    assert (
        rest_of("{content}<footer><p>Port<br>{line}</p>© 2024</footer>", lambda n: f"Ask: {NAMES[n]}")[2] == "Ask: Cole"
    )


@pytest.mark.parametrize("line", ["+30 26510 0710{n}", "1{n}\u201319 March 2031", "{n} March - 2 April", "12{n} €"])
def test_a_bare_phone_price_or_span_of_days_is_a_line(line):
    lines = [line.format(n=n) * bool(n) for n in range(6)]
    assert rest_of("<div class=page-banner>{line}</div>{content}", lines.__getitem__)[1:] == lines[1:]


@pytest.mark.parametrize(("head", "stays"), [("", True), (ARTICLE, False)])
def test_a_bare_day_under_the_headline_is_an_events_and_not_a_posts(head, stays):
    html = f"<title>Congress</title>{head}<div class=banner><h1>Congress</h1><p>12 March 2031 · Hall B</div>{TEXT}"
    assert ("12 March 2031" in read_page(html, "https://example.org/congress").text) is stays


def test_a_column_of_bare_prices_says_nothing():
    prices = "".join(f"<div>{n}0 €</div>" for n in range(1, 5))
    assert "€" not in read_page(f"<main><h1>Course</h1>{TEXT}</main><aside>{prices}</aside>", "https://x.org/").text
