"""A site's own rules, and second readings, on pages that scripts write."""

from functools import partial
from itertools import count

import pytest

from crawler.demo.replies import plain
from crawler.demo.server import Reply
from tests.browsers import needs_browser
from tests.e2e.harness import article, prose

pytestmark = needs_browser

SITES = """
[[site]]
url = "{always}"
render = "always"

[[site]]
url = "{never}"
render = "never"

[[site]]
url = "{chosen}"
content = "#text"
remove = [".promo"]
"""
NOTE = "<p id=note></p><script>note.textContent = 'Cancelled'; fetch('/lost')</script>"
ROUTER = f"""<div id=root></div>
<script>history.replaceState(0, "", "/new-name"); root.innerHTML = '{prose("new")}'</script>"""
FILLED = """<div id=text></div><script>
fetch("/text").then(answer => answer.text()).then(html => text.innerHTML = html)</script>"""


@pytest.fixture(scope="module")
def ruled(shared_crawl, tmp_path_factory):
    """Three sites with rules of their own. The last has a counter in its data, and a fee that changes."""
    web, counter, fee = shared_crawl.web, count(100, 7), [20]
    names = {name: f"{name}.test" for name in ("always", "never", "chosen")}
    always, never, chosen = map(web.add_site, names.values())
    always["/"] = article("Always", "/a", "/new-name", extra=NOTE)
    always["/a"] = always["/new-name"] = Reply(ROUTER)
    never |= {"/": article("Never", "/app", extra=FILLED), "/app": Reply(FILLED)}
    chosen["/"] = Reply(prose("outside", 6) + FILLED)
    chosen["/text"] = lambda _: plain(
        f"{prose('inside')}<p>The fee is {fee[0]} euros.</p><p>Ticket {next(counter)}</p><p class=promo>Buy now</p>"
    )
    sites = tmp_path_factory.mktemp("rules") / "sites.toml"
    sites.write_text(SITES.format(**{key: web.url(name) for key, name in names.items()}))
    # An idle tab that is taken for busy then hangs the crawl. With three tabs, Chromium often begins no idle period.
    crawl = partial(shared_crawl, "-a", f"sites={sites}", url=None, RENDER_TIMEOUT=1000)
    first, second = crawl(), crawl()
    fee[0] = 30
    return first, second, crawl()


def test_each_site_has_its_own_render_rule(ruled):
    always, never = ruled[0].on("always.test"), ruled[0].on("never.test")
    assert "Cancelled" in always.pages["/"]["text"]
    assert never.pages.keys() == {"/"}
    assert never.failed == {"/app": "needs JavaScript, and rendering is turned off"}
    assert "/text" not in never.asked


def test_a_request_that_always_fails_is_no_failure_of_a_served_page(ruled):
    assert "/lost" in ruled[0].asked
    assert "kept as it was served" not in ruled[0].err


def test_a_page_has_the_url_that_its_router_leads_to(ruled):
    assert ruled[0].on("always.test").pages.keys() == {"/", "/new-name"}


def test_selectors_apply_to_what_scripts_wrote(ruled):
    text = ruled[0].on("chosen.test").pages["/"]["text"]
    assert text.startswith(prose("inside")[3:-4]) and "Buy now" not in text
    assert "matches no page" not in ruled[0].err


def test_a_counter_in_the_data_is_no_change_and_hides_no_edit(ruled):
    _, second, third = ruled
    assert second.changes == {}
    assert third.changes == {"/": "changed"}
    assert "+ The fee is 30 euros." in third.diff("/")
