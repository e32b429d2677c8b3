"""What counts as a page's text, on the kinds of layout that sites use."""

import pytest

from crawler.formats.html.page import read_page
from tests.formats.html.test_frame import alone

NOTICE = "The office is closed tomorrow."
PROSE = "Students of the first year may enrol in the winter courses at the office until the end of next week."
PARAGRAPHS = f"<p>{PROSE}</p>" * 5
STORY = "\n\n".join([PROSE] * 5)
MENU = "<ul><li><a href=/a>Noise</a><li><a href=/b>Noise</a><li><a href=/c>Noise</a></ul>"
ARTICLE = "<meta property=og:type content=article>"
WORDPRESS = "<link rel=https://api.w.org/ href=/wp-json/>"


def text_of(html: str) -> str:
    return alone(read_page(html, "https://example.org/page"))


@pytest.mark.parametrize(
    "chrome",
    [
        f"<nav>{MENU}</nav>",
        f"<div id=mainMenu>{MENU}</div>",
        f"<div role=navigation>{MENU}</div>",
        "<header><p>Our motto</p></header>",
        f"<aside>{PARAGRAPHS}</aside>",
        f"<footer>{PARAGRAPHS}</footer>",
        f"<div id=footer>{PARAGRAPHS}</div>",
        f"<div id=comments><h2>Replies</h2>{PARAGRAPHS}</div>",
        f"<div class=cookie-banner>{PARAGRAPHS}</div>",
        "<div class=nav-links>Next: <a href=/b>Another post</a></div>",
        "<form><label>Search the whole of this site for any word</label><input><button>Go</button></form>",
        "<div style='DISPLAY: none'>Noise</div><script>noise()</script><a class=skip-link href=#a>Skip</a>",
    ],
)
def test_a_short_notice_outlives_longer_chrome(chrome: str) -> None:
    assert read_page(f"{chrome}<div><p>{NOTICE}</p></div>{chrome}", "https://example.org/").own_text == NOTICE


@pytest.mark.parametrize(
    "wrapper", ["div class=content-sidebar-wrap", "div class='post tag-comments has-menu'", "form id=aspnetForm"]
)
def test_a_wrapper_stays_whatever_its_name(wrapper: str) -> None:
    assert text_of(f"<nav>{MENU}</nav><{wrapper}><p>{NOTICE}</p>") == NOTICE


@pytest.mark.parametrize("box", ["div", "nav"])
def test_a_page_may_be_a_list_of_links(box: str) -> None:
    html = f"<nav>{MENU}</nav><main><h1>Forms</h1><{box}><ul><li><a href=/a>Enrolment</a></ul></{box}></main>"
    assert text_of(html) == "# Forms\n\n- [Enrolment](https://example.org/a)"


def test_an_old_table_layout_loses_its_menu_and_small_print() -> None:
    html = f"""<table><tr><td>{MENU * 5}<td><h2>News</h2>{NOTICE}<ul><li><a href=/a>More</a></ul>
        <tr><td colspan=2><font size=1>You are visitor 12345 since the first of January 1999</font></table>"""
    assert text_of(html) == f"## News\n\n{NOTICE}\n\n- [More](https://example.org/a)"


def test_links_in_columns_are_no_menu() -> None:
    assert text_of(f"<table><tr><td>{MENU}<td>{MENU}</table>").count("[Noise]") == 6


def test_a_table_of_data_keeps_its_link_cells_and_last_row() -> None:
    html = "<table><tr><td>Physics<td class=comment><a href=/a>Notes</a><tr><td><small>Algebra</small><td></table>"
    assert text_of(html) == "| Physics | [Notes](https://example.org/a) |\n| --- | --- |\n| Algebra |  |"


def test_an_article_is_cut_from_what_is_around_and_within_it() -> None:
    html = f"""{ARTICLE}<div><div><p>Another story that is only teased here, in a sentence.</p></div><div>{PARAGRAPHS}
        <figure><img><figcaption>Photo: agency</figcaption></figure><div class=newsletter>Sign up</div>
        <div><h3><a href=/a>More</a></h3><h3><a href=/b>Yet more</a></h3></div>
        <div><a href=/form.pdf>Form</a></div></div></div>"""
    assert text_of(html) == f"{STORY}\n\n[Form](https://example.org/form.pdf)"


def test_an_article_in_several_parts_stays_whole() -> None:
    html = f"{ARTICLE}<div><div class=text>{PARAGRAPHS}</div><div class=ad>Buy</div><div class=text><p>{NOTICE}</div>"
    assert text_of(html) == f"{STORY}\n\n{NOTICE}"


def test_names_that_are_noise_in_articles_are_content_elsewhere() -> None:
    html = f"<main>{PARAGRAPHS}<div class=bio>Born in Kozani.</div><p class=credits>5 ECTS</p></main>"
    assert text_of(html) == f"{STORY}\n\nBorn in Kozani.\n\n5 ECTS"


def test_closed_tabs_and_accordions_are_content() -> None:
    html = f"<h3><button>Hours</button></h3><div class=accordion-body style=display:none>{NOTICE}</div>"
    assert text_of(html) == f"### Hours\n\n{NOTICE}"


def test_a_button_stays_where_it_labels_a_fold() -> None:
    html = f"<button class=menu-toggle>Menu</button><button class=accordion>When?</button><div>{NOTICE}</div>"
    assert text_of(html) == f"When?\n\n{NOTICE}"


@pytest.mark.parametrize("tab", ["<a data-toggle=tab href=#{}>", "<a role=tab class=nav-link aria-controls={}>"])
def test_each_tab_labels_its_panel_once(tab: str) -> None:
    row = f"<ul class='nav nav-tabs'><li>{tab.format('a')}Winter</a><li>{tab.format('b')}Spring</a></ul>"
    html = f"<main>{row}{row}<div id=a>Circuits</div><div id=b class=tab-pane hidden>Signals</div></main>"
    assert text_of(html) == "Winter\n\nCircuits\n\nSpring\n\nSignals"


def test_a_tab_around_its_panel_or_without_one_stays_as_it_is() -> None:
    assert text_of(f"<p id=''>{NOTICE}</p><div role=tab>Winter</div>") == f"{NOTICE}\n\nWinter"
    assert text_of(f"<div role=tab aria-controls=a>Winter<p id=a>{NOTICE}</div>") == f"Winter\n\n{NOTICE}"


def test_noscript_is_read_only_where_it_is_the_page() -> None:
    assert text_of(f"<div id=app></div><noscript>{PARAGRAPHS * 2}</noscript>") == f"{STORY}\n\n{STORY}"
    assert (
        text_of(f"<div id=app></div><noscript><style>{'p {} ' * 300}</style>Please turn scripts on.</noscript>") == ""
    )
    assert "Noise" not in text_of(f"{PARAGRAPHS * 3}<noscript>{'Noise ' * 200}</noscript>")


@pytest.mark.parametrize("name", ["cmplz-cookiebanner", "cky-consent-container", "CybotCookiebotDialog"])
def test_a_cookie_banner_is_no_content(name: str) -> None:
    assert text_of(f"<div id={name}><p>{PROSE}</div><div><p>{NOTICE}</div>") == NOTICE


def test_a_manual_keeps_notes_code_and_chapters_with_unlucky_names() -> None:
    html = f"""<title>Syntax</title><div class=top>{MENU}</div><div><h1>Syntax</h1>{PARAGRAPHS}
        <div class=sidebar>A note.</div><section id=comments><h2>Comments<a href=#comments>¶</a></h2>
        <p>Open <span class=menu>File</span>.</p><pre><span class=comment># why</span></pre></section></div>"""
    assert text_of(html) == f"# Syntax\n\n{STORY}\n\nA note.\n\n## Comments\n\nOpen File.\n\n```\n# why\n```"


@pytest.mark.parametrize(
    "chapter",
    [
        "<div class=subsection id=Block-Comments><h4>2.7.2 Block Comments</h4><p>{}</p></div>",
        "<div class=section id=strip-comments-1><h3>strip_comments</h3><p>{}</p></div>",
        "<div class=section id=menu><h2>The menu</h2><div class=section><p>{}</p></div></div>",
        "<div class=section id=s-comments-for-translators><h3>Comments for translators</h3><p>{}</p></div>",
        "<section id=advertising><h2>Advertising</h2><p>{}</p></section>",
    ],
)
def test_a_chapter_whose_id_repeats_its_heading_is_text(chapter):
    assert NOTICE in text_of(f"<title>Syntax</title><h1>Syntax</h1><div>{PARAGRAPHS}</div>{chapter.format(NOTICE)}")


@pytest.mark.parametrize(
    "thread",
    [
        "<section id=comments><h2>Comments</h2><p>{}</p><form><textarea></textarea></form></section>",
        "<div class=section id=comments><h2>2 comments</h2><p>{}</p><div class=comment>Yes.</div></div>",
        "<div id=comments><h2>Comments</h2><p>{}</p></div>",
    ],
)
def test_readers_comments_are_no_chapter(thread):
    assert NOTICE not in text_of(f"<title>Syntax</title><h1>Syntax</h1><div>{PARAGRAPHS}</div>{thread.format(NOTICE)}")


def test_text_after_the_end_of_the_document_is_kept() -> None:
    assert text_of(f"<html><body><h1>News</h1></body></html><div>{PARAGRAPHS}</div>").endswith(STORY)


def test_a_page_builders_blocks_are_content() -> None:
    html = f"<main><div class=entry-content>{PARAGRAPHS}<div><div class='widget sidebar-box'>{NOTICE}</div></div></div>"
    assert text_of(html) == f"{STORY}\n\n{NOTICE}"


def test_a_wordpress_post_is_its_body_without_what_other_posts_change() -> None:
    html = f"""{WORDPRESS}<body class='single single-post'><main><h1>Closed</h1><div>Posted in {PROSE * 3}</div>
        <div class=entry-content><p>{NOTICE}</p><ul class=wp-block-latest-posts><li><a href=/n>New</a></ul>
        <div class=wp-block-query><div class=entry-content>{PARAGRAPHS}</div></div></div></main>"""
    assert text_of(html) == NOTICE


def test_a_form_around_the_headline_is_the_page() -> None:
    html = f"<title>Lamp</title><main><form><h1>Lamp</h1><p>40 euros<label>Quantity</label></form>{PARAGRAPHS}</main>"
    assert text_of(html) == f"# Lamp\n\n40 euros\n\n{STORY}"


def test_an_articles_own_lists_of_links_are_no_teasers() -> None:
    names = "<li><a href=/a>Noether</a>" * 9
    assert text_of(f"{ARTICLE}<article>{PARAGRAPHS}<div><ul>{names}</ul></div></article>").count("[Noether]") == 9
    cards = "<div><h3><a href=/a>A course of the winter term, in a card of its own</a></h3></div>" * 20
    assert text_of(f"{ARTICLE}<article>{PARAGRAPHS}{cards}</article>").count("[A course") == 20


def test_a_caption_stands_once_and_without_its_credit() -> None:
    caption = "<figcaption>The bus leaves at 8:15 <span class=photo-credit>Agency</span></figcaption>"
    html = f"{ARTICLE}<article>{PARAGRAPHS}<figure>{caption}</figure><figure>{caption}</figure></article>"
    assert text_of(html) == f"{STORY}\n\nThe bus leaves at 8:15"


@pytest.mark.parametrize(
    ("caption", "stays"),
    [("Η νέα πρόεδρος", True), ("Lidia Zamenhof", True), ("Φωτο: Αρχείο", False), ("© Studio", False), ("AFP", False)],
)
def test_a_short_caption_stays_unless_it_is_worded_as_a_credit(caption, stays) -> None:
    html = f"{ARTICLE}<article>{PARAGRAPHS}<figure><img><figcaption>{caption}</figcaption></figure></article>"
    assert text_of(html) == (f"{STORY}\n\n{caption}" if stays else STORY)


def test_a_logo_in_a_sidebar_is_no_title() -> None:
    html = "<title>Use - Kettle</title><aside><h1>Kettle</h1></aside><main><h1>How to use it</h1></main>"
    assert read_page(html, "https://example.org/").title == "Use - Kettle"


def test_an_article_loses_its_byline_and_a_call_to_subscribe() -> None:
    call = "<div class=newsletter>Get our news<input type=email></div>"
    html = f"{ARTICLE}<article><div class=byline>By the office</div><div>{PARAGRAPHS}{call}{PARAGRAPHS}</div></article>"
    assert text_of(html) == f"{STORY}\n\n{STORY}"


def test_a_page_without_a_headline_keeps_its_short_opening_in_its_place() -> None:
    opening = "<div><h2>Types</h2><dl><dt>handle()<dd>A line</dl></div>"
    html = f"<div>{MENU}</div><div>{opening}<div>{PARAGRAPHS * 4}</div></div>"
    assert text_of(html).startswith("## Types\n\nhandle()") and "Noise" not in text_of(html)


def test_a_header_that_is_never_closed_keeps_a_text_shorter_than_the_footer() -> None:
    html = (
        f"<div class=header>{MENU}<div><h1>Notice</h1><p>{NOTICE}</p></div></div><div class=footer>{PARAGRAPHS}</div>"
    )
    assert NOTICE in text_of(html) and PROSE not in text_of(html)


@pytest.mark.parametrize(
    "own", ["<p>Room 12</p>", "<ul><li>Room 12<li>Hall</ul>", "<table><tr><td>Room 12<td>Hall</table>"]
)
@pytest.mark.parametrize("place", [f"<div class=entry-content>{PARAGRAPHS}{{}}</div>", f"{PARAGRAPHS}{{}}{PARAGRAPHS}"])
def test_a_box_in_the_text_may_be_named_as_a_footer(own: str, place: str) -> None:
    footer = "<div class=footer><p>Noise</p></div>"
    text = text_of(f"<main><h1>Exams</h1>{place.format(f'<div class=footer>{own}</div>')}</main>{footer}")
    assert "Room 12" in text and "Noise" not in text


def test_short_entries_stay_beside_a_long_one_of_their_make() -> None:
    short = "".join(f"<div class=item><p>f{n} :: <a href=/t>Type</a></p></div>" for n in range(2))
    text = text_of(f"<div>{MENU}</div><div><div class=item>{PARAGRAPHS * 3}</div>{short}</div>")
    assert "f0 :: " in text and "f1 :: " in text and "Noise" not in text


def test_an_authors_comment_on_an_entry_is_text_and_a_readers_is_not() -> None:
    own = f"<div><b>Old form</b><div class=deprecation-comment>{NOTICE}</div></div>"
    readers = "<div class=user-comment><time>1 May</time><p>Noise</p></div>"
    text = text_of(f"<main><h1>Forms</h1>{PARAGRAPHS}{own}{readers}</main>")
    assert NOTICE in text and "Noise" not in text


@pytest.mark.parametrize(
    "row",
    [
        "<div><div><a href=/{0}>The course on {0}</a></div><div><a href=/t>Teacher</a></div><div>{1}</div></div>",
        "<p>{1}, <a href=https://doi.example/{0}>A long title of a paper on {0}</a></p>",
    ],
)
def test_an_articles_rows_of_links_with_words_of_their_own_stay_in_place(row: str) -> None:
    records = [("circuits", "Hall"), ("algebra", "Lab"), ("physics", "Attic")]
    rows = "".join(row.format(*each) for each in records)
    text = text_of(f"{ARTICLE}<article>{PARAGRAPHS}<div>{rows}</div>{PARAGRAPHS}</article>")
    assert text.endswith(STORY) and all(f"on {subject}]" in text and word in text for subject, word in records)
