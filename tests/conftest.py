from contextlib import closing

import pytest
from hypothesis import HealthCheck, settings

from crawler import Corpus
from crawler.demo.server import Web
from crawler.store.connect import open_store
from tests.filling import Filler
from tests.postgresql_server import PostgresqlServer, find_programs

# Neither chance nor a busy machine may decide a test.
settings.register_profile("steady", derandomize=True, deadline=None, suppress_health_check=[HealthCheck.too_slow])
settings.load_profile("steady")


def pytest_collection_modifyitems(items):
    """The slow files first, so that the workers of `./run test` end together."""
    items.sort(key=lambda item: item.path.parent.name not in ("e2e", "commands"))


@pytest.fixture(scope="session")
def postgresql_server():
    """Has `stop()`, `start()` and `restart()`; a test must leave it running."""
    pytest.importorskip("psycopg", reason='the PostgreSQL driver is not installed: pip install -e ".[dev]"')
    programs = find_programs()
    if not programs:
        pytest.skip("PostgreSQL's programs are not installed (on Debian: apt install postgresql)")
    server = PostgresqlServer(programs)
    yield server
    server.remove()


@pytest.fixture
def postgresql_url(postgresql_server):
    return postgresql_server.new_database()


@pytest.fixture(params=["sqlite", "postgresql"])
def store_url(request):
    """The value of STORE_URL for each database."""
    return request.getfixturevalue("postgresql_url") if request.param == "postgresql" else ""


@pytest.fixture
def db(tmp_path, store_url):
    """The empty store of the `site` spider, with `tmp_path` as DATA_DIR."""
    with closing(open_store(tmp_path / "site", store_url, crawling=True)) as store:
        yield store


@pytest.fixture
def store(db):
    return Filler(db)


@pytest.fixture
def corpus(store, tmp_path, store_url):
    return Corpus(store_url or tmp_path / "site")


@pytest.fixture
def web():
    with Web() as running:
        yield running
