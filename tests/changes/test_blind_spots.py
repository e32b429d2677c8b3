from dataclasses import replace

import pytest

from crawler.changes.blind_spots import blind_spots
from crawler.changes.noise import Evidence, sort_differences
from crawler.formats.fingerprints import html_content
from crawler.formats.html.margin_record import Doubt, margins_of
from crawler.formats.html.page import read_page
from tests.changes.pages import page
from tests.e2e.harness import prose

BODY = "The course meets in the large hall."


def edits(stored, again, new, *, is_own_source=False):
    versions = [page(BODY, *lines) for lines in (stored, again, new)]
    hunks = sort_differences(*versions[1:], Evidence()).edits
    return blind_spots(hunks, *versions, is_own_source=is_own_source).rest_of(hunks)


@pytest.mark.parametrize(
    ("stored", "again", "new"),
    [
        ([], ["Filed by the office."], ["Door het bureau geplaatst."]),
        ([], ["Filed by the office."], []),
        (["Anna van der Berg"], ["Author: Anna van der Berg"], ["Auteur: Anna van der Berg"]),
        (["The form"], ["[The form](https://a.test/en/form)"], ["[The form](https://a.test/nl/form)"]),
    ],
)
def test_what_only_the_new_extractor_reads_counts_only_in_the_urls_own_source(stored, again, new):
    assert not edits(stored, again, new)
    assert edits(stored, again, new, is_own_source=True)


@pytest.mark.parametrize(
    ("stored", "again", "new"),
    [
        ([], [], ["Postponed."]),
        ([], ["Filed by the office."], ["Postponed.", "Door het bureau geplaatst."]),
        (["Mark: 4.5"], ["Mark: 4.5"], ["Mark: -4.5"]),
        (["Bring a pen."], ["Bring a *pen*."], ["Bring a *pen*. And ink."]),
        (["12"], ["Room: 12"], ["Zaal: 14"]),
        (["Room 12 Monday"], ["| Room 12 |", "| Monday |"], ["| Room 12 |", "| Friday |"]),
        (["[Form](https://a.test/1)"], ["- [Form](https://a.test/1)"], ["- [Form](https://a.test/2)"]),
    ],
)
def test_an_edit_of_what_both_extractors_read_counts_in_any_source(stored, again, new):
    assert edits(stored, again, new)


def test_a_sidebar_with_a_list_of_other_posts_is_a_margin():
    def read(beside):
        html = f"<title>Exams</title><main>{prose(1, 9)}</main><aside>{beside}</aside>"
        found = read_page(html, "https://a.test/node/1", "utf-8")
        return html_content("https://a.test/node/1", found.title, found.text, "en", found.written_links, found.margins)

    box = "<h2>Related</h2><p>Ask the secretary about it, on any morning of the week.</p>"
    stored, new = read(""), read(f"{box}<ul><li><a href=/node/2>Read more about the second item</a></ul>")
    hunks = sort_differences(stored, new, Evidence()).edits
    assert hunks and not blind_spots(hunks, stored, stored, new, is_own_source=False).rest_of(hunks)


def test_a_line_added_to_a_margin_that_the_last_extractor_read_is_an_edit():
    def with_margin(*lines):
        margins = margins_of([(BODY, None), ("\n\n".join(lines), Doubt.AROUND)], "https://a.test/", "en")
        return replace(page(BODY, *lines), margins=margins)

    stored, new = with_margin("Bring a pen and some ink."), with_margin("Bring a pen and some ink.", "Postponed.")
    hunks = sort_differences(stored, new, Evidence()).edits
    assert hunks and blind_spots(hunks, stored, stored, new, is_own_source=False).rest_of(hunks) == hunks
