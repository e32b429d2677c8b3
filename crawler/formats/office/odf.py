"""Takes out of OpenDocument files what their readers are not shown."""

from itertools import islice

from crawler.formats.office.package import Element, Package, attribute, drop

OFFICE, TEXT, TABLE, DRAW, PRESENTATION, STYLE = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}"
    for name in ("office", "text", "table", "drawing", "presentation", "style")
)
CONTENT = "content.xml"

_NEVER_SHOWN = ("{*}annotation", f"{TEXT}tracked-changes", f"{PRESENTATION}notes")
_HIDING = {f"{TEXT}display": "none", f"{TABLE}display": "false", f"{PRESENTATION}visibility": "hidden"}


def scrub_odf(package: Package) -> None:
    content = package.xml(CONTENT)
    hiding = hiding_styles([*package.xml("styles.xml").iterfind(f"{OFFICE}styles/*"), *content.iter(f"{STYLE}style")])
    scrub(content, hiding)


def hiding_styles(styles: list[Element]) -> set[str]:
    """The names of those that hide text, a sheet or a slide, by themselves or through a parent."""
    parents: dict[str, str] = {}
    hides: dict[str, bool] = {}
    for style in styles:
        name = style.get(f"{STYLE}name", "")
        parents[name] = style.get(f"{STYLE}parent-style-name", "")
        for properties in style:
            for key in _HIDING.keys() & properties.keys():
                hides[name] = properties.get(key) == _HIDING[key]
    found = {name for name, hidden in hides.items() if hidden}
    while found and (heirs := {name for name, parent in parents.items() if parent in found} - found - hides.keys()):
        found |= heirs
    return found


def scrub(root: Element, hiding: set[str]) -> None:
    drop([each for each in root.iter(*_NEVER_SHOWN) if "MathML" not in each.tag])
    drop([each for each in root.iter(f"{TEXT}section", f"{TEXT}hidden-text", f"{DRAW}*") if _is_hidden(each)])
    fields = (each for each in root.iter(f"{TEXT}hidden-paragraph") if each.get(f"{TEXT}is-hidden") == "true")
    drop([paragraph for each in fields for paragraph in islice(each.iterancestors(f"{TEXT}p", f"{TEXT}h"), 1)])
    if hiding:
        styled = root.iter(f"{TEXT}p", f"{TEXT}h", f"{TEXT}span", f"{DRAW}page")
        drop([each for each in styled if attribute(each, "style-name") in hiding])


def _is_hidden(element: Element) -> bool:
    if element.get(f"{TEXT}display") == "condition" or element.tag == f"{TEXT}hidden-text":
        return element.get(f"{TEXT}is-hidden") == "true"
    return attribute(element, "display") == "none"
