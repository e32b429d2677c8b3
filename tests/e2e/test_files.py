"""Office and text files are documents like any other."""

import json

import pytest

from crawler.demo.replies import links, page, plain
from crawler.demo.server import Reply
from tests.e2e.harness import HOST, path_of
from tests.office_files import make_docx, sample

BYTES = "application/octet-stream"
ROWS = "Μάθημα;Αίθουσα\r\n" + "".join(f"Δίκτυα υπολογιστών {n};Β{n}\r\n" for n in range(200))


def attachment(name, body):
    return Reply(body, content_type="text/html", headers={"Content-Disposition": f'attachment; filename="{name}"'})


def word(text):
    return Reply(make_docx(f"<w:p><w:r><w:t>{text}</w:t></w:r></w:p>"), content_type=BYTES)


KEPT = {
    "/notice.doc": Reply(sample("notice.doc"), content_type="application/msword"),
    "/get?id=1": Reply(sample("exams.xlsx"), content_type=BYTES),
    "/get?id=2": attachment("rooms.csv", ROWS.encode("cp1253")),
    "/talk.odp": Reply(sample("talk.odp"), content_type=BYTES),
    "/fees.docx": word("The fee is 50 euros for each term."),
    "/legu.txt": Reply("Ĉiuĵaŭde ni manĝas".encode("iso-8859-3"), content_type="text/plain; charset=iso-8859-3"),
}
OTHERS = {
    "/cut.docx": Reply(sample("notice.docx")[:2000], content_type=BYTES),
    "/bomb.docx": word(" " * 17 * 2**20),
    "/lab.py": plain("import os"),
}


def files(result):
    return {path_of(record["url"]): record for record in result.records("files.jsonl")}


def publish(site):
    site.update(KEPT | OTHERS)
    site["/"] = page("Home", links({path: f"Paper {n} of the office" for n, path in enumerate(KEPT | OTHERS)}))


@pytest.fixture(scope="module")
def first(shared_crawl):
    publish(shared_crawl.web.add_site(HOST))
    result = shared_crawl()
    result.saved = {path: (result.folder / record["file"]).read_bytes() for path, record in files(result).items()}
    return result


@pytest.fixture(scope="module")
def second(shared_crawl, first):
    site = shared_crawl.web.sites[HOST]
    site["/fees.docx"] = word("The fee is 80 euros for each term.")
    site["/notice.doc"] = Reply(sample("notice.rtf"), content_type="application/msword")  # saved anew, and the same
    del site["/talk.odp"]
    return shared_crawl()


def test_files_are_kept_whatever_they_are_sent_as(first):
    records = files(first)
    assert first.saved == {path: reply.body for path, reply in KEPT.items()}
    assert [records[path]["file"].rpartition(".")[2] for path in KEPT] == ["doc", "xlsx", "csv", "odp", "docx", "txt"]
    assert set(map(path_of, first.urls["files"])) == set(KEPT)
    assert "| Δευτέρα 18/1/2027 | 09:30 | 1,234.50 € |" in records["/get?id=1"]["text"]
    assert records["/legu.txt"]["text"] == "Ĉiuĵaŭde ni manĝas"
    assert b"secret" not in first.files["files.jsonl"]


def test_a_file_has_a_title_a_language_and_its_links(first, shared_crawl):
    notice, fees = files(first)["/notice.doc"], files(first)["/fees.docx"]
    assert (notice["title"], notice["language"], fees["title"]) == ("Οδηγίες εγγραφής", "el", "Paper 4 of the office")
    assert fees["found_on"] == [{"url": shared_crawl.web.url(HOST), "text": "Paper 4 of the office"}]


def test_a_bad_file_costs_only_itself(first):
    assert first.failed == {
        "/cut.docx": "the file is damaged: its archive is cut short or corrupt",
        "/bomb.docx": "the file is too large: it unpacks to more than 200 times its size",
    }


def test_changes(second):
    assert second.changes == {"/fees.docx": "changed", "/talk.odp": "gone"}
    assert "80" in second.diff("/fees.docx")
    assert not list(second.folder.rglob("*.odp"))


def test_files_are_exported_and_searched(second, shared_crawl):
    chunks = map(json.loads, shared_crawl.command("export", "--format", "chunks").out.splitlines())
    rooms = [chunk for chunk in chunks if chunk["url"].endswith("id=2")]
    assert len(rooms) > 3
    assert all(chunk["kind"] == "file" and chunk["text"].startswith("| Μάθημα | Αίθουσα |\n") for chunk in rooms)
    assert "/notice.doc" in shared_crawl.command("search", "προθεσμια").out


def test_formats_can_be_switched_off(crawl, site):
    publish(site)
    result = crawl(SKIP_FORMATS="doc,xlsx,csv,txt")
    assert set(files(result)) == {"/talk.odp", "/fees.docx"}
    assert set(result.failed) == {"/cut.docx", "/bomb.docx"}
    assert "/notice.doc" not in result.asked
    assert "excel" in crawl(SKIP_FORMATS="excel", status=2).last_line
