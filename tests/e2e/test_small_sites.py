"""A site with too few pages to have a frame is read as well as one page can be."""

from crawler.demo.replies import page
from tests.e2e.harness import HOST, article, prose

CROWD = "".join(f"<div class=grid-{number}></div>" for number in range(40))


def home(reserved, *targets):
    text = "".join(f"<p>{prose(topic)}</p>" for topic in ("boats", "oars", "sails", "ropes", "tides", "maps"))
    small_print = f"<div class=end><div><span>© Harbour Club. {reserved} rights reserved.</span></div></div>"
    menu = "".join(f"<a href={target}>More</a>" for target in targets)
    return page("Club", f"{CROWD}<div class=text>{text}</div>{small_print}", menu=menu)


def test_read_tells_that_it_left_lines_out(crawl, site, web):
    site["/"] = home("All")
    plain = crawl.command("read", spider=web.url(HOST))
    assert "reserved" not in plain.out and "--whole" in plain.err
    assert "reserved" in crawl.command("read", "--whole", spider=web.url(HOST)).out


def test_an_unlikely_block_is_watched_and_comes_back_when_the_site_grows(crawl, site, web):
    site["/"] = home("All")
    assert "reserved" not in crawl().pages["/"]["text"]
    assert "All rights" in crawl.command("show", web.url(HOST), "--whole").out
    assert "--at" in crawl.command("show", web.url(HOST), "--whole", "--at", 1, status=2).err

    site["/"] = home("Some")
    assert "Some rights" in crawl().diff("/")

    site.update({"/": home("Some", "/a", "/b"), "/a": article("Fees"), "/b": article("Rooms")})
    grown = crawl()
    assert grown.changes == {"/a": "new", "/b": "new"}
    assert "Some rights" in grown.pages["/"]["text"]
