import pytest

from crawler.changes.diffs import find_hunks, render, without_rotation
from crawler.changes.noise import learn_noise, same_text, unsteady_lines
from crawler.formats.fingerprints import file_content, html_content
from crawler.formats.reading import Reading
from crawler.text.numbers import figures_in, split_numbers


def page(*lines, url="https://a.test/", links=""):
    return html_content(url, "Exams", "\n\n".join(lines), "en", links)


@pytest.mark.parametrize(
    ("line", "numbers"),
    [
        ("Made on Thursday, 28 May 2026 at 20:26:51 by us", ["Thursday, 28 May 2026 at 20:26:51"]),
        ("Προθεσμία 3 Μαΐου · Προβολές: 1.204", ["3 Μαΐου", "1.204"]),
        ("| 09:00 | 11:00 |", ["09:00", "11:00"]),
        ("Room 4 of the school", ["4"]),
    ],
)
def test_a_date_is_one_number(line, numbers):
    parts = split_numbers(line)
    assert parts[1::2] == numbers
    assert "".join(parts) == line


def test_figures_are_the_numbers_that_no_calendar_prints():
    assert figures_in("Week 12, 3.4.2027 at 10:15, page 88: rain 7.1 mm, 340 seats", "/days?page=87") == ["7.1", "340"]


def test_only_the_number_that_moved_is_noise():
    noise = learn_noise(page("Due 12/02 · Views: 5"), page("Due 12/02 · Views: 6"))
    old = page("Due 12/02 · Views: 5")
    assert find_hunks(old, page("Due 12/02 · Views: 90"), noise) == []
    assert render(find_hunks(old, page("Due 19/02 · Views: 90"), noise)) == (
        "  Title: Exams\n- Due 12/02 · Views: 5\n+ Due 19/02 · Views: 90"
    )


def test_one_live_row_does_not_silence_its_table():
    assert learn_noise(page("| Seats | 5 |", "| Seats | 9 |"), page("| Seats | 5 |", "| Seats | 8 |")) == set()


def test_an_edit_beside_a_random_quotation_is_shown_without_it():
    second = page("Closed today", "Know thyself")
    unsteady = unsteady_lines(page("Closed today", "Less is more"), second)
    assert without_rotation(find_hunks(page("Closed today", "Time flies"), second, ()), unsteady) == []
    [hunk] = without_rotation(find_hunks(page("Open today", "Time flies"), second, ()), unsteady)
    assert hunk.added == ["Closed today"]


@pytest.mark.parametrize("name", ["www.b.test", "WWW.B.TEST"])
def test_an_echoed_host_name_is_no_difference(name):
    mirror = page(f"You are at {name}, write to info@a.test", url="https://www.b.test/")
    assert same_text(page("You are at a.test, write to info@a.test"), mirror, ())


def test_a_relative_link_counts_as_written():
    def at(folder, file):
        return page(f"[Plan](https://a.test/{folder}/{file})", url=f"https://a.test/{folder}/", links=file)

    assert at("x", "a.pdf").fingerprint == at("y", "a.pdf").fingerprint != at("x", "b.pdf").fingerprint


def test_scans_with_the_same_stamp_stay_apart_and_typed_files_do_not():
    def fingerprints(text):
        return {
            file_content("https://a.test/", Reading("pdf", text, pages=1), file).fingerprint for file in (b"1", b"2")
        }

    assert len(fingerprints("Scanned")) == 2
    assert len(fingerprints("A typed line. " * 20)) == 1
