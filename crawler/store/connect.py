"""Opens a spider's store."""

import shutil
from contextlib import closing
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory

from crawler.core.errors import CannotRun, WrongUsage
from crawler.core.extras import require_extra
from crawler.store.backends.sqlite import Sqlite, can_write, journal_of
from crawler.store.database import Database
from crawler.store.schema import is_outdated, upgrade

POSTGRESQL_SCHEMES = ("postgresql://", "postgres://")
_FILE = "store.sqlite"
_SCHEMA_PREFIX = "rampilo_"


class NoStore(CannotRun):
    """The spider has not crawled there."""


def open_store(folder: Path, store_url: str | None, *, crawling: bool = False) -> Database:
    """`folder` is `DATA_DIR/<spider>`. Only a crawl creates a store."""
    nothing_yet = NoStore(f"no crawl of {folder.name} is stored in {'STORE_URL' if store_url else folder}")
    if crawling:
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise CannotRun(f"cannot create {folder}: {error.strerror}") from error
    if store_url:
        db = _postgresql(store_url, _SCHEMA_PREFIX + folder.name, crawling=crawling)
    elif not crawling and not (folder / _FILE).exists():
        raise nothing_yet
    else:
        db = Sqlite(folder / _FILE, crawling=True) if crawling else _sqlite_for_reading(folder / _FILE)
    try:
        if not crawling and not db.has_table("format"):
            raise nothing_yet
        if not db.writable and is_outdated(db):
            raise CannotRun("the store has an older format: run any command on it once with write access")
        upgrade(db)
    except CannotRun:
        db.close()
        raise
    return db


def open_to_erase(folder: Path, store_url: str | None) -> Database:
    """It must exist. On SQLite, no crawl can begin until it is closed."""
    db = open_store(folder, store_url)
    if store_url:
        return db
    db.close()
    return open_store(folder, store_url, crawling=True)


def open_scratch(folder: Path) -> Database:
    """A database for what is derived from a store that cannot be written."""
    return Sqlite(folder / "scratch.sqlite", crawling=False)


def stored_spiders(store_url: str) -> list[str]:
    with closing(_postgresql(store_url, "public", crawling=False)) as db:
        schemas = db.column("SELECT schemaname FROM pg_tables WHERE tablename = 'format' ORDER BY schemaname")
    return [schema.removeprefix(_SCHEMA_PREFIX) for schema in schemas if schema.startswith(_SCHEMA_PREFIX)]


def require_postgresql_url(store_url: str) -> None:
    if not store_url.startswith(POSTGRESQL_SCHEMES):
        raise WrongUsage("STORE_URL must start with postgresql://, or be left empty for SQLite")


def _postgresql(store_url: str, schema: str, *, crawling: bool) -> Database:
    require_postgresql_url(store_url)
    require_extra("psycopg", "postgresql")
    from crawler.store.backends.postgresql import Postgresql

    return Postgresql(store_url, schema, crawling=crawling)


def _sqlite_for_reading(path: Path) -> Database:
    """A read-only file that needs an upgrade, or has a journal without its index, is read through a copy."""
    journal = journal_of(path)
    if can_write(path):
        return Sqlite(path, crawling=False)
    if not journal.exists() or path.with_name(f"{path.name}-shm").exists():
        db = Sqlite(path, crawling=False)
        if not is_outdated(db):
            return db
        db.close()
    files = tuple((file, file.stat().st_mtime_ns) for file in (path, journal) if file.exists())
    return Sqlite(Path(_temporary_copy(files).name, path.name), crawling=False)


@lru_cache(maxsize=8)
def _temporary_copy(files: tuple[tuple[Path, int], ...]) -> TemporaryDirectory[str]:
    """It serves until one of the files has another time, and is removed when the process ends."""
    folder = TemporaryDirectory(prefix="rampilo-")
    for file, _ in files:
        try:
            shutil.copyfile(file, Path(folder.name, file.name))
        except OSError as error:
            raise CannotRun(f"cannot copy the read-only {file} to {folder.name}: {error.strerror}") from error
    return folder
