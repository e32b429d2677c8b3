import pytest

from crawler.formats.pdf.spelling import run_on, tidy


@pytest.mark.parametrize(
    ("raw", "text"),
    [
        ("εξε\ufffe\nτάσεις και προ-\r\nγράμματα", "εξετάσεις και προγράμματα"),
        ("Baden-\r\nWürttemberg, 10-\r\n12", "Baden-Württemberg, 10-\n12"),
        ("µάθηµα 5 µm", "μάθημα 5 µm"),
        ("o\ufb03ce\0\x02 α\u0301\fb", "office ά\nb"),
    ],
    ids=ascii,
)
def test_tidy(raw, text):
    assert tidy(raw) == text


@pytest.mark.parametrize(
    ("lines", "text"),
    [
        (["a", "b"], "a b"),
        (["09:00-", "12:00"], "09:00-12:00"),
        (["a -", "b"], "a - b"),
        (["シス", "テム"], "システム"),
    ],
)
def test_run_on(lines, text):
    assert run_on(lines) == text
