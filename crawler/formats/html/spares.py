"""Chrome that the rules removed, and that the model may look at again."""

from turbohtml import Comment, Element, Node

from crawler.formats.html.measures import affordable, is_longer, unlinked_length

DECLARED_CHROME = "nav, search, [role=navigation], [role=search], [role=toolbar], [role=menu], [role=menubar]"

_SITES_OWN = "footer, [role=contentinfo], [role=banner], [id*=cookie i], [class*=cookie i], [id*=onetrust]"
_SHORTEST = 30  # characters
_LEAST_TEXT = 200  # outside links


class Spares:
    def __init__(self, are_wanted: bool) -> None:
        self._are_wanted = are_wanted
        self._places: dict[Element, Comment] = {}

    def remove(self, element: Element) -> None:
        if (
            self._are_wanted
            and not element.matches(f"{DECLARED_CHROME}, {_SITES_OWN}")
            and is_longer(element, _SHORTEST)
        ):
            element.replace_with(self._places.setdefault(element, Comment("")))
        else:
            element.extract()

    def restore(self) -> list[Element]:
        """Puts back those that say much, or that stood in <main>."""
        restored: list[Element] = []
        inner: set[Node] = set()  # the places in those
        for element in affordable(self._places):
            place = self._places[element]
            if not isinstance(parent := place.parent, Element) or not parent.closest("body"):
                continue
            if place in inner or parent.closest("main, [role=main]") or unlinked_length(element) >= _LEAST_TEXT:
                element.remove(f"{DECLARED_CHROME}, {_SITES_OWN}")
                place.replace_with(element)
                restored.append(element)
                inner.update(node for node in element.descendants if isinstance(node, Comment))
        return restored
