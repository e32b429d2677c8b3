import pytest

from crawler.core.agents import product_token
from crawler.formats.html.directives import robots_directives
from crawler.frontier.robots import Robots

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
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_group_may_name_us_as_a_log_does(named, is_for_us, line_end):
    text = line_end.join(["# rules", f"User-agent: {named}", "Disallow: /"])
    assert Robots(text, "Rampilo").allows("http://a.test/page") != is_for_us


@pytest.mark.parametrize(("value", "noindex"), [("deptbot: noindex", True), ("otherbot: noindex", False)])
def test_a_tag_may_name_the_user_s_own_agent(value, noindex):
    assert robots_directives(value, "DeptBot") == (noindex, False)
