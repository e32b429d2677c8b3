import pytest

from crawler.formats.errors import Unreadable
from crawler.formats.office.grid import Cell, table_blocks


def laid_out(drawing):
    """Rows end at /, a dot is an empty cell, and text*2x3 covers two rows and three columns."""
    cells = []
    for row, line in enumerate(drawing.split("/")):
        for column, word in enumerate(line.split()):
            text, _, size = word.partition("*")
            cells += [Cell(row, column, text, *map(int, (size or "1x1").split("x")))] * (text != ".")
    rows = ([line.strip("| ") for line in block.split("\n") if "---" not in line] for block in table_blocks(cells))
    return ["/".join(lines).replace(" | ", " ") for lines in rows]


@pytest.mark.parametrize(
    ("drawing", "blocks"),
    [
        ("Day Room/Mon*2x1 A/. B", ["Day Room/Mon A/Mon B"]),
        ("Day . Room/Mon*2x2 . A*2x1/. . .", ["Day Room/Mon A"]),
        ("Title*1x2//Day Room/Mon A//Note", ["Title", "Day Room/Mon A", "Note"]),
        ("Day Room/Mon A1/Tue", ["Day Room/Mon A1/Tue"]),
        ("Day Room/Mon A1//Tue A2", ["Day Room/Mon A1/Tue A2"]),
        ("Day Room/Mon A1//Tue -", ["Day Room/Mon A1/Tue -"]),
        ("Day Room/Mon A1//Fees/Item Price/Book 5", ["Day Room/Mon A1", "Fees", "Item Price/Book 5"]),
        ("Day Room/Mon A//Spring/Day Room/Tue B", ["Day Room/Mon A", "Spring", "Day Room/Tue B"]),
        ("Year: 2027//a b c d/1 2 3 4", ["Year: 2027", "a b c d/1 2 3 4"]),
        ("Day*2x1 Morning*1x2/. 9 12/Mon A B", ["Day Morning 9 Morning 12/Mon A B"]),
        (". 2026*1x2/. In Out/Men 1 2", ["2026 In 2026 Out/Men 1 2"]),
        ("18.1.27 A/19.1.27 B", ["/18.1.27 A/19.1.27 B"]),
        ("Year 2026/Fee 2027", ["Year 2026/Fee 2027"]),
        ("Name/Ana/Ivo", ["Name/Ana/Ivo"]),
        ("#", ["\\#"]),
    ],
)
def test_layout(drawing, blocks):
    assert laid_out(drawing) == blocks


def test_scattered_cells_and_long_merged_texts_are_refused_before_they_unfold():
    with pytest.raises(Unreadable, match="cells"):
        table_blocks([Cell(n, n, "a") for n in range(3000)])
    with pytest.raises(Unreadable, match="characters"):
        table_blocks([Cell(0, 0, "a" * 30_000, 1000), *(Cell(n, 1, "b") for n in range(1000))])
