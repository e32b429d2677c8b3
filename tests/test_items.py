from itemadapter import ItemAdapter

from crawler.items import HtmlItem, PdfItem


def test_a_document_as_a_dict_is_what_it_says_and_none_of_the_crawls_state():
    said = {"url": "https://example.org/", "title": "Fees", "text": "Due in March", "language": "en"}
    assert ItemAdapter(HtmlItem(visit=object(), **said)).asdict() == said
    said |= {"format": "pdf", "pages": 2}
    assert ItemAdapter(PdfItem(visit=object(), **said)).asdict() == said
