import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawler.text.markup import escape_markdown, markdown_heading, markdown_table, plain_text


@pytest.mark.parametrize(
    "text",
    [
        "Μάθημα* και άσκηση**",
        "2 * 3 * 4 < 25, x<5 and R&D",
        "snake_case_name and Όνομα: ______ Έτος: ____",
        "See [1] and [2].",
        r"C:\Users\me",
        "-5 °C, ~5 to ~10",
        "#1 in the list",
        "1.5 million",
        "it`s a | b",
    ],
)
def test_harmless_signs_get_no_backslash(text):
    assert escape_markdown(text) == text


@pytest.mark.parametrize(
    ("text", "markdown"),
    [
        ("# a\n## b", "\\# a\n\\## b"),
        ("- a\n + b\n* c", "\\- a\n \\+ b\n\\* c"),
        ("2027. A year\n1) a", "2027\\. A year\n1\\) a"),
        ("> a", "\\> a"),
        ("a\n===\n___\n:-- | --", "a\n\\===\n\\___\n\\:-- | --"),
        ("| a |", "\\| a |"),
        ("```\n\n~~~", "\\```\n\n\\~~~"),
        ("[a]: https://a.test/", "\\[a]: https://a.test/"),
        ("![a](b) [1]", "!\\[a](b) [1]"),
        ("<b> </b> <!-- <1@a.test>", "\\<b> \\</b> \\<!-- \\<1@a.test>"),
        ("*a* __b__ ~~c~~ `d`", "\\*a* \\_\\_b__ \\~\\~c~~ \\`d\\`"),
        ("&amp; \\* a\\", "\\&amp; \\\\* a\\\\"),
    ],
)
def test_what_would_be_markup_is_escaped(text, markdown):
    assert escape_markdown(text) == markdown


@given(st.text("\\`*_~<>[]()&;#|-=:.1a \n"))
def test_escaping_can_be_undone(text):
    assert plain_text(escape_markdown(text).replace("](", "] (")) == text.replace("](", "] (")


def test_an_escaped_link_is_no_link():
    assert plain_text(escape_markdown("[a](b) [c](d)")) == "[a](b) [c](d)"


def test_heading():
    assert markdown_heading(2, " 1. C#\n<b> #") == "## 1. C# \\<b> \\#"
    assert markdown_heading(9, "a") == "###### a"


def test_table():
    assert markdown_table([["a", "b|c"], ["1.\n- x\f", "<i>", "-"], []]).split("\n") == [
        "| a | b\\|c |  |",
        "| --- | --- | --- |",
        "| 1. - x | \\<i> | - |",
        "|  |  |  |",
    ]
    assert markdown_table([["[a](b|c)"]], escape=str) == "| [a](b\\|c) |\n| --- |"
    assert markdown_table([]) == markdown_table([[]]) == ""
