import pytest

from crawler.formats.html.unlikely_lines import lines_missing


@pytest.mark.parametrize(
    ("text", "rest", "missing"),
    [
        ("a\n\nb\n\na\n\nc", "b\n\na", {0, 6}),
        ("1. a\n2. b\n\n   c", "1. c", {0, 1}),
        ("a b\n\nc", "a\n\nc", set()),
        ("a\n\nb", "", set()),
    ],
)
def test_only_whole_lines_are_missing_and_never_all(text, rest, missing):
    assert lines_missing(text, rest) == missing
