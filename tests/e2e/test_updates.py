"""A consumer that follows `since` through real crawls holds exactly what a full export gives."""

from crawler import Corpus
from crawler.demo.replies import pdf, plain, redirect, sitemap
from tests.e2e.harness import HOST, article, fill


def dated(topic, day):
    return article(topic, head=f'<meta property="article:modified_time" content="2026-02-{day}T10:00:00Z">')


def steady(document):
    return document.as_dict() | {"last_checked": None, "found_on": None}


def test_replay(crawl, site, web):
    copy = {}

    def follow(number):
        corpus = Corpus(crawl().folder)
        for removal in corpus.removed(since=number - 1):
            del copy[removal.id]
        upserts = list(corpus.documents(since=number - 1))
        copy.update({document.id: steady(document) for document in upserts})
        assert copy == {document.id: steady(document) for document in corpus.documents()}
        return {document.url.rpartition("/")[2]: document for document in upserts}

    fill(site, 8, "/copy", "/a.pdf")
    site["/robots.txt"] = plain(f"Sitemap: {web.url(HOST, '/map.xml')}")
    site["/map.xml"] = sitemap({web.url(HOST, "/post-0"): "2026-01-05"})
    site["/post-1"], site["/post-2"] = dated("Post 1", 10), dated("Post 2", 10)
    site["/copy"], site["/a.pdf"] = article("Post 3"), pdf("The same words")
    assert len(follow(1)) == 10

    site["/map.xml"] = sitemap({web.url(HOST, "/post-0"): "2026-01-06"})
    site["/post-1"], site["/post-2"] = dated("Post 1", 11), article("Post 2")
    site["/moved"], site["/post-4"] = site["/post-4"], redirect("/moved")
    site["/a.pdf"] = pdf("The same words", producer="Another")
    del site["/copy"], site["/post-5"]
    second = follow(2)
    assert sorted(second) == ["a.pdf", "moved", "post-0", "post-1", "post-2", "post-3"]
    assert [second[f"post-{n}"].modified for n in range(3)] == ["2026-01-06T00:00:00Z", "2026-02-11T10:00:00Z", None]
    assert (second["post-3"].aliases, second["moved"].aliases) == ([], [web.url(HOST, "/post-4")])
    assert follow(3) == {}
