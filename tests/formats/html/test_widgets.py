import pytest

from tests.formats.html.test_markdown import text_of

STRIKE = "style='text-decoration: line-through'"


@pytest.mark.parametrize(
    ("html", "markdown"),
    [
        (f"<p>Due <span {STRIKE}>12/3</span> 19/3", "Due ~~12/3~~ 19/3"),
        ("<p><span class=text-decoration-line-through>30 €</span> 20 €", "~~30 €~~ 20 €"),
        (
            f"<table><tr><th>A<th>B<tr {STRIKE}><td>Optics<td>9</table>",
            "| A | B |\n| --- | --- |\n| ~~Optics~~ | ~~9~~ |",
        ),
        ("<p>Room 1<span class=badge>14</span>", "Room 1 14"),
        ("<div class=d-flex><span>Monday</span><span>9:00</span><span>17:00</span></div>", "Monday 9:00 17:00"),
        ("<p><span class=dish>No 4</span><span class=dots></span><span class=price>12 €</span>", "No 4 12 €"),
        (
            "<p><span class=c1>20</span><span class=c2>27</span>, 20<span lang=el>28</span>,"
            " B<span class=count>12</span>",
            "2027, 2028, B12",
        ),
        ("<p><span class=elementor-counter-number data-to-value=1250>0</span> students", "1250 students"),
        ("<p><span class=brand>Petzl</span><span class=title>Actik</span><i class=price></i>", "Petzl Actik"),
        ("<p class=d-flex><span class=cap>E</span><span class=rest>VERY</span> Mac<span>Book</span>", "EVERY MacBook"),
        ("<p>Pay 300<a class='footnote-reference brackets' href=#n>1</a>.", "Pay 300\\[1\\]."),
        ("<p class=mermaid>graph TD\n  A --> B</p>", "```\ngraph TD\n  A --> B\n```"),
        ("<p><span class=display-counter data-value=850>0</span> students", "850 students"),
        ("<p><span class=sppb-animated-number data-digit=850>0</span> students", "850 students"),
        ("<p><span class=odometer data-count=850>00</span> students", "850 students"),
        ("<p class=stats><span data-value=850></span>Students", "Students"),
        ("<p class=counter data-count=7>12 boats", "12 boats"),
        (
            "<div role=table><div role=row><b role=columnheader>Boat</b><b role=columnheader>Fee</b></div>"
            "<div role=row><span role=cell>Laser 4</span><span role=cell>25</span></div></div>",
            "| Boat | Fee |\n| --- | --- |\n| Laser 4 | 25 |",
        ),
        (
            "<table><tr><th>A<th>B<th>C<tr><td style='visibility:hidden'>x<td>9"
            "<td><input type=checkbox checked disabled></table>",
            "| A | B | C |\n| --- | --- | --- |\n|  | 9 | ☑ |",
        ),
        ("<table><tr><th colspan=2>A<th>B<tr><td colspan=2>1<td>2</table>", "| A | B |\n| --- | --- |\n| 1 | 2 |"),
        (
            """<a href="javascript:show('p1')">Summary</a><div id=p1 hidden>On waves.</div><p id=p2 hidden>No""",
            "Summary\n\nOn waves.",
        ),
    ],
)
def test_what_styles_and_scripts_show(html, markdown):
    assert text_of(html) == markdown


def test_a_quotation_does_not_run_into_the_name_of_who_is_quoted():
    assert "Ann wrote: It floats." in text_of("<blockquote><div><cite>Ann wrote:</cite>It floats.</div></blockquote>")
