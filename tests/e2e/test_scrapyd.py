"""A real Scrapyd on loopback, and the egg that `scrapyd-deploy` builds from a clean copy."""

import json
import os
import signal
import socket
import subprocess
import sys
import threading
from collections import Counter
from contextlib import suppress
from itertools import count
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener

import pytest

from crawler.demo.replies import pdf
from tests.e2e.harness import CHECKOUT, FEEDS, HOST, PATIENCE, Result, article, fill, prose, wait_until
from tests.e2e.packaging import clean_copy, clean_environment

pytest.importorskip("scrapyd", reason='Scrapyd is not installed: pip install -e ".[dev]"')


class Scrapyd:
    def __init__(self, folder, environment):
        self.folder, self.copy, self._versions = folder, clean_copy(folder / "copy"), count(1)
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        self._url = f"http://127.0.0.1:{port}/"
        (folder / "scrapyd.conf").write_text(f"[scrapyd]\nhttp_port = {port}\npoll_interval = 0.1\n")
        config = self.copy / "scrapy.cfg"
        config.write_text(config.read_text().replace("http://localhost:6800/", self._url))
        with (folder / "scrapyd.log").open("w") as log:
            self.process = subprocess.Popen(
                [sys.executable, "-m", "scrapyd"], cwd=folder, env=environment, stdout=log, stderr=log
            )

    def is_up(self):
        assert self.process.poll() is None, (self.folder / "scrapyd.log").read_text()
        with suppress(OSError):
            return self.call("daemonstatus")

    def deploy(self):
        line = [sys.executable, "-m", "scrapyd_client.deploy", "--version", str(next(self._versions))]
        done = subprocess.run(line, cwd=self.copy, env=clean_environment(), capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        assert json.loads(done.stdout)["spiders"] == 3

    def call(self, service, **form):
        data = urlencode({"project": "rampilo"} | form, doseq=True).encode() if form else None
        with build_opener(ProxyHandler({})).open(f"{self._url}{service}.json", data, PATIENCE) as response:
            answer = json.load(response)
        assert answer["status"] == "ok", answer
        return answer

    def job(self, state, id):
        return next((job for job in self.call("listjobs")[state] if job["id"] == id), None)


@pytest.fixture(scope="module")
def scrapyd(request, tmp_path_factory):
    """With a true parameter, Scrapyd can import Rampilo without the egg too, as after `pip install ".[scrapyd]"`."""
    installed = {"PYTHONPATH": str(CHECKOUT)} if getattr(request, "param", False) else {}
    daemon = Scrapyd(tmp_path_factory.mktemp("scrapyd"), clean_environment() | installed)
    try:
        wait_until(daemon.is_up, "Scrapyd")
        daemon.deploy()
        yield daemon
    finally:
        daemon.process.terminate()
        daemon.process.wait(PATIENCE)


@pytest.fixture
def schedule(scrapyd, web, tmp_path, name_server):
    """Returns the job's id, and a function that waits for its result."""

    def schedule(spider="site", *settings, **arguments):
        own = [f"DATA_DIR={tmp_path}", "SERVER_RATE=0", f"DNS_SERVERS={name_server}", *settings]
        form = {"spider": spider, "url": web.url(HOST), "setting": [f"DNS_OVERRIDES={json.dumps(web.addresses)}", *own]}
        first_visit, id = len(web.log), scrapyd.call("schedule", **form | arguments)["jobid"]

        def finish():
            wait_until(lambda: scrapyd.job("finished", id), "the job's end")
            log, folder = (scrapyd.folder / "logs" / "rampilo" / spider / f"{id}.log").read_text(), tmp_path / spider
            assert "Traceback" not in log, log
            files = {name: (folder / name).read_bytes() for name in FEEDS if (folder / name).exists()}
            return Result(0, "", log, folder, files, web.log[first_visit:])

        return id, finish

    return schedule


@pytest.fixture
def held(web, site):
    """A site of a PDF and 40 articles, which are answered slowly until this event is set."""
    paths = fill(site, 40)
    site |= {"/": article("Home", "/a.pdf", "/list"), "/a.pdf": pdf(prose("a")), "/list": article("List", *paths)}
    released = threading.Event()

    def hold(visit):
        if visit.path in paths:
            released.wait(2)

    web.gate = hold
    yield released
    released.set()


def children_of(pid):
    return [int(id) for path in Path(f"/proc/{pid}/task").glob("*/children") for id in path.read_text().split()]


def is_running(pid):
    with suppress(OSError):
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    return False


@pytest.mark.parametrize("spider", ["site", "ece", "esperanto"])
def test_each_spider_runs_from_the_egg_with_its_arguments_and_reads_pdfs(site, schedule, spider):
    fill(site, 3, "/a.pdf")
    site["/a.pdf"] = pdf("Ĉiuj homoj estas denaske liberaj kaj egalaj.")
    arguments = {"strategy": "hosts"} if spider == "esperanto" else {}
    result = schedule(spider, "USER_AGENT=Scheduled", **arguments)[1]()
    assert len(result.pages) == 4
    assert result.pdfs["/a.pdf"]["text"] == "Ĉiuj homoj estas denaske liberaj kaj egalaj."
    assert {visit.user_agent for visit in result.visits} == {"Scheduled"}
    assert "4 pages and 1 PDF" in result.err


def test_cancel_stops_cleanly_and_the_next_job_resumes(scrapyd, web, schedule, held):
    id, finish = schedule("site", "SERVER_CONCURRENCY=1")
    wait_until(lambda: any(visit.path.startswith("/post") for visit in web.log))
    scrapyd.call("cancel", job=id)
    cancelled = finish()
    assert 2 < len(cancelled.pages) < 42
    assert "The same command goes on from here" in cancelled.err
    held.set()
    assert len(schedule()[1]().pages) == 42
    assert set(Counter(visit.path for visit in web.log).values()) == {1}


@pytest.mark.skipif(not Path("/proc/thread-self/children").exists(), reason="needs Linux's list of children")
def test_a_killed_job_leaves_no_child_and_the_next_resumes(scrapyd, schedule, held):
    id, finish = schedule("site", "SERVER_CONCURRENCY=1")
    wait_until(lambda: (job := scrapyd.job("running", id)) and children_of(job["pid"]), "the PDF reader")
    children = children_of(pid := scrapyd.job("running", id)["pid"])
    os.kill(pid, signal.SIGKILL)
    finish()
    wait_until(lambda: not any(map(is_running, children)), "the children's end")
    held.set()
    result = schedule()[1]()
    assert (len(result.pages), len(result.pdfs)) == (42, 1)


def test_a_job_with_a_wrong_argument_says_so_in_its_log(site, schedule):
    assert "unknown revisit 'soon'" in schedule(revisit="soon")[1]().last_line


def test_a_job_can_work_on_postgresql(site, schedule, postgresql_url):
    fill(site, 3)
    result = schedule("site", f"STORE_URL={postgresql_url}")[1]()
    assert len(result.pages) == 4
    assert not (result.folder / "store.sqlite").exists()


# Last, or the other Scrapyd would have to start and get its egg again.
@pytest.mark.parametrize("scrapyd", [True], ids=["beside an installed Rampilo"], indirect=True)
def test_the_state_survives_a_new_deploy_whose_code_then_runs(scrapyd, site, schedule):
    fill(site, 3)
    first = schedule()[1]()
    with (scrapyd.copy / "crawler" / "settings.py").open("a") as settings:
        settings.write('USER_AGENT = "Second egg"\n')
    scrapyd.deploy()
    site["/post-1"] = article("Post 1", extra="<p>The exam is on Friday.</p>")
    second = schedule()[1]()
    assert {visit.user_agent for visit in second.visits} == {"Second egg"}
    assert second.changes == {"/post-1": "changed"}
    assert second.pages["/post-1"]["id"] == first.pages["/post-1"]["id"]
