import pytest

from crawler.formats.html.page import read_page
from crawler.formats.html.selectors import Selectors, check_selector

HTML = """<title>Fees</title><nav><a href=/a>Start</a></nav><main><p>Usual</p><p class=promo>Offer</p></main>
    <div hidden><aside class=text>One<div class='text menu'>Two</div><script>x()</script></aside></div>
    <footer><span class=text>Three<b class=promo>Offer</b></span></footer>"""


@pytest.mark.parametrize(
    ("selectors", "text", "matched"),
    [
        (Selectors(".text", (".promo", ".absent")), "One\n\nTwo\n\nThree", {".text", ".promo"}),
        (Selectors(".absent", (".promo",)), "Usual", {".promo"}),
        (Selectors(None, ("main > :first-child", "main > p:first-child")), "Offer", None),
        (Selectors("body", ("main", "footer")), "[Start](https://example.org/a)", None),
        (Selectors("main", ("main",)), "", {"main"}),
        (Selectors(None, ("body",)), "", {"body"}),
    ],
)
def test_selectors_choose_the_text_and_not_the_links(selectors: Selectors, text: str, matched: set[str] | None) -> None:
    page = read_page(HTML, "https://example.org/", selectors=selectors)
    assert (page.title, page.own_text, list(page.links)) == ("Fees", text, ["https://example.org/a"])
    assert page.matched == (matched or {selectors.content, *selectors.remove} - {None})


@pytest.mark.parametrize("selector", ["", "div[", "p >", "//div", "p::text", "p:nope"])
def test_a_bad_selector_is_named(selector: str) -> None:
    with pytest.raises(ValueError, match=r"selector|must select elements"):
        check_selector(selector)


def test_a_good_selector_passes() -> None:
    assert check_selector("div.text > p:not([title='a::b']), #x:has(h1)") is None
