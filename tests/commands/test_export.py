import csv
import io
import json
from xml.etree.ElementTree import fromstring

import pytest

PAGE, GUIDE, KEPT, SILENT = (f"https://a.test/{name}" for name in ("page", "guide.pdf", "kept", "silent"))


@pytest.fixture
def ids(store):
    return {
        PAGE: store.add(PAGE, "Σελίδα", "# Top\n\nIntro\n\n## Fees\n\n600\n\n## Dates\n\nJune"),
        GUIDE: store.add(GUIDE, "Guide", "one\f\f<b>three</b>", kind="pdf"),
        KEPT: store.add(KEPT, '=cmd|"/c calc"\n---\n../../x', "-1+1"),
        SILENT: store.add(SILENT, "Silent", "before"),
    }


def second_crawl(store):
    store.next_crawl()
    store.edit(PAGE, "# Top\n\nIntro\n\n## Dates\n\nJuly", diff="…")
    store.edit(SILENT, "after")
    store.remove(GUIDE)


def chunks(scrapy, *options):
    return scrapy("export", "site", "--format", "chunks", *options).records


def test_chunks(scrapy, ids):
    records = chunks(scrapy)
    assert [
        (chunk["headings"], chunk["page"], chunk["text"]) for chunk in records if chunk["url"] in (PAGE, GUIDE)
    ] == [
        (["Top"], None, "# Top\n\nIntro"),
        (["Top", "Fees"], None, "## Fees\n\n600"),
        (["Top", "Dates"], None, "## Dates\n\nJune"),
        ([], 1, "one"),
        ([], 3, "<b>three</b>"),
    ]
    assert {name: records[1][name] for name in ("op", "document", "title", "first_seen")} == {
        "op": "upsert",
        "document": ids[PAGE],
        "title": "Σελίδα",
        "first_seen": "2026-01-01T00:00:00Z",
    }
    assert max(len(chunk["text"]) for chunk in chunks(scrapy, "--size", "5")) == 5


@pytest.mark.parametrize("since", ["1", "2026-01-05"])
def test_an_index_that_applies_the_updates_equals_a_fresh_export(scrapy, store, ids, since):
    index = {chunk["id"]: chunk for chunk in chunks(scrapy)}
    second_crawl(store)
    updates = chunks(scrapy, "--since", since)
    for update in updates:
        if update["op"] == "upsert":
            index[update["id"]] = update
        else:
            index = {id: c for id, c in index.items() if c["document"] != update["document"] or id in update["keep"]}
    assert index == {chunk["id"]: chunk for chunk in chunks(scrapy)}
    assert {update["url"] for update in updates} == {PAGE, GUIDE, SILENT}
    assert chunks(scrapy, "--since", "2") == []


def test_csv(scrapy, store, ids):
    def rows(*options):
        return list(csv.DictReader(io.StringIO(scrapy("export", "site", "--format", "csv", *options).out)))

    by_url = {row["url"]: row for row in rows()}
    assert (by_url[KEPT]["title"], by_url[KEPT]["text"]) == ('\'=cmd|"/c calc"\n---\n../../x', "'-1+1")
    assert (by_url[GUIDE]["pages"], by_url[GUIDE]["text"]) == ("3", "one\n\n\n\n<b>three</b>")
    second_crawl(store)
    assert [(row["op"], row["url"]) for row in rows("--since", "1")] == [
        ("delete", GUIDE),
        ("upsert", PAGE),
        ("upsert", SILENT),
    ]


def test_markdown(scrapy, store, ids, tmp_path):
    folder = tmp_path / "site" / "markdown"
    assert scrapy("export", "site", "--format", "markdown").out == f"Wrote 4 files in {folder}\n"
    _, front_matter, text = ("\n" + (folder / f"{ids[KEPT]}.md").read_text()).split("\n---\n")
    fields = dict(line.split(": ", 1) for line in front_matter.splitlines())
    assert (json.loads(fields["title"]), text) == ('=cmd|"/c calc"\n---\n../../x', "\n-1+1\n")
    # Format 1 kept a PDF as plain text. Once it is read again, it is Markdown already.
    assert (folder / f"{ids[GUIDE]}.md").read_text().endswith("## Page 3\n\n\\<b>three\\</b>\n")
    store.db.execute("UPDATE urls SET read_with = 1")
    scrapy("export", "site", "--format", "markdown")
    assert (folder / f"{ids[GUIDE]}.md").read_text().endswith("## Page 3\n\n<b>three</b>\n")

    (folder / "mine.md").write_text("notes")
    second_crawl(store)
    told = scrapy("export", "site", "--format", "markdown", "--since", "1").out
    assert told.splitlines()[0] == f"delete {folder / ids[GUIDE]}.md"
    assert {path.stem for path in folder.iterdir()} == {"mine", ids[PAGE], ids[KEPT], ids[SILENT]}
    assert (folder / f"{ids[SILENT]}.md").read_text().endswith("\nafter\n")


def test_feeds(scrapy, ids, tmp_path):
    assert scrapy("export", "site", "-o", tmp_path / "out").status == 0
    urls = json.loads((tmp_path / "out" / "urls.json").read_text())
    assert urls == {"html": [KEPT, PAGE, SILENT], "pdf": [GUIDE], "files": []}
    assert (tmp_path / "out" / json.loads((tmp_path / "out" / "pdf.jsonl").read_text())["file"]).exists()


def test_a_corpus_in_one_language(scrapy, store, tmp_path):
    parquet = pytest.importorskip("pyarrow.parquet")
    store.add(PAGE, "Unu", "## Unu\n\nVidu [tion](https://a.test/x).\n\nĈiuj rajtoj", language="eo")
    store.add(GUIDE, "Du", "Tute alia teksto\n\nĈiuj rajtoj", kind="pdf", language="eo")
    store.add(KEPT, "English", "Other words", language="en")
    text = scrapy("export", "site", "--format", "text", "--language", "eo", "--dedupe")
    assert text.out == "Unu\nVidu tion.\nĈiuj rajtoj\n\nTute alia teksto\n\n"
    assert text.err == "Dropped 0 near-duplicate documents and 1 repeated paragraph\n"

    tables = []
    for language in ("eo", "en", "el"):
        scrapy("export", "site", "--format", "parquet", "--plain", "--language", language, "-o", tmp_path / language)
        tables.append(parquet.read_table(tmp_path / language))
    assert tables[0].schema == tables[1].schema == tables[2].schema
    assert [table["pages"].to_pylist() for table in tables] == [[None, 1], [None], []]
    assert tables[0]["text"][0].as_py().startswith("Unu\n\nVidu tion.")

    assert scrapy("export", "site", "--language", "eo").status == 2
    assert scrapy("export", "site", "--language", "en", "-o", tmp_path / "out").status == 0
    assert json.loads((tmp_path / "out" / "urls.json").read_text()) == {"html": [KEPT], "pdf": [], "files": []}


def test_atom(scrapy, store, ids):
    def entries(*options):
        feed = fromstring(scrapy("export", "site", "--format", "atom", *options).out)
        return [[entry.findtext(f"{{*}}{name}") for name in ("id", "title", "content")] for entry in feed[4:]]

    first = entries()
    store.next_crawl()
    store.edit(PAGE, "after", "- <b>June\n+ July\x1b\uffff")
    store.remove(GUIDE, "HTTP 410")
    changed, gone, *earlier = entries()
    assert (len(first), earlier) == (4, first)
    assert entries("--since", "1") == [changed, gone]
    assert (changed[1], gone[1]) == ("Changed: Σελίδα", "Gone: Guide")
    assert "<pre>- &lt;b&gt;June\n+ July" in changed[2]
    assert "(HTTP 410)" in gone[2]


def test_a_files_name_without_a_format_makes_no_folder(scrapy, ids, tmp_path):
    result = scrapy("export", "site", "-o", tmp_path / "out.csv")
    assert (result.status, "add --format csv" in result.err, (tmp_path / "out.csv").exists()) == (2, True, False)
