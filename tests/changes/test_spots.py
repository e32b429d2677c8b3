import pytest

from crawler.changes.noise import Evidence, sort_differences
from crawler.changes.refetch import is_settled
from crawler.changes.spots import REMEMBERED_DAYS, movement, recall, remember
from crawler.core.model import DAY
from tests.changes.pages import page


def pages(texts):
    return [page("Welcome", *text.split("\n"), "Goodbye") for text in texts]


def added(old, *readings):
    """The lines that are reported when a page that showed `old` is read so many times."""
    stored, *fresh = pages([old, *readings])
    edits = sort_differences(stored, fresh[-1], Evidence(movement(fresh).spots)).edits
    return [line for hunk in edits for line in hunk.added or [f"without {hunk.removed}"]]


def test_only_the_number_that_moves_is_noise():
    assert added("Due 12/02 · Id 1", *(f"Due 12/02 · Id {n}" for n in (7, 8, 9))) == []
    assert added("Due 12/02 · Id 1", *(f"Due 19/02 · Id {n}" for n in (7, 8, 9))) == ["Due 19/02 · Id 9"]


@pytest.mark.parametrize("fees", [(105, 100, 105, 105, 105), (100, 100, 105, 105, 105), (105, 100, 105, 100, 105)])
def test_stale_answers_teach_nothing_of_a_number(fees):
    assert added("Fee: 100", *(f"Fee: {fee}" for fee in fees)) == ["Fee: 105"]


def test_one_stale_answer_teaches_nothing_of_a_line():
    assert added("We are open", "Closed today", "We are open", "Closed today", "Closed today") == ["Closed today"]


@pytest.mark.parametrize("notice", [page("Virhe", title=""), page("Please try again later")])
def test_a_notice_between_the_readings_teaches_nothing(notice):
    readings = pages(f"The fee is 5 euros\nId {n}" for n in (7, 8, 9))
    assert movement([each for reading in readings for each in (reading, notice)]) == movement(readings)


def test_one_live_row_does_not_silence_its_table():
    readings = [f"| Seats | 6 |\n| Rooms | 2 |\n| Seats | {n} |" for n in (7, 8, 9)]
    assert added("| Seats | 5 |\n| Rooms | 2 |\n| Seats | 1 |", *readings) == ["| Seats | 6 |"]


QUOTES = ("Know thyself", "Less is more", "Time flies")


def test_an_edit_beside_a_random_quotation_is_shown_without_it():
    assert added("Shop open today\nNever again", *(f"Shop open today\n{quote}" for quote in QUOTES)) == []
    assert added("Shop open today\nNever again", *(f"Shop shut today\n{q}" for q in QUOTES)) == ["Shop shut today"]
    assert added("Shop open today\nNever again", *QUOTES) != []


def test_a_rotating_word_does_not_hide_an_edit_in_its_line():
    def greetings(fee):
        return [f"{word}, the fee is {fee} euros" for word in ("Hello", "Hi", "Hey")]

    assert added("Hello, the fee is 100 euros", *greetings(100)) == []
    assert added("Hello, the fee is 100 euros", *greetings(150)) == ["Hey, the fee is 150 euros"]


def test_an_item_that_is_replaced_in_a_shuffled_list_is_an_edit():
    orders = ["Chess\nDrama\nChoir", "Choir\nChess\nDrama", "Drama\nChoir\nChess", "Choir\nDrama\nChess"]
    assert added("Chess\nChoir\nDrama", *orders) == []
    assert added("Chess\nRugby\nDrama", *orders) == ["Choir", "without ['Rugby']"]


def test_what_was_learnt_expires_and_what_was_borrowed_sooner():
    stored = remember({}, ["own"], ["borrowed"], 0)
    assert [set(recall(stored, days * DAY)) for days in (1, 2, REMEMBERED_DAYS + 1)] == [
        {"own", "borrowed"},
        {"own"},
        set(),
    ]


@pytest.mark.parametrize(
    ("readings", "swapped", "settled"),
    [("aa", False, True), ("ab", False, False), ("abb", False, False), ("abaaa", False, True), ("aaaaaa", True, False),
     ("aaaaaaa", True, True), ("ab" * 6, False, True)],
)  # fmt: skip
def test_when_a_page_has_been_read_often_enough(readings, swapped, settled):
    assert is_settled(pages(readings), Evidence(), swapped=swapped) == settled
