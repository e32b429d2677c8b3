import pytest

from crawler.config.rules import Rules, SiteRules, parse_rules
from crawler.config.sites_file import parse_sites
from crawler.core.errors import WrongUsage
from crawler.core.urls import normalize


def of_arguments(**given):
    return SiteRules(parse_rules(given))


def of_file(text, subdomains=False, **common):
    sites = [(seed.url, rules) for seed, rules in parse_sites(text, "sites.toml")]
    return SiteRules(parse_rules(common), sites, subdomains=subdomains)


@pytest.mark.parametrize(
    ("pattern", "url", "matches"),
    [
        ("/old/", "a.test/old/x", True),
        ("/old/", "a.test/new/old/", False),
        ("/old/", "a.test/Old/", False),
        ("/*?print=", "a.test/a/b?print=1", True),
        ("*.pdf$", "a.test/a.pdf", True),
        ("*.pdf$", "a.test/a.pdf?x", False),
        ("/a$", "a.test/a/", False),
        ("/a*a$", "a.test/a", False),
        ("/σπουδές/", "a.test/%CF%83%CF%80%CE%BF%CF%85%CE%B4%CE%AD%CF%82/x", True),
        ("/%ce%bd%ce%ad%ce%b1/", "a.test/νέα/", True),
        ("/οδηγός σπουδών", "a.test/οδηγός σπουδών.pdf", True),
        ("/a,b/", "a.test/a,b/", True),
        ("/x/, /y/", "a.test/y/", True),
        ("/x/,b.test", "b.test/any", True),
        ("b.test", "www.b.test:8080/any", True),
        ("b.test", "lab.b.test/", False),
        ("https://b.test/forum/", "b.test/forum/1", True),
        ("b.test/forum/", "a.test/forum/1", False),
        ("ĉeĥio.test", "ĉeĥio.test/a", True),
        ("/" + "*a" * 30 + "b", "a.test/" + "a" * 2000, False),
        ("", "a.test/", False),
    ],
)
def test_patterns(pattern, url, matches):
    assert bool(of_arguments(exclude=pattern).excluding(normalize(f"http://{url}"))) == matches


def test_an_include_that_names_a_host_leaves_the_others_whole():
    rules = of_arguments(include="a.test/docs/")
    assert [rules.includes(f"http://{url}") for url in ("a.test/docs/1", "a.test/x", "b.test/x")] == [True, False, True]


SITES = """
[[site]]
url = "https://a.test/one/"
include = ["/one/", "/news/"]
content = "div.one"

[[site]]
url = "https://www.a.test/two/"
include = "/two/"
content = "div.two"
remove = [".promo"]
render = "always"

[[site]]
url = "b.test"
exclude = ["/old/", "c.test"]
file_hosts = ["cdn.test"]
"""


def test_each_site_has_its_own_rules_over_the_common_ones():
    rules = of_file(SITES, exclude="/tmp/", remove=".ad", render="never")
    assert [rules.includes(f"https://a.test/{path}/") for path in ("one", "two", "news", "x")] == [1, 1, 1, 0]
    two = rules.of("http://a.test/two/x")
    assert (two.content, two.remove, two.render) == ("div.two", (".promo", ".ad"), "always")
    assert (rules.of("https://a.test/one/x").content, rules.of("https://b.test/").render) == ("div.one", "never")
    excluded = ["b.test/old/", "b.test/tmp/", "c.test/", "a.test/old/", "lab.b.test/old/"]
    assert [rules.excluding(f"http://{url}") for url in excluded] == ["/old/", "/tmp/", "c.test", None, None]
    assert of_file(SITES, subdomains=True).excluding("http://lab.b.test/old/") == "/old/"


def test_an_empty_value_is_no_rule():
    assert (
        parse_rules(dict.fromkeys(("include", "exclude", "content", "remove", "render", "file_hosts"), "")) == Rules()
    )


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('exlude = ["/a/"]', "line 6, exlude: unknown key"),
        ('exclude = ["old/"]', "line 6, exclude: 'old/' must start with /"),
        ("include = [3]", "line 6, include: it must be a string, or a list"),
        ('content = ["a", "b"]', "line 6, content: it must be a string$"),
        ('content = "div["', "line 6, content: "),
        ('render = "yes"', "line 6, render: unknown value 'yes'"),
        ('file_hosts = ["a b"]', "line 6, file_hosts: 'a b' is not a host name"),
        ("exclude = [/a/]", "not valid TOML.*line 6"),
        ("[[site]]", "line 6, url: each site needs one"),
        ("[[sites]]", "unknown key 'sites'"),
    ],
)
def test_a_mistake_is_named_with_its_place(line, message):
    with pytest.raises(WrongUsage, match=f"sites.toml.*{message}"):
        parse_sites(f'[[site]]\nurl = "a.test"\n\n[[site]]\nurl = "b.test"\n{line}\n', "sites.toml")
