from crawler.formats.fingerprints import html_content
from crawler.frontier.traps import PATIENCE, Traps, Yield

SITE = "https://a.test"


def walk(traps, pages):
    """Follows a chain as a crawl would, and returns the paths that were fetched."""
    fetched, suspect = [], None
    for path, text in pages:
        if suspect is not None and traps.is_endless(SITE + path, suspect):
            break
        fetched.append(path)
        _, suspect = traps.judge(html_content(SITE + path, "Events", text, None, ""), suspect, None)
    return fetched


def test_a_calendar_is_cut_however_its_months_are_written():
    months = ["January", "Φεβρουαρίου", "marto"]
    pages = ((f"/events?month={n}", f"Nothing in {months[n % 3]} {2000 + n}") for n in range(200))
    assert len(walk(Traps(lambda ids: []), pages)) == PATIENCE + 2


def test_a_listing_that_shows_further_documents_is_not_cut():
    pages = [(f"/news/{n}", f"[More]({SITE}/post/{n})") for n in range(100)]
    assert len(walk(Traps(lambda ids: ids), pages)) == 100


def test_a_visitor_counter_only_delays_the_cut():
    pages = ((f"/events?month={n}", f"Visits: {50_000 + 7 * n}") for n in range(2000))
    assert 200 < len(walk(Traps(lambda ids: []), pages)) < 250


def test_a_growing_path_is_cut_at_its_second_copy():
    pages = [("/a/" + "more/" * n, "The same text") for n in range(50)]
    assert walk(Traps(lambda ids: []), pages) == ["/a/", "/a/more/", "/a/more/more/"]


def test_an_unchanged_page_keeps_its_verdict():
    content = html_content(f"{SITE}/events?month=9", "Events", "Nothing", None, "")
    assert Traps(lambda ids: []).judge(content, None, Yield.NOTHING)[0] == Yield.NOTHING
    assert Traps(lambda ids: []).judge(content, None, None)[0] == Yield.TEXT
