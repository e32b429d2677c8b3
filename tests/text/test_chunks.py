from hypothesis import given
from hypothesis import strategies as st

from crawler.text.chunks import split_document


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
