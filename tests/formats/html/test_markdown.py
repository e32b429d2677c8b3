import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crawler.formats.html.page import read_page


def text_of(html: str) -> str:
    return read_page(f"<main>{html}</main>", "https://example.org/a/").text


@pytest.mark.parametrize(
    ("html", "markdown"),
    [
        ("<h2>Exams<a href='#exams'>¶</a></h2><p>One\n <b>two</b></p>", "## Exams\n\nOne two"),
        ("<ul><li>a<ol><li>b</ol><li>c</ul>", "- a\n  1. b\n- c"),
        ("<a href='b (1).pdf#p' title=t>B</a>", "[B](https://example.org/a/b%20%281%29.pdf)"),
        ("<a href='mailto:a@example.org'>Write</a>", "[Write](mailto:a@example.org)"),
        ("<a href='javascript:go()'>Go</a> <a href='#x'>down</a><a href=/b><img src=c alt=d></a>", "Go down"),
        ("<pre>a\n\n#\n&amp;#160;&lt;/code></pre>", "```\na\n\n#\n&#160;</code>\n```"),
        ("<p><code>a</code><code>b</code> <code>&lt;/code></code>", "`a`b `</code>`"),
        ("<p>Due <s>12/02</s> 19/02, a<del>.b.</del>c", "Due ~~12/02~~ 19/02, a~~.b.~~c"),
        ("<p>&nbsp;</p><h2></h2><p>&nbsp;a&nbsp;b</p><p>&nbsp;</p><p>c</p>", "a b\n\nc"),
        ("<p>a\0b&#1;c&shy;d\u200be\ud800", "abcde"),
        ("<p>a<b><br><br>&nbsp;</b></p>", "a"),
        ("<center>a</center><center>b</center>", "a\n\nb"),
        ("<p>&lt;script> first_name", "\\<script> first_name"),
        ("<hr><img src=a>", ""),
        ("<p>ε\u0301να \u1f73να c\u0302u", "ένα ένα ĉu"),
        ("<a href=/c\u0302u>c\u0302u</a>", "[ĉu](https://example.org/c%CC%82u)"),
        ("<code>a\u1fef&lt;b></code>", "``a`<b>``"),
        ("<span class=mw-redirectedfrom>(Alidirektita el <a href=/b>B</a>)</span><p>Teksto", "Teksto"),
        ("<p>At 10<sup>30</sup> on the 3<sup>rd</sup>, 2<sup>-1</sup>", "At 10^30 on the 3rd, 2^-1"),
        (
            "<math><mfrac><mn>1</mn><mrow><mn>2</mn><mo>+</mo><msup><mi>x</mi><mn>3</mn></msup></mrow>",
            r"$\frac{1}{2+x^{3}}$",
        ),
        ("<a href=/b.pdf><img src=c alt='Study guide'></a>", "[Study guide](https://example.org/b.pdf)"),
        ("<a href='/b%20c.pdf?v=1'><img src=c alt=PDF></a>", "[b c.pdf](https://example.org/b%20c.pdf?v=1)"),
        ("<a href=/b.pdf><i class=icon></i></a> <a href=/b.pdf>B</a>", "[B](https://example.org/b.pdf)"),
        ("<a href=# onclick=\"window.open('/b')\">B</a>", "[B](https://example.org/b)"),
        ("<a href=/cdn-cgi/l/email-protection#056f>Write</a>", "Write"),
    ],
    ids=ascii,
)
def test_markdown(html: str, markdown: str) -> None:
    assert text_of(html) == markdown


def test_a_table_keeps_empty_cells_and_its_caption() -> None:
    html = "<table><caption>Rooms</caption><tr><th>A<th>B<th>C<tr><td>1|2<td><td>3<br>4</table>"
    assert text_of(html) == "Rooms\n\n| A | B | C |\n| --- | --- | --- |\n| 1\\|2 |  | 3 4 |"


def test_spans_and_short_rows_keep_cells_in_their_columns() -> None:
    html = "<table><tr><th>Day<th colspan=2>Class<tr><td rowspan=2>Mon<td>a<td>b<tr><td>c<tr></tr></table>"
    assert text_of(html) == "| Day | Class | Class |\n| --- | --- | --- |\n| Mon | a | b |\n| Mon | c |  |"


def test_huge_spans_do_not_blow_the_text_up() -> None:
    text = text_of("<table>" + "<tr><td colspan=999 rowspan=999>x<td>y" * 500)
    assert text.split() == ["x", "y"] * 500


@pytest.mark.parametrize("tag", ["<font size=2>", "<div>", "<blockquote>", "<ul><li>", "<table><tr><td>"])
def test_deep_nesting_is_read(tag: str) -> None:
    text = text_of(tag * 1200 + "<p>The text.</p>")
    assert text.endswith("The text.")
    assert "<" not in text


TAGS = """p div span b i s del code kbd pre blockquote ul ol li dl dt dd h2 br hr table caption thead tfoot tr th td sup
    sub q u mark center figure details summary"""
pieces = st.sampled_from(
    [f"<{slash}{tag}>" for tag in TAGS.split() for slash in ("", "/")]
    + ["<td colspan=2>", "<td rowspan=3>", "<a href=/x>", "</a>", "<ol start=7>", "<table><tr><th>a<th>b<tr><td>"]
    + ["word", ".", " ", "\n", "&nbsp;", "|", "*"] * 5
)


@settings(max_examples=1000)
@given(st.lists(pieces, min_size=5, max_size=40).map("".join))
def test_any_markup_keeps_its_words_and_leaves_no_html(html: str) -> None:
    text = text_of(html)
    assert not re.search(r"<|&#", text)
    assert text.count("word") >= html.count("word")


@pytest.mark.parametrize(
    ("html", "markdown"),
    [
        ("<p>0.323 s<p>-5 °C<p>+30 210<ul><li>2.500 ευρώ</ul>", "0.323 s\n\n-5 °C\n\n+30 210\n\n- 2.500 ευρώ"),
        ("<p>2. May<p>- no item", "2\\. May\n\n\\- no item"),
        (
            "<ul><li><input type=checkbox disabled checked>done<li><input type=checkbox disabled>open",
            "- ☑ done\n- ☐ open",
        ),
        ("<p>A note. <a href=#back>↩&#xfe0e;</a>", "A note."),
        ("<table><tr><td><pre><span style=user-select:none>1\n</span></pre><td><pre>x</pre></table>", "```\nx\n```"),
    ],
)
def test_what_generators_write(html, markdown):
    assert read_page(html, "https://example.org/").text == markdown
