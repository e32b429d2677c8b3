import calendar
import itertools
import time
from dataclasses import replace

import pytest

from crawler.core.model import Kind, Yield
from crawler.formats.fingerprints import html_content
from crawler.frontier.families import family_of
from crawler.frontier.figures import has_serial, is_dated_entry
from crawler.frontier.traps import FURTHER, LISTED_PATIENCE, PATIENCE, Traps

SITE = "https://a.test"


def new_traps(documents=lambda ids: [], waited=False):
    return Traps(documents, lambda group: waited)


def judge(traps, path, text, suspect):
    while True:
        content = html_content(SITE + path, "Events", text() if callable(text) else text, None, "")
        if verdict := traps.judge(content, suspect):
            return content, verdict


def walk(traps, pages):
    """Follows a chain as a crawl would, and returns the paths that were fetched."""
    fetched, suspect = [], None
    for path, text in pages:
        if suspect and traps.group_to_wait_with(SITE + path, suspect):
            break
        fetched.append(path)
        content, verdict = judge(traps, path, text, suspect)
        if suspect and verdict.suspect:
            traps.count_barren(content.url, verdict.outcome, content)
        elif suspect:
            traps.clear(content.url)
        suspect = verdict.suspect
    return fetched


def months():
    names = ["January", "Φεβρουαρίου", "marto"]
    return ((f"/events?month={n}", f"Nothing in {names[n % 3]} {2000 + n}") for n in range(500))


def test_a_calendar_waits_however_its_months_are_written():
    assert len(walk(new_traps(), months())) == PATIENCE + 2


def test_a_later_crawl_spends_less_on_it():
    assert len(walk(new_traps(waited=True), months())) == FURTHER + 2


def test_a_document_behind_it_lets_it_go_on():
    traps = new_traps()
    last = SITE + walk(traps, months())[-1]
    suspect = -family_of(last)
    group = traps.group_to_wait_with(last, suspect)
    assert traps.clear(last) == [group]
    assert traps.group_to_wait_with(last, suspect) is None


@pytest.mark.parametrize("waited", [False, True])
def test_a_listing_that_shows_further_documents_does_not_wait(waited):
    pages = [(f"/news/{n}", f"[More]({SITE}/post/{n})") for n in range(200)]
    assert len(walk(new_traps(lambda ids: ids, waited), pages)) == 200


@pytest.mark.parametrize("answers_after", [0, 10, 40])
def test_a_document_that_every_month_links_to_earns_nothing_by_answering_late(answers_after):
    lookups = itertools.count()
    traps = new_traps(lambda ids: ids if next(lookups) >= answers_after else [])
    pages = ((path, f"{text}\n\n[Rules]({SITE}/rules)") for path, text in months())
    assert len(walk(traps, pages)) <= PATIENCE + 3


def test_a_visitor_counter_is_no_content():
    visits = itertools.count(50_000)
    pages = ((f"/events?month={n}", lambda: f"Visits: {next(visits)}") for n in range(2000))
    assert len(walk(new_traps(), pages)) < PATIENCE + 10


def test_a_year_of_measurements_is_followed_to_its_end():
    pages = [(f"/weather/{n}", f"Rain: {n * 7 % 310}.{n % 9} mm") for n in range(365)]
    assert len(walk(new_traps(), pages)) == 365


def test_a_growing_path_soon_waits():
    assert len(walk(new_traps(), [("/a/" + "more/" * n, "The same text") for n in range(50)])) == 5


@pytest.mark.parametrize(
    ("text", "are_records"),
    [
        (lambda n: f"Grade: {n % 3}", True),
        (lambda n: f"Exam on {n % 28 + 1} May 2026", True),
        (lambda n: f"Result: {['passed', 'failed'][n % 2]}", True),
        (lambda n: f"# Issue {7000 + n}\n\n[Download]({SITE}/{n}.pdf)", False),
        (lambda n: "Nothing here. Call 555 0100.", False),
    ],
)
def test_pages_with_one_wording_are_documents_if_they_differ_in_more_than_their_url(text, are_records):
    traps = new_traps()
    verdicts = [judge(traps, f"/item/{7000 + n}", text(n), 1)[1] for n in range(40)][10:]
    assert {(verdict.outcome, verdict.says_nothing) for verdict in verdicts} == {
        (Yield.TEXT, False) if are_records else (Yield.NOTHING, True)
    }


@pytest.mark.parametrize("text", [lambda title: "Coming soon", lambda title: f"About {title}"])
def test_short_posts_that_a_listing_has_shown_whole_are_documents(text):
    traps, titles = new_traps(), ["Enrolment", "Holiday", "Lecture"]

    def says_nothing(path, title, text):
        return traps.judge(html_content(SITE + path, title, text, None, ""), None, [f"{SITE}/?p=1"]).says_nothing

    says_nothing("/?cat=1", "News", "\n".join(f"{title}\n{text(title)}" for title in titles))
    assert not any(says_nothing(f"/?p={number}", title, text(title)) for number, title in enumerate(titles))


THIS_YEAR = time.gmtime().tm_year


def file_at(path, text):
    return replace(html_content(SITE + path, "", text, None, ""), kind=Kind.PDF.value)


def test_a_weekly_event_is_kept_for_the_near_years_once_it_has_shown_that_it_never_ends():
    traps = new_traps()

    def is_kept(years_away, day):
        date = f"{THIS_YEAR + years_away}-05-{day}"
        return not judge(traps, f"/choir/{date}", f"Choir practice on {date}, 19:00", 1)[1].says_nothing

    assert all(is_kept(years, 11) for years in range(-30, 3))
    assert not is_kept(3, 11)
    assert [years for years in range(-30, 30) if is_kept(years, 18)] == [-2, -1, 0, 1, 2]


def test_a_part_whose_number_looks_like_a_year_has_no_date():
    traps = new_traps()
    assert not any(judge(traps, f"/part/{n}", f"Part {n}: {n * 7} g", 1)[1].says_nothing for n in range(2000, 2100))


def test_a_calendars_export_clears_nothing_in_the_far_future_unless_it_has_news():
    traps = new_traps()

    def outcome(year, text="No events"):
        return traps.judge(file_at(f"/export?year={year}", f"May {year}\n{text}"), 1).outcome

    outcomes = [outcome(year) for year in range(THIS_YEAR, THIS_YEAR + 10)]
    assert (set(outcomes[:3]), set(outcomes[4:])) == ({Yield.TEXT}, {Yield.NOTHING})
    assert outcome(THIS_YEAR + 10, "The centenary") == Yield.TEXT


def test_a_yearly_event_makes_no_documents_of_the_empty_grids_around_it():
    traps, kept = new_traps(), []
    for year, month in itertools.product((THIS_YEAR - 1, THIS_YEAR, THIS_YEAR + 1), range(1, 13)):
        weeks = (" | ".join(str(day or "") for day in week) for week in calendar.monthcalendar(year, month))
        text = "\n".join((f"# {calendar.month_name[month]} {year}", *weeks, "Party" * (month == 12)))
        path = f"/events?y={year}&m={month}"
        kept += [] if judge(traps, path, text, family_of(SITE + path))[1].says_nothing else [month]
    assert kept.count(12) == 3
    assert len(kept) <= 5


def test_scores_that_equal_the_number_of_their_round_are_no_echo():
    traps, suspect = new_traps(), family_of(f"{SITE}/results?round=1")
    judge(traps, "/results?round=2", "Ajax 0 : 1 Bury", suspect)
    assert not judge(traps, "/results?round=3", "Ajax 4 : 3 Bury", suspect)[1].says_nothing


def test_files_do_not_wait_for_the_empty_folders_around_them():
    traps = new_traps()
    traps.judge(file_at("/files/1/minutes.pdf", "The minutes"), None)
    for number in range(LISTED_PATIENCE):
        traps.count_barren(f"{SITE}/files/{number}/", Yield.NOTHING)
    assert traps.group_to_wait_with(f"{SITE}/files/{LISTED_PATIENCE}/", -family_of(f"{SITE}/files/"))
    assert traps.group_to_wait_with(f"{SITE}/files/2/minutes.pdf", -1) is None


def test_a_few_untried_families_get_their_turn_in_a_directory_that_is_spent():
    traps = new_traps()
    for number in range(LISTED_PATIENCE):
        traps.count_barren(f"{SITE}/issue?n={number}", Yield.NOTHING)

    def requests(name):
        for number in range(500):
            if traps.group_to_wait_with(url := f"{SITE}/{name}?n={number}", -1):
                return number
            traps.count_barren(url, Yield.NOTHING)
        return None

    assert [requests(name) for name in ("issue", "get", "a", "b", "c", "d")] == [0, *[PATIENCE] * 4, 0]


def test_an_untried_row_gets_its_turn_in_a_script_whose_gallery_is_spent():
    traps, suspect = new_traps(), family_of(f"{SITE}/index.php?m=album")
    for number in range(LISTED_PATIENCE):
        traps.count_barren(f"{SITE}/index.php?m=photo&n={number}", Yield.NOTHING)
    assert traps.group_to_wait_with(f"{SITE}/index.php?m=photo&n=999", suspect)
    assert traps.group_to_wait_with(f"{SITE}/index.php?m=minutes&n=1", suspect) is None


def kept_of(pages):
    """Of pages that lead to each other, given by path, title and text."""
    traps, kept = new_traps(), []
    for path, title, text in pages:
        content, verdict = html_content(SITE + path, title, text, None, ""), None
        while verdict is None:
            verdict = traps.judge(content, family_of(SITE + path))
        kept += [] if verdict.says_nothing else [path]
    return kept


@pytest.mark.parametrize("pattern", ["/staff/{}", "/person.php?name={}"])
def test_a_person_is_a_document_though_the_url_has_the_name(pattern):
    names = map(" ".join, itertools.product(("Anna", "Boris", "May"), ("Smith", "Weber", "Rossi")))
    pages = [(pattern.format(name.replace(" ", "-")), name, f"{name} is a lecturer.") for name in names]
    assert len(kept_of(pages)) == len(pages)


def test_combinations_of_a_few_names_are_none():
    tags = list(itertools.permutations(("red", "green", "large", "small", "old"), 3))
    assert len(kept_of([(f"/shop?tags={','.join(each)}", " ".join(each), "No goods.") for each in tags])) <= 5


def test_an_office_may_have_the_number_of_its_url():
    assert len(kept_of([(f"/staff/{n}", "Lecturer", f"Office {n * 7 % 30}.") for n in range(1, 31)])) == 30


def test_a_month_with_a_value_for_each_day_is_no_empty_grid():
    def table(month):
        return "\n".join(f"| {day} | {day * month * 7 % 31} |" for day in range(1, 31))

    assert len(kept_of([(f"/weather/2020/{month}", "Highs", table(month)) for month in range(1, 13)])) == 12


def test_a_link_in_a_statement_is_part_of_it():
    names = ["Smith", "Weber", "Rossi"] * 5
    pages = [(f"/course?id={n}", "Course", f"Teacher: [{name}]({SITE}/{name})") for n, name in enumerate(names)]
    assert kept_of(pages)[-10:] == [path for path, _, _ in pages[-10:]]


@pytest.mark.parametrize("has_figures", [False, True])
def test_a_count_of_what_a_page_lists_makes_no_record_of_it_but_other_figures_do(has_figures):
    def listing(n):
        items = [f"- [Part]({SITE}/part/{each})" for each in range(n % 9)]
        return "\n".join([f"{len(items)} found", *items, f"Total: {n * 37} kg" * has_figures])

    kept = kept_of([(f"/parts?f={n}", "Parts", listing(n)) for n in range(100, 200)])
    assert len(kept) == 100 if has_figures else len(kept) < 8


@pytest.mark.parametrize(
    "text",
    [
        lambda n: f"Meets on {calendar.day_name[n % 5]}.",
        lambda n: f"Early: {['Optics', 'Logic'][n % 2]}\nLate: {['Logic', 'Optics'][n % 2]}",
        lambda n: f"Lift: {'✓✗'[n % 2]}",
        lambda n: f"第{n}回の講師は{['山田', '鈴木'][n % 2]}です",
    ],
    ids=["a weekday", "the order of words", "a sign", "words that touch a number"],
)
def test_records_may_differ_in_little(text):
    pages = [(f"/group/{n}", f"Group {n}", text(n)) for n in range(100, 120)]
    assert kept_of(pages)[-15:] == [path for path, _, _ in pages[-15:]]


@pytest.mark.parametrize(
    ("path", "title", "text", "is_entry"),
    [
        ("/open/2024-01-03", "Open day, 3 January 2024", "Doors open at nine.", True),
        ("/exam/7", "Exam", "## 12.05.2026", True),
        ("/report/2019", "Report 2019", "The accounts were approved. " * 5, True),
        ("/events/2024/01", "January 2024", "There are no events in this month.", False),
        ("/issues/2019", "Issues of 2019", f"[First]({SITE}/1.pdf)", False),
        ("/part/7", "Part 7", "The accounts were approved. " * 5, False),
    ],
)
def test_a_dated_page_may_be_an_entry_unless_it_is_an_empty_month_or_a_folder(path, title, text, is_entry):
    assert is_dated_entry(title, text, path) is is_entry


@pytest.mark.parametrize(
    ("name", "title", "is_serial"),
    [
        ("Beschluss 17", "Beschluss Nr. 17 vom 22.04.2019", True),
        ("Uchwała 17, 22.04.2019", "Uchwała 17, 22.04.2019", True),
        ("117/2019", "Απόφαση 117/2019", True),
        ("告示第117号", "告示第117号", True),
        ("KW 17", "KW 17: 22.04.2019 bis 28.04.2019", False),
        ("Tydzień 17", "Tydzień 17", False),
        ("5 stycznia", "5 stycznia 2031", False),
        ("Monday, 5 May", "Monday, 5 May 2031", False),
        ("Events of 2031", "Events of 2031", False),
    ],
)
def test_a_serial_number_is_no_day_and_no_week(name, title, is_serial):
    assert has_serial(name, title, "") == is_serial


@pytest.mark.parametrize("pattern", ["/shop/?colour={}&size={}", "/shop/{}/{}/"])
def test_filters_earn_nothing_again_once_their_count_is_known(pattern):
    traps, outcomes = new_traps(lambda ids: ids, waited=True), []
    for place, values in enumerate(itertools.product("ghijk", repeat=2)):
        found = range(place % 6) if place != 1 else range(5)
        goods = (f"- [Chair]({SITE}/goods/{each})" for each in found)
        text = "\n".join([f"Found: {len(found)}", *goods, *(f"- [More]({SITE}/shop/{each})" for each in "ghijk")])
        outcomes.append(judge(traps, pattern.format(*values), text, family_of(f"{SITE}/shop/?"))[1].outcome)
    assert {Yield.TEXT, Yield.LINKS}.isdisjoint(outcomes[6:])


def test_the_waiting_filters_of_other_sites_renew_no_patience():
    traps, suspect = new_traps(), family_of(url := f"{SITE}/shop?colour=red")
    for _ in range(LISTED_PATIENCE):
        traps.count_barren(url, Yield.NOTHING)
    for letters in itertools.product("ghijklmnopq", repeat=4):
        traps.group_to_wait_with(f"https://b.test/?{''.join(letters)}", 1)
    assert any(traps.group_to_wait_with(f"{url}&size={size}", suspect) for size in "ghijk")


def test_a_later_crawl_knows_a_count_that_it_sees_at_too_few_values():
    def verdicts(traps, values):
        paths = (f"/shop?colour={first}&size={second}" for first, second in itertools.product("ghijk", repeat=2))
        for place, path in enumerate(paths):
            goods = [f"- [Chair]({SITE}/goods/{each})" for each in range(place % values)]
            yield judge(traps, path, "\n".join([f"Found: {len(goods)}", *goods]), family_of(SITE + path))[1]

    *_, last = verdicts(new_traps(), 6)
    later = Traps(lambda ids: [], lambda group: True, lambda: [(f"{SITE}/shop?colour=g", last.counts_in)])
    assert all(verdict.says_nothing for verdict in list(verdicts(later, 2))[3:])
    assert not any(verdict.says_nothing for verdict in verdicts(new_traps(), 2))
