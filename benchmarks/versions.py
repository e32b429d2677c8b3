"""How a store grows when one number is edited on each of 20 pages before every crawl.

python -m benchmarks.versions [CRAWLS]
"""

import subprocess
import sys
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from benchmarks.commands import WORDS
from crawler.demo.replies import links, page
from crawler.demo.server import Reply, Web


def course(number: int, week: int) -> Reply:
    """About 16 kB of text."""
    random = Random(number)
    paragraphs = [" ".join(random.choices(WORDS, k=40)) for _ in range(30)]
    paragraphs[15] += f" Θέσεις: {100 + week * (number + 1)}."
    return page(f"Course {number}", "".join(f"<p>{text}</p>" for text in paragraphs))


def main(crawls: str = "30") -> None:
    with Web() as web, TemporaryDirectory() as data:
        routes = web.add_site("127.0.0.1")
        line = [sys.executable, "-m", "scrapy", "crawl", "site", "-a", f"url={web.url('127.0.0.1')}"]
        for week in range(1, int(crawls) + 1):
            courses = {f"/{number}": course(number, week) for number in range(20)}
            routes |= courses | {"/": page("Courses", links(list(courses)))}
            subprocess.run([*line, "-s", "SERVER_RATE=0", "-s", f"DATA_DIR={data}"], check=True, capture_output=True)
            if week < 4 or week % 10 == 0:
                print(f"crawl {week}: {Path(data, 'site', 'store.sqlite').stat().st_size / 1e6:.2f} MB", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
