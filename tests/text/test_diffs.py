from hypothesis import given
from hypothesis import strategies as st

from crawler.text.diffs import diff_lines, differing_spans

LINES = st.lists(st.sampled_from("abcde"), max_size=12)


def longest_common(one, other):
    row = [0] * (len(other) + 1)
    for line in one:
        above, row = row, [0]
        for n, each in enumerate(other):
            row.append(above[n] + 1 if line == each else max(above[n + 1], row[n]))
    return row[-1]


@given(LINES, LINES)
def test_a_diff_leads_to_the_new_text_and_is_minimal(before, after):
    spans, patched = list(differing_spans(before, after)), list(before)
    for old, new in reversed(spans):
        patched[old.start : old.stop] = after[new.start : new.stop]
    assert patched == after
    assert sum(len(old) for old, _ in spans) == len(before) - longest_common(before, after)


def test_two_edits_far_apart_in_a_very_long_text_with_repeated_lines():
    before = [f"Room {n % 60}" for n in range(100_000)]
    after = ["Room 59", *before[:-2], "Hall", before[-1]]
    assert diff_lines(before, after) == "+ Room 59\n@@\n  Room 37\n- Room 38\n+ Hall"
