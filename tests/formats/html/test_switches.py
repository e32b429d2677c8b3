"""A hidden element is text if something on the page opens it."""

import pytest

from tests.formats.html.test_folds import ANSWER
from tests.formats.html.test_markdown import text_of

LONG = f"<p>{ANSWER}</p>" * 4
SCRIPT = "<script>function more() { document.getElementById('rest').style.display = 'block' }</script>"


@pytest.mark.parametrize("hidden", ["class=hidden", "hidden", "style='display: none'"])
@pytest.mark.parametrize(
    "switch",
    [
        """<p><ins><strong onclick="show('rest')">Applying</strong></ins> in the spring</p>""",
        """<button onclick="$('#rest').toggle()">More</button>""",
        """<p><a href="javascript:flip('first','rest')">Applying</a></p><p>It takes a week.</p>""",
        "<p><a class=fancybox href=#rest>Applying</a></p><p>It takes a week.</p>",
        "<p><a data-fancybox data-src=#rest href=javascript:;>Applying</a></p>",
        """<select onchange="flip('rest')"><option>Spring</select>""",
    ],
)
def test_what_a_control_names_stays(switch, hidden):
    assert ANSWER in text_of(f"<p>Admissions</p>{switch}<div id=rest {hidden}>{ANSWER}</div>")


@pytest.mark.parametrize("page", [f"<head>{SCRIPT}</head>{{}}", f"{{}}{SCRIPT}"])
def test_a_long_text_that_a_script_names_stays(page):
    body = f"<p>Admissions are open.</p><div id=rest hidden>{LONG}</div><button onclick=more()>More</button>"
    assert text_of(page.replace("{}", body)).count(ANSWER) == 4


@pytest.mark.parametrize(
    "html",
    [
        f"<div id=rest hidden>Thank you, graduate.</div>{SCRIPT}",
        f"""<a onclick="show('other')">More</a><div id=rest hidden>{LONG}</div>""",
        f"""<a onclick="show('rest')">Join</a><div id=rest hidden>{ANSWER}<input type=email></div>""",
    ],
)
def test_a_message_a_form_and_what_nothing_opens_go(html):
    assert "graduate" not in text_of(f"<p>Admissions are open.</p>{html}")
