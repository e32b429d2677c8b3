"""Opens a spider's store."""

from pathlib import Path

from crawler.core.errors import CannotRun, WrongUsage
from crawler.core.extras import require_extra
from crawler.store.backends.sqlite import Sqlite
from crawler.store.database import Database
from crawler.store.schema import upgrade


def open_store(folder: Path, store_url: str | None, *, crawling: bool = False) -> Database:
    """`folder` is `DATA_DIR/<spider>`. Only a crawl creates a store."""
    nothing_yet = CannotRun(f"no crawl of {folder.name} is stored in {'STORE_URL' if store_url else folder}")
    if crawling:
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise CannotRun(f"cannot create {folder}: {error.strerror}") from error
    db: Database
    if not store_url:
        path = folder / "store.sqlite"
        if not crawling and not path.exists():
            raise nothing_yet
        db = Sqlite(path, crawling=crawling)
    elif store_url.startswith(("postgresql://", "postgres://")):
        require_extra("psycopg", "postgresql")
        from crawler.store.backends.postgresql import Postgresql

        db = Postgresql(store_url, f"rampilo_{folder.name}", crawling=crawling)
    else:
        raise WrongUsage("STORE_URL must start with postgresql://, or be left empty for SQLite")
    try:
        if not crawling and not db.has_table("format"):
            raise nothing_yet
        upgrade(db)
    except CannotRun:
        db.close()
        raise
    return db
