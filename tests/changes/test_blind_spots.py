import pytest

from crawler.changes.blind_spots import blind_spots
from crawler.changes.noise import Evidence, sort_differences
from tests.changes.pages import page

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
