"""Sites that scripts write, in a real browser."""

import os
import signal
from pathlib import Path

import pytest

from crawler.demo.replies import plain
from crawler.demo.server import Reply
from tests.browsers import needs_browser
from tests.e2e.harness import HOST, article, path_of, prose, wait_until

SHELL = Reply('<title>App</title><script defer src="/app.js"></script><a href="/served"></a><div id="root"></div>')
APP = """fetch("/data" + (location.hash.slice(1) || "/home")).then(async answer => {
  root.innerHTML = answer.ok ? await answer.text() : "<p>Something went wrong. Try again later.</p>";
  fetch("/private/count"); fetch(`//intranet.test:${location.port}/`);
})"""
MENU = "<script>document.body.append(document.createElement('div')); fetch('/ran')</script>"
HOURS = "<div id=hours></div><script>fetch('/hours%s').then(r => r.text()).then(t => hours.innerHTML = t)</script>"
COURSES = [f"/courses/{number}" for number in range(11)]
POSTS = [f"/posts/{number}" for number in range(6)]


def script(code):
    return Reply(code, content_type="text/javascript")


def without_browser(crawl, tmp_path):
    crawl.environment = crawl.environment | {"PATH": str(tmp_path), "PLAYWRIGHT_BROWSERS_PATH": str(tmp_path)}


@pytest.fixture(scope="module")
def crawls(shared_crawl, tmp_path_factory):
    """An app with routes, posts whose script adds nothing, and courses of which only the later have a timetable."""
    site = shared_crawl.web.add_site(HOST)
    site |= {"/": SHELL, "/app.js": script(APP), "/robots.txt": plain("User-agent: *\nDisallow: /private/")}
    site["/served"] = article("Served", *POSTS, "/choose", "/edit")
    site["/edit"] = article("Edit", extra=HOURS % "/edit", head='<meta name="robots" content="none">')
    site["/choose"] = Reply("<script>location.replace('/courses/' + [].length)</script>")
    site["/data/home"] = plain(f'<h1>Home</h1>{prose("home")}<a href="#/fees">Fees</a> <a href="#!/rooms">Rooms</a>')
    site |= {"/data/fees": plain(f"<h1>Fees</h1>{prose('fees')}"), "/data!/rooms": plain(prose("rooms"))}
    site |= {path: article(path, extra=MENU) for path in POSTS}
    for number, path in enumerate(COURSES):
        site[path] = article(path, *COURSES[number + 1 :][:1], extra=HOURS % path)
        site[f"/hours{path}"] = plain(f"<p>Mondays in room B{number}</p>" if number > 7 else "")
    first = shared_crawl()
    site["/data/fees"] = plain(f"<h1>Fees</h1>{prose('fees')}<p>Payment is due in March.</p>")
    site["/data!/rooms"] = site["/hours/courses/10"] = Reply(status=500)
    second = shared_crawl()
    without_browser(shared_crawl, tmp_path_factory.mktemp("empty"))
    return first, second, shared_crawl(status=None)


@needs_browser
class TestOneSite:
    def test_routes_are_documents(self, crawls):
        pages = crawls[0].pages
        assert pages.keys() == {"/", "/#/fees", "/#!/rooms", "/served", *POSTS, *COURSES}
        assert pages["/#/fees"]["title"] == "Fees"
        assert crawls[0].failed == {}

    def test_a_page_that_works_out_where_to_forward_is_a_redirect(self, crawls):
        assert [path_of(alias) for alias in crawls[0].pages[COURSES[0]]["aliases"]] == ["/choose"]

    def test_the_browser_keeps_the_crawlers_manners(self, crawls):
        first = crawls[0]
        assert first.asked.count("/app.js") == 1
        assert "/private/count" not in first.asked
        assert {(visit.host, visit.user_agent[:7]) for visit in first.visits} == {(HOST, "Rampilo")}

    def test_a_kind_that_gains_nothing_is_sampled_once_and_keeps_its_validators(self, crawls):
        first, second, _ = crawls
        assert (first.asked.count("/ran"), second.asked.count("/ran")) == (2, 0)
        assert {visit.path for visit in second.visits if visit.status == 304} >= {*POSTS}

    def test_a_page_that_is_neither_kept_nor_followed_is_no_sample(self, crawls):
        assert "/edit" in crawls[0].asked
        assert "/hours/edit" not in crawls[0].asked

    def test_a_late_sample_brings_back_the_pages_before_it(self, crawls):
        assert all(f"room B{number}" in crawls[0].pages[COURSES[number]]["text"] for number in (8, 9, 10))

    def test_an_edit_behind_the_same_shell_is_a_change_and_missing_data_is_none(self, crawls):
        first, second, _ = crawls
        assert second.changes == {"/#/fees": "changed"}
        assert second.failed.keys() == {"/#!/rooms", "/courses/10"}
        for path, reason in second.failed.items():
            assert reason.startswith("JavaScript could not load its data: HTTP 500")
            assert second.pages[path]["text"] == first.pages[path]["text"]

    def test_when_the_browser_is_gone_the_documents_stay(self, crawls):
        _, second, third = crawls
        assert third.changes == {}
        assert third.failed.keys() == {"/", "/#/fees", "/#!/rooms", "/choose", *COURSES}
        assert all(third.pages[path]["text"] == page["text"] for path, page in second.pages.items())


def test_without_a_browser_an_app_is_refused_by_name(site, crawl, tmp_path):
    site["/"] = Reply('<script src="/app.js"></script><div id="root"></div>')
    without_browser(crawl, tmp_path)
    result = crawl(status=1)
    assert result.failed == {"/": "needs JavaScript, and no browser is installed"}
    assert "playwright install" in result.err
    assert "JavaScript" in result.last_line


@needs_browser
def test_a_page_that_hangs_fails_alone(site, crawl):
    site["/"] = article("Home", "/hangs", "/works")
    site["/hangs"] = Reply("<div id=root></div><script>while (true) root.innerHTML</script>")
    site["/works"] = Reply(f"<div id=root></div><script>root.innerHTML = '{prose('works')}'</script>")
    result = crawl(RENDER_TIMEOUT=3, RENDER_TABS=1)
    assert result.pages.keys() == {"/", "/works"}
    assert result.failed["/hangs"].startswith("JavaScript does not end")


def descendants(pid):
    tasks = Path(f"/proc/{pid}/task").glob("*/children")
    return [each for task in tasks for child in task.read_text().split() for each in (child, *descendants(child))]


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


@needs_browser
@pytest.mark.skipif(not Path(f"/proc/self/task/{os.getpid()}/children").exists(), reason="/proc lists no children")
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_no_browser_outlives_the_crawl(site, crawl, number):
    site["/"] = Reply("<div id=root></div><script>fetch('/began').then(() => { while (true) root.innerHTML })</script>")
    running = crawl.start(RENDER_TIMEOUT=1000)
    running.wait_for(lambda: any(visit.path == "/began" for visit in running.visits))
    processes = descendants(running.process.pid)
    assert len(processes) > 2
    assert "Traceback" not in running.stop(number).err
    wait_until(lambda: not any(map(is_running, processes)), "the browser to end")
