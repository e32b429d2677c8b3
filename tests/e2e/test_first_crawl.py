from tests.e2e.harness import fill


def test_a_crawl_keeps_every_page(crawl, site):
    paths = fill(site, 3)
    assert set(crawl().pages) == {"/", *paths}
