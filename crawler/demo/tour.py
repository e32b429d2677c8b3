"""Crawls the invented web twice with the real commands, and tells what happened."""

import json
import os
import shlex
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path

from crawler.core.errors import CannotRun
from crawler.core.urls import host_of
from crawler.demo import department, esperanto
from crawler.demo.server import Web
from crawler.output.terminal import counted
from crawler.store.connect import open_store
from crawler.store.origins import all_names
from crawler.store.status_record import status_record

_NAMES = {"ece": department.NAMES, "esperanto": esperanto.NAMES}


def tour(folder: Path, settings: Sequence[str], program: str) -> Iterator[str]:
    """Yields each line when its step is done. `settings` are NAME=VALUE, and `program` is what the user typed."""
    _forget_earlier_demo(folder)
    sites: dict[str, department.Department | esperanto.EsperantoWeb]
    with Web() as web:
        try:
            sites = {"ece": department.Department(web), "esperanto": esperanto.EsperantoWeb(web)}
        except OSError as error:
            raise CannotRun(f"cannot listen on 127.0.0.2 to 127.0.0.7: {error.strerror}") from error
        overrides = json.dumps(web.addresses)
        fixed = ["SERVER_RATE=0", *settings, f"DATA_DIR={folder}", "STORE_URL=", f"DNS_OVERRIDES={overrides}"]

        def crawls() -> Iterator[str]:
            for spider, site in sites.items():
                _scrapy(["crawl", spider, "-a", f"url={site.start_url}"], fixed)
                yield _summary(folder / spider)

        yield f"Serving an invented web of {len(web.sites)} names on this machine. First crawl:"
        yield from crawls()
        for site in sites.values():
            site.edit()
        yield "\nThe sites were edited, their visitor counters moved, and a PDF was saved again. Second crawl:"
        yield from crawls()
    shown = [("show", department.TIMETABLE), ("show", department.FORM), ("why", department.GRADES)]
    commands = [["changes", spider, "--since", "1"] for spider in sites]
    commands += [[name, "ece", web.url(department.HOST, path)] for name, path in shown]
    for arguments in commands:
        yield f"\n$ {program} {shlex.join(arguments)}"
        yield _scrapy(arguments, fixed).rstrip()
    yield ""
    for spider in sites:
        _scrapy(["report", spider], fixed)
        yield f"Files in {folder / spider}, report in {folder / spider / 'report.html'}"
    yield "\nTry next:"
    for command in ("search ece πρακτικη ασκηση", "why ece", "hosts esperanto", "export ece --format chunks"):
        yield f"  {program} {command} -s {shlex.quote(f'DATA_DIR={folder}')}"


def _forget_earlier_demo(folder: Path) -> None:
    """Removes nothing but stores that know only the invented names. The crawl replaces the files derived from them."""
    for spider, names in _NAMES.items():
        place = folder / spider
        if (place / "store.sqlite").exists():
            with closing(open_store(place, None, crawling=True)) as db:
                ours = all(host_of(f"{origin}/") in names for origin in all_names(db))
        else:
            ours = not any(place.glob("*"))
        if not ours:
            raise CannotRun(f"{place} holds files that are not the demo's; name another folder, as in: demo other")
    for spider in _NAMES:
        for suffix in ("", "-wal", "-shm"):
            (folder / spider / f"store.sqlite{suffix}").unlink(missing_ok=True)
        open_store(folder / spider, None, crawling=True).close()  # marks the folder as ours, should this run be cut


def _scrapy(arguments: list[str], settings: list[str]) -> str:
    options = [word for setting in settings for word in ("-s", setting)]
    environment = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}
    result = subprocess.run(
        [sys.executable, "-P", "-m", "scrapy", *arguments, *options],
        env=environment,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    if result.returncode:
        cause = result.stderr.strip().rpartition("\n")[2]
        raise CannotRun(f"`{' '.join(arguments[:2])}` ended with status {result.returncode}: {cause}")
    return result.stdout


def _summary(place: Path) -> str:
    with closing(open_store(place, None)) as db:
        status = status_record(db)
    crawl, documents = status["crawls"][0], status["documents"]
    saved = f" ({crawl['requests_saved']} saved on other names of a site)" if crawl["requests_saved"] else ""
    nouns = {"html": "page", "pdf": "PDF", "file": "other file"}
    kept = ", ".join(counted(documents[kind], noun) for kind, noun in nouns.items() if documents[kind])
    return (
        f"  {place.name:<10} {' and '.join(kept.rsplit(', ', 1))}"
        f" in {counted(crawl['requests'], 'request')}{saved}:"
        f" {crawl['new']} new, {crawl['changed']} changed, {crawl['gone']} gone"
    )
