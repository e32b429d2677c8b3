"""Throughput of 1, 2 and 4 workers on a latency-bound loopback web, and what each page costs PostgreSQL.

    python -m benchmarks.workers [--workers 1 2 4] [--sites 32] [--pages 100] [--latency 0.25] [--concurrent 16]
                                 [--one-folder]

The end of a crawl lasts from its last request until all workers have written their files and left.

It needs Linux, for the database's CPU time, and PostgreSQL's programs.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable
from contextlib import closing, suppress
from pathlib import Path
from random import Random
from typing import NamedTuple

import psycopg

from crawler.demo.replies import links, page
from crawler.demo.server import Reply, Web
from tests.postgresql_server import PostgresqlServer, find_programs

CHECKOUT = Path(__file__).parents[1]
WORDS = ["".join(Random(n).choices("etaoinshrdlucmfwypvbgk", k=2 + n % 8)) for n in range(5000)]
COLUMNS = (
    "workers",
    "crawl",
    "pages/s",
    "end s",
    "end CPU s",
    "worker ms",
    "db ms",
    "transactions",
    "WAL kB",
    "stored kB",
)


class DurableServer(PostgresqlServer):
    """With the default settings, fsync included."""

    def start(self) -> None:
        self._run("pg_ctl", "start", "--wait", "--log=log", f"--options=-p {self._port} -h 127.0.0.1 -k {self._folder}")

    def cpu_seconds(self) -> float:
        """Of the postmaster and all its children, living or not."""
        pid = (self._folder / "data" / "postmaster.pid").read_text().split()[0]
        return cpu_seconds([pid, *Path(f"/proc/{pid}/task/{pid}/children").read_text().split()])


class Timing(NamedTuple):
    fetching: float  # seconds from the first request to the last
    end: float
    end_cpu: float  # of the workers and the database
    worker_cpu: float


def cpu_seconds(pids: Iterable[int | str]) -> float:
    """With that of their ended children."""
    ticks = 0
    for pid in pids:
        with suppress(FileNotFoundError, ProcessLookupError):
            ticks += sum(map(int, Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2].split()[11:15]))
    return ticks / os.sysconf("SC_CLK_TCK")


def article(site: int, number: int, pages: int) -> Reply:
    """About 6 kB of text in 20 kB of HTML, with 40 links."""
    random = Random(site * pages + number)
    text = "".join(f"<p>{' '.join(random.choices(WORDS, k=90))}.</p>" for _ in range(10))
    onward = [*range(5 * number + 1, min(5 * number + 6, pages)), *random.choices(range(pages), k=5)]
    menu = links(f"/{n}" if n else "/" for n in range(min(30, pages)))
    style = f"<style>{''.join(f'.{word}{{margin:0 auto}}' for word in WORDS[:550])}</style>"
    return page(f"Article {number}", text + links(f"/{n}" for n in onward if n), menu=menu, head=style)


def database_totals(server: DurableServer, url: str) -> tuple[float, ...]:
    time.sleep(1)  # backends report their statistics as they end
    cpu = server.cpu_seconds()
    with psycopg.connect(url) as connection:
        row = connection.execute(
            """SELECT xact_commit + xact_rollback, pg_current_wal_lsn() - '0/0', pg_database_size(datname)
               FROM pg_stat_database WHERE datname = current_database()"""
        ).fetchone()
    return cpu, *map(float, row or ())


def crawl(web: Web, server: DurableServer, url: str, workers: int, options: argparse.Namespace) -> Timing:
    web.log.clear()
    concurrent, pages = options.concurrent, options.sites * options.pages
    folders = [0 if options.one_folder else number for number in range(workers)]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "seeds").write_text("\n".join(map(web.url, web.sites)))
        settings = {"STORE_URL": url, "DNS_OVERRIDES": json.dumps(web.addresses), "CONCURRENT_REQUESTS": concurrent}
        settings |= {"SERVER_RATE": 0, "PAGE_BUDGET": 0, "LOG_ENABLED": 0, "HTTPPROXY_ENABLED": 0}
        line = [sys.executable, "-m", "scrapy", "crawl", "esperanto", "-a", "strategy=hosts", "-a", "seeds=seeds"]
        line += [f"--set={name}={value}" for name, value in settings.items()]
        environment = os.environ | {"PYTHONPATH": str(CHECKOUT), "SCRAPY_SETTINGS_MODULE": "crawler.settings"}
        before, requests, cpu_at_last_request = os.times(), 0, 0.0
        running = [subprocess.Popen([*line, f"--set=DATA_DIR={n}"], cwd=folder, env=environment) for n in folders]
        while any(process.poll() is None for process in running):
            if len(web.log) > requests:
                requests = len(web.log)
                cpu_at_last_request = server.cpu_seconds() + cpu_seconds(process.pid for process in running)
            time.sleep(0.02)
        statuses, ended = [process.returncode for process in running], time.monotonic()
        worker_cpu = sum(os.times()[2:4]) - sum(before[2:4])
        end_cpu = server.cpu_seconds() + worker_cpu - cpu_at_last_request
        kept = len(json.loads(Path(folder, "0", "esperanto", "urls.json").read_text())["html"])
    if any(statuses) or kept != pages:
        sys.exit(f"exit statuses {statuses}, and {kept} of {pages} pages kept")
    last = web.log[-1].time + web.latency
    return Timing(last - web.log[0].time, ended - last, end_cpu, worker_cpu)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--workers", type=int, nargs="+", default=[1, 2, 4])
    parser.add_argument("--sites", type=int, default=32, help="each on an address of its own")
    parser.add_argument("--pages", type=int, default=100, help="of each site")
    parser.add_argument("--latency", type=float, default=0.25, help="seconds before each answer")
    parser.add_argument("--concurrent", type=int, default=16, help="CONCURRENT_REQUESTS of each worker")
    parser.add_argument("--one-folder", action="store_true", help="the workers share DATA_DIR, as on one machine")
    options = parser.parse_args()
    pages = options.sites * options.pages
    server = DurableServer(find_programs() or sys.exit("PostgreSQL's programs are not installed"))
    print(f"{pages:,} pages; the last five columns are for each page\n" + "".join(f"{name:>13}" for name in COLUMNS))
    try:
        with closing(Web(latency=options.latency)) as web:
            for site in range(options.sites):
                routes = {f"/{n or ''}": article(site, n, options.pages) for n in range(options.pages)}
                web.add_site(f"site-{site}.test", address=f"127.0.{1 + site // 250}.{1 + site % 250}", routes=routes)
            for workers in options.workers:
                url = server.new_database()
                for kind in ("first", "unchanged"):
                    before = database_totals(server, url)
                    timing = crawl(web, server, url, workers, options)
                    after = database_totals(server, url)
                    cpu, transactions, wal, size = ((new - old) / pages for old, new in zip(before, after, strict=True))
                    costs = (1000 * timing.worker_cpu / pages, 1000 * cpu, transactions, wal / 1000, size / 1000)
                    figures = (f"{figure:.2f}" for figure in (timing.end, timing.end_cpu, *costs))
                    cells = [workers, kind, f"{pages / timing.fetching:.0f}", *figures]
                    print("".join(f"{cell:>13}" for cell in cells), flush=True)
    finally:
        server.remove()


if __name__ == "__main__":
    main()
