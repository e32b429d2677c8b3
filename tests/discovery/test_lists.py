import pytest

from crawler.core.model import Role, State
from crawler.discovery.lists import failure_state, may_lead_away


@pytest.mark.parametrize(
    ("role", "worked_lately", "answer", "state"),
    [
        (Role.SITEMAP, False, 404, State.GONE),
        (Role.SITEMAP, True, 404, State.FAILED),
        (Role.SITEMAP, False, 403, State.FAILED),
        (Role.GUESS, False, 404, State.SKIPPED),
        (Role.GUESS, False, "page", State.SKIPPED),
        (Role.GUESS, True, "page", State.FAILED),
        (Role.API, True, 403, State.SKIPPED),
        (Role.API, True, "page", State.FAILED),
    ],
)
def test_where_a_list_stands_that_gave_none(role, worked_lately, answer, state):
    assert failure_state(role, worked_lately=worked_lately, gone=answer == 404, is_page=answer == "page") is state


@pytest.mark.parametrize(
    ("role", "target", "expected"),
    [
        (Role.SITEMAP, "https://cdn.test/7f3a", True),
        (Role.GUESS, "https://cdn.test/site/sitemap.xml?signature=1", True),
        (Role.GUESS, "https://new-owner.test/", False),
        (Role.API, "https://cdn.test/posts.xml", False),
    ],
)
def test_which_list_is_followed_to_another_host(role, target, expected):
    assert may_lead_away(role, target) is expected
