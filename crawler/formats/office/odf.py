"""Takes out of OpenDocument files what their readers are not shown."""

from collections import defaultdict
from collections.abc import Callable, Collection
from itertools import islice

from lxml import etree

from crawler.formats.office.package import Element, Package, attribute, drop, raise_digits

OFFICE, TEXT, TABLE, DRAW, PRESENTATION, STYLE = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}"
    for name in ("office", "text", "table", "drawing", "presentation", "style")
)
CONTENT = "content.xml"

_NEVER_SHOWN = ("{*}annotation", f"{TEXT}tracked-changes", f"{PRESENTATION}notes")
_HIDING = (f"{TEXT}display", f"{TABLE}display", f"{PRESENTATION}visibility")
_STRIKING = (f"{STYLE}text-line-through-type", f"{STYLE}text-line-through-style")


class Styles:
    """What the styles do to a text, a sheet or a slide, by themselves or through a parent."""

    def __init__(self, styles: list[Element]) -> None:
        hides = _switches(styles, _HIDING, lambda value: value in ("none", "false", "hidden"))
        raises = _switches(styles, [f"{STYLE}text-position"], lambda value: not value.startswith(("0", "-", "sub")))
        self.hiding, self.raising = ({name for name, on in each.items() if on} for each in (hides, raises))
        self.striking = _switches(styles, _STRIKING, lambda value: value != "none")


def named_styles(package: Package) -> list[Element]:
    return package.xml("styles.xml").findall(f"{OFFICE}styles/{STYLE}style")


def scrub_odf(package: Package) -> None:
    content = package.xml(CONTENT)
    _blank_deletions(content)
    scrub(content, Styles([*named_styles(package), *content.iter(f"{STYLE}style")]))


def scrub(root: Element, styles: Styles) -> None:
    drop([each for each in root.iter(*_NEVER_SHOWN) if "MathML" not in each.tag])
    drop([each for each in root.iter(f"{TEXT}section", f"{TEXT}hidden-text", f"{DRAW}*") if _is_hidden(each)])
    fields = (each for each in root.iter(f"{TEXT}hidden-paragraph") if each.get(f"{TEXT}is-hidden") == "true")
    drop([paragraph for each in fields for paragraph in islice(each.iterancestors(f"{TEXT}p", f"{TEXT}h"), 1)])
    if styles.hiding:
        styled = root.iter(f"{TEXT}p", f"{TEXT}h", f"{TEXT}span", f"{DRAW}page")
        drop([each for each in styled if attribute(each, "style-name") in styles.hiding])
    if styles.raising:
        raise_digits(each for each in root.iter(f"{TEXT}span") if each.get(f"{TEXT}style-name") in styles.raising)


def _switches(styles: list[Element], keys: Collection[str], is_on: Callable[[str], bool]) -> dict[str, bool]:
    """By name, for the styles that have or inherit one of these properties."""
    heirs: defaultdict[str, list[str]] = defaultdict(list)
    found: dict[str, bool] = {}
    for style in styles:
        name = style.get(f"{STYLE}name", "")
        heirs[style.get(f"{STYLE}parent-style-name", "")].append(name)
        for value in filter(None, (properties.get(key) for properties in style for key in keys)):
            found[name] = is_on(value)
    waiting = list(found)
    while waiting:
        parent = waiting.pop()
        waiting += (new := [name for name in heirs[parent] if name not in found])
        found |= dict.fromkeys(new, found[parent])
    return found


def _blank_deletions(content: Element) -> None:
    """Deleted text may stay in its place between two marks, and not in the list of changes."""
    regions = (each for each in content.iter(f"{TEXT}changed-region") if each.find(f"{TEXT}deletion") is not None)
    deletions = {attribute(region, "id") for region in regions}
    inside: set[str | None] = set()
    for event, element in etree.iterwalk(content, ("start", "end")) if deletions else ():
        if event == "start" and (name := element.get(f"{TEXT}change-id")) in deletions:
            (inside.add if element.tag == f"{TEXT}change-start" else inside.discard)(name)
        if inside:
            setattr(element, "text" if event == "start" else "tail", None)


def _is_hidden(element: Element) -> bool:
    if element.get(f"{TEXT}display") == "condition" or element.tag == f"{TEXT}hidden-text":
        return element.get(f"{TEXT}is-hidden") == "true"
    return attribute(element, "display") == "none"
