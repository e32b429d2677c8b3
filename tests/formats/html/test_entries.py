"""Lists of events and of staff whose parts are named like chrome."""

import pytest

from crawler.formats.html.page import read_page

ABOUT = "<p>On circuits and on the other things that the second year covers.</p>"
AS_ARTICLE = "<meta property=og:type content=article>"
CROWD = "".join(f"<div class=grid-{number}></div>" for number in range(40))


def text_of(entry, wrapper="main", head="", count=3):
    entries = "".join(entry.format(n=n) for n in range(count))
    html = f"<title>Events</title>{head}<{wrapper}><h1>Events</h1>{ABOUT}{entries}</{wrapper}>"
    return read_page(html, "https://example.org/events").text


@pytest.mark.parametrize("wrapper", ["main", "div"])
@pytest.mark.parametrize(
    "entry",
    [
        "<div class=item><div><h3>Talk {n}</h3><div class=post-date>1{n} May</div>On circuits.</div></div>",
        "<article class=event-{n}><header><h3>Talk {n}</h3><div class=entry-meta>1{n} May</div></header>"
        f"{ABOUT}</article>",
        f"<li><div class=post-meta>1{{n}} May</div>{ABOUT}</li>",
    ],
)
def test_an_entry_without_a_page_keeps_its_date(entry, wrapper):
    text = text_of(entry, wrapper)
    assert [f"1{n} May" in text for n in range(3)] == [True] * 3


def test_a_linked_card_keeps_the_name_in_its_dateline():
    card = """<div class=col><a href=https://example.net/~{n}><div><div class=post-meta><h3>Teacher {n}</h3></div>
        <h4>Interests: circuits</h4></div></a></div>"""
    assert "Teacher 2" in text_of(card)


@pytest.mark.parametrize("head", ["", AS_ARTICLE])
@pytest.mark.parametrize("name", ["footer", "item-footer", "next", "toolbar", "author-box", "tags"])
def test_a_card_in_a_grid_keeps_the_part_that_differs(name, head):
    card = f"""<div class=col><div class=person><h3>Teacher {{n}}</h3><div class={name}>Room B{{n}}</div>{ABOUT}
        <div class=share>Share this</div></div></div>"""
    text = text_of(card, "div", head)
    assert ([f"Room B{n}" in text for n in range(3)], "Share this" in text) == ([True] * 3, False)


def test_a_teaser_loses_its_dateline():
    teaser = f"<article><h3><a href=/{{n}}>Talk {{n}}</a></h3><div class=entry-meta>1{{n}} May</div>{ABOUT}</article>"
    text = text_of(teaser)
    assert ("Talk 1" in text, "May" in text) == (True, False)


@pytest.mark.parametrize("name", ["post-views", "hits", "entry-meta view-count", "entry-meta comments-number"])
def test_an_entry_loses_its_counter(name):
    text = text_of(f"<article><h3>Talk {{n}}</h3><div class='{name}'>8{{n}} visits</div>{ABOUT}</article>")
    assert ("Talk 1" in text, "visits" in text) == (True, False)


@pytest.mark.parametrize("place", ["<div class='post-meta {}'><span>", "<div class=post-meta><span class={}>"])
@pytest.mark.parametrize(
    "name", ["text-white", "architect", "country", "county", "discount", "views-field", "interviews", "commentary"]
)
def test_a_name_that_only_contains_a_counters_keeps_the_date(name, place):
    text = text_of(f"<article><h3>Talk {{n}}</h3>{place.format(name)}1{{n}} May</span></div>{ABOUT}</article>")
    assert [f"1{n} May" in text for n in range(3)] == [True] * 3


def test_the_heading_above_the_content_stays_with_it():
    html = f"""<title>Minor | School</title><nav><a href=/>Home</a></nav>
        <section><h2>The minor's 12 credits</h2><br><div class=container><div>{ABOUT * 12}</div></div></section>"""
    assert read_page(html, "https://example.org/minor").text.startswith("## The minor's 12 credits")


@pytest.mark.parametrize("head", ["", AS_ARTICLE])
@pytest.mark.parametrize(
    "part",
    [
        "<div class=header>Room B{n}, <a href=https://example.net/~{n}>Maria Papadopoulou</a></div>",
        "<div class=comment>Moved to Room B{n}</div>",
        "<aside class=w-32>Room B{n}</aside>",
        "<div class=teacher><a href=#>Room B{n}</a></div>",
    ],
)
def test_a_part_stays_in_its_entry(part, head):
    text = text_of(f"<div class=talk><h3>Talk {{n}}</h3>{ABOUT}{part}</div>", "div", head)
    assert text.index("Talk 0") < text.index("Room B0") < text.index("Talk 1") < text.index("Room B1")


@pytest.mark.parametrize("count", [1, 3])
@pytest.mark.parametrize("name", ["post-date", "card-footer text-muted", "price-table__footer"])
def test_a_last_entry_and_entries_that_agree_keep_their_date(name, count):
    text = text_of(f"<div class=card><h4>Talk {{n}}</h4>{ABOUT}<div class='{name}'>1 May</div></div>", "div", "", count)
    assert text.count("1 May") == count


@pytest.mark.parametrize("count", [1, 3])
@pytest.mark.parametrize("head", ["", AS_ARTICLE, CROWD])
@pytest.mark.parametrize("name", ["social", "social-links"])
def test_a_person_keeps_the_contacts_among_the_icons(name, head, count):
    card = f"""<div class=member><h4>Teacher {{n}}</h4><div class={name}><a href=mailto:t{{n}}@example.org><i></i></a>
        <a href=tel:5650{{n}}>5650{{n}}</a></div></div>"""
    text = text_of(card, "main", head, count)
    assert all(f"[t{n}@example.org]" in text and f"[5650{n}]" in text for n in range(count))


@pytest.mark.parametrize(("title", "stays"), [("Notice {n}", True), ("<a href=/{n}>Notice {n}</a>", False)])
def test_a_query_loop_stays_if_its_posts_lead_nowhere(title, stays):
    post = f"<li class=wp-block-post><h2 class=wp-block-post-title>{title}</h2><p>Exam {{n}} is put off.</p></li>"
    loop = f"<div class=wp-block-query><ul>{post.format(n=1)}{post.format(n=2)}</ul></div>"
    text = text_of(f"<div class=entry-content>{ABOUT}{loop}</div>", count=1)
    assert ("Notice 2" in text, "Exam 2" in text) == (stays, stays)


def test_a_wordpress_page_is_known_by_its_number_and_keeps_its_templates_list():
    events = "".join(f"<div class=event><span>1{n} May</span><h3>Talk {n}</h3></div>" for n in range(2))
    html = f"""<title>Events</title>{AS_ARTICLE}<body class='page page-id-9'><main>
        <article><h1>Events</h1><div class=entry-content>{ABOUT}</div></article>{events}</main>"""
    assert read_page(html, "https://example.org/events").text.endswith("11 May\n\n### Talk 1")
