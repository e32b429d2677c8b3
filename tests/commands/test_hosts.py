import csv
import json

import pytest


@pytest.fixture(autouse=True)
def names(store):
    store.name("https://a.test", "192.0.2.9")
    store.name("https://unresolved.test")
    store.name("http://b.test:8080", "192.0.2.9", "192.0.2.1", site="https://a.test")
    store.name("http://a.test", "192.0.2.9")
    store.section("http://b.test:8080", "/news/", mirrors="https://a.test", matches=3, saved=40)
    store.section("http://b.test:8080", "/few/", mirrors="https://a.test", matches=1)
    store.section("http://b.test:8080", "/own/", differs="https://a.test")


def test_json(scrapy):
    records = json.loads(scrapy("hosts", "site", "--json").out)
    assert records[2] == {
        "address_id": 1,
        "address_first_seen": "2026-01-01T00:00:01Z",
        "ip": "192.0.2.9",
        "authority": "b.test:8080",
        "authority_id": 3,
        "authority_first_seen": "2026-01-01T00:00:03Z",
        "scheme": "http",
        "site": "https://a.test",
        "evidence": "matching samples: 4; same in /news/; differs from another name in /own/",
        "requests_saved": 40,
        "presumed": 0,
    }
    brief = [(record["address_id"], record["authority_id"], record["requests_saved"]) for record in records]
    assert brief == [(1, 1, 0), (1, 1, 0), (1, 3, 40), (2, 3, 0)]


def test_ids_outlast_new_names(scrapy, store):
    before = json.loads(scrapy("hosts", "site", "--format", "json").out)
    store.name("https://0.test", "192.0.2.0")
    *old, new = json.loads(scrapy("hosts", "site", "--json").out)
    assert old == before
    assert (new["address_id"], new["authority_id"]) == (3, 4)


def test_csv_and_table_hold_the_same(scrapy):
    records = json.loads(scrapy("hosts", "site", "--json").out)
    rows = list(csv.DictReader(scrapy("hosts", "site", "--csv").out.splitlines()))
    assert rows == [{name: str(value) for name, value in record.items()} for record in records]
    heading, *lines = scrapy("hosts", "site").out.splitlines()
    assert [line[heading.index("AUTHORITY") :].split()[0] for line in lines] == [row["authority"] for row in rows]


def test_people_are_shown_a_folder_in_its_own_letters(scrapy, store, tmp_path):
    store.section("http://b.test:8080", "/%CE%BD%CE%AD%CE%B1/", mirrors="https://a.test", matches=3)
    scrapy("report", "site", "-o", str(tmp_path / "report.html"))
    assert "same in /νέα/" in scrapy("hosts", "site").out
    assert "same in /νέα/" in (tmp_path / "report.html").read_text()
