import pytest

from crawler.formats.html.page import read_page

SITE = "https://example.org"
PROSE = f"<p>{'The lectures begin in the first week of October. ' * 6}</p>"


def last_line(html, around=""):
    return read_page(f"<main><h1>Exams</h1>{html}</main>{around}", f"{SITE}/").text.rpartition("\n")[2]


@pytest.mark.parametrize(
    ("html", "line"),
    [
        (f"{PROSE}<p><iframe src=/form/7 title='Enrolment form'></iframe></p>", f"[Enrolment form]({SITE}/form/7)"),
        (f"{PROSE}<div><iframe src=about:blank data-src=/map height=400></iframe></div>", f"[↗]({SITE}/map)"),
        ("<figure><img src=/uploads/june.jpg width=800></figure>", f"[↗]({SITE}/uploads/june.jpg)"),
        ("<img src=/june.png alt='June timetable'>", f"[June timetable]({SITE}/june.png)"),
        ("<p>Office <a href=tel:56500 title=Secretariat><i></i></a></p>", "Office [Secretariat](tel:56500)"),
        ("<p><a href='mailto:a@x.org?subject=Hi' title=Email><i></i></a></p>", "[a@x.org](mailto:a@x.org?subject=Hi)"),
        ("<p><a href=mailto:a@x.org></a><a href=mailto:a@x.org><i></i></a></p>", "[a@x.org](mailto:a@x.org)"),
        ("<p><a href=mailto:a@x.org><i></i></a><a href=mailto:a@x.org>Write</a></p>", "[Write](mailto:a@x.org)"),
        ("<p>Send <a href='mailto:?body=/a@b' title=Email><i></i></a></p>", "Send"),
        ("<p><a href='TEL:+30 24610 (56500)'>Call us</a></p>", "[Call us](tel:+3024610%2856500%29)"),
    ],
)
def test_what_stands_for_words_is_a_link(html, line):
    assert last_line(html) == line


@pytest.mark.parametrize(
    "html",
    [
        "<iframe src=/count width=1 height=1></iframe>",
        "<iframe src=/sync style='display: none'></iframe>",
        "<iframe src=about:blank></iframe>",
        "<img src=/logo.png><img src=/wait.gif><img src=/note.png width=32>",
        f"{PROSE}<img src=/campus.jpg>",
        f"{PROSE}<iframe src='/afr.php?zoneid=3'></iframe><iframe src=/a width=300 height=250></iframe>",
        f"{PROSE}<div class=werbung><iframe src=/offer></iframe></div>",
        "<div class=slider><p><img src=/lake.jpg></p></div><div id=random-image><img src=/hall.jpg></div>",
    ],
)
def test_trackers_and_decoration_are_not(html):
    assert "](" not in last_line(html, "<footer><iframe src=/map></iframe><img src=/seal.jpg></footer>")


def test_a_page_without_words_stays_empty():
    assert read_page("<iframe src=/a></iframe><img src=/b.jpg>", f"{SITE}/").text == ""


@pytest.mark.parametrize(("head", "stays"), [("th", True), ("td", False)])
def test_an_icon_in_a_table_of_data_links_to_its_page(head, stays):
    rows = f"<tr><{head}>Course<{head}>Site<tr><td>Syntax<td><a href=/c/12 title=E-class><i></i></a>"
    assert (f"[E-class]({SITE}/c/12)" in last_line(f"{PROSE}<table>{rows}</table>")) is stays


@pytest.mark.parametrize("name", ["wp-block-social-links", "elementor-widget-social-icons"])
def test_a_profile_keeps_the_address_among_its_networks(name):
    row = f"<div class={name}><a href=https://social.example/ana>Social</a><a href=mailto:ana@x.org><i></i></a></div>"
    assert last_line(PROSE + row) == "[ana@x.org](mailto:ana@x.org)"
