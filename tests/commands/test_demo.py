import json
from contextlib import closing

from crawler.store.connect import open_store
from tests.filling import Filler


def run_demo(rampilo, *arguments):
    process = rampilo("demo", *arguments)
    return (*process.communicate(), process.returncode)


def test_the_demo_finds_exactly_the_edits_and_can_be_run_again(rampilo, tmp_path):
    folder = tmp_path / "rampilo-demo"
    out, err, status = run_demo(rampilo)
    assert (status, err) == (0, "")

    def changes(spider):
        records = map(json.loads, (folder / spider / "changes.jsonl").read_text().splitlines())
        return sorted((record["change"], record["url"].split("/", 3)[3]) for record in records)

    assert changes("ece") == [
        ("changed", "files/fees.pdf"),
        ("changed", "news/"),
        ("changed", "news/exams/"),
        ("gone", "news/library/"),
        ("new", "news/awards/"),
    ]
    assert changes("esperanto") == [("changed", "kongreso"), ("gone", "artikoloj/3")]
    assert "saved on other names of a site" in out
    assert "| Δευτέρα | 13:00 | Μεταγλωττιστές | Α1 |\n| Τρίτη | 09:00 | Βάσεις Δεδομένων | Β2 |" in out
    assert "# Αίτηση για διπλωματική εργασία\n" in out
    assert "robots.txt forbids it" in out
    assert "keyword → language" in (folder / "esperanto" / "report.html").read_text()

    (folder / "ece" / "notes.txt").write_text("mine")
    again, _, status = run_demo(rampilo)
    assert status == 0
    for told in (out, again):
        assert "18 pages, 7 PDFs and 1 other file" in told
        assert "26 new, 0 changed, 0 gone" in told
    assert (folder / "ece" / "notes.txt").read_text() == "mine"


def test_the_demo_leaves_a_real_crawl_and_other_files_alone(rampilo, tmp_path):
    with closing(open_store(tmp_path / "data" / "esperanto", None, crawling=True)) as db:
        Filler(db).name("https://real.example")
    (tmp_path / "papers" / "ece").mkdir(parents=True)
    (tmp_path / "papers" / "ece" / "report.html").write_text("mine")
    before = sorted(tmp_path.rglob("*"))
    for folder in ("data", "papers"):
        _, err, status = run_demo(rampilo, folder)
        assert status == 1
        assert "holds files that are not the demo's" in err
    assert sorted(tmp_path.rglob("*")) == before
