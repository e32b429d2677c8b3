"""Which differences in a box a rotation explains."""

import pytest

from crawler.changes.sidebars import rotating_boxes, without_rotation
from crawler.formats.fingerprints import html_content
from crawler.formats.html.frame import TOO_FEW_PAGES
from crawler.formats.html.page import read_page
from tests.formats.html.test_asides import TEXT


def with_aside(html):
    read = read_page(f"<main>{TEXT}</main><aside>{html}</aside>", "https://example.org/a")
    return html_content("https://example.org/a", "", read.text, None, read.written_links, read.margins)


def page(*posts, folder="posts"):
    items = "".join(f"<li><a href=/{folder}/{n}>Minutes of the meeting, number {n}</a>" for n in posts)
    return with_aside(f"<h3>See also</h3><ul>{items}</ul>")


def is_explained(old, new, frame):
    before, after = without_rotation(old, new, frame)
    return before.text == after.text


@pytest.fixture(scope="module")
def frame():
    return rotating_boxes([(page(n, n + 1).margins, page(n + 2, n + 3).margins) for n in range(4)], [])


def test_links_that_move_between_pages_rotate_however_alike_they_read(frame):
    assert is_explained(page(1, 2), page(7, 1, 8), frame)


def test_another_target_under_the_same_words_is_an_edit(frame):
    assert not is_explained(page(1, 2), page(1, 2, folder="files"), frame)


@pytest.mark.parametrize("frame", [set(), {TOO_FEW_PAGES}])
def test_without_that_evidence_a_like_link_is_an_edit(frame):
    assert not is_explained(page(1, 2), page(1, 3), frame)
