"""When comments are what a page has to say."""

import pytest

from tests.formats.html.test_asides import PROSE, text_of, wordpress

REMARK = f"<p>Answer. {PROSE}</p>"
FLAT = f"<ol class=comments>{f'<li class=comment>{REMARK}</li>' * 7}</ol>"
THREAD = f"<ol class=comments><li class=comment>{REMARK}{FLAT}</li></ol>"
ARTICLE = "<meta property=og:type content=article>"


@pytest.mark.parametrize(
    ("html", "are_kept"),
    [
        (f"<h1>Circuits</h1><p>{PROSE}</p>{THREAD}", True),
        (f"{ARTICLE}<h1><a href=//example.net>Circuits</a></h1><div>by Ann</div>{FLAT}", True),
        (wordpress("page", f"<main><h1>Guest book</h1><div class=entry-content></div>{FLAT}</main>"), True),
        (f"<h1>Circuits</h1><div>{PROSE}</div>{FLAT}", False),
        (f"{ARTICLE}<h1>Circuits</h1><p>{PROSE}</p>{THREAD}", False),
        (wordpress("single single-post", f"<h1>A picture</h1><div class=entry-content></div>{THREAD}"), False),
    ],
)
def test_a_thread_or_a_page_of_nothing_else_keeps_its_comments(html, are_kept):
    assert ("Answer" in text_of(html)) is are_kept
