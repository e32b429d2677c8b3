import pytest

from crawler.text.lines import same_text
from tests.changes.pages import page


@pytest.mark.parametrize("name", ["www.b.test", "WWW.B.TEST"])
def test_an_echoed_host_name_is_no_difference(name):
    mirror = page(f"You are at {name}, write to info@a.test", url="https://www.b.test/")
    assert same_text(page("You are at a.test, write to info@a.test"), mirror, ())
