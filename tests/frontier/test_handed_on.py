import pytest

from crawler.formats.fingerprints import html_content
from crawler.frontier.handed_on import fixed_links, lead_alike

SITE = "https://a.test"


def are_alike(first, second, *, strictly=False):
    """Each page is given by its path and its links."""
    pages = [
        html_content(SITE + path, "Notice", " ".join(f"[Here]({SITE}{link})" for link in links), None, "")
        for path, *links in (first.split(), second.split())
    ]
    return fixed_links(pages[0]) == fixed_links(pages[1]) and lead_alike(*pages, strictly=strictly)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("/show?id=7&item=1 /list?item=1", "/show?id=7&item=2 /list?item=2"),
        ("/show?id=7&item=1 /list?item=1 /show?id=8&item=1", "/show?id=7&item=2 /list?item=1 /show?id=8&item=2"),
        ("/show?id=7 /list", "/show?id=7&back=3 /list?page=3"),
        ("/news/7-exams /news /news/8-fees /news", "/students/7-exams /news /students/8-fees /students"),
    ],
    ids=["a menu item", "beside a fixed link to one of them", "a pager's place", "a menu's folder"],
)
def test_a_view_hands_on_parts_of_its_url(first, second):
    assert are_alike(first, second)
    assert not are_alike(first, second, strictly=True)


def test_even_a_short_page_may_differ_in_its_return_address():
    assert are_alike("/node/7 /login?to=node%2F7", "/exams /login?to=https://a.test/exams", strictly=True)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("/lab?group=1 /class/ECE11/index.php", "/lab?group=2 /class/ECE12/index.php"),
        ("/2025/hours /2025/hours.jpg", "/2026/hours /2026/hours.jpg"),
        ("/?e=1 /files?dir=/exams/forms", "/?e=2 /files?dir=/fees/forms"),
        ("/lab/1 /apply/1", "/lab/2 /apply/2"),
        ("/lab?group=1 /get?id=71", "/lab?group=2 /get?id=72"),
    ],
    ids=["a folder", "a picture", "a path in a query", "a page", "an id"],
)
def test_links_to_other_things_are_not_handed_on(first, second):
    assert not are_alike(first, second)
