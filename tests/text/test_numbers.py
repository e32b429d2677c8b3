import pytest

from crawler.text.numbers import plain_words, split_numbers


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


def test_the_name_of_a_function_or_a_file_has_words():
    assert plain_words("solid_angle in odigos_2026_v2.h") == ["solid", "angle", "in", "odigos", "h"]
