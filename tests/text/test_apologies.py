import pytest

from crawler.text.apologies import reads_as_wall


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
