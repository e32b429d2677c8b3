"""What is hidden at first, though no name or ARIA attribute tells that a click shows it."""

import pytest

from crawler.formats.html.page import read_page
from tests.formats.html.test_markdown import text_of

ANSWER = "Any graduate may apply, by sending the form and a copy of the diploma to the office before May."


@pytest.mark.parametrize(
    ("html", "label"),
    [
        (f"<button><h5>Applying</h5></button><div class=hidden><p>{ANSWER}</div>", "Applying"),
        (f"<div><b>Who may apply?</b> +</div><div style='display: none'>{ANSWER}</div>", "Who may apply?"),
        (f"<div class=q><h3>Applying</h3><div hidden>{ANSWER}</div></div><div class=q></div>", "Applying"),
        (f"<div class=fee-tabs><div class=f>Autumn</div><div class=f hidden>{ANSWER}</div></div>", "Autumn"),
    ],
)
def test_a_fold_stays_under_its_label(html, label):
    before, found, _ = text_of(f"<p>Admissions</p>{html}").partition(ANSWER)
    assert found and label in before


@pytest.mark.parametrize(
    "html",
    [
        f"<h3>Applying</h3><div hidden>{ANSWER}</div><p>Nobody may apply this year.",
        f"<div class=q><h3>Applying</h3><div hidden>{ANSWER}</div><p>Not this year.</div><div class=q></div>",
        f"<p>Do you want our letter?</p><div hidden>{ANSWER}<input type=email></div>",
        f"<p>Nobody may apply this year.</p><div hidden>{f'<p>{ANSWER}' * 20}</div>",
    ],
)
def test_what_an_editor_switched_off_goes(html):
    assert "graduate" not in text_of(html)


def test_a_page_that_is_hidden_until_a_script_has_run_is_read():
    assert text_of(f"<h1>Admissions</h1><div style=display:none>{f'<p>{ANSWER}' * 9}</div>").count(ANSWER) == 9


def test_a_button_keeps_its_words_only_within_a_sentence():
    html = "<p>Pay by <button>card</button> or in cash. <button>Share</button> <p>Code <button>Copy</button>"
    assert text_of(html) == "Pay by card or in cash.\n\nCode"


def test_an_open_frame_for_browsers_without_scripts_hides_nothing():
    html = f"<body><noscript><iframe src=/count /></noscript><main><p>{ANSWER} <a href=/form>Form</a></main>"
    page = read_page(html, "https://example.org/")
    assert ANSWER in page.text and "https://example.org/form" in page.links


def test_a_button_in_a_link_is_its_text():
    html = "<p>Admissions</p><a href=/apply><button>How to apply</button></a><a href=#top><button>Up</button></a>"
    assert text_of(html) == "Admissions\n\n[How to apply](https://example.org/apply)"


@pytest.mark.parametrize("hiding", ["style=display:none", "class=hidden", "hidden", "x-cloak"])
@pytest.mark.parametrize(("box", "label"), [("div", "Is form {} due?"), ("div class=border-b", "Form {}")])
def test_a_bare_button_labels_the_answer_after_it(box, label, hiding):
    folds = (
        f"<{box}><button><span>{label.format(n)}</span></button><div {hiding}>By {n} May.</div></div>" for n in "12"
    )
    assert text_of("".join(folds)).split("\n\n") == [label.format(1), "By 1 May.", label.format(2), "By 2 May."]


def test_a_button_that_each_box_repeats_labels_nothing():
    assert "Copy" not in text_of("".join(f"<div class=box><button>Copy</button><p>Line {n}</p></div>" for n in "12"))


@pytest.mark.parametrize(
    "html",
    [
        f"<dl class=accordion><dt>Applying<dd hidden>{ANSWER}<dt>Fees<dd hidden>None.</dl>",
        f"<div id=accordion><h3>Applying</h3><div hidden>{ANSWER}</div><h3>Fees</h3><div hidden>None.</div></div>",
        f"<p>Applying <span id=more style=display:none>{ANSWER}</span></p>",
        f"<p>Applying</p><div class=more-text hidden>{ANSWER}</div>",
        f"<p>Applying</p><div id=r1 style=visibility:hidden>{ANSWER}</div><span data-rel=r1>Read on</span>",
        f"<p>Applying</p><div class=rev_slider style=display:none>{ANSWER}</div>",
        f"""<rs-module-wrap style=visibility:hidden><img class=rev-slidebg><rs-layer>Applying</rs-layer>"""
        f"<rs-layer>{ANSWER}</rs-layer></rs-module-wrap>",
    ],
)
def test_what_a_script_will_show_stays(html):
    assert f"Applying {ANSWER}" in " ".join(text_of(f"<p>Admissions</p>{html}").split())


@pytest.mark.parametrize(
    "html",
    [
        "<nav aria-label=Tabs><button>Winter</button><button>Spring</button></nav><div>Syntax</div><div>Logic</div>",
        """<div class=tab><button>Winter</button><button>Spring</button></div>
            <div class=tabcontent>Syntax</div><div class=tabcontent>Logic</div><p></p>""",
        "<ul class=uk-subnav><li><a href=#>Winter</a><li><a href=#>Spring</a></ul>"
        "<ul class=uk-switcher><li>Syntax<li>Logic",
    ],
)
def test_tabs_without_roles_label_their_panels(html):
    assert text_of(html).replace("-", "").split() == ["Winter", "Syntax", "Spring", "Logic"]


def test_the_buttons_of_a_filter_label_nothing():
    html = "<div class=filter><button>All</button><button>Spring</button></div><div>Syntax</div><div>Logic</div>"
    assert text_of(html).split() == ["Syntax", "Logic"]


def test_a_button_that_copies_an_address_keeps_it():
    assert text_of("<p>Write to</p><button>ana@example.org</button>").endswith("ana@example.org")
