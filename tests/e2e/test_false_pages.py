"""What is not the page never replaces it, and a loss that lasts is believed in the end."""

from dataclasses import replace

import pytest

from crawler.demo.replies import page, pdf, plain, redirect, sitemap
from crawler.demo.server import NOT_FOUND, Reply
from tests.e2e.harness import HOST, article, fill, prose

MENU = '<a href="/">Home</a>'
FALSE_PAGES = {
    "/post-0": Reply("Could not connect to MySQL: Too many connections"),
    "/post-1": Reply("<title>Just a moment</title><p>Checking your browser before you go on.</p>"),
    # In no language that the crawler has words for.
    **dict.fromkeys(["/post-2", "/post-3", "/post-4"], Reply("<title>Hetkinen</title><p>Tarkistamme selaintasi.</p>")),
}


@pytest.fixture
def posts(site):
    paths = fill(site, 14)
    site.update({path: article(f"Post {path[6:]}", menu=MENU) for path in paths})
    return {path: site[path] for path in paths}


def texts(result):
    return {path: record["text"] for path, record in result.pages.items()}


def test_a_false_page_is_a_failure_on_the_first_crawl_and_on_later_ones(crawl, site, posts):
    site.update(FALSE_PAGES)
    first = crawl()
    assert first.failed.keys() == FALSE_PAGES.keys() and not first.pages.keys() & FALSE_PAGES.keys()
    site.update(posts)
    good = crawl("-a", "revisit=failed")
    assert good.changes == dict.fromkeys(FALSE_PAGES, "new")
    site.update(FALSE_PAGES)
    again = crawl()
    assert (texts(again), again.changes, again.failed.keys()) == (texts(good), {}, FALSE_PAGES.keys())


def test_a_doubted_page_is_taken_at_its_second_sight_unless_nothing_leads_to_it(crawl, site, posts):
    site["/post-0"] = article("Post 0", "/a.pdf", "/lab", menu=MENU)
    site["/a.pdf"], site["/lab"] = pdf("A file"), Reply("<title>Laboratory</title><p>Please wait outside.</p>")
    assert crawl().failed.keys() == {"/lab"}
    site["/a.pdf"] = site["/huolto"] = FALSE_PAGES["/post-2"]
    site.update(dict.fromkeys(["/post-1", "/post-2", "/post-3"], redirect("/huolto", 302)))
    assert crawl().changes == {"/lab": "new"}
    site.update({path: reply for path, reply in posts.items() if path != "/post-0"} | {"/a.pdf": pdf("A file")})
    after = crawl()
    assert (after.changes, after.failed) == ({}, {})


def test_a_retry_is_no_second_sight(crawl, site, web, posts):
    crawl()
    site["/post-0"] = page("Sorry", "<p>Closed for maintenance.</p>", menu=MENU)
    site["/post-1"] = redirect(web.url("status.test"), 302)
    site["/post-2"] = article("Post 2", "/lab", menu=MENU)
    site["/lab"] = Reply("<title>Laboratory</title><p>Please wait outside.</p>")
    site["/huolto"] = page("Huolto", "<p>Palaamme pian.</p>", menu=MENU)
    site.update(dict.fromkeys(["/post-3", "/post-4", "/post-5"], redirect("/huolto", 302)))
    assert crawl().changes == {"/post-2": "changed"}
    assert crawl("-a", "revisit=failed").changes == {}
    site.update({path: posts[path] for path in ("/post-3", "/post-4", "/post-5")})
    crawl.let_days_pass(1)
    assert crawl("-a", "revisit=due").changes == {"/post-0": "changed", "/post-1": "gone", "/lab": "new"}


def test_an_error_in_plain_text_replaces_nothing_and_files_outlast_a_false_page(crawl, site, posts):
    site["/post-0"] = article("Post 0", "/a.pdf", "/files", "/note.txt", menu=MENU)
    site["/files"] = article("Files", "/b.pdf", menu=MENU, head='<meta name="robots" content="noindex">')
    site["/a.pdf"], site["/b.pdf"], site["/note.txt"] = pdf("One file"), pdf("Another"), plain("Room 4")
    assert crawl().pdfs.keys() == {"/a.pdf", "/b.pdf"}
    site["/files"] = site["/error"] = FALSE_PAGES["/post-0"]
    site["/post-0"], site["/post-1"] = redirect("/error", 302), plain("upstream reset before headers")
    site["/note.txt"] = plain("Closed today")
    result = crawl()
    assert result.changes == {"/note.txt": "changed"} and "/post-1" in result.failed


def test_a_short_notice_in_the_sites_frame_is_an_edit(crawl, site, posts):
    crawl()
    site["/post-0"] = page("Post 0", "<p>The laboratory is closed for maintenance until Monday.</p>", menu=MENU)
    assert crawl().changes == {"/post-0": "changed"}


def test_a_wall_under_the_pages_own_title_replaces_nothing(crawl, site, posts):
    good = crawl()
    walls = ["Sorry, this content is temporarily unavailable.", "Bitte akzeptieren Sie unsere Cookies."]
    notices = [*walls, *["Palaamme asiaan pian."] * 3]
    site.update({f"/post-{n}": page(f"Post {n}", f"<p>{text}</p>", menu=MENU) for n, text in enumerate(notices)})
    new = {f"/{name}": page(name, "<p>Please try again later.</p>", menu=MENU) for name in ("fees", "rooms", "staff")}
    site.update(new | {"/post-9": article("Post 9", *new, menu=MENU)})
    held = crawl()
    assert held.changes == {"/post-9": "changed"} and texts(held)["/post-0"] == texts(good)["/post-0"]
    assert held.failed.keys() == {*new, *(f"/post-{n}" for n in range(5))}
    crawl.let_days_pass(1)
    assert crawl().changes == {f"/post-{n}": "changed" for n in (2, 3, 4)}  # repetition alone is a weaker sign


def test_a_single_wall_in_any_language_replaces_nothing_at_first_sight(crawl, site, posts):
    good = crawl()
    site["/post-0"] = page("Hetkinen", "<p>Tarkistamme selaintasi ennen kuin jatkat.</p>", menu=MENU)
    site["/post-1"] = page("Post 1", "<p>Strona jest chwilowo niedostępna, przepraszamy za utrudnienia.</p>", menu=MENU)
    site["/post-2"] = page("Hold tight", "<p>We are making sure that you are legit.</p>", menu=MENU)
    site["/post-3"] = page("Viikon uutinen", "<p>Kirjasto on auki.</p>", menu=MENU)
    site["/post-4"] = page("Odota", "<p>Oletko ihminen?</p>", menu=MENU, head='<meta name="robots" content="noindex">')
    site["/post-5"] = Reply(f"<title>Estetty</title>{'<p>Pyyntösi estettiin turvallisuussyistä.</p>' * 40}")
    held = crawl()
    assert (texts(held), held.failed.keys()) == (texts(good), {f"/post-{n}" for n in range(6)})
    site.update({f"/post-{n}": posts[f"/post-{n}"] for n in (0, 1, 4, 5)})
    site["/post-3"] = page("Uusi viikko", "<p>Ruokala on suljettu.</p>", menu=MENU)
    crawl.let_days_pass(1)
    assert crawl().changes == {"/post-2": "changed", "/post-3": "changed"}


def test_a_lone_notice_in_the_sites_template_and_language_is_an_edit(crawl, site, posts):
    talk = "<p>Die Vorträge über {} finden während des Semesters jeden Dienstag im großen Hörsaal statt.</p>"
    titles = ["Optik", "Vortrag über Akustik", "Aushang", "Mechanik", "Statik", "Dynamik", "Elektrik"]

    def show(number, title, html):
        site[f"/post-{number}"] = page(title, html, menu=MENU, language="de")

    for number, title in enumerate(titles):
        show(number, title, talk.format(title) * (1 if title == "Aushang" else 4))
    crawl()
    show(0, "Optik", "<p>Die Vorlesung fällt leider für immer aus.</p>")
    show(1, "Abgesagt", "<p>Der Vortrag fällt wegen Krankheit aus.</p>")
    show(2, "Ferien", "<p>Wir wünschen schöne Tage.</p>")
    show(3, "Mechanik", "<p>Für diesen Bereich müssen Sie angemeldet sein.</p>")
    for number in (4, 5):
        show(number, titles[number], "<p>Wir sind gleich wieder für Sie da.</p>")
    show(6, "Augenblick", "<p>Wir prüfen gerade Ihren Browser.</p>")
    result = crawl()
    assert result.changes == {f"/post-{number}": "changed" for number in range(3)}
    assert result.failed.keys() == {f"/post-{number}" for number in range(3, 7)}


def test_a_page_that_breaks_off_is_hollow_or_is_a_long_wall_replaces_nothing(crawl, site, posts):
    site["/post-0"] = article("Post 0", extra=prose("more", 20) + prose("the end"), menu=MENU)
    good = crawl()
    crash = "<br><b>Fatal error</b>: Allowed memory exhausted in <b>/srv/a.php</b> on line <b>5</b><br>"
    site["/post-0"] = article("Post 0", extra=prose("more", 20) + crash, menu=MENU)
    site["/post-1"], site["/post-2"] = page("Post 1", "", menu=MENU), page("Post 2", "<p>Ladataan…</p>", menu=MENU)
    site["/post-3"] = page("Post 3", f"<p>We use cookies.</p>{prose(1, 20)}<p>Do you agree?</p>", menu=MENU)
    site["/post-4"] = page("Post 4", "<h2>Cancelled</h2>", menu=MENU)
    site["/post-5"] = article("Post 5", extra=f"<p>Accept our cookies.</p>{prose(2, 6)}", menu=MENU)
    held = crawl()
    assert held.changes == {"/post-4": "changed", "/post-5": "changed"} and held.failed.keys() == {
        f"/post-{n}" for n in range(4)
    }
    assert texts(held)["/post-0"] == texts(good)["/post-0"]


def test_a_site_whose_304_lies_is_asked_in_full(crawl, site, web, posts):
    crawl()
    site.update(
        {
            path: replace(reply, body=reply.body.replace("</main>", "<p>New.</p></main>"))
            for path, reply in posts.items()
        }
    )
    web.gate = lambda visit: Reply(status=304) if "If-None-Match" in visit.headers else None
    assert crawl().changes == dict.fromkeys(posts, "changed")


def test_a_false_304_of_one_page_or_file_lasts_a_month_at_most(crawl, site, web, posts):
    site["/post-0"], site["/a.pdf"] = article("Post 0", "/a.pdf", menu=MENU), pdf("Room 4")
    crawl()
    site["/post-1"], site["/a.pdf"] = article("Post 1", extra="<p>New.</p>", menu=MENU), pdf("Room 9")
    stale = ("/post-1", "/a.pdf")
    web.gate = lambda visit: Reply(status=304) if "If-None-Match" in visit.headers and visit.path in stale else None
    crawl.let_days_pass(30)
    assert crawl("-a", "revisit=due").changes == dict.fromkeys(stale, "changed")


def test_a_file_is_gone_once_nothing_leads_to_it(crawl, site, web):
    site.update({f"/{name}.pdf": pdf(f"Timetable {name}") for name in ("old", "new", "listed", "shared")})
    fill(site, 4, "/exams", "/other")
    site["/exams"] = article("Exams", "/old.pdf", "/listed.pdf", "/shared.pdf")
    site["/other"] = article("Other", "/shared.pdf")
    site["/sitemap.xml"] = sitemap([web.url(HOST, "/listed.pdf")])
    crawl()
    site["/exams"], site["/other"] = article("Exams", "/new.pdf"), Reply(status=500)
    result = crawl()
    assert result.changes == {"/exams": "changed", "/new.pdf": "new", "/old.pdf": "gone"}
    assert "no page links to it any more" in [record.get("reason") for record in result.records("changes.jsonl")]


def test_a_loss_is_believed_after_a_month_and_silence_after_three(crawl, web):
    hosts = ["alive.test", "closed.test", "broken.test", "accepted.test", "parked.test"]
    for number, host in enumerate(hosts, 2):
        paths = [f"/{name}" for name in "abc"[: 3 if number > 2 else 0] or range(30)]
        routes = {path: article(host + path) for path in paths} | {"/": article(host, *paths)}
        web.add_site(host, address=f"127.0.0.{number}", routes=routes)

    def gone_after(days, *arguments):
        crawl.let_days_pass(days)
        result = crawl.of_sites(hosts, *arguments, status=None)
        return {host: len(result.on(host).changes) for host in hosts if result.on(host).changes}

    crawl.of_sites(hosts)
    answers = {"closed.test": NOT_FOUND, "accepted.test": NOT_FOUND, "broken.test": Reply(status=500)}
    answers["parked.test"] = Reply(f"<title>parked.test</title><h1>This domain is for sale</h1>{prose(1, 20)}")
    web.gate = lambda visit: None if visit.path == "/robots.txt" else answers.get(visit.host)
    assert gone_after(1) == {}
    assert gone_after(1, "-a", "accept=accepted.test") == {"accepted.test": 4}
    assert gone_after(31) == {"closed.test": 4, "parked.test": 4}
    assert gone_after(60) == {"broken.test": 4}


def test_a_page_that_returns_through_a_redirect_keeps_its_id(crawl, site):
    fill(site, 5)
    id = crawl().pages["/post-0"]["id"]
    site["/moved"], site["/post-0"] = site["/post-0"], NOT_FOUND
    assert crawl().changes == {"/post-0": "gone"}
    site["/post-0"] = redirect("/moved")
    assert crawl().pages["/moved"]["id"] == id


REDACTING = """
import re

class Redact:
    def process_item(self, item):
        item.text = re.sub(r"\\S+@\\S+", "(address)", item.text)
        return item
"""


def test_what_a_pipeline_removed_is_in_no_diff(crawl, site, tmp_path):
    (tmp_path / "mine.py").write_text(REDACTING)
    for room, name in ((4, "anna"), (9, "boris")):
        line = f"Room {room}, {name}@example.test"
        site["/"], site["/a.pdf"] = page("Office", f'{prose(1)}<a href="/a.pdf">File</a><p>{line}</p>'), pdf(line)
        result = crawl(ITEM_PIPELINES={"mine.Redact": 300})
    for path in ("/", "/a.pdf"):
        assert result.diff(path).splitlines()[-2:] == ["- Room 4, (address)", "+ Room 9, (address)"]
    assert not any(b"@example" in feed for feed in result.files.values())
