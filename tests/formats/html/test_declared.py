"""Text that stands only in JSON-LD."""

import json

import pytest

from crawler.formats.html.page import read_page
from tests.formats.html.test_asides import TEXT

ARTICLE = {"@type": ["NewsArticle"], "headline": "Exams", "articleBody": "They move to May.\nRooms stay as they are."}
ANSWER = {"@type": "Answer", "text": "<p>Any <a href='/who'>graduate</a>.</p><script>track()</script>"}
FAQ = {"@type": "FAQPage", "mainEntity": [{"@type": "Question", "name": "Who may apply?", "acceptedAnswer": ANSWER}]}
PLACE = {"@type": "Place", "name": "Town hall", "address": {"streetAddress": "Pier Road 1"}}
EVENT = {"@type": "MusicEvent", "name": "Concert", "description": "Brass", "startDate": "2027-05-03", "location": PLACE}
JOB = {"@type": "JobPosting", "description": "&lt;ul&gt;&lt;li&gt;Teach&lt;/li&gt;&lt;/ul&gt;", "validThrough": "2027"}


def read(data, body="<div></div>"):
    script = data if isinstance(data, str) else json.dumps(data).replace("</", "<\\/")
    return read_page(f"<script type=application/ld+json>{script}</script><body>{body}", "https://example.org/a")


@pytest.mark.parametrize(
    ("data", "lines"),
    [
        ({"@graph": [{"@type": "WebSite"}, ARTICLE]}, ["## Exams", "They move to May.", "Rooms stay as they are."]),
        (FAQ, ["## Who may apply?", "Any [graduate](https://example.org/who)."]),
        ([EVENT], ["## Concert", "Brass", "Start: 2027-05-03", "Place: Town hall, Pier Road 1"]),
        (JOB, ["- Teach", "Until: 2027"]),
        ('{"@type": "Article", "articleBody": "One *\ntwo"}', ["One \\*", "two"]),
    ],
)
def test_it_is_the_text_of_a_page_that_has_no_other(data, lines):
    assert read(data).text == "\n\n".join(lines)


def test_what_the_page_shows_is_not_said_again():
    text = read(
        ARTICLE | {"articleBody": "They move to May.\n" + "Rooms stay. " * 5}, "<h1>Exams</h1>They move to May."
    ).text
    assert (text.count("Exams"), text.count("They move"), text.count("Rooms stay")) == (1, 1, 5)


@pytest.mark.parametrize(
    "data",
    [
        {"@type": "Article", "headline": "Exams", "description": "A summary for search engines."},
        {"@type": "Organization", "description": "A school."},
        {"@type": {}, "@graph": [None, 3, {"@type": "Event", "name": [], "location": {"name": None}}]},
        '{"@type": "Article", "articleBody": "Broken',
        "[" * 100_000,
    ],
    ids=range(5),
)
def test_summaries_and_bad_data_add_nothing(data):
    assert read(data).text == ""


def test_it_does_not_replace_a_text_or_disguise_a_missing_page_or_an_app():
    assert "apply" not in read(FAQ, TEXT * 2).text
    assert read(FAQ, "<h1>Page not found</h1>").role == "missing"
    app = "<div id=root></div><script src=/app.js></script>"
    assert (read(FAQ, app).text, "They move" in read(ARTICLE, app).text) == ("", True)
