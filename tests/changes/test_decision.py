import dataclasses

import pytest

from crawler.changes.compare import Difference
from crawler.changes.decision import choose_homes, ties_of, why_gone
from crawler.changes.outages import is_overdue
from crawler.changes.whereabouts import Whereabouts
from crawler.core.model import DAY, Change, State
from crawler.store.answers import UrlRow
from crawler.store.documents import Document

OWN, COPY, TARGET = 1, 2, 3
DOCUMENT = Document(9, OWN, "https://a.test/1", "Fees", 5, 5, 6, 7)
SAME, MINOR, EDITED = Difference(), Difference(Change.MINOR), Difference(Change.CHANGED)
REWRITTEN = Difference(Change.CHANGED, resembles=False)
ANOTHER = Difference(Change.CHANGED, same_title=False, resembles=False)


def row(id, state=State.DONE, **fields):
    empty = dict.fromkeys(field.name for field in dataclasses.fields(UrlRow))
    return UrlRow(**empty | {"id": id, "url": f"https://a.test/{id}", "state": state} | fields)


@pytest.mark.parametrize(
    ("differences", "homes"),
    [
        ({}, []),
        ({OWN: SAME, COPY: MINOR}, [OWN, COPY]),
        ({OWN: EDITED, COPY: SAME}, [OWN]),
        ({OWN: SAME, COPY: EDITED}, [COPY]),
        ({OWN: EDITED, COPY: EDITED}, [OWN]),
        ({OWN: REWRITTEN, COPY: SAME}, [OWN]),
        ({OWN: SAME, COPY: REWRITTEN}, [OWN]),
        ({OWN: ANOTHER, COPY: SAME}, [COPY]),
        ({OWN: ANOTHER}, [OWN]),
    ],
)
def test_where_a_document_lives_on(differences, homes):
    rows = {id: row(id, content=id) for id in differences}
    chosen = choose_homes(
        rows.get(OWN), list(rows.values()), differences, lambda each: each[-1], lambda each: [[one] for one in each]
    )
    assert [each.id for each in chosen] == homes


@pytest.mark.parametrize(
    ("ends", "reason"),
    [
        ({OWN: row(OWN, State.GONE, reason="HTTP 410")}, "HTTP 410"),
        ({OWN: row(OWN, reason="noindex")}, "noindex"),
        ({OWN: row(TARGET, content=1)}, "its URL leads to another document: https://a.test/3"),
        ({OWN: row(OWN, State.FAILED)}, None),
        ({OWN: row(OWN, State.SKIPPED)}, None),
        ({OWN: row(OWN, State.LIMITED)}, None),
        ({OWN: row(OWN, State.GONE, reason="HTTP 404"), COPY: row(COPY, State.FAILED, checked=200)}, None),
        ({OWN: row(OWN, State.GONE, reason="HTTP 404"), COPY: row(COPY, State.FAILED, checked=50)}, "HTTP 404"),
    ],
)
def test_when_a_document_is_gone(ends, reason):
    assert why_gone(Whereabouts(DOCUMENT, [], ends, []), lately=100) == reason


def test_a_url_with_another_page_leaves_and_a_redirect_without_an_answer_waits():
    ends = {OWN: row(OWN, content=1), COPY: row(COPY, content=2), 4: row(TARGET, State.FAILED), 5: row(5, State.FAILED)}
    ties = ties_of(Whereabouts(DOCUMENT, [], ends, []), [ends[OWN]])
    assert (ties.staying, ties.leaving) == ({OWN, 5}, {COPY})


@pytest.mark.parametrize(
    ("crawls", "last", "days", "overdue"), [(2, 7, 30, True), (2, 7, 29, False), (1, 7, 400, False), (2, 8, 30, False)]
)
def test_a_loss_needs_both_time_and_crawls(crawls, last, days, overdue):
    document = dataclasses.replace(DOCUMENT, doubted_since=1, doubted_crawls=crawls, doubted_crawl=last)
    assert is_overdue(document, 8, 1 + days * DAY, 30) == overdue
