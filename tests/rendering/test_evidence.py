import pytest

from crawler.formats.html.page import read_page
from crawler.net.browser.messages import Miss, Rendered
from crawler.rendering.evidence import gain_of, miss_key, rendering_of, telling_miss

URL = "https://www.a.test/page"


def words(count, stem="word"):
    return "<p>" + " ".join(f"{stem}{number}" for number in range(count)) + "</p>"


def page(main, title="Course"):
    return read_page(f"<title>{title}</title><main><h1>{title}</h1>{main}</main>", URL)


@pytest.mark.parametrize(
    ("shown", "counts", "hides_more"),
    [
        (words(100), False, False),
        (words(100) + words(5), False, False),
        (words(100) + "<p>Updated 12/03/2027</p>", False, False),
        (words(100) + '<p><a href="https://other.test/share">word1</a></p>', False, False),
        (words(100) + "<p>Mondays in room B4</p>", True, False),
        (words(100) + "<p>word7 word3 word9</p><p>word7 word4 word8</p>", True, False),
        (words(100) + "".join(f"<p>word{n} word{n + 1} Permalink</p>" for n in range(0, 50, 5)), False, False),
        ("<p>" + " ".join(f"word{n}" for n in reversed(range(100))), False, False),
        (words(100) + "<p>dean@a.test</p>", True, False),
        (words(100) + '<p><a href="/more">word1</a></p>', True, False),
        (words(20) + "<p>Showing ten of many entries</p>", False, True),
        (words(60, "other"), True, False),
    ],
)
def test_gain(shown, counts, hides_more):
    gain = gain_of(page(words(100)), page(shown), lambda url: "a.test" in url)
    assert (gain.counts, gain.hides_more) == (counts, hides_more)


API_DOWN = Miss("https://api.a.test/page?t=1", "HTTP 500", True, False)
API_REFUSES = Miss("https://api.a.test/page", "HTTP 403", False, False)
NO_DATA = Miss("https://www.a.test/page.md", "HTTP 404", False, False)
TRACKER = Miss("https://tracker.test/t.js", "forbidden by robots.txt", False, True)
FOREIGN_API = Miss("https://cms.test/entries", "cannot connect", True, False)
LONG, EDITED, ERROR = words(100), words(100) + "<p>And more.</p>", "<p>Something went wrong.</p>"


@pytest.mark.parametrize(
    ("before", "missed_before", "now", "miss", "has_data", "fails"),
    [
        (None, [], ERROR, API_DOWN, True, True),
        (None, [], ERROR, FOREIGN_API, False, True),
        (None, [], ERROR, NO_DATA, False, True),
        (None, [], words(5), NO_DATA, True, False),
        (None, [], words(5), TRACKER, False, False),
        (None, [], LONG, API_DOWN, True, False),
        (LONG, [], LONG, API_DOWN, True, False),
        (LONG, [], EDITED, API_DOWN, True, True),
        (LONG, [], EDITED, API_REFUSES, True, True),
        (LONG, [], EDITED, FOREIGN_API, True, True),
        (LONG, [], EDITED, TRACKER, True, False),
        (LONG, [], words(80), NO_DATA, True, True),
        (LONG, [API_DOWN], EDITED, API_DOWN, True, False),
        (LONG, [TRACKER], words(80), TRACKER, True, False),
        (LONG, [API_DOWN], ERROR, API_DOWN, True, True),
    ],
)
def test_a_failed_request_counts_where_it_shows(before, missed_before, now, miss, has_data, fails):
    earlier = before and rendering_of(Rendered("", misses=missed_before), page(before))
    added = gain_of(page(""), page(now), bool).added
    found = telling_miss(URL, Rendered("", misses=[miss], has_data=has_data), page(now), added, earlier)
    assert found == (miss if fails else None)


def test_a_request_that_other_pages_do_without_holds_no_edit_back():
    earlier, rendered = rendering_of(Rendered(""), page(LONG)), Rendered("", misses=[FOREIGN_API], has_data=True)
    assert telling_miss(URL, rendered, page(EDITED), 100, earlier, {miss_key(FOREIGN_API)}) is None


@pytest.mark.parametrize(("miss", "fails"), [(NO_DATA, False), (API_DOWN, True)])
def test_not_found_is_believed_unless_the_server_failed(miss, fails):
    earlier = rendering_of(Rendered(""), page(LONG))
    assert bool(telling_miss(URL, Rendered("", misses=[miss]), page("", "Page not found"), 3, earlier)) == fails
