"""Prose beside the content: a page's own is kept and watched, and a widget's filling is no change."""

import random
from dataclasses import replace

import pytest

from crawler.demo.replies import links
from crawler.demo.server import Reply
from tests.e2e.harness import prose

PATHS = ["/", "/a", "/b", "/c", "/d", "/e"]
ABOUT = "<div><h3>About us</h3><p>The school has taught the engineers of the town since {}.</div>"
KEY = "<div><h3>Note</h3><p>The key of the laboratory is kept at the desk in room {} until noon.</div>"


def page(title, sidebar="", text=None, targets=PATHS):
    main = f"<main><h1>{title}</h1>{text or prose(title, 5)}</main>"
    return Reply(f"<title>{title}</title><nav>{links(targets)}</nav>{main}<aside>{sidebar}</aside>", etag=False)


def unnamed(path, *boxes):
    main = f"<div><h1>Page {path}</h1>{prose(path, 9)}</div>"
    return Reply(f"<title>Page {path}</title><nav>{links(PATHS)}</nav>{main}<div>{''.join(boxes)}</div>", etag=False)


def see_also(path, heading="See also"):
    return f"<div><h3>{heading}</h3><ul><li><a href={path}>The page at {path}</a></ul></div>"


def quote(topic):
    return f"<div><h3>Did you know?</h3>{prose(topic, 3)}</div>"


def random_links(path, edited):
    chosen = random.Random(f"{path}{edited}").sample([f"/{name}" for name in "stuvwxyz"], 4)
    return "".join(f"<a href={each}>The page about {each}</a><br>" for each in chosen)


def counters(number, edited):
    """Pages 0 and 1 are the start page and /a."""
    online = f"<div><h3>Online</h3><p>We have {number + 20 + 9 * edited} guests and no members online.</div>"
    comments = f"<div><h3>Facts</h3><p>Komentarze: {number + edited}</div>"
    return online + (comments + KEY.format(number + 30 * (edited and number == 1))) * bool(number)


def with_footer(number, edited):
    """A counter on all pages, a contact on each but the start page, and a list of other posts."""
    names = ["", "Evans" if edited else "Abel", "Baker", "Cole", "Dunn", "Eden"]
    others = [PATHS[(number + step + edited) % 5 + 1] for step in (0, 1)] * bool(number)
    text = f"<time>3 May</time><div>{prose(number, 5)}</div><div><h3>Lue myös</h3>{links(others)}</div>"
    reply = page(f"Page {number}", text=text)
    footer = f"<footer>Kävijöitä: {4410 + number + 70 * edited}<br>{f'Ask: {names[number]}' * bool(number)}</footer>"
    return replace(reply, body=reply.body + footer)


def sites(edited):
    """By name. Each is crawled as it is, and again when it is edited."""
    plain = {path: page(f"Page {path}") for path in PATHS}
    room, year = (14, 1975) if edited else (12, 1974)
    many = [f"/{name}" for name in "fghijklm"]
    return {
        "random": {
            path: page(f"Page {path}", quote((path, edited)) + KEY.format(room) * (path == "/a")) for path in PATHS
        }
        | {"/e": page("Page /d", quote(("copy", edited)))},
        "unnamed": {path: unnamed(path, quote((path, edited)), KEY.format(room) * (path == "/a")) for path in PATHS}
        | {"/b": unnamed("/b", quote(("/b", edited)), "<p>The lecture of this week is cancelled." * edited)},
        "links": {path: unnamed(path, random_links(path, edited)) for path in PATHS},
        "counters": {path: page(f"Page {path}", counters(number, edited)) for number, path in enumerate(PATHS)},
        "footer": {path: with_footer(number, edited) for number, path in enumerate(PATHS)},
        "notice": {path: unnamed(path, quote(edited), "") for path in PATHS},
        "blog": plain
        | {"/a": page("Page /a", see_also("/new" if edited else "/d"))}
        | {"/c": page("Page /c", see_also("/form" if edited else "/d", "Forms")), "/d": page("Page /d", see_also("/a"))}
        | {"/b": page("Page /b", see_also("/e" if edited else "/c"))}
        | ({"/new": page("New", see_also("/a")), "/form": page("Form")} if edited else {}),
        "rewritten": plain | {path: page(f"Page {path}", quote((path, edited))) for path in PATHS[1:]},
        "offers": plain | {path: page("Offer", KEY.format(path[1].upper())) for path in ("/a", "/b")},
        "printed": {path: page(f"Page {path}", ABOUT.format(year)) for path in PATHS}
        | {"/a": page("Optics", ABOUT.format(year) + KEY.format(12)), "/b": page("Optics")},
        "section": {path: page(f"Page {path}", targets=PATHS + many) for path in ["/", *many]}
        | {path: page(f"Page {path}", KEY.format(room)) for path in PATHS[1:]},
        "short": plain | {"/a": page("Dr Lee", KEY.format(room), "<p>Professor of optics.")},
        "missing": plain
        | {"/e": (notice := page("Oops", quote("long") * 4, prose("oops", 2))), "*": notice, "/robots.txt": Reply("")},
        "alone": {"/": page("Club", KEY.format(room), targets=["/"])},
        "alone-random": {"/": page("Club", quote(edited), targets=["/"])},
    }


@pytest.fixture(scope="module")
def crawls(shared_crawl):
    """The first crawl and the second, of each site."""
    results = []
    for edited in (False, True):
        for name, routes in sites(edited).items():
            own = {
                path: replace(reply, body=reply.body.replace("<h1>", f"<h1>{name} ")) for path, reply in routes.items()
            }
            shared_crawl.web.add_site(f"{name}.test", routes=own)
        results.append(shared_crawl.of_sites([f"{name}.test" for name in sites(edited)]))
    return {name: [result.on(f"{name}.test") for result in results] for name in sites(False)}


def having(result, words):
    return [path for path, record in result.pages.items() if words in record["text"]]


def test_a_random_box_is_no_change_and_hides_no_edit_beside_it(crawls, shared_crawl):
    second = crawls["random"][1]
    assert second.changes == {"/a": "changed"} and "room 14" in second.diff("/a")
    assert "filled anew" in shared_crawl.command("changes", "--minor").out


def test_a_random_box_needs_no_name_and_hides_no_edit_or_new_line(crawls):
    assert crawls["unnamed"][1].changes == {"/a": "changed", "/b": "changed"}


def test_a_new_post_does_not_change_those_that_list_it_but_another_link_or_a_new_form_does(crawls):
    assert crawls["blog"][1].changes == {"/new": "new", "/form": "new", "/b": "changed", "/c": "changed"}


def test_random_links_are_no_change_though_some_stay(crawls):
    assert "The page about" in crawls["links"][0].pages["/a"]["text"] and crawls["links"][1].changes == {}


def test_counters_are_no_change_and_a_number_that_each_page_has_of_its_own_is_one(crawls):
    assert crawls["counters"][1].changes.keys() - {"/"} == {"/a"} and "room 31" in crawls["counters"][1].diff("/a")


def test_a_pages_line_in_the_footer_is_watched_and_a_counter_or_other_posts_are_not(crawls):
    first, second = crawls["footer"]
    assert (having(first, "Ask: Abel"), having(first, "Kävijöitä"), having(first, "myös")[1:]) == (["/a"], [], [])
    assert second.changes == {"/a": "changed"} and "Ask: Evans" in second.diff("/a")


def test_a_page_is_not_asked_again_for_the_links_beside_its_text(crawls):
    assert crawls["blog"][1].asked.count("/a") == 1


def test_a_new_notice_on_all_pages_is_a_change_of_the_start_page(crawls):
    assert crawls["notice"][1].changes == {"/": "changed"}


def test_a_random_box_makes_no_second_document(crawls):
    assert [set(each.pages) for each in crawls["random"]] == [set(PATHS[:-1])] * 2


def test_notes_that_were_all_rewritten_are_changes(crawls):
    assert crawls["rewritten"][1].changes == dict.fromkeys(PATHS[1:], "changed")


def test_pages_that_only_their_own_sidebars_tell_apart_are_both_kept(crawls):
    for result in crawls["offers"]:
        assert (having(result, "room A"), having(result, "room B")) == (["/a"], ["/b"])


def test_a_copy_without_the_sidebar_does_not_replace_the_document(crawls):
    second = crawls["printed"][1]
    assert second.changes == {} and "/b" not in second.pages and having(second, "room 12") == ["/a"]


def test_a_sections_box_is_kept_and_reported_once(crawls):
    first, second = crawls["section"]
    [keeper] = having(first, "room 12")
    assert second.changes == {keeper: "changed"}


@pytest.mark.parametrize(("name", "path"), [("short", "/a"), ("alone", "/")])
def test_an_edit_is_reported_beside_a_short_text_and_on_a_site_of_one_page(crawls, name, path):
    assert "room 14" in crawls[name][1].diff(path)


def test_a_site_of_one_page_may_have_a_random_box(crawls):
    assert crawls["alone-random"][1].changes == {}


def test_a_sidebar_does_not_disguise_a_missing_page(crawls):
    assert set(crawls["missing"][0].pages) == set(PATHS[:-1])


def test_show_tells_that_lines_were_left_out(crawls, shared_crawl):
    assert "--whole" in shared_crawl.command("show", shared_crawl.web.url("alone.test")).err
    assert not shared_crawl.command("show", shared_crawl.web.url("short.test", "/a")).err
