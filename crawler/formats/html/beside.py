"""What a page says outside its content: in a sidebar, a dialog, a box of links. It counts if only this page has it."""

from turbohtml import Element

from crawler.formats.html.asides import are_apart
from crawler.formats.html.boxes import boxes_in
from crawler.formats.html.leftovers import Leftover
from crawler.formats.html.links import LinkResolver
from crawler.formats.html.measures import affordable
from crawler.formats.html.metadata import Metadata
from crawler.formats.html.wayfinding import Wayfinding
from crawler.text.titles import gist

_MOST_COMPARED = 200  # boxes; each is looked for in the whole text


def add_boxes(
    root: Element, leftovers: list[Leftover], metadata: Metadata, resolver: LinkResolver
) -> list[tuple[Element, bool]]:
    """Moves those that say something new to the end of `root`. Tells of each whether it stood in the same article."""
    places = {each.part: each for each in leftovers}
    ways, title = Wayfinding(resolver, metadata), gist(metadata.title)
    found: list[tuple[Element, bool]] = []
    for part in affordable(each for each in places if are_apart(root, each)):
        _, parent, wanted = places[part]
        for headline in affordable(part.find_all("h1")):
            if gist(headline.text) in title:
                headline.extract()
        if boxes := boxes_in(part, ways, wanted):
            is_inside = parent is not None and _is_in_article(parent, root)
            found += [(box.extract(), is_inside) for box in boxes]
    said = "".join(root.text.split()) if found else ""
    new = [pair for pair in found[:_MOST_COMPARED] if "".join(pair[0].text.split()) not in said]
    added = [(Element("div", None, [box]), is_inside) for box, is_inside in new + found[_MOST_COMPARED:]]
    root.extend([box for box, _ in sorted(added, key=lambda pair: not pair[1])])
    return added


def _is_in_article(place: Element, root: Element) -> bool:
    whole = root.closest("article") or root
    return whole.tag not in ("body", "main") and (place == whole or whole in place.ancestors)
