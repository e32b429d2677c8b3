import pytest

from crawler.frontier.standing import has_prose, hinted_links, links_away_or_below, links_to_probe

SITE = "https://a.test"


def test_a_list_of_links_has_no_prose():
    assert not has_prose("# Index of /libroj\n\n" + "".join(f"- [A fine old book]({SITE}/{n})\n" for n in range(50)))
    assert has_prose("We sell many kinds of shoes and boots. " * 4)


def test_a_bare_page_vouches_for_other_sites_and_its_own_folder():
    links = [f"{SITE}/shop", f"{SITE}/libroj/unu", "https://b.test/"]
    assert links_away_or_below(f"{SITE}/libroj/?C=N", links) == links[1:]
    assert links_away_or_below(f"{SITE}/links.html", links) == links[2:]


def test_hreflang_hints_before_a_link_text_and_a_sentence_is_no_switch():
    links = {"/a": "Esperanto", "/b": "", "/c": "Why I never wanted to learn Esperanto at all", "/d": "EO", "/e": ""}
    assert hinted_links("eo", links, {"/b": "eo", "/e": "en"}) == ["/b", "/a", "/d"]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("/epo/", ""),
        ("/index.php?lang=epo", ""),
        ("/about/esperanto.html", ""),
        ("/about/us.html", "Pri ni kaj niaj kursoj"),
        ("/ie/", ""),
    ],
)
def test_the_likeliest_link_is_probed_however_many_come_before_it(path, text):
    others = {f"{SITE}/{folder}/{n}": "Our shop" for folder in ("about", "shop", "news", "legal") for n in range(5)}
    assert links_to_probe("eo", f"{SITE}/", others | {SITE + path: text})[0][0] == SITE + path


def test_probes_go_to_different_parts_of_a_site():
    links = dict.fromkeys([*(f"{SITE}/shop/{n}" for n in range(9)), f"{SITE}/verda/", "https://b.test/eo/"], "")
    assert links_to_probe("eo", f"{SITE}/", links)[0] == [f"{SITE}/shop/0", f"{SITE}/verda/", f"{SITE}/shop/1"]
