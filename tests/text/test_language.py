import pytest

from crawler.formats.html.page import read_page
from crawler.text.language import language_of

ENGLISH = "The students of the first year should bring their books with them when they come to the office. "
ESPERANTO = "Ĉiuj niaj amikoj venos al la kongreso, ĉar ili ŝatas lerni novajn lingvojn."


@pytest.mark.parametrize(
    ("text", "declared", "language"),
    [
        ("Κλειστά αύριο.", "en", "el"),
        ("Το μάθημα Advanced Machine Learning αναβάλλεται.", None, "el"),
        (ESPERANTO, "de", "eo"),
        ("Cxiuj klubanoj renkontigxos jxauxde en la urbo.", None, "eo"),
        (ENGLISH * 3, "el", "en"),
        (ENGLISH + "They greet with ĝis and καλημέρα. " + ENGLISH, None, "en"),
        ("Les travaux aux bureaux et les nouveaux tableaux sont terminés depuis la semaine dernière.", None, "fr"),
        ("Todas estas casas de la ciudad son nuevas, y los vecinos quieren que las calles estén limpias.", None, "es"),
        ("Angela Lu, Co-President. Tristan Crane, Photographer. Diego Icaza, Project Lead.", "en-US", "en"),
        ("Clinical Research Malaysia, Trial Connect Secretariat, Kuala Lumpur", None, None),
        ("Returns the descriptor: recv(Pid, RemoteFile, LocalFile), Dispatcher, Module Summary", None, "en"),
        ("Orari della segreteria per gli studenti del corso di laurea", "en", "it"),
        ("Öffnungszeiten Bibliothek Studienberatung Prüfungsamt", None, "de"),
        ("Angegebene Datei konnte leider nicht gefunden werden", None, "de"),
        ("Kontakt", "de-AT", "de"),
        ("Kontakt", None, None),
        ("12:30", "eo", "eo"),
        ("", None, None),
    ],
)
def test_language(text: str, declared: str | None, language: str | None) -> None:
    assert language_of(text, declared) == language


def test_code_and_addresses_are_in_no_language() -> None:
    links = "".join(f"<li><a href='/{'the-english-address-' * 9}{n}'>Legu pli</a>" for n in range(60))
    page = read_page(f"<p>{ESPERANTO * 2}<pre>{ENGLISH * 50}</pre><ul>{links}</ul>", "https://example.org/")
    assert page.language == "eo"


@pytest.mark.parametrize(
    ("around", "preformatted", "language"),
    [("", ESPERANTO, "eo"), (ENGLISH, ESPERANTO, "eo"), ("", ENGLISH, "en"), (ENGLISH, "x = foo(bar, 2)\n", "en")],
)
def test_a_preformatted_text_has_its_language(around, preformatted, language):
    assert read_page(f"<p>{around}<pre>{preformatted * 50}</pre>", "https://example.org/").language == language
