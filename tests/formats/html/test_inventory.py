import pytest
from turbohtml import parse

from crawler.formats.html.inventory import Inventory

CONTROLS = "button, [role=tab]"


@pytest.mark.parametrize(
    "html",
    [
        "<p>1</p>",
        "<button>1</button><p role=note>2</p><button>3</button>",
        "<p role=tab>1</p><img><p role=tab>2</p>",
        "<p role=tab>1</p><button>2</button><p role=tab>3</p><button role=tab>4</button>",
    ],
)
def test_it_selects_what_the_body_would_and_in_that_order(html):
    body = parse(html).find("body")
    assert Inventory(body).select(CONTROLS, "button") == body.select(CONTROLS)


def test_what_has_left_the_body_is_not_found():
    found = Inventory(parse("<nav><button>1</button><p role=tab>2</p></nav><button>3</button>").find("body"))
    found.body.remove("nav")
    assert [each.text for each in found.select(CONTROLS, "button")] == ["3"]
    assert [each.text for each in found.elements("nav", "button")] == ["3"]
