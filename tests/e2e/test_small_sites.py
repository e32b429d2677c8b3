"""A site with too few pages to have a frame is read as well as one page can be."""

from crawler.demo.replies import page
from crawler.demo.server import Reply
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


def test_a_pages_own_sidebar_is_kept_and_watched_but_makes_no_second_document(crawl, site):
    def course(note):
        return Reply(f"<title>Optics</title><main><h1>Optics</h1><p>{prose('optics', 9)}</main><aside>{note}</aside>")

    note = "<p>Students must bring their own {} to the first of the exercises in the laboratory."
    site.update({"/": article("Home", "/a", "/optics", "/plain/optics"), "/a": article("Fees")})
    site.update({"/optics": course(note.format("lens")), "/plain/optics": course("")})
    first = crawl()
    assert set(first.pages) == {"/", "/a", "/optics"} and "own lens" in first.pages["/optics"]["text"]
    assert crawl().changes == {}

    site["/optics"] = course(note.format("mirror"))
    edited = crawl()
    assert edited.changes == {"/optics": "changed"} and "own mirror" in edited.pages["/optics"]["text"]
