import pytest

from crawler.formats.titles import file_title


@pytest.mark.parametrize(
    ("links", "beginning", "title"),
    [
        (["here", "Exams", "Exams", "Dates"], "# Other", "Exams"),
        (["here"], "1\n\n# Rules \\[old] [and](https://a.test/) new[^1]", "Rules [old] and new"),
        ([], "## Sheet1\n\n| Day | Room |\n| --- | --- |", "Day Room"),
        ([], "\f```text\nPlain lines", "Plain lines"),
        ([], "", ""),
    ],
)
def test_file_title(links, beginning, title):
    assert file_title(links, beginning) == title
