"""Times the commands that read a store, and the Python API, on an invented one. Figures are CPU seconds.

python -m benchmarks.commands DOCUMENTS FOLDER [STORE_URL]
"""

import os
import statistics
import subprocess
import sys
import time
import timeit
from contextlib import closing
from itertools import accumulate
from pathlib import Path
from random import Random

from crawler import Corpus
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
        arguments = [sys.executable, "-m", "scrapy", *command.split(), *settings]
        process = subprocess.Popen(arguments, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        assert status == 0, command
        seconds.append(usage.ru_utime + usage.ru_stime)
        megabytes = max(megabytes, usage.ru_maxrss // 1024)
    print(f"{statistics.median(seconds):7.2f} s {megabytes:4} MB  {command}", flush=True)


def measure_api(corpus: Corpus) -> None:
    """A question is ten words, as common as those of the documents."""
    calls = {
        "search": lambda: corpus.search(words(10), limit=3),
        "search with a phrase": lambda: corpus.search(f'"{words(2)}" {words(5)}', limit=3),
        "version": lambda: corpus.version(url(RANDOM.randrange(100)), at=1),
    }
    for name, call in calls.items():
        cpu, times = time.process_time(), sorted(timeit.repeat(call, number=1, repeat=100))
        mean = 10 * (time.process_time() - cpu)
        print(f"{mean:7.1f} ms  {name}; elapsed: median {1000 * times[50]:.0f}, 95% {1000 * times[94]:.0f} ms")
    cpu = time.process_time()
    sum(1 for _ in corpus.documents())
    print(f"{time.process_time() - cpu:7.2f} s   documents", flush=True)


def main(documents: str, folder: str, store_url: str = "") -> None:
    with closing(open_store(Path(folder, "site"), store_url, crawling=True)) as db:
        if not db.value("SELECT count(*) FROM crawls"):
            fill(db, int(documents))
        drop_index(db)
    settings = ["-s", f"DATA_DIR={folder}", "-s", f"STORE_URL={store_url}"]
    measure("search site first", settings, 1)
    measure_api(Corpus(store_url or folder, "site"))
    for command in (
        "version",
        "status site",
        "hosts site",
        "changes site --since 3",
        f"changes site --url {url(7)}",
        "changes site --volatile",
        "changes site --compare 1 4",
        "changes site",
        f"show site {url(7)} --at 1",
        f"search site {WORDS[2000]}",
        f"search site {WORDS[0]}",
        "report site",
        "export site --format chunks --since 3",
        "export site --format atom",
    ):
        measure(command, settings, 3)
    for format in ("chunks", "csv", "markdown", "feeds", "parquet", "text", "text --dedupe"):
        measure(f"export site --format {format}", settings, 1)
    measure(f"forget site {url(100)} --yes", settings, 1)


if __name__ == "__main__":
    main(*sys.argv[1:])
