"""Runs the real `scrapy` command against the loopback web, and reads what it leaves."""

import json
import os
import random
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import unquote

from crawler.demo.replies import links, page
from tests.e2e.forked import Forked

CHECKOUT = Path(__file__).parents[2]
HOST = "example.test"
FEEDS = ("urls.json", "html.jsonl", "pdf.jsonl", "files.jsonl", "changes.jsonl", "failed.jsonl")
PATIENCE = 120  # seconds; only a hanging crawl meets it

_WORDS = (  # noqa: SIM905
    "the students of this course will study signals circuits networks and energy with their teachers in a laboratory "
    "where every project needs careful measurement before results are written for discussion during autumn lectures"
).split()


def prose(topic, sentences=3):
    """A paragraph that is always the same for one topic, and unlike that of any other."""
    choose = random.Random(str(topic)).choices
    return "<p>" + " ".join(" ".join(choose(_WORDS, k=12)).capitalize() + "." for _ in range(sentences)) + "</p>"


def article(topic, *targets, extra="", **options):
    """A page with text of its own and links to `targets`."""
    return page(str(topic), prose(topic) + extra + (links(targets) if targets else ""), **options)


def fill(routes, count, *more_targets):
    """A home page that links to `count` articles. Returns their paths."""
    paths = [f"/post-{number}" for number in range(count)]
    routes.update({path: article(f"Post {path[6:]}") for path in paths})
    routes["/"] = article("Home", *paths, *more_targets)
    return paths


def path_of(url):
    return unquote("/" + url.split("/", 3)[3])


def wait_until(condition, what="the condition"):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, f"waited in vain for {what}"
        time.sleep(0.01)


@dataclass
class Result:
    """A finished command. The feeds are as it left them, whatever a later crawl does."""

    status: int
    out: str
    err: str
    folder: Path
    files: dict[str, bytes]
    visits: list

    def records(self, name):
        return [json.loads(line) for line in self.files[name].split(b"\n") if line]

    @property
    def pages(self):
        """The records of html.jsonl by decoded path. With several hosts, use `on` or `records`."""
        return self._by_path("html.jsonl")

    @property
    def pdfs(self):
        return self._by_path("pdf.jsonl")

    @property
    def failed(self):
        """Reasons by path."""
        return {path: record["reason"] for path, record in self._by_path("failed.jsonl").items()}

    @property
    def changes(self):
        """`new`, `changed` or `gone` by path."""
        return {path: record["change"] for path, record in self._by_path("changes.jsonl").items()}

    @property
    def urls(self):
        return json.loads(self.files["urls.json"])

    @property
    def asked(self):
        """The decoded paths that were requested, in order."""
        return [unquote(visit.path) for visit in self.visits]

    @property
    def last_line(self):
        return self.err.strip().rpartition("\n")[2]

    def on(self, host):
        """The records and requests of one host."""
        mark = f'"url":"http://{host}:'.encode()
        files = {
            name: b"\n".join(line for line in data.split(b"\n") if mark in line) for name, data in self.files.items()
        }
        return replace(self, files=files, visits=[visit for visit in self.visits if visit.host == host])

    def diff(self, path):
        return self._by_path("changes.jsonl")[path]["diff"]

    def _by_path(self, name):
        records = self.records(name)
        by_path = {path_of(record["url"]): record for record in records}
        assert len(by_path) == len(records), f"{name} has a path twice: {[record['url'] for record in records]}"
        return by_path


class Running:
    def __init__(self, process, streams, folder, web):
        self.process, self._streams, self._folder = process, streams, folder
        self._web, self._first_visit = web, len(web.log)

    @property
    def visits(self):
        return self._web.log[self._first_visit :]

    @property
    def err(self):
        return self._streams[1].read_text(errors="replace")

    def wait_for(self, condition):
        wait_until(lambda: condition() or self.process.poll() is not None)
        assert condition(), f"the command ended too early:\n{self.err}"

    def stop(self, number=signal.SIGINT, status=None):
        self.process.send_signal(number)
        return self.finish(status)

    def finish(self, status=0):
        """Asserts the exit status, unless it is None."""
        code = self.process.wait(PATIENCE)
        assert status in (None, code), f"exit status {code}, not {status}:\n{self.err}"
        files = {name: (self._folder / name).read_bytes() for name in FEEDS if (self._folder / name).is_file()}
        return Result(code, self._streams[0].read_text(errors="replace"), self.err, self._folder, files, self.visits)


class Crawl:
    """`crawl("-a", "revisit=due", RETRY_TIMES=1)`: capitals are settings, and None leaves a setting at its default.

    It starts at HOST, unless `url` is another one or None, and asserts exit 0, unless `status` is another or None.
    Before a page is read again, it waits only `clock_tick` seconds. Set that to None if a page shows a real clock.
    """

    def __init__(self, web, tmp_path, name_server):
        self.web, self.data_dir, self._tmp_path = web, tmp_path / "data", tmp_path
        self.settings = {"DATA_DIR": self.data_dir, "SERVER_RATE": 0, "RETRY_TIMES": 0, "DNS_SERVERS": name_server}
        inherited = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}
        self.environment = inherited | {"PYTHONPATH": os.pathsep.join(map(str, (CHECKOUT, tmp_path)))}
        self.clock_tick, self._processes = 0.1, []

    def __call__(self, *arguments, status=0, **options):
        return self.start(*arguments, **options).finish(status)

    def start(self, *arguments, spider="site", url="", **options):
        url = self.web.url(HOST) if url == "" else url
        return self.launch("crawl", spider, *(["-a", f"url={url}"] if url else []), *arguments, **options)

    def of_sites(self, hosts, *arguments, **options):
        """One crawl that starts at each of these hosts."""
        seeds = self._tmp_path / "seeds.txt"
        seeds.write_text("\n".join(map(self.web.url, hosts)))
        return self("-a", f"seeds={seeds}", *arguments, url=None, **options)

    def let_days_pass(self, days, spider="site"):
        """Moves what the store remembers of its URLs and documents into the past."""
        times = {"urls": ("checked", "checked_before"), "documents": ("confirmed", "doubted_since")}
        [store] = (self.data_dir / spider).glob("*.sqlite")
        with closing(sqlite3.connect(store)) as db, db:
            for table, columns in times.items():
                db.execute(f"UPDATE {table} SET " + ", ".join(f"{name} = {name} - {days * 86400}" for name in columns))

    def command(self, name, *arguments, spider="site", status=0, **options):
        """Another command on the same store, such as `changes`."""
        return self.launch(name, spider, *arguments, **options).finish(status)

    def launch(self, name, spider, *arguments, prefix=(), stderr=None, **settings):
        """`prefix` is a command that runs the rest of the line."""
        line = [name, spider, *map(str, arguments)]
        settings = self.settings | {"DNS_OVERRIDES": self.web.addresses} | settings
        for key, value in settings.items():
            if value is not None:
                line += ["-s", f"{key}={json.dumps(value) if isinstance(value, dict) else value}"]
        streams = [self._tmp_path / f"{stream}-{len(self._processes)}.txt" for stream in ("stdout", "stderr")]
        running = Running(None, streams, Path(settings["DATA_DIR"] or self.data_dir) / spider, self.web)
        with streams[0].open("wb") as out, streams[1].open("wb") as err:
            if prefix or stderr:
                streams = {"stdin": subprocess.DEVNULL, "stdout": out, "stderr": stderr or err}
                line = [*prefix, sys.executable, "-m", "scrapy", *line]
                running.process = subprocess.Popen(line, cwd=CHECKOUT, env=self.environment, **streams)
            else:
                running.process = Forked(line, CHECKOUT, self.environment, *streams, self.clock_tick)
        self._processes.append(running.process)
        return running

    def close(self):
        for process in self._processes:
            process.kill()
            process.wait()
