from crawler.formats.fingerprints import file_content
from crawler.formats.reading import Reading
from tests.changes.pages import page


def test_a_relative_link_counts_as_written():
    def at(folder, file):
        return page(f"[Plan](https://a.test/{folder}/{file})", url=f"https://a.test/{folder}/", links=file)

    assert at("x", "a.pdf").fingerprint == at("y", "a.pdf").fingerprint != at("x", "b.pdf").fingerprint


def test_scans_with_the_same_stamp_stay_apart_and_typed_files_do_not():
    def fingerprints(text):
        return {
            file_content("https://a.test/", Reading("pdf", text, pages=1), file).fingerprint for file in (b"1", b"2")
        }

    assert len(fingerprints("Scanned")) == 2
    assert len(fingerprints("A typed line. " * 20)) == 1
