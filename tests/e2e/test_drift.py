"""What moves on many pages between two crawls, though nobody has edited them, and the edits that look like it."""

import hashlib
import json

import pytest

from tests.e2e.harness import article

POSTS = 4
BIO = "<div class=author-box><h4>Jane Doe</h4><p>Jane writes about lasers. {}</p></div>"


def key(*parts):
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:20]


def frame(address):
    return f'<iframe src="https://{address}"></iframe>'


def link(address):
    return f'<p>Get <a href="https://{address}">the recording</a> here.</p>'


# Each gives a page's further HTML, from its number and the week. Where there is a bio, week 1 has a new post.
NOISE = {
    "bio": lambda n, week: BIO.format(f"She has written {41 + week} posts."),
    "bio-link": lambda n, week: BIO.format(f"<a href=/>Όλα τα άρθρα ({41 + week})</a>"),
    "token": lambda n, week: frame(f"player.test/embed/{n}?token={key(n, week)}"),
    "signed": lambda n, week: frame(f"player.test/embed?video={n}&h={key(n, week)}"),
    "host": lambda n, week: link(f"edge-{'ab'[week]}.cdn.test/talks/{n}.mp4"),
    "host-and-key": lambda n, week: link(f"s{n + 7 * week}.cdn.test/{key()}.mp4?oh={key(week)}"),
}
EDITS = {
    "room": lambda n, week: f"<p>We meet in room {41 + week} as usual.</p>",
    "bio-fee": lambda n, week: BIO.format(f"A lesson costs {40 + 5 * week} euros."),
    "bio-places": lambda n, week: BIO.format(f"Her class has {12 + week} free places."),
    "survey": lambda n, week: frame(f"survey.test/index.php?token={key(week)}"),
    "passwords": lambda n, week: link(f"meet.test/j/9{n}12345678?pwd={key(n, week)}"),
    "course-forms": lambda n, week: frame(f"forms.test/view?id={key(n, week)}&course={n}"),
    "edition": lambda n, week: link(f"uk{111 + week}.congress.test/track-{n}.pdf"),
    "version": lambda n, week: link(f"cdn.shop.test/prices-{n}.pdf?v={key(n, week)}"),
    "hour": lambda n, week: link(f"calendar.test/{n}?h={9 + week}"),
    "form": lambda n, week: frame(f"forms.test/view?id={key(week)}"),
    "forms": lambda n, week: frame(f"forms.test/view?id={key(n, week)}"),
    "term": lambda n, week: link(f"courses.test/{n}?term=spring{2026 + week}"),
    "year": lambda n, week: link(f"{2026 + week}.congress.test/programme.pdf"),
    "videos": lambda n, week: link(f"edge-{'ab'[week]}.cdn.test/talks/{n + 9 * week}.mp4"),
}
MIXED = {
    "lone-token": lambda n, week: frame(f"vote.test/{n}?token={key(week * (n == 0))}"),
    "edited": lambda n, week: NOISE["token"](n, week) + f"<p>Room {4 + week * (n == 0)}</p>",
}


@pytest.fixture(scope="module")
def second(shared_crawl):
    sites = NOISE | EDITS | MIXED
    for week in (0, 1):
        for name, extra in sites.items():
            numbers = range(POSTS + week * name.startswith("bio"))
            routes = {f"/{n}": article(f"{name} {'abcde'[n]}", extra=extra(n, week)) for n in numbers}
            shared_crawl.web.add_site(f"{name}.test", routes=routes | {"/": article(name, *routes)})
        result = shared_crawl.of_sites([f"{name}.test" for name in sites])
    return result


@pytest.fixture(scope="module")
def minor(second, shared_crawl):
    return list(map(json.loads, shared_crawl.command("changes", "--minor", "--json").out.splitlines()))


def changed(result, name):
    return {path for path, change in result.on(f"{name}.test").changes.items() if change == "changed"} - {"/"}


@pytest.mark.parametrize("name", NOISE)
def test_it_is_minor_and_shown(second, minor, name):
    assert not changed(second, name)
    assert len([each for each in minor if f"//{name}.test" in each["url"] and "\n+ " in each["diff"]]) == POSTS


@pytest.mark.parametrize("name", EDITS)
def test_an_edit_of_all_pages_is_still_a_change(second, name):
    assert len(changed(second, name)) == POSTS


@pytest.mark.parametrize("name", MIXED)
def test_the_edit_of_one_page_is_a_change(second, name):
    assert changed(second, name) == {"/0"}
