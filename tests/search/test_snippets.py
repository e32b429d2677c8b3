from crawler.search.query import Query
from crawler.search.snippets import snippet
from crawler.text.folding import folded_words

FILLER = "plenigaĵo " * 60


def test_folding_keeps_esperanto_letters_apart():
    assert " ".join(folded_words("Ŝi si, ĈU c\u0302u; Ωδείο-ΟΔΌΣ_x")) == "sxi si cxu cxu ωδειο οδοσ x"


def test_the_passage_with_most_words_is_chosen():
    found = snippet(f"ĉevalo {FILLER}\n\n## Blanka\n\n| Ĉevalo | kuras |\n{FILLER}", Query.parse("cxevalo blanka"))
    assert [text for text, match in found.parts if match] == ["Blanka", "Ĉevalo"]
    assert "plenigaĵo Blanka Ĉevalo kuras plenigaĵo" in found.text
    assert found.text.startswith("…plenigaĵo ")
    assert found.text.endswith(" plenigaĵo…")


def test_a_match_in_the_title_alone_shows_the_beginning():
    assert snippet("# Short text.", Query.parse("title")).parts == [("Short text.", False)]
    assert snippet("", Query.parse("title")).parts == []
