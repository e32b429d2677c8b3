import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawler.text.chunks import split_document
from crawler.text.markup import markdown_table


def split(text, size=1000):
    return [(chunk.headings, chunk.text) for chunk in split_document("html", text, size)]


def test_headings_give_the_path():
    text = "Lead\n\n# A\n\n## [B](https://a.test/)\n\nb\n\n### C\n\nc\n\n## D\n\n## E\n\n```sh\n# no heading\n```"
    assert split(text) == [
        ((), "Lead"),
        (("A", "B"), "# A\n\n## [B](https://a.test/)\n\nb"),
        (("A", "B", "C"), "### C\n\nc"),
        (("A", "D"), "## D"),
        (("A", "E"), "## E\n\n```sh\n# no heading\n```"),
    ]


def test_a_cut_prefers_paragraphs_then_sentences():
    text = "The first paragraph.\n\nOne. Then a second sentence. And the third one"
    assert [text for _, text in split(text, 32)] == [
        "The first paragraph.",
        "One. Then a second sentence.",
        "And the third one",
    ]


def test_keys_outlast_edits_to_other_sections():
    before = list(split_document("html", "# A\n\na\n\n# B\n\nb", 20))
    after = list(split_document("html", "# New\n\nn\n\n# A\n\n" + "longer " * 9 + "\n\n# B\n\nb", 20))
    assert before[-1] == after[-1]


@given(
    st.sampled_from(["html", "pdf"]),
    st.lists(st.sampled_from(["# ", "## ", "\n", "\n\n", "\f", "```", "λέξη", " ", ". "])).map("".join),
    st.integers(1, 30),
)
def test_nothing_is_lost_or_too_long(kind, text, size):
    chunks = list(split_document(kind, text, size))
    assert "".join("".join(chunk.text for chunk in chunks).split()) == "".join(text.split())
    assert all(0 < len(chunk.text) <= size for chunk in chunks)
    assert len({chunk.key for chunk in chunks}) == len(chunks)


def test_the_heading_path_of_a_pdf_runs_over_its_pages():
    chunks = split_document("pdf", "# A\n\na\fstill a\n\n## B\n\nb\f\f## C\n\nc", 100)
    assert [(chunk.headings, chunk.page, chunk.text) for chunk in chunks] == [
        (("A",), 1, "# A\n\na"),
        (("A",), 2, "still a"),
        (("A", "B"), 2, "## B\n\nb"),
        (("A", "C"), 4, "## C\n\nc"),
    ]


def test_a_new_page_keeps_the_keys_of_later_pages():
    before, after = (split_document("pdf", text, 100) for text in ("a\fb\fc", "a\fnew\fb\fc"))
    assert {chunk.key for chunk in before} < {chunk.key for chunk in after}


@pytest.mark.parametrize("margin", ["", "  ", "> "])
def test_each_piece_of_a_table_has_its_header(margin):
    header = [f"{margin}| Course | Credits |", f"{margin}| --- | ---: |"]
    rows = [f"{margin}| Course {n} | {n % 7} |" for n in range(100)]
    texts = [text for _, text in split("\n".join(["# Plan", "", *header, *rows, "", "After"]), 200)]
    assert texts[0].startswith("# Plan\n\n" + "\n".join([*header, rows[0]]))
    assert all("\n".join(header).strip() in text for text in texts if "Course" in text)
    assert [line for text in texts for line in text.split("\n") if line in rows] == rows
    assert 10 < len(texts) < 30


def test_a_row_that_is_too_long_becomes_narrower_tables():
    words = [f"word{n}" for n in range(60)]
    texts = [
        text for _, text in split(markdown_table([["Id", "A|B", "", "Notes"], ["x", "1", "", " ".join(words)]]), 160)
    ]
    assert all(text.startswith("| Id | ") and "\n| x | " in text and len(text) <= 160 for text in texts)
    assert texts[0].startswith("| Id | A\\|B |")
    assert all("| Notes |" in text for text in texts if "word" in text)
    assert [word for text in texts for word in text.split() if word in words] == words


def test_a_code_block_that_fits_stays_whole():
    code = "```\n" + "a = 1\n\n" * 5 + "```"
    assert code in [text for _, text in split(f"{'word ' * 8}\n\n{code}\n\n{'word ' * 8}", 50)]


@pytest.mark.parametrize(
    ("start", "separator"), [("", "\n\n"), ("", "\n"), ("", ". "), ("| a |\n| --- |\n| ", " |\n| ")]
)
def test_an_insertion_changes_only_the_chunks_around_it(start, separator):
    parts = [f"Part {n} {'word ' * (10 + n * 7 % 30)}ends" for n in range(200)]
    before = set(split_document("html", start + separator.join(parts), 600))
    for at in range(0, 200, 10):
        after = set(split_document("html", start + separator.join([*parts[:at], "New " * 30, *parts[at:]]), 600))
        assert 0 < len(after - before) <= 4 < len(before) / 10


@given(st.lists(st.text("ab |\\.", max_size=40), min_size=3, max_size=30), st.integers(1, 150))
def test_no_piece_of_a_table_is_too_long(cells, size):
    table = markdown_table([cells[at : at + 3] for at in range(0, len(cells), 3)])
    assert all(0 < len(chunk.text) <= size for chunk in split_document("file", table, size))


def test_each_piece_of_a_table_repeats_both_rows_of_its_header():
    header = "| Port | Weekdays | Weekdays |\n| --- | --- | --- |\n| Port | arrives | leaves |\n"
    rows = [f"| Island {n} | {n}:10 | {n}:25 |" for n in range(24)]
    texts = [chunk.text for chunk in split_document("pdf", header + "\n".join(rows), 250)]
    assert len(texts) > 2
    assert all(text.startswith(header) for text in texts)
    assert [row for text in texts for row in text.removeprefix(header).split("\n")] == rows
