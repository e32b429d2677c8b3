from calendar import timegm

import pytest

from crawler.changes.noise import Evidence, Noise, sort_differences
from crawler.core.model import DAY
from tests.changes.pages import page

THEN = timegm((2027, 1, 4, 8, 15, 0))
A_WEEK_ON = Evidence((), THEN, THEN + 7 * DAY + 3600)


def sort(old, new, evidence=A_WEEK_ON):
    return sort_differences(page("Intro.", *old.split("\n")), page("Intro.", *new.split("\n")), evidence)


@pytest.mark.parametrize(
    ("old", "new", "noise"),
    [
        ("Today is Monday, 4 January 2027", "Today is Monday, 11 January 2027", Noise.CLOCK),
        ("Δευτέρα 4 Ιανουαρίου 2027", "Δευτέρα 11 Ιανουαρίου 2027", Noise.CLOCK),
        ("Hodiaŭ estas la 4-a de januaro", "Hodiaŭ estas la 11-a de januaro", Noise.CLOCK),
        ("04/01/27 10:16", "11/01/27 11:15", Noise.CLOCK),
        ("Printed 2027-01-03", "Printed 2027-01-10", Noise.CLOCK),
        ("Local time: 10:15", "Local time: 11:15", Noise.CLOCK),
        ("Posted 3 days ago", "Posted 1 week ago", Noise.AGE),
        ("Anna, yesterday", "Anna, 8 days ago", Noise.AGE),
        ("Posted by the office in News 3 days ago", "Posted by the office in News 10 days ago", Noise.AGE),
        ("Δημοσιεύθηκε πριν από 2 ώρες", "Δημοσιεύθηκε πριν από 1 εβδομάδα", Noise.AGE),
        ("Afiŝita antaŭ 3 tagoj · Novaĵoj", "Afiŝita antaŭ 10 tagoj · Novaĵoj", Noise.AGE),
        ("Προθεσμία 3 Μαΐου · Προβολές: 990", "Προθεσμία 3 Μαΐου · Προβολές: 1.204", Noise.VIEWS),
        ("**Hits:** 17", "**Hits:** 30", Noise.VIEWS),
        ("[Form](https://a.test/f?id=1&_wpnonce=ab)", "[Form](https://a.test/f?id=1&_wpnonce=c7)", Noise.TOKEN),
        ("[Form](https://a.test/f.pdf?token=ab)", "[Form](https://a.test/f.pdf?token=c7)", Noise.TOKEN),
        ("[Form](https://a.test/f?token=ab&expires=5)", "[Form](https://a.test/f?token=c7&expires=9)", Noise.TOKEN),
        ("[Form](https://a.test/f?csrf_token=ab)", "[Form](https://a.test/f?csrf_token=c7)", Noise.TOKEN),
        ("[↗](https://a.test/f?id=3&sesskey=ab)", "[↗](https://a.test/f?id=3&sesskey=c7)", Noise.TOKEN),
        ("[↗](https://a.test/f?id=3&cb=a81bc9)", "[↗](https://a.test/f?id=3&cb=c7d0e2)", Noise.TOKEN),
        ("[↗](https://a.test/a.jpg?itok=ab&v=1)", "[↗](https://a.test/a.jpg?itok=c7&v=2)", Noise.TOKEN),
        ("It costs 40 euros", "It costs 40\xa0 euros", Noise.SPACES),
        ("It costs\n40 euros", "It costs 40 euros", Noise.SPACES),
        ("- Chess\n- Drama\n- Choir", "- Choir\n- Chess\n- Drama", Noise.ORDER),
        ("| Chess | 1 |\n| Drama | 2 |", "| Drama | 2 |\n| Chess | 1 |", Noise.ORDER),
    ],
)
def test_noise_is_labelled_and_still_shown(old, new, noise):
    found = sort(old, new)
    assert (found.edits, found.noise) == ([], {noise})
    assert found.everything


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Aliĝu antaŭ 31 marto.", "Aliĝu antaŭ 30 aprilo."),
        ("Αιτήσεις πριν από 15 Μαρτίου.", "Αιτήσεις πριν από 30 Απριλίου."),
        ("Δηλώστε πριν 10 ημέρες από την εξέταση.", "Δηλώστε πριν 3 ημέρες από την εξέταση."),
        ("Δηλώστε 10 ημέρες πριν την εξέταση.", "Δηλώστε 3 ημέρες πριν την εξέταση."),
        ("Δήλωση συμμετοχής: 10 ημέρες πριν.", "Δήλωση συμμετοχής: 5 ημέρες πριν."),
        ("| Κάρτα | 8 επισκέψεις |", "| Κάρτα | 10 επισκέψεις |"),
        ("- 50 downloads", "- 100 downloads"),
        (
            "| Mon | Mon |\n| Law | 9 |\n| Tue | Tue |\n| Art | 9 |",
            "| Mon | Mon |\n| Tue | Tue |\n| Art | 9 |\n| Law | 9 |",
        ),
        ("| Mon | Art |\n| | Maths |\n| Tue | Law |", "| Mon | Art |\n| Tue | Law |\n| | Maths |"),
        ("These passed.\nAnna did.\nThese failed.\nNikos did.", "These passed.\nNikos did.\nThese failed.\nAnna did."),
        ("Abgabe vor 12 Uhr.", "Abgabe vor 16 Uhr."),
        ("The laboratory was founded 10 years ago.", "The laboratory was founded 15 years ago."),
        ("A visit costs 2 euros.", "A visit costs 3 euros."),
        ("Visits to the laboratory: 3", "Visits to the laboratory: 4"),
        ("Visitors: 30", "Visitors: 20"),
        ("Views: 5. Seats: 30.", "Views: 9. Seats: 29."),
        ("Exam on 4 January 2027", "Exam on 18 January 2027"),
        ("Exam on 2 January 2027", "Exam on 11 January 2027"),
        ("Talk on 4 January at 18:00", "Talk on 11 January at 18:40"),
        ("Open on Monday", "Open on Friday"),
        ("[Form](https://a.test/f?id=1&token=a)", "[Form](https://a.test/f?id=2&token=b)"),
        ("[Vote](https://b.test/join?token=a1)", "[Vote](https://b.test/join?token=b2)"),
        ("[Vote](https://b.test/s.php?id=1&token=ab)", "[Vote](https://b.test/s.php?id=1&token=cd)"),
        ("1. Anna\n2. Maria", "1. Maria\n2. Anna"),
        ("## Monday\n- Optics\n- Logic\n## Tuesday\n- Music", "## Monday\n- Logic\n## Tuesday\n- Music\n- Optics"),
        ("Monday\nOptics\nTuesday\nLogic", "Monday\nLogic\nTuesday\nOptics"),
        ("Passed\n- Anna\n- Nikos\nFailed\n- Maria", "Passed\n- Nikos\nFailed\n- Anna\n- Maria"),
        ("Rooms 1 2", "Rooms 12"),
    ],
)
def test_an_edit_that_looks_like_noise_is_an_edit(old, new):
    assert sort(old, new).edits


def test_an_edit_on_the_day_itself_is_not_the_clock():
    soon = Evidence((), THEN, THEN + 5)
    assert sort("Exam on 4 January", "Exam on 5 January", soon).edits
    assert sort("Doors open at 10:15", "Doors open at 10:17", soon).edits


def test_an_edit_is_shown_without_the_noise_beside_it():
    [hunk] = sort("4 January 2027\n120", "11 January 2027\n450").edits
    assert (hunk.removed, hunk.added, hunk.above) == (["120"], ["450"], "11 January 2027")
