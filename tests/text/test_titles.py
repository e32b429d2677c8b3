import pytest

from crawler.text.titles import useful_link_text, useful_metadata_title


@pytest.mark.parametrize(
    "text",
    ["", "Click here!", "ΕΔΩ", "Λήψη", "Download (PDF, 120 KB)", "elŝutu", "https://a.org/b", "a1.pdf", "»", "2"],
)
def test_link_text_that_only_points(text: str) -> None:
    assert not useful_link_text(text)


@pytest.mark.parametrize("text", ["Αίτηση", "Οδηγός σπουδών (PDF)", "Download the study guide"])
def test_link_text_that_names_its_target(text: str) -> None:
    assert useful_link_text(text)


@pytest.mark.parametrize(
    "title",
    [
        "Microsoft Word - exams",
        "<D0C1D1C1D1D4C7CCC1>",
        "Untitled-1",
        "exams.DOCX",
        "exams_final_2",
        "Διαφάνεια 1",
        "C:\\a\\b",
        " ",
    ],
)
def test_titles_that_programs_write(title: str) -> None:
    assert not useful_metadata_title(title)
