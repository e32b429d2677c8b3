from crawler.output.common_edits import split_common

DEADLINE = "- until 1 May\n+ until 8 May"


def test_an_edit_of_three_pages_is_one_and_their_other_edits_stay():
    changes = [{"url": number, "diff": f"  context {number}\n{DEADLINE}"} for number in range(3)]
    changes[2]["diff"] += "\n@@\n- room 1\n+ room 2"
    changes += [{"url": 3}, *({"url": number, "diff": "+ on two pages"} for number in (4, 5))]
    [edit], others = split_common(changes)
    assert (edit.diff, edit.pages) == (DEADLINE, changes[:3])
    assert others == [{"url": 2, "diff": "- room 1\n+ room 2"}, *changes[3:]]
