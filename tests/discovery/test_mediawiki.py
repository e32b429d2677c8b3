import json

import pytest

from crawler.discovery.entries import Coverage, Entry
from crawler.discovery.mediawiki import api_urls, is_list, read_list

WIKI, MAY_FIRST = "https://example.org", 1714521600
API, ARTICLES = api_urls(f"{WIKI}/w/index.php?title=Speciala%C4%B5o:Lastaj_%C5%9Dan%C4%9Doj&feed=atom")


def answer(*changes, path="/wiki/$1", **more):
    rows = [{"type": "edit", "ns": 0, "timestamp": "2024-05-01T00:00:00Z"} | change for change in changes]
    return json.dumps({"query": {"general": {"articlepath": path}, "recentchanges": rows}} | more).encode()


def test_the_api_lies_beside_the_feed_of_a_wiki_and_of_nothing_else():
    assert API.startswith(f"{WIKI}/w/api.php?") and is_list(API)
    assert api_urls(f"{WIKI}/index.php?title=Page&feed=atom&action=history") == []
    assert api_urls(f"{WIKI}/index.php?format=feed&type=atom") == []


@pytest.mark.parametrize("path", ["/wiki/$1", "/index.php/$1", "/index.php?title=$1"])
def test_a_title_becomes_the_url_that_the_wiki_links_to(path):
    news = read_list(answer({"title": "Ĉu A/B & C (1:2)?"}, path=path), API)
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
    assert read_list(body, API).pages == expected


def test_older_changes_go_on_from_the_position_given():
    second = read_list(answer(**{"continue": {"rccontinue": "2024|7"}}), API).older
    third = read_list(answer(**{"continue": {"rccontinue": "2023|3"}}), second).older
    assert third == f"{API}&rccontinue=2023%7C3"


def test_the_list_of_articles_goes_on_from_the_title_given():
    query = {"general": {"articlepath": "/wiki/$1"}, "allpages": [{"ns": 0, "title": "A B"}]}
    first = read_list(json.dumps({"query": query, "continue": {"apcontinue": "C_&_D"}}).encode(), ARTICLES)
    assert (first.pages, first.coverage) == ([Entry(f"{WIKI}/wiki/A_B")], Coverage.PUBLISHED)
    assert first.sitemaps == [Entry(f"{ARTICLES}&apcontinue=C_%26_D")]
    assert read_list(json.dumps({"query": query}).encode(), first.sitemaps[0].url).sitemaps == []


@pytest.mark.parametrize("body", [b"", b"<html>", b'{"error": {"code": "readapidenied"}}', answer({"title": 5})])
def test_what_is_no_list_of_changes(body):
    assert read_list(body, API) is None
