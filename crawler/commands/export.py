"""`scrapy export`"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from crawler.command_base import StoreCommand, add_since, positive_number
from crawler.core.errors import WrongUsage
from crawler.output.terminal import counted
from crawler.store.database import Database

DEFAULT_CHUNK_SIZE = 1500


class Command(StoreCommand):
    def syntax(self) -> str:
        return "SPIDER [--format chunks|markdown|csv|feeds] [--since DATE|CRAWL] [--size N] [-o PATH]"

    def short_desc(self) -> str:
        return "Export the documents as chunks, Markdown, CSV or the crawl's output files"

    def add_options(self, parser: ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument(
            "--format", choices=("chunks", "markdown", "csv", "feeds"), default="feeds", help="default: feeds"
        )
        add_since(parser, "only upserts and deletes")
        parser.add_argument(
            "--size",
            type=positive_number,
            metavar="N",
            help=f"most characters in a chunk (default: {DEFAULT_CHUNK_SIZE})",
        )
        parser.add_argument(
            "-o",
            "--output",
            type=Path,
            metavar="PATH",
            help="a file for chunks and csv (default: standard output), a folder for the others",
        )

    def read(self, db: Database, options: Namespace) -> None:
        from crawler.output.exports import chunk_records, csv_export, write_markdown
        from crawler.output.feeds import write_feeds
        from crawler.output.streams import json_lines, text_lines, write
        from crawler.store.change_history import parse_since

        since = None if options.since is None else parse_since(db, options.since)
        if options.size and options.format != "chunks":
            raise WrongUsage("--size needs --format chunks")
        if options.format == "chunks":
            write(json_lines(chunk_records(db, since, options.size or DEFAULT_CHUNK_SIZE)), options.output)
        elif options.format == "csv":
            write(csv_export(db, since), options.output)
        elif options.format == "markdown":
            folder = options.output or self.folder / "markdown"
            operations = write_markdown(db, since, folder)
            if since:
                # Printed afterwards, so that a closed pipe cannot leave the folder half done.
                write(text_lines([f"{operation} {path}" for operation, path in operations]))
            else:
                written = sum(operation == "upsert" for operation, _ in operations)
                write(text_lines([f"Wrote {counted(written, 'file')} in {folder}"]))
        elif since:
            raise WrongUsage("feeds always hold every document; --since needs --format chunks, markdown or csv")
        else:
            folder = options.output or self.folder
            write_feeds(db, folder)
            write(text_lines([f"Wrote the output files in {folder}"]))
