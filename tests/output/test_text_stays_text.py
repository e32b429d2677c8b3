import pytest

from crawler.output.report.html import tag
from crawler.output.streams import csv_lines, json_lines
from crawler.output.terminal import harmless, readable_url, table
from crawler.text.markup import escape_markdown, plain_text


@pytest.mark.parametrize("text", ["=1", "+1", "-1", "@a", " =1", "\t1", "＝1"])
def test_a_cell_is_never_a_formula(text):
    assert list(csv_lines(["a"], [{"a": text}]))[1] == f"'{text}\r\n".encode()


def test_a_control_cannot_hide_a_formula_and_numbers_stay_numbers():
    assert list(csv_lines(["a", "b"], [{"a": "\r\x00=1", "b": -1}]))[1] == b"'=1,-1\r\n"


def test_terminal_text():
    assert harmless("a\x1b]0;title\x07\r\nb\u202e") == "a�]0;title� b�"
    assert readable_url("https://a.test/%CE%B1%20%E2%80%AE/%C2%9B/%E1") == "https://a.test/α%20%E2%80%AE/%C2%9B/%E1"
    assert list(table(["N", "NAME"], [(10, "{0}\x1b"), (2, None)])) == [" N  NAME", "10  {0}�", " 2"]


def test_json_has_no_raw_control():
    assert list(json_lines([{"a": "\x1b\x9b\u202e\u2066«…"}])) == [
        r'{"a":"\u001b\u009b\u202e\u2066«…"}'.encode() + b"\n"
    ]


def test_html():
    built = tag("p", "<b>", [tag("i", 1234), None], class_='"x')
    assert built == '<p class="&quot;x">&lt;b&gt;<i>1,234</i></p>'


def test_plain_text_in_markdown():
    text = "# a <img> [b](https://a.test/) \\ &amp; R&D"
    assert escape_markdown(text) == "\\# a \\<img> \\[b](https://a.test/) \\ \\&amp; R&D"
    assert plain_text("[a \\[1\\]](https://a.test/x) 1\\.") == "a [1] 1."
