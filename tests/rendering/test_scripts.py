import pytest

from crawler.rendering.scripts import is_shell, is_unwritten, kind_of, scripts_of

APP = '<script src="/app.js"></script>'
MENU = '<nav><a href="/">Home</a></nav>'


@pytest.mark.parametrize(
    ("html", "may_add"),
    [
        ("<p>No script</p>", False),
        ('<script>var ajax = {"nonce": "1f"};</script>', False),
        ('<script type="application/ld+json">{"text": "innerHTML"}</script>', False),
        ('<script type="text/template" src="/row.html"></script>', False),
        ('<script>location.href = "/el/"</script>', False),
        ("<script>fetch('/count')</script>", False),
        ("<script>document.write('Open today')</script>", True),
        ("<script>if (a < b) list.append(row)</script>", True),
        ("<script type=module>import './app.js'</script>", True),
        ("<SCRIPT LANGUAGE=JavaScript SRC=menu.js></SCRIPT>", True),
        ("<script src='/unclosed.js'>", True),
    ],
)
def test_scripts_that_could_add_something(html, may_add):
    assert (scripts_of(html) is not None) == may_add


def test_a_scripts_address_follows_the_base():
    html = '<base href="/app/"><script data-src="x" src="main.js?a=1&amp;b=2"></script>'
    assert scripts_of(html).urls(html, "https://a.test/deep/page") == ["https://a.test/app/main.js?a=1&b=2"]


@pytest.mark.parametrize(
    ("body", "text", "shell", "unwritten"),
    [
        (f'{MENU}<div id="root"></div>', "", True, True),
        (f"{MENU}<app-root>\n</app-root>", "", True, True),
        ('<h1>Shop</h1><div id="app"></div>', "# Shop", True, True),
        ("", "", True, True),
        ('<div id="x">Chargement…</div>', "Chargement…", True, True),
        ("<h1>Fees</h1><p>Loading</p>", "# Fees\n\nLoading", True, True),
        ("<p>…</p>", "Please enable JavaScript to continue.", True, True),
        (f'{MENU}<div id="timetable"></div>', "", True, False),
        (f'{MENU}<img src="a.jpg"><div class="clear"></div>', "", False, False),
        ('<p>…</p><div id="app"></div>', "Call us on 555 0100.", False, False),
        ("<p>…</p>", "JavaScript is taught in the second year.", False, False),
        ('<div id="root"></div>', "Long text. " * 40, False, False),
    ],
)
def test_shells(body, text, shell, unwritten):
    assert (is_shell(body + APP, text), is_unwritten(body + APP, text)) == (shell, unwritten)


def kind(path, html):
    return kind_of(f"https://a.test{path}", html, scripts_of(html))


def course(number, version=1):
    return f"""<h1>Course {number}</h1><div id="hours-{number}"></div><script src="/t.js?ver={version}"></script>
    <script>var nonce = "{version}";</script><script>fetch("/hours/{number}").then(show)</script>"""


@pytest.mark.parametrize(
    ("path", "html", "same"),
    [
        ("/courses/8", course(8, version=2), True),
        ("/staff/7", course(7), False),
        ("/courses/7", course(7) + APP, False),
        ("/courses/7", course(7) + "<div data-feed=news></div>", False),
        ("/courses/7", course(7) + "<div class=clear></div><span id=top></span>", True),
        ("/courses/7", course(7).replace("show", "rows => list.append(rows)"), False),
    ],
)
def test_kinds(path, html, same):
    assert (kind(path, html) == kind("/courses/7", course(7))) == same
