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
