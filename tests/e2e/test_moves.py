"""Pages that move, while others are deleted and lead to them."""

import pytest

from crawler.demo.replies import redirect
from tests.e2e.harness import article, prose


@pytest.mark.parametrize("news", ["", prose("the move", 1)], ids=["as it was", "with news"])
def test_a_page_that_moves_keeps_its_id_when_a_deleted_one_leads_there_too(crawl, site, news):
    numbers = range(8)  # documents are settled in the order of their hashes
    site.update({f"/{kind}-{n}": article(f"{kind} {n}") for kind in ("old", "deleted", "a", "b", "c") for n in numbers})
    site["/"] = article("Home", *site)
    before = crawl().pages
    for n in numbers:
        site[f"/old-{n}"] = site[f"/deleted-{n}"] = redirect(f"/new-{n}", 301)
        site[f"/new-{n}"] = article(f"old {n}", extra=news)
    second = crawl()
    assert len(second.records("html.jsonl")) == len(before) - len(numbers)
    assert [second.pages[f"/new-{n}"]["id"] for n in numbers] == [before[f"/old-{n}"]["id"] for n in numbers]
    edited = {f"/new-{n}": "changed" for n in numbers if news}
    assert second.changes == {f"/deleted-{n}": "gone" for n in numbers} | edited
