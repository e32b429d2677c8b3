from crawler.output.word_diff import word_diff


def pieces(diff):
    return [list(hunk) for hunk in word_diff(diff)]


def test_only_the_words_that_differ_are_marked():
    assert pieces("  Fees\n- | Δίδακτρα | 600 |\n+ | Δίδακτρα | 650 |\n@@\n+ @@") == [
        [(" ", "Fees\n"), (" ", "| Δίδακτρα | "), ("-", "600"), ("+", "650"), (" ", " |\n")],
        [("+", "@@\n")],
    ]


def test_unlike_lines_are_replaced_whole():
    assert pieces("- The library is closed\n+ Three awards are open") == [
        [("-", "The library is closed\n"), ("+", "Three awards are open\n")]
    ]


def test_one_word_is_found_in_a_very_long_line():
    long = "word " * 5000
    assert pieces(f"- {long}a\n+ {long}b") == [[(" ", long), ("-", "a"), ("+", "b"), (" ", "\n")]]
