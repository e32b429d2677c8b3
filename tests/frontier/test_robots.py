import pytest

from crawler.core.agents import product_token
from crawler.formats.html.directives import robots_directives
from crawler.frontier.robots import Robots, robots_text

BROWSER = "Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/120.0 Safari/537.36"


@pytest.mark.parametrize(
    ("user_agent", "token"),
    [
        ("Rampilo/0.1 (a crawler)", "Rampilo"),
        ("dept-bot", "dept-bot"),
        ("Mozilla/5.0 (compatible; DeptBot/1.0; +https://example.org/bot)", "DeptBot"),
        ("Mozilla/5.0 AppleWebKit/537.36 (KHTML, like Gecko; compatible; DeptBot/2.1) Chrome/120.0", "DeptBot"),
        (f"{BROWSER} DeptBot/1.0", "DeptBot"),
        (BROWSER, "Mozilla"),
        ("", ""),
    ],
)
def test_an_agent_s_name(user_agent, token):
    assert product_token(user_agent) == token


@pytest.mark.parametrize(
    ("named", "is_for_us"),
    [
        ("Rampilo/0.1", True),
        ("rampilo/0.1 (a crawler)  # from the log", True),
        ("Mozilla/5.0 (compatible; Rampilo/0.1)", True),
        ("Rampilo-Images/0.1", False),
        ("Other/0.1", False),
        ("Googlebot, Rampilo", True),
        ("*Rampilo*", True),
        ("* # everybody", True),
        ("Ram", False),
        ("", False),
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_group_may_name_us_as_a_log_does(named, is_for_us, line_end):
    text = line_end.join(["# rules", f"User-agent: {named}", "Disallow: /"])
    assert Robots(text, "Rampilo").allows("http://a.test/page") != is_for_us


def test_a_group_holds_for_an_agent_of_its_family_that_has_none_of_its_own():
    family, own = "User-agent: Dept\nDisallow: /a\n", "User-agent: Dept-News\nDisallow: /b\n"
    assert not Robots(family, "Dept-News").allows("http://a.test/a")
    assert Robots(family + own, "Dept-News").allows("http://a.test/a")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_holds_however_an_editor_saved_it(encoding):
    robots = Robots(robots_text("User-agent: *\r\nDisallow: /νέα\r\n".encode(encoding)), "Rampilo")
    assert not robots.allows("http://a.test/%CE%BD%CE%AD%CE%B1")
    assert robots.allows("http://a.test/other")


@pytest.mark.parametrize(
    ("written", "seconds"), [("2", 2), ("1,5", 1.5), ("10s", 10), ("3 sec. # please", 3), ("x", 0)]
)
def test_a_crawl_delay_as_owners_write_it(written, seconds):
    assert Robots(f"User-agent: *\nCrawl-delay: {written}\nDisallow: /a", "Rampilo").delay == seconds


@pytest.mark.parametrize(("value", "noindex"), [("deptbot: noindex", True), ("otherbot: noindex", False)])
def test_a_tag_may_name_the_user_s_own_agent(value, noindex):
    assert robots_directives(value, "DeptBot") == (noindex, False)
