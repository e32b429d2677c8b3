"""A line that many pages have is watched on the one that loses or gets it, unless that catches up with the frame."""

import pytest

from crawler.changes.lone_edits import lone_edits
from crawler.changes.places import Line
from crawler.changes.turnover import Revisit


def edited(*pages, is_whole=True):
    """Each page is its old and its new lines, a letter for each. The first is the start page."""

    def revisit(number, page):
        old, new = ([Line(0, text, "", 1, None) for text in side] for side in page.split("/"))
        return Revisit(number, old, new, None, number == 0, False)

    return sorted(lone_edits([revisit(*each) for each in enumerate(pages)], is_whole=is_whole))


@pytest.mark.parametrize("page", ["sa/sb", "sa/s", "s/sa"])
def test_a_status_is_swapped_dropped_or_added(page):
    assert edited("s/s", page, *["sa/sa", "sb/sb", "s/s"] * 2) == [1]


def test_a_page_that_is_read_late_has_not_edited_the_frame():
    assert edited("y/y", "x/y", "y/y", "y/y", is_whole=False) == []
    assert edited("/", "x/y", "y/y", "/", "/") == []
    assert edited("/", "/y", "y/y", "/", "/", is_whole=False) == []


def test_nor_has_one_whose_cache_is_renewed_first_or_last():
    assert edited("/", "x/", *["x/x"] * 6) == edited("y/y", "/y", *["y/y"] * 6) == []
    assert edited("x/y", "x/y", *["x/x", "y/y"] * 3) == []


def test_what_many_pages_swap_is_not_their_own():
    assert edited("/", *["a/b", "b/a"] * 3, *["a/a", "b/b"] * 9) == []
