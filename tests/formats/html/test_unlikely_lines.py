import pytest

from crawler.formats.html.unlikely_lines import lines_missing, second_copies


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


POST = "The boat leaves at nine on Sundays. Bring a coat, since it is cold out on the water."


@pytest.mark.parametrize(
    ("reply", "copies"),
    [
        (
            "> [Ann](https://example.org/1) said:\n>\n> Bring a coat, since it is cold out on the water.\n\nThanks",
            {2, 3, 4},
        ),
        (f"Yes\n\nYes\n\n{POST}", {6}),
        ("> The timetable says that it leaves at ten.", set()),
        (f"```\n{POST}\n> {POST}\n```", set()),
    ],
)
def test_a_threads_quoted_posts_and_signatures_are_copies(reply, copies):
    assert second_copies(f"{POST}\n\n{reply}") == copies
