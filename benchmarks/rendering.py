"""Times the crawl of an app on loopback whose pages come as JSON. Run it from the checkout, on Linux.

python -m benchmarks.rendering [PAGES]
"""

import json
import os
import random
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from benchmarks.crawl import UNPACED
from crawler.demo.server import Reply, Web

SHELL = '<title>App</title><script defer src="/app.js"></script><div id="root"></div>'
APP = """fetch("/api" + location.pathname).then(answer => answer.json()).then(({title, lines, links}) => {
  root.innerHTML = `<h1>${title}</h1>` + lines.map(line => `<p>${line}</p>`).join("")
    + links.map(link => `<a href="${link}">More</a>`).join(" ");
})"""


def data(number: int, pages: int) -> Reply:
    chance = random.Random(number)

    def words(count: int) -> str:
        return " ".join("".join(chance.choices("αβγδεζηθικλμνξοπρστυ", k=6)) for _ in range(count))

    links = [f"/{other}" for other in range(8 * number + 1, min(8 * number + 9, pages))]
    page = {"title": words(3), "lines": [words(30) for _ in range(12)], "links": links}
    return Reply(json.dumps(page), content_type="application/json")


def cpu_by_process(pid: int) -> dict[int, float]:
    """Of it and its descendants. Chromium does not wait for all of its own, so rusage would miss some."""
    found = {}
    with suppress(OSError):
        user, system = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
        found[pid] = (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")
        for children in Path(f"/proc/{pid}/task").glob("*/children"):
            for child in children.read_text().split():
                found |= cpu_by_process(int(child))
    return found


def main(pages: int = 200) -> None:
    with Web() as web, tempfile.TemporaryDirectory() as folder:
        site = web.add_site("127.0.0.1")
        site |= {"*": Reply(SHELL), "/app.js": Reply(APP, content_type="text/javascript")}
        site |= {f"/api/{number or ''}": data(number, pages) for number in range(pages)}
        command = [sys.executable, "-m", "scrapy", "crawl", "site", "-a", f"url={web.url('127.0.0.1')}", *UNPACED]
        for label in ("first crawl", "revisit"):
            began, spent = time.monotonic(), {}
            process = subprocess.Popen([*command, "-s", f"DATA_DIR={folder}", "-s", "LOG_ENABLED=0"])
            while process.poll() is None:
                spent |= cpu_by_process(process.pid)
                time.sleep(0.05)
            if process.returncode:
                raise SystemExit(process.returncode)
            wall, cpu = time.monotonic() - began, sum(spent.values())
            kept = Path(folder, "site", "html.jsonl").read_bytes().count(b"\n")
            print(f"{label:12}{cpu:7.1f} CPU s {wall:7.1f} s {kept:6} pages {kept / cpu:6.1f} a CPU second", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
