"""Which lines outside the content a site's template fills, as its pages show from crawl to crawl."""

import time
from dataclasses import replace

import pytest

from crawler.changes.template import Reread, Template
from crawler.formats.fingerprints import html_content
from crawler.formats.html.page import read_page
from tests.formats.html.test_asides import TEXT

PAGES = range(8)  # the first is the start page
NAMES = "Abel Baker Cole Dunn Eden Ford Gray Hill Ives Judd King Lamb Moss Nash Owen Pike".split()  # noqa: SIM905
GREEK = "<p>Το μάθημα καλύπτει τις αρχές των κυκλωμάτων, με ασκήσεις κάθε εβδομάδα και γραπτή εξέταση.</p>" * 3


def page(number, *lines, text=TEXT):
    url, header = f"https://example.org/{number}", "".join(f"<p>{line}</p>" for line in ("The school", *lines) if line)
    read = read_page(f"<header>{header}</header><main>{text}</main>", url)
    return html_content(url, "", read.text, read.language, read.written_links, read.margins)


def learnt(*crawls, pages=PAGES, is_whole=True, sweeps=None):
    """Each crawl gives a page by its number."""
    frame = frozenset()
    for sweep, old, new in zip(sweeps or range(2, 9), crawls, crawls[1:], strict=False):
        template = Template(frame, None)
        template.learn([Reread(old(n), new(n), n == 0) for n in pages], [], sweep, is_whole=is_whole)
        frame = template.applied_to(frozenset())
    return template


def is_excused(template, old, new):
    before, after = template.without_fillings(old, new, False, 0)
    return before.text == after.text


def turns(line, **options):
    """Whether the line is the template's, after a crawl that finds it replaced. It depends on page and crawl."""
    crawls = [lambda n, crawl=crawl: page(n, line(n, crawl)) for crawl in (0, 1)]
    return is_excused(learnt(*crawls, **options), crawls[0](1), crawls[1](1))


def named(crawl):
    return lambda n: page(n, f"Name day: {NAMES[(n + 5 * crawl) % 16]}")


@pytest.mark.parametrize(
    ("line", "counts"),
    [
        ("Guests online: {}", True),
        ("Ticket: {} €", False),
        ("Εισιτήριο: {} ευρώ", False),
        ("Kotizo: {} eŭroj", False),
        ("Τηλ. 210 772 10{}", False),
        ("Open 9:00-{}:00", False),
        ("Office hours: Monday 9-{}", False),
        ("Office hours: 9am-{}pm", False),
        ("Server: web-1-{}", True),
        ("Deadline: {} May 2091", False),
    ],
)
def test_a_price_or_a_deadline_is_no_counter_though_the_start_page_has_one_too(line, counts):
    assert turns(lambda n, crawl: line.format(10 + n + 9 * crawl)) == counts


def test_the_day_on_which_a_cache_stored_the_page_is_no_deadline():
    days = [time.strftime("Today is %d/%m/%Y", time.gmtime(time.time() - 86400 * ago)) for ago in range(6)]
    assert turns(lambda n, crawl: days[n % 3 + 3 * (1 - crawl)])


def test_lines_that_the_start_page_lacks_are_all_edited():
    assert not turns(lambda n, crawl: f"Teacher: {NAMES[n + crawl]}" * bool(n))
    assert not turns(lambda n, crawl: f"With {NAMES[n + crawl]}" * bool(n))


@pytest.mark.parametrize("notices", [("Welcome, all freshers", "Enrolment is open"), ("Closed on Friday", "")])
def test_a_notice_on_the_start_page_is_not_of_a_kind_with_the_teachers(notices):
    assert not turns(lambda n, crawl: f"With {NAMES[n + crawl]}" if n else notices[crawl])


def test_a_line_that_few_pages_have_or_edit_is_their_own():
    assert not turns(lambda n, crawl: f"Room {n + 9 * crawl}" * (n < 4))
    assert not turns(lambda n, crawl: f"Room {n + 9 * crawl * (n < 4)}")


def test_each_pages_own_subtitle_may_get_a_new_year_at_once():
    assert not turns(lambda n, crawl: f"The lectures of {NAMES[n]} in {2030 + crawl}")
    assert turns(lambda n, crawl: f"Today is the feast of {NAMES[n + 8 * crawl]}")


def test_one_line_in_place_of_another_is_an_edit():
    assert not turns(lambda n, crawl: f"Editor: {NAMES[crawl]}")


def test_two_servers_swap_their_names_on_few_pages():
    assert turns(lambda n, crawl: f"Server: {NAMES[(n + crawl * (0 < n < 4)) % 2]}")


@pytest.mark.parametrize("options", [{}, {"pages": range(4), "is_whole": False}])
def test_the_start_page_must_move_too(options):
    assert not turns(lambda n, crawl: f"Room {n + 9 * crawl * bool(n)}", **options)
    assert turns(lambda n, crawl: f"Guests {n + 9 * crawl}", **options)


def test_the_lines_of_edited_pages_prove_nothing():
    crawls = [lambda n, day=day: page(n, f"Version {day + n}", text=f"{TEXT}<p>{NAMES[day]}") for day in (1, 11)]
    assert not learnt(*crawls).fills_any


def test_another_language_has_its_own_template():
    def crawl(number):
        return lambda n: named(number)(n) if n < 4 else page(n, f"Γιορτή: {NAMES[n + number]}", text=GREEK)

    assert is_excused(learnt(crawl(0), crawl(1)), crawl(0)(5), crawl(1)(5))


@pytest.mark.parametrize("lines", [["Διδάσκων: {name}"], ["Αίθουσα: {number}", "Συνδεδεμένοι: {number}"]])
def test_a_counter_in_one_language_explains_no_further_line_in_another(lines):
    def crawl(number):
        def each(n):
            own = (line.format(name=NAMES[n + number], number=n + 9 * number) for line in lines)
            return page(n, f"Guests: {n + 9 * number}") if n < 4 else page(n, *own, text=GREEK)

        return each

    template = learnt(crawl(0), crawl(1))
    assert [is_excused(template, crawl(0)(n), crawl(1)(n)) for n in (1, 5)] == [True, False]


@pytest.mark.parametrize("subtitled", [range(1, 8), [3]])
def test_a_subtitle_beside_a_filled_line_is_watched(subtitled):
    def crawl(number, teacher=0):
        return lambda n: page(
            n, f"With {NAMES[n + teacher]}" * (n in subtitled), f"Long live {NAMES[(n + number) % 4]}"
        )

    template = learnt(crawl(0), crawl(1))
    assert is_excused(template, crawl(0)(3), crawl(1)(3))
    assert not is_excused(template, crawl(0)(3), crawl(1, teacher=1)(3))
    assert not is_excused(template, crawl(0)(3), crawl(0, teacher=1)(3))


def test_a_field_never_takes_the_place_of_a_filled_line():
    def crawl(number):
        return lambda n: page(n, f"Author: {NAMES[n]}" * bool(n), f"Server: {NAMES[n + number]}")

    assert "Author" in learnt(*map(crawl, range(3))).without_filled(crawl(2)(3), False).text


def test_a_place_is_frame_only_when_two_crawls_have_found_it_filled_anew():
    def is_frame(*crawls, **options):
        return (
            "Name day"
            not in learnt(*map(named, crawls), **options).without_filled(named(0)(1), False, surely=True).text
        )

    assert [is_frame(0, 1), is_frame(0, 1, 2), is_frame(0, 1, 1, 2), is_frame(0, 1, 2, 2)] == [False, True, True, True]
    assert not is_frame(0, 1, 2, sweeps=[2, 2])


def test_after_one_common_edit_the_lines_return_and_a_lone_edit_counts():
    def lone(n):
        return named(1 + (n == 3))(n)

    assert learnt(named(0), named(1)).fills_any and not learnt(named(0), named(1), named(1)).fills_any
    assert not is_excused(learnt(named(0), named(1), lone), named(1)(3), lone(3))


def test_a_line_that_both_versions_have_is_frame_in_both_or_neither():
    whole = page(1, "Room 1", "Open"), page(1, "Room 2", "Open")
    bare = whole[0], replace(whole[1], text=whole[1].text.removesuffix("\n\nOpen"))
    old, new = Template(frozenset(), None).restored(whole, bare)
    assert old.text.strip().endswith("Room 1") and new.text.strip().endswith("Room 2")
