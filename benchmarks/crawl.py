"""Times `scrapy crawl` against a server on loopback. Run it from the checkout.

python -m benchmarks.crawl folder DIR    real HTML files, then a revisit that gets 304 for each
python -m benchmarks.crawl site 100000   a generated site, a revisit, and the other steps on its store
python -m benchmarks.crawl large         300,000 pages of a site that queues a million more
python -m benchmarks.crawl broad         1,000 names on 200 addresses, 100 ms away, under the default limits;
                                         then with a slow server, a dead one and a large PDF
"""

import argparse
import json
import os
import re
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

from crawler.demo.replies import pdf

UNPACED = ("-s", "SERVER_RATE=0", "-s", "SERVER_CONCURRENCY=16")


@contextmanager
def web(*folder: str) -> Iterator[int]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [sys.executable, Path(__file__).with_name("generated_web.py"), str(port), *folder]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
        try:
            server.stdout.readline()
            yield port
        finally:
            server.terminate()


def measure(label: str, data: str, *arguments: str) -> None:
    began = time.monotonic()
    command = [sys.executable, "-m", "scrapy", *arguments, "-s", f"DATA_DIR={data}"]
    process = subprocess.Popen(command, stderr=subprocess.PIPE, stdout=subprocess.DEVNULL, text=True)
    printed = process.stderr.read()
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(printed)
    wall, cpu = time.monotonic() - began, usage.ru_utime + usage.ru_stime
    notes = re.findall(r"[\d,]+ (?:pages(?= and)|made|URLs queued)", printed)
    print(f"{label:22}{cpu:7.1f} CPU s {wall:7.1f} s {usage.ru_maxrss / 1024:5.0f} MB  {', '.join(notes)}", flush=True)


def folder(data: str, path: str) -> None:
    with web(path) as port:
        for label in ("first crawl", "revisit, all 304"):
            measure(label, data, "crawl", "site", "-a", f"url=http://127.0.0.1:{port}/", *UNPACED)


def site(data: str, size: str = "100000") -> None:
    with web() as port:
        crawl = ("crawl", "site", "-a", f"url=http://127.0.0.1:{port}/{size}/5/0/0", *UNPACED)
        measure("first crawl", data, *crawl)
        measure("revisit, all 304", data, *crawl)
        measure("revisit=due", data, *crawl, "-a", "revisit=due")
        measure("revisit=failed", data, *crawl, "-a", "revisit=failed")
        measure("feeds alone", data, "export", "site", "--format", "feeds")
        for label in ("begin, stop at once", "resume, stop at once"):
            measure(label, data, *crawl, "-s", "CLOSESPIDER_PAGECOUNT=1")


def large(data: str) -> None:
    with web() as port:
        url = f"url=http://127.0.0.1:{port}/1300000/5/0/0"
        measure("300,000 pages", data, "crawl", "site", "-a", url, "-s", "PAGE_BUDGET=300000", *UNPACED)


def broad(data: str) -> None:
    addresses = {f"esperanto{number}.test": f"127.0.0.{number % 200 + 2}" for number in range(1000)}
    Path(data, "large.pdf").write_bytes(pdf(*["A line of a long report\n" * 50] * 4000).body)
    with web(data) as port:
        healthy = [f"http://{name}:{port}/30/5/100/0" for name in addresses]
        slow, dead = f"http://127.0.0.1:{port}/1/1/25000/0", f"http://127.0.0.250:{port}/"
        troubled = [*healthy, slow, dead, f"http://127.0.0.1:{port}/large.pdf"]
        for label, urls in (("1,000 names", healthy), ("and three troubles", troubled)):
            Path(data, "seeds.txt").write_text("\n".join(urls))
            settings = ("-s", f"DNS_OVERRIDES={json.dumps(addresses)}", "-s", "PAGE_BUDGET=0")
            measure(label, f"{data}/{len(urls)}", "crawl", "esperanto", "-a", f"seeds={data}/seeds.txt", *settings)
            with Path(data, str(len(urls)), "esperanto", "html.jsonl").open() as feed:
                times = [datetime.fromisoformat(r["first_seen"]) for r in map(json.loads, feed) if ".test" in r["url"]]
            print(f"{'':22}the healthy names took {(max(times) - min(times)).seconds} s")


if __name__ == "__main__":
    runs = {run.__name__: run for run in (folder, site, large, broad)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("run", choices=runs)
    parser.add_argument("value", nargs="*")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        runs[options.run](scratch, *options.value)
