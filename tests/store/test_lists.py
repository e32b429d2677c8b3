import pytest

from crawler.core.model import Role, State
from crawler.store.lists import REDIRECT, ListRow, is_asked_again


def row(role=Role.GUESS, state=State.SKIPPED, reason="HTTP 404", *, links=False, origin=1):
    return ListRow(1, origin, role, state, 0, reason, 1.0, links)


WORKING, MOVED = row(state=State.DONE, reason=None, links=True), row(reason=REDIRECT, links=True)


@pytest.mark.parametrize(
    ("own", "target", "expected"),
    [
        pytest.param(WORKING, None, True, id="it works"),
        pytest.param(row(links=True), None, True, id="it worked before"),
        pytest.param(row(Role.SITEMAP, State.GONE), None, True, id="promised"),
        pytest.param(row(Role.API, reason="HTTP 401"), None, True, id="a closed API"),
        pytest.param(row(), None, False, id="a wrong guess"),
        pytest.param(MOVED, WORKING, False, id="its target is asked itself"),
        pytest.param(MOVED, row(links=True), True, id="its target has stopped working"),
        pytest.param(MOVED, WORKING._replace(origin=2), True, id="its target on a CDN may expire"),
    ],
)
@pytest.mark.parametrize("on_start_site", [False, True])
def test_which_lists_a_quick_revisit_asks_on_a_site_that_has_one(own, target, expected, on_start_site):
    assert is_asked_again(own, target, on_start_site=on_start_site, site_has_list=True) is expected


@pytest.mark.parametrize(
    ("reason", "on_start_site", "site_has_list", "expected"),
    [
        ("HTTP 404", True, False, True),
        ("HTTP 403", True, True, True),
        ("HTTP 404", False, False, False),
        ("HTTP 403", False, False, False),
    ],
)
def test_a_guess_that_never_worked_is_repeated_only_on_a_start_site(reason, on_start_site, site_has_list, expected):
    again = is_asked_again(row(reason=reason), None, on_start_site=on_start_site, site_has_list=site_has_list)
    assert again is expected
