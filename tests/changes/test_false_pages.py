import pytest

from crawler.changes.false_pages import Sighting, Verdict, count_unrelated, judge, traits_of
from crawler.core.model import Trait
from crawler.formats.html.page import read_page

URL = "https://a.test/fees"
FRAME = Trait.MENU | Trait.DRESSED | Trait.TITLED


def framed(text):
    return f'<title>Fees</title><nav><a href="/">Start</a></nav><main><p>{text}</p></main>'


def bare(text):
    return f"<title>Notice</title><p>{text}</p>"


@pytest.mark.parametrize(
    ("html", "facts", "verdict"),
    [
        (framed("The office is closed."), {}, Verdict.PAGE),
        (framed("The office is closed."), {"displaces": FRAME, "urls": 5}, Verdict.PAGE),
        (framed("The lift is closed for maintenance."), {"urls": 2}, Verdict.PAGE),
        (framed("The lift is closed for maintenance."), {"displaces": FRAME, "same_title": True}, Verdict.PAGE),
        (framed("The lift is closed for maintenance."), {"displaces": FRAME}, Verdict.DOUBTFUL),
        (framed("This page is unavailable."), {"is_wall": True}, Verdict.DOUBTFUL),
        (framed("Down for maintenance."), {"urls": 3}, Verdict.FALSE),
        (framed("Down for maintenance."), {"is_anywhere": True}, Verdict.FALSE),
        (framed("Error establishing a database connection"), {}, Verdict.FALSE),
        (framed("Κάτι πήγε στραβά."), {"displaces": FRAME, "same_title": True}, Verdict.FALSE),
        (framed("If it says Internal Server Error, " + "read the log of the server first. " * 12), {}, Verdict.PAGE),
        (bare("A map of the campus."), {}, Verdict.PAGE),
        (bare("A map of the campus."), {"is_anywhere": True, "usual": Trait.TITLED}, Verdict.PAGE),
        (framed("Παρουσιάστηκε σφάλμα στη βαθμολογία της Φυσικής και οι βαθμοί αποσύρονται."), {}, Verdict.PAGE),
        (framed("If something went wrong with your order, call us within 14 days."), {}, Verdict.PAGE),
        (bare("Please verify that you are human."), {}, Verdict.FALSE),
        ("<b>Fatal error</b>: Uncaught PDOException " + "#1 /var/www/a.php(13): run() " * 60, {}, Verdict.FALSE),
        (bare("I am unavailable on 14 March, and a beam carries a moment."), {}, Verdict.PAGE),
        (bare("Please wait a moment."), {}, Verdict.DOUBTFUL),
        (bare("Please wait a moment."), {"displaces": FRAME}, Verdict.DISPLACING),
        (bare("Tietokantaan ei saada yhteyttä."), {"urls": 3}, Verdict.FALSE),
        (bare("Tietokantaan ei saada yhteyttä."), {"displaces": FRAME}, Verdict.DISPLACING),
        (bare("The office has moved."), {"displaces": Trait.TITLED}, Verdict.PAGE),
        ("Tietokantavirhe", {"displaces": Trait.TITLED, "usual": Trait.TITLED}, Verdict.DISPLACING),
    ],
)
def test_verdicts(html, facts, verdict):
    traits = Trait(traits_of(read_page(html, URL), URL))
    assert judge(Sighting(traits, **{"usual": FRAME} | facts))[0] == verdict


def test_spellings_of_one_address_are_related():
    paths = ("/a", "/A/", "/a.html", "/a/index.php", "/a?print=1")
    assert count_unrelated(f"https://a.test{path}" for path in paths) == 1
    assert count_unrelated(f"https://a.test{path}" for path in ("/a", "/b", "/a/b")) == 3
