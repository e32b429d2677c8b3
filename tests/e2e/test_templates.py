"""What a template fills in behind a cache is no change, and what an editor writes in a like place is one."""

import random

import pytest

from crawler.demo.server import Reply
from tests.e2e.harness import prose

CRAWLS = range(4)
NAMES = "Άννα Βασίλης Γιώργος Δήμητρα Ελένη Ζωή Ηλίας Θάνος Ιωάννα Κώστας Λένα Μαρία Νίκος Ξένια Όλγα".split()  # noqa: SIM905
DATED = "<meta property=og:type content=article>"


def site(name, count, top="", header=None, after=None, footer=None):
    """The last three give their markup for the number of a page, and 0 is the start page."""

    def page(number):
        head, box, foot = (place(number) if place else "" for place in (header, after, footer))
        menu = "".join(f"<a href=/{n}>Page</a>" for n in range(1, count + 1) if not number)
        main = f"<main><article><h1>{name} {number}</h1><div>{prose((name, number), 6)}</div>{box}</article></main>"
        html = (
            f"{top}<title>{name} {number}</title><header><nav>{menu}</nav>{head}</header>{main}<footer>{foot}</footer>"
        )
        return Reply(html, etag=False)

    return {f"/{number or ''}": page(number) for number in range(count + 1)}


def listing(label, lists, names=NAMES):
    def box(number):
        items = "".join(f"<li><a href=/{n}>{names[n]}</a>" for n in lists.get(number, ()))
        return f"<div class=onward><h3>{label}</h3><ul>{items}</ul></div>" * bool(items)

    return box


def grouped(*groups):
    return {member: [each for each in group if each != member] for group in groups for member in group}


def cached(crawl):
    """The cache is renewed in two crawls, and in the last only for one page."""

    def chance(number):
        return random.Random(f"{number} {crawl if number == 2 else min(crawl, 2)}")

    def header(number):
        weather = chance(number).choice(["Ήλιος", "Βροχή", "Συννεφιά", "Ομίχλη"])
        return f"<p>{weather} {chance(number).randrange(40)}°C<p>Γιορτάζει ο {chance(number).choice(NAMES)}"

    def footer(number):
        author = f"Aŭtoro: {NAMES[number + (number == 3 and crawl > 1)]}" * bool(number)
        return f"Server: {chance(number).choice(NAMES)}<br>Request: {chance(number).getrandbits(40):x}<br>{author}"

    return site("cached", 7, header=header, footer=footer)


def groups(crawl):
    """Two courses change places; a new one joins three; another new one takes an old one's place."""
    second = (3, 5, 6) if crawl < 3 else (5, 6, 8)
    lists = grouped((1, 2, 3), (4, 5, 6)) if not crawl else grouped((1, 2, 4, 7)[: 3 + (crawl > 1)], second)
    return site("groups", max(lists), DATED, after=listing("Must be taken with", lists))


def ring(crawl):
    """Nothing tells these lists from a template's, until one is edited."""
    lists = {n: [n % 6 + 1, (n + 1) % 6 + 1] for n in range(1, 7)}
    lists |= {1: [2, 5]} if crawl else {}
    lists |= {2: [3, 4, 7], 7: [1, 2]} if crawl > 1 else {}
    return site("ring", max(lists), DATED, after=listing("Must be taken with", lists))


def related(crawl):
    """The latest two of its category. Two posts are added, and then one is deleted."""
    posts = [n for n in range(1, 7 + min(crawl, 2)) if (n, crawl) != (5, 3)]
    lists = {n: [each for each in posts if each != n and each % 2 == n % 2][-2:] for n in posts}
    routes = site("related", max(posts), after=listing("Δείτε επίσης", lists))
    return {path: reply for path, reply in routes.items() if path == "/" or int(path[1:]) in posts}


def at_random(name, crawl, top=""):
    lists = {
        n: random.Random(f"{n}{crawl}").sample([each for each in range(1, 9) if each != n], 2) for n in range(1, 9)
    }
    return site(name, 8, top, after=listing("Legu ankaŭ", lists))


def retitled(crawl):
    """A link follows the title of its page; a year that the page does not name is an edit."""
    names = [
        f"{name} {2030 + (n == 3 and crawl > 1)}" if n != 2 or not crawl else "Retitled 2"
        for n, name in enumerate(NAMES)
    ]
    return site("retitled", 6, after=listing("See also", {n: [n % 6 + 1, (n + 1) % 6 + 1] for n in range(1, 7)}, names))


def paired(crawl):
    box = listing("Must be taken with", grouped((1, 5)) if crawl else {})
    return site("paired", 4 + bool(crawl), after=lambda n: f"</article></main><aside>{box(n)}</aside>")


def chain(crawl):
    def box(number):
        sides = {"Back": number - 1, "On": number + 1}
        steps = "".join(f"{side}: <a href=/{n}>{NAMES[n]}</a><br>" for side, n in sides.items() if 0 < n <= 6 + crawl)
        return f"<div class=steps><p>{steps}</p></div>" * bool(number)

    return site("chain", 6 + crawl, DATED, after=box)


def beside(box):
    return lambda n: f"</article></main><aside>{box(n)}</aside>"


def new_term(name, crawl, teacher):
    """The teachers change courses in the second crawl, and one course gets another in the third."""

    def box(number):
        who = (number + (crawl > 0)) % 5 + 5 * (number == 2 and crawl > 1)
        return f"<h3>Teacher</h3><p>{teacher.format(who=who, name=NAMES[who])}</p>" * bool(number)

    return site(name, 5, after=beside(box))


def prerequisites(crawl):
    lists = {n: [n - 1 - (crawl > 0), n - 3] for n in range(4, 9)}
    return site("prerequisites", 8, after=beside(listing("Prerequisites", lists)))


def see_also(crawl):
    """Page 7 is published, and an editor puts it into one list a crawl later."""
    lists = {n: [n % 6 + 1, (n + 1) % 6 + 1] for n in range(1, 7)}
    lists |= ({7: [4, 5]} if crawl else {}) | ({1: [2, 7]} if crawl > 1 else {})
    return site("see-also", max(lists), after=listing("See also", lists))


def sites(crawl):
    return {
        "cached": cached(crawl),
        "rooms": site("rooms", 5, header=lambda n: f"<p>Room {10 + n + 20 * (n == 3 and crawl > 0)}"),
        "alone": site("alone", 0, header=lambda n: f"<p>Room {12 + 2 * (crawl > 0)}"),
        "editors": site("editors", 11, footer=lambda n: f"Editor: {NAMES[(n + (n == 3 and crawl > 0)) % 2]}"),
        "status": site("status", 12, header=lambda n: "<p>Elective" * (0 < n < 7 and (n, crawl) != (3, 1))),
        "version": site("version", 5, footer=lambda n: f"Built with: Press 3.{crawl}"),
        "groups": groups(crawl),
        "ring": ring(crawl),
        "related": related(crawl),
        "random": at_random("random", crawl),
        "random-posts": at_random("random-posts", crawl, DATED),
        "chain": chain(crawl),
        "retitled": retitled(crawl),
        "paired": paired(crawl),
        "teachers": new_term("teachers", crawl, "{name} {name}ou"),
        "linked-teachers": new_term("linked-teachers", crawl, "<a href=/staff/{who}>{name} {name}ou</a>"),
        "prerequisites": prerequisites(crawl),
        "see-also": see_also(crawl),
    }


@pytest.fixture(scope="module")
def crawls(shared_crawl):
    """Those of each site."""
    results = []
    for crawl in CRAWLS:
        for name, routes in sites(crawl).items():
            shared_crawl.web.add_site(f"{name}.test", routes=routes)
        results.append(shared_crawl.of_sites([f"{name}.test" for name in sites(crawl)]))
    return {name: [result.on(f"{name}.test") for result in results] for name in sites(0)}


def changed(results):
    """In each crawl after the first."""
    return [sorted(path for path, change in each.changes.items() if change == "changed") for each in results[1:]]


def test_lines_that_a_cache_holds_are_no_change_and_hide_no_edit_beside_them(crawls):
    assert changed(crawls["cached"]) == [[], ["/3"], []]
    assert crawls["cached"][2].diff("/3").endswith("\n- Aŭtoro: Δήμητρα\n+ Aŭtoro: Ελένη")


def test_those_lines_leave_the_text_and_are_listed_as_minor(crawls, shared_crawl):
    texts = [result.pages["/5"]["text"] for result in crawls["cached"]]
    assert "°C" in texts[0] and all(text.endswith(".\n\nAŭtoro: Ζωή") for text in texts[1:])
    assert "the template fills this place" in shared_crawl.command("changes", "--minor").out


def test_a_room_that_looked_like_a_stamp_is_reported_and_joins_the_text(crawls):
    assert changed(crawls["rooms"]) == [["/3"], [], []]
    assert [crawls["rooms"][3].pages[path]["text"][-7:] for path in ("/2", "/3")] == ["Room 12", "Room 33"]


def test_so_is_that_of_a_site_of_one_page(crawls):
    assert changed(crawls["alone"]) == [["/"], [], []]


def test_one_pages_editor_is_watched_though_many_have_the_old_and_the_new_one(crawls):
    assert changed(crawls["editors"]) == [["/3"], [], []]


def test_so_is_a_status_that_a_page_loses_and_gets_back(crawls):
    assert changed(crawls["status"]) == [["/3"], ["/3"], []]


def test_a_number_that_all_pages_share_is_frame(crawls):
    assert changed(crawls["version"]) == [[], [], []]


def test_the_lists_of_a_group_are_text_and_each_edit_is_reported(crawls):
    assert "Must be taken with" in crawls["groups"][0].pages["/1"]["text"]
    everyone = [f"/{n}" for n in range(1, 7)]
    assert changed(crawls["groups"]) == [everyone, ["/1", "/2", "/4"], ["/3", "/5", "/6"]]


def test_a_list_that_looked_like_a_templates_is_reported_and_joins_the_text(crawls):
    assert changed(crawls["ring"]) == [["/1"], ["/2"], []]
    assert ["Must be taken with" in result.pages["/4"]["text"] for result in crawls["ring"]] == [
        False,
        True,
        True,
        True,
    ]


def test_other_words_in_a_link_are_an_edit_unless_its_page_has_them(crawls):
    assert changed(crawls["retitled"]) == [[], ["/1", "/2"], []]


def test_a_further_box_is_an_edit_though_its_link_is_to_a_new_page(crawls):
    assert changed(crawls["paired"]) == [["/1"], [], []]


@pytest.mark.parametrize("name", ["teachers", "linked-teachers"])
def test_teachers_who_change_courses_are_no_rotating_box(crawls, name):
    assert changed(crawls[name]) == [[f"/{n}" for n in range(1, 6)], ["/2"], []]


def test_nor_are_prerequisites_that_were_all_rewritten(crawls):
    assert changed(crawls["prerequisites"]) == [[f"/{n}" for n in range(4, 9)], [], []]


def test_a_new_page_in_one_editors_list_is_an_edit(crawls):
    assert changed(crawls["see-also"]) == [[], ["/1"], []]


def test_a_difference_in_a_place_that_has_become_frame_is_still_listed(crawls, shared_crawl):
    _, last = shared_crawl.command("changes", "--minor").out.split(f"Crawl {len(CRAWLS)},")
    assert shared_crawl.web.url("cached.test", "/2") in last


@pytest.mark.parametrize("name", ["related", "random", "random-posts", "chain"])
def test_lists_that_follow_the_site_are_no_change(crawls, name):
    assert changed(crawls[name]) == [[], [], []]


def test_random_lists_leave_the_text_of_undated_pages(crawls):
    assert ["Legu" in result.pages["/1"]["text"] for result in crawls["random"]] == [True, False, False, False]
