import pytest

from crawler.net.cookies import Cookies, cookie_line, merged

SITE = "http://a.test"


def cookie(text):
    name, value = text.removeprefix("!").split("=")
    return b"#HttpOnly_" * text.startswith("!") + cookie_line("a.test", name, value, subdomains=False, secure=False)


def visit(cookies, site, path, *, known=False):
    """Follows the redirects as the frontier does. Returns each request: its path, and its cookies' names."""
    requests = []
    while path and len(requests) < 9:
        sent = cookies.for_page(SITE + path, only_redirected_to=bool(requests) and not known)
        names = [line.split(b"\t")[5].decode() for line in sent]
        requests.append("+".join([path, *names]))
        status, target, given = site(path, names)
        held = given and list(dict.fromkeys([*sent, cookie(given)]))
        if not cookies.page_answered(SITE + path, status, target and SITE + target, sent, held):
            path = target
    return " ".join(requests)


def switch(path, names):
    return (302, "/", "lang=en") if path == "/en" else (200, None, "seen=1")


def download(path, names):
    return (302, "/file", "ticket=1") if path == "/get" else (200 if names or path == "/" else 403, None, None)


def check_in_place(path, names):
    return (200, None, None) if names or path == "/free" else (302, path, "check=1")


def shared_gate(path, names):
    if path == "/gate":
        return 302, "/", "consent=1"
    return (200, None, None) if names or path == "/free" else (302, "/gate", None)


@pytest.mark.parametrize(
    ("site", "known", "visits"),
    [
        (switch, True, ["/", "/en /", "/a"]),
        (download, False, ["/get /file+ticket", "/"]),
        (download, True, ["/", "/get /file /file+ticket", "/"]),
        (check_in_place, True, ["/ /+check", "/a+check"]),
        (check_in_place, True, ["/free", "/ /+check", "/a /a+check"]),
        (shared_gate, True, ["/ /gate /+consent", "/a+consent"]),
        (shared_gate, True, ["/free", "/ /gate /+consent", "/a /a+consent", "/free"]),
    ],
)
def test_which_cookies_pages_are_asked_with(site, known, visits):
    cookies = Cookies()
    assert [visit(cookies, site, each.split()[0].partition("+")[0], known=known) for each in visits] == visits


def test_a_page_renews_a_login_and_changes_no_preference():
    cookies = Cookies()
    cookies.login = [cookie("!id=1"), cookie("lang=el")]
    cookies.page_answered(f"{SITE}/en", 200, None, (), [cookie("!id=2"), cookie("lang=en"), cookie("!other=1")])
    assert cookies.login == [cookie("!id=2"), cookie("lang=el")]


def test_an_answer_changes_only_the_cookies_that_it_names():
    kept, old, deleted, meanwhile, new = map(cookie, ("a=1", "b=1", "c=1", "d=1", "b=2"))
    assert merged([kept, old, deleted, meanwhile], [kept, old, deleted], [kept, new]) == [kept, meanwhile, new]
