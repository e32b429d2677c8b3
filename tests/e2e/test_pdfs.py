"""The records and saved files of PDFs."""

import pytest

from crawler.demo.replies import links, page, pdf
from crawler.demo.server import Reply
from tests.e2e.harness import HOST, article, fill
from tests.pdf_files import lines, make_pdf

FILES = {
    "/titled.pdf": pdf("Page one", "Page two has a hyphen-\nated word", title="Rules of study"),
    "/word.pdf": pdf("Dear students", title="Microsoft Word - doc1.docx"),
    "/bare.pdf": pdf("Πρόγραμμα εξετάσεων\nΙούνιος 2026"),
    "/scan-1.pdf": pdf("", producer="Scanner 1"),
    "/scan-2.pdf": pdf("", producer="Scanner 2"),
}


@pytest.fixture(scope="module")
def result(shared_crawl):
    site = shared_crawl.web.add_site(HOST, routes=FILES | {"/copy/titled.pdf": FILES["/titled.pdf"]})
    texts = ["The rules", "Letter of welcome", "click here", "Decision 1", "Decision 2"]
    site["/"] = page("Home", links(dict(zip(FILES, texts, strict=True)) | {"/other": "Other"}))
    site["/other"] = page("Other", links({"/copy/titled.pdf": "Regulations"}))
    return shared_crawl()


def test_the_title_falls_back_from_metadata_to_link_text_to_first_line(result):
    assert [result.pdfs[path]["title"] for path in FILES] == [
        "Rules of study",
        "Letter of welcome",
        "Πρόγραμμα εξετάσεων",
        "Decision 1",
        "Decision 2",
    ]


def test_pages_stay_apart_and_hyphenated_words_are_rejoined(result):
    record = result.pdfs["/titled.pdf"]
    assert record["pages"] == 2
    assert [text.strip() for text in record["text"].split("\f")] == ["Page one", "Page two has a hyphenated word"]


def test_each_file_is_saved_once_as_it_came(result):
    assert {path: (result.folder / r["file"]).read_bytes() for path, r in result.pdfs.items()} == {
        path: reply.body for path, reply in FILES.items()
    }
    assert len(list(result.folder.rglob("*.pdf"))) == len(FILES)


def test_found_on_names_the_pages_that_link_to_any_copy(result, shared_crawl):
    assert result.pdfs["/titled.pdf"]["found_on"] == [
        {"url": shared_crawl.web.url(HOST), "text": "The rules"},
        {"url": shared_crawl.web.url(HOST, "/other"), "text": "Regulations"},
    ]


def test_scans_are_kept_marked_and_counted(result):
    assert {path for path, record in result.pdfs.items() if not record["text_layer"]} == {"/scan-1.pdf", "/scan-2.pdf"}
    assert "2 without a text layer" in result.err


def test_a_page_that_cannot_be_read_is_named(crawl, site):
    fill(site, 0, "/torn.pdf")
    torn = make_pdf(lines("Lost"), lines("Kept")).replace(b"/Kids[4 0 R", b"/Kids[99 0 R")
    site["/torn.pdf"] = Reply(torn, content_type="application/pdf")
    result = crawl()
    assert result.pdfs["/torn.pdf"]["text"] == "\fKept"
    assert "/torn.pdf: 1\n" in result.err


def test_saved_files_follow_the_site(crawl, site):
    fill(site, 5, *FILES)
    site.update(FILES)
    first = crawl()
    (first.folder / first.pdfs["/titled.pdf"]["file"]).unlink()
    site["/scan-1.pdf"], site["/bare.pdf"] = pdf("", "", producer="Scanner 1"), article("No longer a PDF")
    del site["/word.pdf"]
    second = crawl()
    assert second.changes["/scan-1.pdf"] == "changed"
    assert second.changes["/word.pdf"] == "gone"
    assert "a page in place of the file" in second.failed["/bare.pdf"]
    assert {path.read_bytes() for path in second.folder.rglob("*.pdf")} == {
        FILES["/bare.pdf"].body,
        *(site[path].body for path in ("/titled.pdf", "/scan-1.pdf", "/scan-2.pdf")),
    }
