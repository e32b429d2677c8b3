import pytest

from crawler.core.model import DAY, State
from crawler.store.listings import Known, Listing, is_news, merge_listing

VISIT = 20_000 * DAY + DAY / 2
BEFORE, AFTER = VISIT - 60, VISIT + 60
NOTHING = Listing(None, None, None, None, is_listed=False, in_library=False)
KNOWN = Known(State.DONE, VISIT, lastmod=VISIT - 600, listed=None, in_library=None, library_size=7)


@pytest.mark.parametrize(
    ("listing", "known", "expected"),
    [
        pytest.param({"is_listed": True}, {}, False, id="merely listed"),
        pytest.param({"modified": AFTER}, {}, True, id="edited"),
        pytest.param({"republished": AFTER}, {}, True, id="published anew"),
        pytest.param({"republished": BEFORE}, {}, False, id="published after its lastmod, but before our visit"),
        pytest.param({"size": 8}, {}, True, id="replaced in place"),
        pytest.param({"size": 7}, {}, False, id="the same size"),
        pytest.param({"size": 8}, {"library_size": None}, False, id="a first size"),
        pytest.param({"is_listed": True}, {"state": State.GONE}, True, id="back in the sitemap"),
        pytest.param({"is_listed": True}, {"state": State.GONE, "listed": 1}, False, id="a dead entry"),
        pytest.param({"modified": VISIT - 600}, {"state": State.GONE}, True, id="listed before it was served"),
        pytest.param({"modified": VISIT - 2 * DAY}, {"state": State.GONE}, False, id="still dead after a day"),
    ],
)
def test_what_is_news(listing, known, expected):
    assert is_news(NOTHING._replace(**listing), KNOWN._replace(**known), now=VISIT + DAY) is expected


def test_a_list_without_dates_hides_nothing_of_another():
    listings, dated = {}, Listing(AFTER, BEFORE, BEFORE, 7, is_listed=False, in_library=True)
    for listing in (dated, NOTHING._replace(is_listed=True)):
        merge_listing(listings, 1, listing)
    assert listings == {1: dated._replace(is_listed=True)}
