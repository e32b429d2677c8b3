"""Times the commands that read a store, on an invented one.

python -m benchmarks.commands DOCUMENTS FOLDER [STORE_URL]
"""

import os
import statistics
import subprocess
import sys
import time
from contextlib import closing
from itertools import accumulate
from pathlib import Path
from random import Random

from crawler.store.connect import open_store
from crawler.store.crawls import add_progress
from crawler.store.database import Database, chunks
from crawler.store.search_index import drop_index
from tests.filling import Filler

RANDOM = Random(1)
WORDS = ["".join(RANDOM.choices("αάβγδεέζηήθιίκλμνξοόπρστυύφχψω", k=RANDOM.randint(3, 9))) for _ in range(50_000)]
ZIPF = list(accumulate(1 / rank for rank in range(1, len(WORDS) + 1)))


def words(count: int) -> str:
    return " ".join(RANDOM.choices(WORDS, cum_weights=ZIPF, k=count))


def url(number: int) -> str:
    return f"https://site{number // 100}.test/articles/{number}"


def fill(db: Database, documents: int) -> None:
    """A hundred documents of 300 words to a name. Each of three later crawls changes 1% of them."""
    store = Filler(db)

    def add(numbers: list[int]) -> None:
        store.name(url(numbers[0]).rsplit("/", 2)[0], f"192.0.2.{numbers[0] // 100 % 200}")
        for number in numbers:
            text = "\n\n".join(f"## {words(3)}\n\n{words(97)}" for _ in range(3))
            store.add(url(number), words(5), text, kind="html" if number % 20 else "pdf")
        store.fail(url(numbers[0]) + "/lost", "HTTP 404", [(url(number), "a link") for number in numbers[:5]])
        add_progress(db, 1, 110, 100)

    def edit() -> None:
        for number in RANDOM.sample(range(documents), documents // 100):
            line = words(60)
            store.edit(url(number), words(300), f"- {line} 12\n+ {line} 19")

    for numbers in chunks(range(documents), 100):
        db.atomically(lambda numbers=numbers: add(numbers))
    for _ in range(3):
        store.next_crawl()
        db.atomically(edit)


def measure(command: str, settings: list[str], runs: int) -> None:
    seconds, megabytes = [], 0
    for _ in range(runs):
        start = time.perf_counter()
        arguments = [sys.executable, "-m", "scrapy", *command.split(), *settings]
        process = subprocess.Popen(arguments, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        assert status == 0, command
        seconds.append(time.perf_counter() - start)
        megabytes = max(megabytes, usage.ru_maxrss // 1024)
    print(f"{statistics.median(seconds):7.2f} s {megabytes:4} MB  {command}", flush=True)


def main(documents: str, folder: str, store_url: str = "") -> None:
    with closing(open_store(Path(folder, "site"), store_url, crawling=True)) as db:
        if not db.value("SELECT count(*) FROM crawls"):
            fill(db, int(documents))
        drop_index(db)
    settings = ["-s", f"DATA_DIR={folder}", "-s", f"STORE_URL={store_url}"]
    measure("search site first", settings, 1)
    for command in (
        "version",
        "status site",
        "hosts site",
        "changes site --since 3",
        f"changes site --url {url(7)}",
        "changes site --volatile",
        "changes site",
        f"search site {WORDS[2000]}",
        f"search site {WORDS[0]}",
        "report site",
        "export site --format chunks --since 3",
    ):
        measure(command, settings, 3)
    for format in ("chunks", "csv", "markdown", "feeds"):
        measure(f"export site --format {format}", settings, 1)


if __name__ == "__main__":
    main(*sys.argv[1:])
