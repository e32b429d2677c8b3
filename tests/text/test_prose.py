import pytest

from crawler.text.prose import without_markup


@pytest.mark.parametrize(
    ("markdown", "text"),
    [
        ("## Fees\n\nSee [the list](https://a.test/x) and **pay** *now*.", "Fees\n\nSee the list and pay now."),
        ("- one\n  - two\n\n> quoted\n\n1. first", "one\ntwo\n\nquoted\n\n1. first"),
        ("| Day | Room |\n|---|---|\n| Mon | A \\| B |", "Day\tRoom\nMon\tA | B"),
        ("```python\n# not a heading\na[0](x) * b * c\n```\n\nafter", "# not a heading\na[0](x) * b * c\n\nafter"),
        ("Call `f(*a, *b)`, 2 * 3 * 4, \\*stars\\* and \\<b>", "Call f(*a, *b), 2 * 3 * 4, *stars* and <b>"),
        ("# one\f\f# three", "one\f\fthree"),
    ],
)
def test_only_what_a_reader_sees_is_left(markdown, text):
    assert without_markup(markdown) == text
