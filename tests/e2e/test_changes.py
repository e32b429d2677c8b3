"""A second crawl reports the real edits, moves and losses of a site, and nothing else."""

import json
from types import SimpleNamespace

import pytest

from crawler.demo.replies import page, pdf, redirect
from crawler.demo.server import HANG_UP, Reply
from tests.e2e.harness import HOST, article, fill, path_of, prose

SIGN_IN = '<form method="post"><label>Password <input type="password" name="p"></label><button>Log in</button></form>'


def timetable(room, note=""):
    return page(
        "Timetable",
        "<table><tr><th>Course</th><th>Room</th><th>Note</th></tr>"
        f"<tr><td>Circuits</td><td>{room}</td><td>{note}</td></tr><tr><td>Signals</td><td>7</td><td></td></tr></table>",
    )


def notice(topic, sentence):
    return article(topic, extra=f"<p>{sentence}</p>")


def with_headers(reply, **headers):
    return Reply(
        reply.body, content_type=reply.content_type, headers={k.replace("_", "-"): v for k, v in headers.items()}
    )


# path: before, after, what the diff removes, what it adds
EDITS = {
    "/date": (notice("Exams", "Apply by 12/06/2026."), notice("Exams", "Apply by 13/06/2026."), "12/06", "13/06"),
    "/hour": (notice("Talk", "It starts at 10:00."), notice("Talk", "It starts at 11:00."), "10:00", "11:00"),
    "/greek": (notice("Νέα", "Η αίθουσα είναι η Α1."), notice("Νέα", "Η αίθουσα είναι η Β1."), "Α1", "Β1"),
    "/word": (notice("Lab", "The lab is open."), notice("Lab", "The lab is not open."), "is open", "is not open"),
    "/cell": (timetable(12), timetable(13), "| 12 |", "| 13 |"),
    "/empty-cell": (timetable(40), timetable(40, "cancelled"), "| 40 |", "cancelled"),
    "/title": (page("Old name", prose("t")), page("New name", prose("t")), "Old name", "New name"),
    "/link": (
        notice("Form", 'Get <a href="/form-a.doc">the form</a>.'),
        notice("Form", 'Get <a href="/form-b.doc">the form</a>.'),
        "form-a",
        "form-b",
    ),
    "/month": (notice("Vote", "Vote on Monday 1 June."), notice("Vote", "Vote on Monday 1 March."), "June", "March"),
    "/weekday": (notice("Hours", "Open on Monday."), notice("Hours", "Open on Friday."), "Monday", "Friday"),
    "/address": (notice("Mail", "Write to a@old.gr."), notice("Mail", "Write to a@new.gr."), "old.gr", "new.gr"),
    "/period": (notice("Due", "Due 3 days later."), notice("Due", "Due 3 weeks later."), "days", "weeks"),
    "/order": (
        article("Ranks", extra="<ol><li>Anna</li><li>Maria</li></ol>"),
        article("Ranks", extra="<ol><li>Maria</li><li>Anna</li></ol>"),
        "1. Anna",
        "1. Maria",
    ),
    "/rewritten": (notice("First", "Alpha."), notice("Second", "Omega."), "Alpha.", "Omega."),
    "/fees.pdf": (pdf("Fees", "The fee is 300 euros."), pdf("Fees", "The fee is 800 euros."), "300", "800"),
}
LOSSES = {
    "/404": Reply(status=404),
    "/410": Reply(status=410),
    "/401": Reply(status=401, headers={"WWW-Authenticate": "Basic"}),
    "/soft": page("Page not found", "<p>Sorry, try the search.</p>"),
    "/soft-greek": page("Η σελίδα δεν βρέθηκε", "<p>Δοκιμάστε την αναζήτηση.</p>"),
    "/soft-in-text": page("Department", "<p>Sorry, the page you requested could not be found.</p>"),
    "/to-home": redirect("/", 302),
    "/to-404": redirect("/nowhere"),
    "/to-soft": redirect("/error.html", 302),
    "/to-login": redirect("/login?next=/to-login", 302),
    "/noindex": article("/noindex", head='<meta name="robots" content="noindex">'),
    "/noindex-header": with_headers(article("/noindex-header"), X_Robots_Tag="noindex"),
    "/password": page("Protected", f"<p>Enter the password to read this.</p>{SIGN_IN}"),
}
MISHAPS = {
    "/500": Reply(status=500),
    "/502": Reply(status=502),
    "/403": Reply(status=403),
    "/hang-up": HANG_UP,
    "/empty": Reply(""),
    "/loop": redirect("/loop"),
}
# path: before, after
NON_CHANGES = {
    "/markup": (page("Markup", "<p>One two three.</p>"), page("Markup", '<div id="x"><p>One  two\nthree.</p></div>')),
    "/nonce": tuple(article("Nonce", head=f"<script>nonce='{n}'</script>") for n in ("a1", "b2")),
    "/menu": tuple(article("Menu", menu=f'<a href="/">{text}</a>', footer=text) for text in ("Start", "Home")),
    "/tracked": tuple(notice("Tracked", f'See <a href="/post-1?utm_source={n}">this</a>.') for n in "ab"),
    "/saved.pdf": tuple(pdf("The same words", producer=name) for name in ("Writer 1", "Writer 2")),
}


@pytest.fixture(scope="module")
def week(shared_crawl):
    site = shared_crawl.web.add_site(HOST, f"www.{HOST}")
    others = [*LOSSES, *MISHAPS, "/moved", "/moved-and-edited", "/renamed", "/unlinked", "/to-www"]
    before = {path: case[0] for path, case in (EDITS | NON_CHANGES).items()} | {path: article(path) for path in others}
    before["/moved-and-edited"] = notice("Moving", "Room 5.")
    before["/renamed.pdf"] = pdf("A file that gets another name")
    fill(site, 40)
    site.update(before)
    menu = [*site]
    site["/"] = article("Home", menu=" ".join(f'<a href="{path}">x</a>' for path in menu))
    first = shared_crawl()

    site.update({path: case[1] for path, case in (EDITS | NON_CHANGES).items()} | LOSSES | MISHAPS)
    site["/error.html"] = page("404 Not Found", "<p>Sorry.</p>")
    site["/login"] = page("Log in", SIGN_IN)
    site["/moved"], site["/new/moved"] = redirect("/new/moved"), site["/moved"]
    site["/moved-and-edited"], site["/new/edited"] = redirect("/new/edited"), notice("Moving", "Room 6.")
    site["/new/renamed"], site["/new/renamed.pdf"] = site.pop("/renamed"), site.pop("/renamed.pdf")
    site["/to-www"] = lambda visit: (
        redirect(shared_crawl.web.url(f"www.{HOST}", "/to-www")) if visit.host == HOST else before["/to-www"]
    )
    site["/fresh"] = article("Fresh")
    menu = {*menu, "/new/renamed", "/new/renamed.pdf", "/fresh"} - {"/unlinked", "/renamed", "/renamed.pdf"}
    site["/"] = article("Home", menu=" ".join(f'<a href="{path}">x</a>' for path in sorted(menu)))
    second, third = shared_crawl(), shared_crawl()

    site.update({path: before[path] for path in (*LOSSES, *MISHAPS, "/moved")})
    site["/new/moved"] = redirect("/moved")
    return SimpleNamespace(first=first, second=second, third=third, restored=shared_crawl())


def documents(result):
    return result.pages | result.pdfs


def test_the_first_crawl_reports_every_document_as_new(week):
    assert week.first.changes == dict.fromkeys(documents(week.first), "new")


@pytest.mark.parametrize("path", EDITS)
def test_a_small_edit_is_a_change_with_a_diff(week, path):
    assert week.second.changes.get(path) == "changed"
    lines, (old, new) = week.second.diff(path).splitlines(), EDITS[path][2:]
    assert any(line.startswith("-") and old in line for line in lines)
    assert any(line.startswith("+") and new in line for line in lines)
    before, after = documents(week.first)[path], documents(week.second)[path]
    assert new in after["text"]
    assert (after["id"], after["first_seen"]) == (before["id"], before["first_seen"])
    assert after["content_hash"] != before["content_hash"]


@pytest.mark.parametrize("path", [*NON_CHANGES, "/unlinked", "/post-1", "/"])
def test_what_leaves_the_text_alone_is_no_change(week, path):
    assert path not in week.second.changes
    before, after = documents(week.first)[path], documents(week.second)[path]
    assert [after[key] for key in ("id", "content_hash", "last_changed")] == [
        before[key] for key in ("id", "content_hash", "last_changed")
    ]


@pytest.mark.parametrize("path", LOSSES)
def test_a_document_is_gone_on_evidence(week, path):
    assert week.second.changes.get(path) == "gone"
    assert path not in week.second.pages


@pytest.mark.parametrize("path", MISHAPS)
def test_a_mishap_is_a_failure_and_keeps_the_document(week, path):
    assert path not in week.second.changes
    assert week.second.pages[path]["text"] == week.first.pages[path]["text"]
    assert path in week.second.failed
    assert path not in week.restored.failed | week.restored.changes


@pytest.mark.parametrize(
    ("old", "new", "change"),
    [
        ("/moved", "/new/moved", None),
        ("/moved-and-edited", "/new/edited", "changed"),
        ("/renamed", "/new/renamed", None),
        ("/renamed.pdf", "/new/renamed.pdf", None),
    ],
)
def test_a_move_keeps_the_id(week, old, new, change):
    assert documents(week.second)[new]["id"] == documents(week.first)[old]["id"]
    assert old not in documents(week.second) | week.second.changes
    assert week.second.changes.get(new) == change


def test_a_move_to_another_name_of_the_site_keeps_the_id(week):
    record = week.second.pages["/to-www"]
    assert (record["id"], record["url"].split("/")[2][:4]) == (week.first.pages["/to-www"]["id"], "www.")
    assert "/to-www" not in week.second.changes


def test_a_move_back_keeps_the_id(week):
    assert week.restored.pages["/moved"]["id"] == week.first.pages["/moved"]["id"]
    assert not {"/moved", "/new/moved"} & set(week.restored.changes)


def test_only_the_new_page_is_new(week):
    assert [path for path, change in week.second.changes.items() if change == "new"] == ["/fresh"]


def test_a_change_is_reported_once(week):
    assert week.third.changes == {}


@pytest.mark.parametrize("path", LOSSES)
def test_a_document_that_comes_back_is_new_under_its_old_id(week, path):
    assert week.restored.changes.get(path) == "new"
    assert week.restored.pages[path]["id"] == week.first.pages[path]["id"]


def test_the_history_lets_a_consumer_catch_up(week, shared_crawl):
    listed = [json.loads(line) for line in shared_crawl.command("changes", "--since", "1", "--json").out.splitlines()]
    assert [change["change"] for change in listed if path_of(change["url"]) == "/410"][-2:] in (
        ["gone", "new"],
        ["new", "gone"],
    )
    assert [change["diff"] for change in listed if change.get("diff") and path_of(change["url"]) == "/date"] == [
        week.second.diff("/date")
    ]


def test_the_same_edit_on_a_few_pages_of_a_small_site_is_reported(crawl, site):
    def publish(day):
        site.update({f"/course-{n}": notice(f"Course {n}", f"The exam is on {day} June 2026.") for n in "abc"})

    fill(site, 3, "/course-a", "/course-b", "/course-c")
    publish(12)
    crawl()
    publish(19)
    assert crawl().changes == {f"/course-{n}": "changed" for n in "abc"}


@pytest.mark.parametrize("sentence", ["The class meets at {}:15.", "The fee is {}0 euros.", "There are {} places."])
def test_different_edits_to_one_line_of_most_pages_are_all_reported(crawl, site, sentence):
    def publish(*numbers):
        site.update({f"/{n}": notice(f"Course {n}", sentence.format(number)) for n, number in enumerate(numbers)})

    fill(site, 0, "/0", "/1", "/2", "/3")
    publish(9, 10, 11, 12)
    crawl()
    publish(14, 16, 18, 13)
    assert crawl().changes == {f"/{n}": "changed" for n in range(4)}


def test_a_text_that_moves_keeps_its_id_though_another_page_takes_its_url(crawl, site):
    fill(site, 4)
    id = crawl().pages["/post-0"]["id"]
    site["/moved"], site["/post-0"] = site["/post-0"], article("Another page", "/moved")
    result = crawl()
    assert (result.pages["/moved"]["id"], result.changes) == (id, {"/post-0": "new"})


def test_two_pages_that_swap_their_text_lose_nothing(crawl, site):
    fill(site, 6)
    first = crawl()
    site["/post-0"], site["/post-1"] = site["/post-1"], site["/post-0"]
    second = crawl()
    assert second.pages["/post-0"]["text"] == first.pages["/post-1"]["text"]
    assert second.pages["/post-1"]["text"] == first.pages["/post-0"]["text"]
    assert set(second.changes.values()) <= {"changed"}


def test_an_edit_to_one_of_two_copies_is_a_change_and_the_other_copy_stays(crawl, site):
    fill(site, 4, "/guide", "/guide-copy")
    site["/guide"] = site["/guide-copy"] = notice("Guide", "Valid for 2025.")
    first = crawl()
    site["/guide-copy"] = notice("Guide", "Valid for 2026.")
    second = crawl()
    assert second.changes == {"/guide-copy": "changed", "/guide": "new"}
    assert second.pages["/guide-copy"]["id"] == first.pages["/guide"]["id"]
    assert second.diff("/guide-copy").splitlines()[-2:] == ["- Valid for 2025.", "+ Valid for 2026."]
    assert "2025" in second.pages["/guide"]["text"]


def test_pages_of_a_healthy_site_that_give_way_to_one_notice_do_not_keep_their_old_text(crawl, site):
    ended = fill(site, 20)[:3]
    first = crawl()
    site.update(dict.fromkeys(ended, page("Vacancies", "<p>This position has been filled.</p>")))
    crawl()
    texts = {record["text"] for record in crawl().pages.values()}
    assert not texts & {first.pages[path]["text"] for path in ended}
