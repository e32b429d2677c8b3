"""Made the archives in this folder: two crawls and a search, on each database, by commit d140a43.

python -m tests.format1.make PATH_OF_THAT_RAMPILO
"""

import os
import subprocess
import sys
import tarfile
from pathlib import Path
from tempfile import TemporaryDirectory

from crawler.demo.server import Web
from tests.format1.site import HOME, serve
from tests.postgresql_server import PostgresqlServer, find_programs


def make(rampilo, store_url, web, scratch):
    def run(*arguments, **environment):
        line = [rampilo, *arguments, "-s", "DATA_DIR=.", "-s", f"STORE_URL={store_url}"]
        return subprocess.check_output(line, cwd=scratch, env=os.environ | environment)

    for week in (1, 2):
        run("crawl", "site", "-a", f"url={HOME}", **serve(web, week))
    run("search", "site", "guide")
    Path(scratch, "history.jsonl").write_bytes(run("changes", "site", "--json"))
    if store_url:
        dump = subprocess.check_output([find_programs() / "pg_dump", "--no-owner", "--inserts", store_url], text=True)
        Path(scratch, "dump.sql").write_text("\n".join(line for line in dump.split("\n") if not line.startswith("\\")))
    with tarfile.open(Path(__file__).with_name(f"{'postgresql' if store_url else 'sqlite'}.tar.xz"), "w:xz") as archive:
        archive.add(scratch, ".")


if __name__ == "__main__":
    server = PostgresqlServer(find_programs())
    try:
        for store_url in ("", server.new_database()):
            with Web() as web, TemporaryDirectory() as scratch:
                make(sys.argv[1], store_url, web, scratch)
    finally:
        server.remove()
