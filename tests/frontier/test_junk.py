import pytest

from crawler.formats.fingerprints import html_content
from crawler.frontier import junk

SITE = "https://a.test"
ARTICLE = "The library opens on Mondays and lends up to five books to every student.\n\nThe fee is 5 euros."


def content(text, path="/", title="Library"):
    return html_content(SITE + path, title, text, None, "")


@pytest.mark.parametrize(
    ("text", "is_parked"),
    [
        ("The domain a.test is for sale. Ask for a price.", True),
        ("Diese Domain a.test steht zum Verkauf.", True),
        ("Welcome to a.test. Our books are for sale.", False),
        ("The domain b.test is for sale.", False),
    ],
)
def test_a_parked_page_offers_its_own_domain(text, is_parked):
    assert junk.is_parked(f"{SITE}/", "", text) == is_parked


def test_a_share_dialogue_shows_the_address_that_it_was_handed():
    url = f"{SITE}/share?u=https%3A%2F%2Fb.test%2Fpost"
    assert junk.is_share_dialogue(url, "Share https://b.test/post with your friends")
    assert not junk.is_share_dialogue(url, ARTICLE)


def test_a_copy_may_add_a_line_but_not_reword_one():
    assert junk.is_copy(content(f"{ARTICLE}\n\nPrint this"), content(ARTICLE))
    assert not junk.is_copy(content(ARTICLE.replace("5", "7")), content(ARTICLE))


def test_a_stub_has_a_query_one_link_and_hardly_a_word():
    link = f"[New name]({SITE}/new)"
    assert junk.only_link(content(f"# Old name\n\nRedirect to:\n\n- {link}", "/show?name=Old")) == f"{SITE}/new"
    assert junk.only_link(content(f"Redirect to: {link}", "/old")) is None
    assert junk.only_link(content(f"{link} {link}", "/show?name=Old")) is None
    assert junk.only_link(content(f"{ARTICLE} {link}", "/show?name=Old")) is None


@pytest.mark.parametrize(
    ("one", "other", "is_reordered"),
    [
        ("| Ada | 12 |\n| Bob | 7 |", "| Bob | 7 |\n| Ada | 12 |", True),
        (" a.pdf  4K\n[TXT] b.txt  1K", " b.txt  1K\n[ ] a.pdf  4K", True),
        ("1. Ada Byron\n2. Bob Ross", "1. Bob Ross\n2. Ada Byron", True),
        (f"[Ada]({SITE}/a) [Bob]({SITE}/b)", f"[Bob]({SITE}/b?o=d) [Ada]({SITE}/a?o=d)", True),
        ("| Monday | Algebra |\n| Friday | Physics |", "| Monday | Physics |\n| Friday | Algebra |", False),
    ],
)
def test_another_order_moves_whole_entries(one, other, is_reordered):
    assert (junk.entry_bag(one) == junk.entry_bag(other)) is is_reordered
