"""`scrapy export`"""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import chain
from pathlib import Path
from typing import Any

from crawler.command_base import SpiderCommand, add_since, positive_number
from crawler.core.errors import CannotRun, WrongUsage
from crawler.core.extras import require_extra
from crawler.output.terminal import counted

_FORMATS = ("feeds", "chunks", "jsonl", "parquet", "csv", "markdown", "text", "atom")
_SUFFIXES = {".csv": "csv", ".jsonl": "jsonl", ".json": "jsonl", ".parquet": "parquet", ".txt": "text", ".xml": "atom"}
_SERVES = {
    "since": ("chunks", "jsonl", "parquet", "csv", "markdown", "atom"),
    "size": ("chunks",),
    "plain": ("jsonl", "parquet", "csv", "text"),
    "dedupe": ("jsonl", "parquet", "csv", "text"),
}


def _check(options: Namespace) -> None:
    if not options.format and (path := options.output) and path.suffix.lower() in _SUFFIXES and not path.is_dir():
        meant = _SUFFIXES[path.suffix.lower()]
        raise WrongUsage(f"{path.name} looks like a file: add --format {meant}, or --format feeds for a folder")
    for name, formats in _SERVES.items():
        if getattr(options, name) not in (None, False) and options.format not in formats:
            raise WrongUsage(f"--{name} needs --format {', '.join(formats)}")
    if options.dedupe and options.since is not None:
        raise WrongUsage("--dedupe compares all documents, so it is not allowed with --since")


class Command(SpiderCommand):
    def syntax(self) -> str:
        return "SPIDER [--format FORMAT] [--since DATE|CRAWL] [--language CODE] [--plain] [--dedupe] [-o PATH]"

    def short_desc(self) -> str:
        return "Export the documents for an index or a corpus, or the changes as a feed"

    def add_options(self, parser: ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument("--format", choices=_FORMATS, help="default: feeds, as a crawl writes them")
        add_since(parser, "only upserts and deletes")
        parser.add_argument("--language", metavar="CODE", help="only documents in this language, such as eo")
        parser.add_argument("--plain", action="store_true", help="text without Markdown and link targets")
        parser.add_argument("--dedupe", action="store_true", help="drop repeated paragraphs and near-duplicates")
        parser.add_argument("--size", type=positive_number, metavar="N", help="most characters in a chunk")
        parser.add_argument(
            "-o",
            "--output",
            type=Path,
            metavar="PATH",
            help="a folder for feeds and markdown, else a file (default: standard output)",
        )

    def use(self, options: Namespace) -> None:
        from crawler.output.streams import json_lines, write
        from crawler.text.chunks import DEFAULT_SIZE

        _check(options)
        options.format = options.format or "feeds"
        if options.format == "feeds":
            self._feeds(options)
        elif options.format == "atom":
            self._atom(options)
        elif options.format == "markdown":
            self._markdown(options)
        elif options.format == "chunks":
            size = options.size or DEFAULT_SIZE
            chunks = self.corpus().chunks(since=options.since, language=options.language, size=size)
            write(json_lines(map(vars, chunks)), options.output)
        else:
            self._one_file(options)

    def _records(self, since: str | None, language: str | None) -> Iterator[dict[str, Any]]:
        corpus = self.corpus()
        documents = map(vars, corpus.documents(since=since, language=language))
        if since is None:
            return documents
        deletes = ({"op": "delete"} | vars(removal) for removal in corpus.removed(since=since, language=language))
        return chain(deletes, ({"op": "upsert"} | document for document in documents))

    def _one_file(self, options: Namespace) -> None:
        from crawler.output.duplicates import Deduplicator
        from crawler.output.exports import csv_export, running_text
        from crawler.output.streams import json_lines, write, writing
        from crawler.text.prose import without_markup

        records: Iterable[dict[str, Any]] = self._records(options.since, options.language)
        deduplicator, is_update = Deduplicator(), options.since is not None
        if options.dedupe:
            records = deduplicator.filter(records)
        if options.plain or options.format == "text":
            records = (each | {"text": without_markup(each["text"])} if "text" in each else each for each in records)
        if options.format == "parquet":
            require_extra("pyarrow", "parquet")
            from crawler.output.parquet import write_parquet

            if not options.output and sys.stdout.isatty():
                raise WrongUsage("Parquet is not for a terminal: add -o FILE")
            with writing(options.output) as file:
                write_parquet(records, file, is_update=is_update)
        elif options.format == "csv":
            write(csv_export(records, is_update=is_update), options.output)
        else:
            write(running_text(records) if options.format == "text" else json_lines(records), options.output)
        if options.dedupe:
            print(deduplicator, file=sys.stderr)

    def _markdown(self, options: Namespace) -> None:
        from crawler.output.exports import write_markdown
        from crawler.output.streams import text_lines, write
        from crawler.store.records import plain_pdfs

        folder = options.output or self.folder / "markdown"
        with closing(self.open()) as db:
            plain = plain_pdfs(db)
        operations = write_markdown(self._records(options.since or "0", options.language), folder, plain)
        if options.since is not None:
            # Printed afterwards, so that a closed pipe cannot leave the folder half done.
            write(text_lines([f"{operation} {path}" for operation, path in operations]))
        else:
            written = sum(operation == "upsert" for operation, _ in operations)
            write(text_lines([f"Wrote {counted(written, 'file')} in {folder}"]))

    def _feeds(self, options: Namespace) -> None:
        from crawler.output.feeds import write_feeds
        from crawler.output.streams import text_lines, write
        from crawler.store.records import language_code

        folder, language = options.output or self.folder, language_code(options.language)
        if language and folder.resolve() == self.folder.resolve():
            raise WrongUsage("the crawl's own files hold every language: add -o FOLDER, or another --format")
        with closing(self.open()) as db:
            if not write_feeds(db, folder, language):
                raise CannotRun(f"{folder} holds the documents of another store, and no crawl of this one succeeded")
        write(text_lines([f"Wrote the output files in {folder}"]))

    def _atom(self, options: Namespace) -> None:
        from crawler.output.atom import atom_feed
        from crawler.output.streams import write
        from crawler.store import change_history, feed_state
        from crawler.store.records import language_code

        with closing(self.open()) as db, db.snapshot():
            since = change_history.parse_since(db, options.since)
            crawls = change_history.latest_first(db, since, language_code(options.language))
            mark = "".join(mark for mark, _ in feed_state.crawl_marks(db)[:1])
            updated = change_history.last_change_time(db)
            feed = atom_feed(options.spider, mark, updated, crawls, whole=options.since is not None)
        write([feed], options.output)
