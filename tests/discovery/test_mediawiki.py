import json

import pytest

from crawler.discovery.entries import Coverage, Entry
from crawler.discovery.mediawiki import is_recent_changes, read_recent_changes, recent_changes_url

WIKI, MAY_FIRST = "https://example.org", 1714521600
API = recent_changes_url(f"{WIKI}/w/index.php?title=Speciala%C4%B5o:Lastaj_%C5%9Dan%C4%9Doj&feed=atom")


def answer(*changes, path="/wiki/$1", **more):
    rows = [{"type": "edit", "ns": 0, "timestamp": "2024-05-01T00:00:00Z"} | change for change in changes]
    return json.dumps({"query": {"general": {"articlepath": path}, "recentchanges": rows}} | more).encode()


def test_the_api_lies_beside_the_feed_of_a_wiki_and_of_nothing_else():
    assert API.startswith(f"{WIKI}/w/api.php?") and is_recent_changes(API)
    assert recent_changes_url(f"{WIKI}/index.php?title=Page&feed=atom&action=history") is None
    assert recent_changes_url(f"{WIKI}/index.php?format=feed&type=atom") is None


@pytest.mark.parametrize("path", ["/wiki/$1", "/index.php/$1", "/index.php?title=$1"])
def test_a_title_becomes_the_url_that_the_wiki_links_to(path):
    news = read_recent_changes(answer({"title": "Ĉu A/B & C (1:2)?"}, path=path), API)
    assert news.pages == [Entry(WIKI + path.replace("$1", "%C4%88u_A/B_%26_C_(1:2)%3F"), MAY_FIRST)]
    assert (news.coverage, news.older) == (Coverage.RECENT, None)


def test_only_articles_are_taken_and_the_rest_is_news_about_known_pages():
    body = answer(
        {"title": "A"},
        {"title": "A", "timestamp": "2024-04-01T00:00:00Z"},
        {"title": "Talk:A", "ns": 1},
        {"title": "Old", "type": "log", "logparams": {"target_ns": 0, "target_title": "New"}},
        {"type": "log", "actionhidden": ""},
    )
    known_only = {"A": False, "Talk:A": True, "Old": True, "New": False}
    expected = [Entry(f"{WIKI}/wiki/{title}", MAY_FIRST, if_known=only) for title, only in known_only.items()]
    assert read_recent_changes(body, API).pages == expected


def test_older_changes_go_on_from_the_position_given():
    second = read_recent_changes(answer(**{"continue": {"rccontinue": "2024|7"}}), API).older
    third = read_recent_changes(answer(**{"continue": {"rccontinue": "2023|3"}}), second).older
    assert third == f"{API}&rccontinue=2023%7C3"


@pytest.mark.parametrize("body", [b"", b"<html>", b'{"error": {"code": "readapidenied"}}', answer({"title": 5})])
def test_what_is_no_list_of_changes(body):
    assert read_recent_changes(body, API) is None
