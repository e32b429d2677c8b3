"""Takes out of OpenDocument files what their readers are not shown."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from itertools import islice

from lxml import etree

from crawler.formats.office.margins import PAGE_NUMBER
from crawler.formats.office.package import Element, Package, attribute, drop, raise_digits

OFFICE, TEXT, TABLE, DRAW, PRESENTATION, STYLE = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}"
    for name in ("office", "text", "table", "drawing", "presentation", "style")
)
CONTENT = "content.xml"

_NAME = f"{STYLE}name"
_PICTURE_TITLE = "{urn:oasis:names:tc:opendocument:xmlns:svg-compatible:1.0}title"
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
    _show_check_boxes(content)
    _lift_text_boxes(content)
    _continue_numbers(content)


def odt_margins(package: Package) -> Iterator[str]:
    """The lines of the headers and footers, in the page styles that the text uses."""
    root = package.xml("styles.xml")
    pages = _used_pages(root, package.xml(CONTENT))
    _blank_deletions(root)
    hiding = Styles(list(root.iter(f"{STYLE}style")))
    for margin in (each for page in pages for each in page):
        if margin.get(f"{STYLE}display") == "false":
            continue
        scrub(margin, hiding)
        drop(margin.iter("{*}desc", "{*}binary-data", _PICTURE_TITLE))
        for field in margin.iter(f"{TEXT}page-number", f"{TEXT}page-count"):
            field.text = PAGE_NUMBER
        for space in margin.iter(f"{TEXT}s", f"{TEXT}tab", f"{TEXT}line-break"):
            space.text = " " if space.tag == f"{TEXT}s" else "\t"
        for line in margin.iter(f"{TEXT}p", f"{TEXT}h"):
            line.text, line.tail = "\n" + (line.text or ""), "\n" + (line.tail or "")
        yield from etree.tostring(margin, method="text", encoding="unicode").split("\n")


def _used_pages(root: Element, content: Element) -> list[Element]:
    styles = [*root.iter(f"{STYLE}style"), *content.iter(f"{STYLE}style")]
    applied = {attribute(each, "style-name") for each in content.iter(f"{TEXT}p", f"{TEXT}h", f"{TABLE}table")}
    used = {"Standard", *(each.get(f"{STYLE}master-page-name") for each in styles if each.get(_NAME) in applied)}
    pages = list(root.iter(f"{STYLE}master-page"))
    used |= {page.get(f"{STYLE}next-style-name") for page in pages if page.get(_NAME) in used}
    return [page for page in pages if page.get(_NAME) in used]


def _show_check_boxes(content: Element) -> None:
    for mark in content.iter("{*}fieldmark"):
        if (attribute(mark, "type") or "").endswith("FORMCHECKBOX"):
            values = {attribute(each, "name"): attribute(each, "value") for each in mark}
            mark.tail = ("☒" if values.get("Checkbox_Checked") == "true" else "☐") + (mark.tail or "")


def _lift_text_boxes(content: Element) -> None:
    """anydoc would run a shape's words into those of the paragraph that anchors it."""
    for shape in reversed(list(content.iter(f"{DRAW}custom-shape", f"{DRAW}rect", f"{DRAW}ellipse"))):
        for anchor in islice(shape.iterancestors(f"{TEXT}p", f"{TEXT}h"), 1):
            for block in reversed(list(shape.iterchildren(f"{TEXT}*"))):
                anchor.addnext(block)


def _continue_numbers(content: Element) -> None:
    """A list that goes on at a lower level begins with an item that only holds it. anydoc would count that item."""
    counts: dict[str | None, list[int]] = {}  # by a list's style and by its id: the last number at each level

    def count(items: Element, numbers: list[int], level: int, goes_on: bool) -> None:
        for item in items.iterchildren(f"{TEXT}list-item"):
            numbers += [0] * (level + 1 - len(numbers))
            only_holds = len(item) and item[0].tag == f"{TEXT}list"
            if (stated := item.get(f"{TEXT}start-value", "")).isdecimal():
                numbers[level:] = [int(stated)]
            elif not (only_holds and numbers[level]):
                numbers[level:] = [numbers[level] + 1]
            if goes_on and item.getprevious() is None:
                item.set(f"{TEXT}start-value", str(numbers[level]))
            for inner in item.iterchildren(f"{TEXT}list"):
                count(inner, numbers, level + 1, goes_on and bool(only_holds))

    for items in content.iter(f"{TEXT}list"):
        if next(items.iterancestors(f"{TEXT}list"), None) is None:
            style, earlier = items.get(f"{TEXT}style-name"), items.get(f"{TEXT}continue-list")
            goes_on = bool(earlier) or items.get(f"{TEXT}continue-numbering") == "true"
            numbers = counts.get(earlier or style, []) if goes_on else []
            counts[style] = counts[attribute(items, "id")] = numbers
            count(items, numbers, 0, goes_on and _is_held(items))


def _is_held(items: Element) -> bool:
    first = items.find(f"{TEXT}list-item/*")
    return first is not None and first.tag == f"{TEXT}list"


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
