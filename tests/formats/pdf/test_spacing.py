import pytest

from tests.pdf_files import pages_of, text


def letter_by_letter(words, gap):
    shown = f" {-gap} ".join(f"({letter})" for letter in words)
    return f"BT /F 10 Tf 40 200 Td [{shown}] TJ ET ".encode()


@pytest.mark.parametrize("gap", [160, 250, 330])
def test_letters_that_a_style_spaces_are_words(gap):
    assert pages_of(letter_by_letter("DECIDES WITH ONE VOICE", gap)) == ["DECIDES WITH ONE VOICE"]


def test_so_are_letters_with_typed_spaces():
    assert pages_of(text(40, 100, "The senate  d e c i d e s  as follows.")) == ["The senate decides as follows."]


@pytest.mark.parametrize("line", ["Choose a b c d", "Groups A o B o C", "Rooms 1 4 7 9", "He is in it to a T"])
def test_letters_and_words_that_stand_alone_stay_apart(line):
    assert pages_of(text(40, 100, line)) == [line]
