def test_hits_show_the_original_spelling_and_the_pdf_page(scrapy, store):
    id = store.add("https://a.test/guide.pdf", "Οδηγός", "Εισαγωγή\fΗ Πρακτική Άσκηση\x1b διαρκεί.", kind="pdf")
    store.add("https://a.test/other", "Άλλο", "Μια άσκηση.")

    first = scrapy("search", "site", '"ΠΡΑΚΤΙΚΗ ασκηση"')
    assert first.err.startswith("Building the search index")
    assert first.out == "1. Οδηγός\n   https://a.test/guide.pdf#page=2\n   Η Πρακτική Άσκηση� διαρκεί.\n"

    second = scrapy("search", "site", "πρακτικ", "--prefix", "--json")
    assert second.err == ""
    assert [(hit["id"], hit["page"]) for hit in second.records] == [(id, 2)]
    assert len(scrapy("search", "site", "ασκηση", "--json").records) == 2
    assert len(scrapy("search", "site", "ασκηση", "--json", "--limit", "1").records) == 1


def test_no_hit_is_no_error(scrapy, store):
    result = scrapy("search", "site", "nothing")
    assert (result.status, result.out) == (0, "No passage matches.\n")
