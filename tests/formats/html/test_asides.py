"""What a page says beside its text, and in the parts of its items."""

import pytest

from crawler.formats.html.frame import learn_frame
from crawler.formats.html.page import read_page
from crawler.formats.html.unframing import without_frame

PROSE = "The course covers the principles of circuits, with weekly exercises and a written examination at its end."
TEXT = f"<p>{PROSE}</p>" * 4
OFFICE = "<section><h3>Office</h3><p>Phone: 555 01<p>Mail: <a href=mailto:a@example.org>a@example.org</a></section>"
LINKS = "<section><h3>More</h3><ul><li><a href=/a>All the other courses of the school</a></ul></section>"


def text_of(html):
    return read_page(f"<title>Circuits</title>{html}", "https://example.org/a").text


def site(page):
    pages = [read_page(f"<title>Course {n}</title>{page(n)}", f"https://example.org/{n}") for n in range(6)]
    frame = learn_frame([each.margins for each in pages], [pages[0].margins])
    return [without_frame(each.text, each.margins, frame, is_start_page=each is pages[0]) for each in pages]


def wordpress(classes, body):
    return f"<meta name=generator content='WordPress 6.5'><body class='{classes}'>{body}"


@pytest.mark.parametrize(
    "box",
    [
        "<dl><dt>Teacher<dd>Dr Lee<dt>Room<dd>B12</dl>",
        "<table><tr><th>Teacher<td>Dr Lee<tr><th>Room<td>B12</table>",
        "<div><p>Διδάσκων: Dr Lee<br>Αίθουσα: B12</div>",
        "<div><h3>Teacher</h3><p>Dr Lee<h3>Room</h3><p>B12</div>",
        "<ul><li><b>Instruisto</b> Dr Lee<li><b>Ĉambro</b> B12</ul>",
        "<div><p>Dr Lee is in B12 on Mondays, 10:00-12:00</div>",
    ],
)
def test_the_particulars_in_a_sidebar_stay(box):
    text = text_of(f"<main><h1>Circuits</h1>{TEXT}</main><aside>{LINKS}{box}</aside>")
    assert ("Dr Lee" in text, "B12" in text, "other courses" in text) == (True, True, False)


def test_what_all_sidebars_repeat_is_kept_once():
    own = "<div>Teacher: Dr Lee<br>Room: B12</div>"
    texts = site(lambda n: f"<main><h1>Course {n}</h1>{TEXT}</main><aside>{OFFICE}{LINKS}{own * (n == 2)}</aside>")
    assert [("555 01" in text, "B12" in text) for text in texts[:3]] == [(True, False), (False, False), (False, True)]


def test_a_count_of_visitors_is_no_particular():
    counter = "<aside><div class=visitors-counter>Today: 41<br>Yesterday: 97</div></aside>"
    assert "41" not in text_of(f"<main><h1>Circuits</h1>{TEXT}</main>{counter}")


def test_a_product_keeps_the_price_that_others_have_too():
    summary = "<div class=summary><h1>Course {}</h1><p class=price>12 €</p></div>"
    body = f"<div class=tabs-box><div class=entry-content>{TEXT}</div></div>"
    texts = site(lambda n: wordpress("single single-product", f"<main>{summary.format(n)}{body}</main>"))
    assert all(text.startswith("12 €") for text in texts)


def test_a_page_keeps_the_line_under_its_headline_and_its_side_column():
    banner = "<div class=banner><h1>Circuits</h1><p>3 May, town hall</p></div>"
    main = f"<main><div class=entry-content>{TEXT}</div><div class=col-4>Taught by Dr Lee</div></main>"
    lines = text_of(wordpress("page", banner + main)).split("\n")
    assert (lines[0], lines[-1]) == ("3 May, town hall", "Taught by Dr Lee")


@pytest.mark.parametrize(
    "own",
    [
        "<div class=card><div class=card-body>Trip</div><div class=card-footer>Own</div></div>",
        "<div class=event><header>Own</header><p>Trip</div><div class=event><header>May</header><p>Talk</div>",
        "<div class=event><p>Trip<div class=footer>Own</div></div><div class=event>Tea<footer>May</footer></div>",
        "<table><tr><th>Day<th>Remarks<tr><td>Monday<td><div class=comment>Own</div></table>",
        "<div class='field field--name-field-comments field--type-text-long'><div>Own</div></div>",
        "<div class='field field-name-field-sidebar-text'><div>Own</div></div>",
        "<form><input type=hidden name=post><p>Own</form>",
    ],
)
def test_a_part_of_an_item_is_no_chrome(own):
    html = f"<title>Circuits</title><div class=page><h1>Circuits</h1>{TEXT}{own}</div><div class=footer>Imprint</div>"
    text = read_page(html, "https://example.org/a").own_text
    assert ("Own" in text, "Imprint" in text) == (True, False)


def test_drupals_comments_go():
    comments = "<section class='field field--name-comment field--type-comment'><p>Thanks</section>"
    assert "Thanks" not in text_of(f"<main><h1>Circuits</h1><div>{TEXT}</div>{comments}</main>")


@pytest.mark.parametrize(
    ("head", "opening", "are_kept"),
    [
        ("", "<p>How?", True),
        ("", "<p>Πώς;", True),
        ("", "<p>Closed today.", False),
        ("", "<p>How?" + TEXT, False),
        ("<meta property=og:type content=article>", "<p>How?", False),
    ],
)
def test_answers_that_are_most_of_a_page_are_its_text(head, opening, are_kept):
    answers = f"<div class=comment><p>Answer. {PROSE}</div>" * 3
    text = text_of(f"{head}<main><h1>Circuits</h1>{opening}<div id=comments>{answers}</div></main>")
    assert ("Answer" in text) is are_kept


def test_a_wiki_page_has_no_file_name():
    stamp = "<div class=docInfo><bdi>start.txt</bdi> · Last modified: 2027/01/02 by admin</div>"
    page = (
        f"<div class=dokuwiki><div class=pageId>start</div><div class=page><h1>Circuits</h1>{TEXT}</div>{stamp}</div>"
    )
    assert text_of(page) == "\n\n".join(["# Circuits", *[PROSE] * 4])


def test_a_download_without_an_extension_is_an_attachment():
    body = f"<article><div class=entry-content>{TEXT}</div><div><a href=/get/12 download>Form</a></div></article>"
    assert text_of(wordpress("single single-post", body)).endswith("[Form](https://example.org/get/12)")


def test_a_sidebar_makes_no_document_of_an_error_or_an_empty_page():
    sidebar = f"<aside>{OFFICE * 20}</aside>"
    missing = read_page(f"<main><h1>Page not found</h1></main>{sidebar}", "https://example.org/a")
    assert (missing.role, text_of(f"<main><div id=app></div></main><aside>{OFFICE}{LINKS}</aside>")) == ("missing", "")


@pytest.mark.parametrize("script", ["", "<script src=/count.js></script>"])
def test_a_page_that_is_laid_out_in_sidebars_has_their_text(script):
    menu = "<ul id=navigation><li><a href=/>Home</a><li><a href=/b>Tours</a></ul>"
    html = f"{script}<div>{menu}<aside><img src=a.gif></aside><aside><p>{PROSE}</aside></div><footer>© 2018</footer>"
    page = read_page(html, "https://example.org/a")
    assert page.text == page.own_text == PROSE


@pytest.mark.parametrize("place", ["<main></main>", "<div id=app></div><script src=/app.js></script>"])
def test_a_sidebar_makes_no_document_of_a_page_that_a_script_fills(place):
    assert text_of(f"{place}<aside><p>{PROSE}</aside>") == ""


def test_a_masthead_that_every_page_has_for_its_title_is_frame():
    masthead = "<div class=header><div><h1>School</h1><h2>Town of Kozani</h2></div><a href=/in>Login</a></div>"
    html = f"<title>School</title>{masthead}<div><h1>Course {{}}</h1>{TEXT}</div>"
    pages = [read_page(html.format(n), f"https://example.org/{n}") for n in range(6)]
    frame = learn_frame([each.margins for each in pages], [pages[0].margins])
    start, other = (without_frame(each.text, each.margins, frame, is_start_page=each is pages[0]) for each in pages[:2])
    assert "Town of Kozani" in start
    assert other.startswith("# Course 1")
