import pytest

from crawler.aliases.evidence import Section, directory_of


@pytest.mark.parametrize(
    ("path", "directory"),
    [
        ("/", "/"),
        ("/news/", "/"),
        ("/news/index.html", "/"),
        ("/news/a.html?next=/b/c", "/news/"),
        ("/2024/05/17/a-post/", "/2024/#/#/"),
    ],
)
def test_directory_of(path, directory):
    assert directory_of(path) == directory


def test_trust_takes_three_different_pages_and_ends_with_one_mismatch():
    section = Section(1, "/", sweep=1)
    trusted = []
    for page in (7, 7, 7, 8, 9):
        section.agree(2, page)
        trusted.append(section.trusted)
    assert trusted == [False, False, False, False, True]
    section.disagree(2)
    assert (section.trusted, section.differs) == (False, {2})


def test_the_next_crawl_starts_without_trust():
    section = Section(1, "/", sweep=1, mirrors=2, matches=5)
    section.renew(2)
    assert (section.trusted, section.mirrors) == (False, 2)


def test_spot_checks_grow_rarer():
    section = Section(1, "/", sweep=1)
    assert [n for n in range(1, 1000) if section.spot_check_is_due(f"/{n}.html")] == [32, 128, 512]


@pytest.mark.parametrize(("etags", "expected"), [("abc", True), ("aaa", False), ([None] * 3, False)])
def test_one_etag_for_a_whole_site_confirms_no_page(etags, expected):
    section = Section(1, "/", sweep=1)
    for page, etag in enumerate(etags):
        section.note_etag(etag)
        section.agree(2, page)
    assert section.etags_tell_pages_apart is expected
