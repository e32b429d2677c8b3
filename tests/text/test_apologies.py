import pytest

from crawler.text.apologies import reads_as_apology, reads_as_error, reads_as_wall


@pytest.mark.parametrize(
    "text",
    [
        "We are sorry, this page is currently not available.",
        "Our website is down for scheduled maintenance.",
        "Something went wrong while loading the content that you asked for.",
        "We value your privacy. We and our partners use cookies. Accept all",
        "Το περιεχόμενο δεν είναι προσωρινά διαθέσιμο.",
        "Για να συνεχίσετε, αποδεχτείτε τα cookies.",
        "Pardonu! Bonvolu reprovi poste.",
        "Per continuare, accetta i cookie.",
    ],
)
def test_a_wall_speaks_of_the_page_or_the_visit(text):
    assert reads_as_wall(text)


@pytest.mark.parametrize(
    "text",
    [
        "The laboratory is closed for maintenance until Monday.",
        "The printer is temporarily unavailable.",
        "Those who failed may try again in September.",
        "Η αίθουσα δεν είναι διαθέσιμη λόγω συντήρησης.",
        "This article is no longer available.",
        "Our cookies are sold out.",
    ],
)
def test_a_notice_of_something_else_is_none(text):
    assert not reads_as_wall(text)


@pytest.mark.parametrize(
    "text", ["Maintenance\nWe will return.", "Please solve the reCAPTCHA.", "Serverwartung", "Something went wrong."]
)
def test_an_apology_is_known_by_its_words(text):
    assert reads_as_apology(text)


def test_the_end_of_a_word_begins_no_apology():
    assert not reads_as_apology("We read poetry again, with no Erwartung of applause.")


@pytest.mark.parametrize("text", ["Fatal error: out of memory", "Fatal error : out of memory"])
def test_an_error_is_an_apology_too(text):
    assert reads_as_error(text)
    assert reads_as_apology(text)


@pytest.mark.parametrize(
    ("word", "apologizes"),
    [("Datenbankwartung", True), ("Serverwartung", True), ("Wartungsarbeiten", True), ("Lebenserwartung", False)],
)
def test_a_german_compound_may_name_maintenance(word, apologizes):
    assert reads_as_apology(f"Heute: {word}") is apologizes
