"""Prints the CPU time that reading PDFs and Office files takes: python -m benchmarks.files FILE..."""

import sys
import time
from pathlib import Path
from pkgutil import resolve_name

from crawler.formats.errors import Unreadable
from crawler.formats.reading import Options
from crawler.formats.registry import named_file
from crawler.formats.sandbox import MAX_PAGES


def main(paths: list[Path]) -> None:
    seconds, pages = 0.0, 0
    for path in paths:
        if not (format := named_file(f"/file{path.suffix}")) or not format.reader:
            raise SystemExit(f"{path} is of no format that is read")
        read, body = resolve_name(format.reader), path.read_bytes()
        start = time.process_time()
        try:
            reading = read(body, Options(MAX_PAGES, False, lambda: None, format.name))
        except Unreadable as error:
            print(f"{time.process_time() - start:8.3f} s  {path.name}: {error}")
            continue
        spent = time.process_time() - start
        print(f"{spent:8.3f} s  {path.name}: {len(reading.text):,} characters")
        if reading.pages:
            seconds, pages = seconds + spent, pages + reading.pages
    if pages:
        print(f"{1000 * seconds / pages:.1f} ms for each of {pages:,} PDF pages")


if __name__ == "__main__":
    main([Path(name) for name in sys.argv[1:]])
