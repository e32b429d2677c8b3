from datetime import UTC, datetime, timedelta

import pytest

from crawler.demo.replies import redirect, sitemap
from tests.e2e.harness import HOST, article, fill


@pytest.mark.parametrize("redirects", [False, True])
def test_a_sitemap_of_another_name_announces_edits_though_its_urls_were_dropped(crawl, web, site, redirects):
    paths, other = fill(site, 20), f"www.{HOST}"
    if redirects:
        web.add_site(other, routes={"*": lambda visit: redirect(web.url(HOST, visit.path))})
    dates = {web.url(other, path): "2020-01-01" for path in paths}
    site["/sitemap.xml"] = sitemap(dates)
    assert not set(paths) <= set(crawl(SERVER_CONCURRENCY=1).on(other).asked)

    for path in paths[:8]:
        site[path] = article(f"Post {path[6:]}", extra="<p>The lecture is cancelled.</p>")
        dates[web.url(other, path)] = f"{datetime.now(UTC) + timedelta(seconds=1):%Y-%m-%dT%H:%M:%SZ}"
    site["/sitemap.xml"] = sitemap(dates)
    assert crawl("-a", "revisit=due").changes == dict.fromkeys(paths[:8], "changed")
