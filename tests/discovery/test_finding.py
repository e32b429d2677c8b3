import pytest

from crawler.discovery.finding import Leads

FEED, COURSES = "https://example.org/feed/", "https://example.org/?feed=atom&post_type=course"


def test_a_feed_is_the_sites_when_the_home_page_or_three_others_name_it():
    leads = Leads()
    leads.note_feeds([FEED, "https://example.org/comments/feed/"], on_home=True)
    for number in range(3):
        assert leads.feeds == [FEED]
        leads.note_feeds(["https://example.org/news.rss", f"https://example.org/{number}/feed/"], on_home=False)
    assert leads.feeds == [FEED, "https://example.org/news.rss"]


def test_a_site_with_a_feed_for_everything_has_three_read():
    leads = Leads()
    leads.note_feeds([f"{FEED}{number}" for number in range(500)], on_home=True)
    assert len(leads.wanted_feeds()) == 3


@pytest.mark.parametrize(
    ("api", "wanted"),
    [
        pytest.param({"api_types": set()}, [COURSES, FEED], id="no API"),
        pytest.param({"api_roots": {"/"}}, [], id="its types are not known yet"),
        pytest.param({"api_roots": {"/"}, "api_types": {"post", "course"}}, [], id="it lists all"),
        pytest.param({"api_roots": {"/"}, "api_types": {"post"}}, [COURSES], id="it leaves a type out"),
        pytest.param({"api_roots": {"/"}, "api_types": set(), "api_is_closed": True}, [COURSES, FEED], id="closed"),
    ],
)
def test_feeds_fill_the_gaps_of_an_api(api, wanted):
    assert Leads(feeds=[FEED], feeds_by_type={"course": COURSES}, **api).wanted_feeds() == wanted
