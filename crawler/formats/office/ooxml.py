"""Takes out of Word and PowerPoint files what their readers are not shown."""

from itertools import islice

from crawler.formats.office.package import Element, Package, attribute, drop, raise_digits

_OFF = ("0", "false", "off")
_SYMBOLS = dict(  # Word stores what is inserted from the font Symbol by its place in that font
    zip(
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz£¥¬®°±³´¸¹»-+=<>",
        "ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖαβχδεφγηιϕκλμνοπθρστυϖωξψζ≤∞←→°±≥×÷≠≈−+=<>",
        strict=True,
    )
)


def main_part(package: Package) -> str:
    return package.related("", "officeDocument")


def part_link(element: Element) -> str:
    """The id of its relationship. A slide has a plain id besides."""
    return next((str(value) for key, value in element.items() if str(key).endswith("}id")), "")


def scrub_docx(package: Package) -> None:
    """anydoc itself passes over comments and deleted runs."""
    main = main_part(package)
    hiding = _hiding_styles(package.xml(package.related(main, "styles")))
    for name in (main, package.related(main, "footnotes"), package.related(main, "endnotes")):
        root = package.xml(name)
        drop([row for row in root.iter("{*}tr") if _has(row, "{*}trPr/{*}del") or is_on(row, "{*}trPr/{*}hidden")])
        drop([each for cell in root.iter("{*}tc") if _has(cell, "{*}tcPr/{*}cellDel") for each in cell.iter("{*}r")])
        drop_hidden_shapes(root, "{*}docPr", depth=1)
        _simplify(root)
        if hiding or next(root.iter("{*}vanish"), None) is not None:
            drop([run for run in root.iter("{*}r") if _is_hidden_run(run, hiding)])


def scrub_pptx(package: Package) -> None:
    main = main_part(package)
    parts = package.relations(main)
    for slide in package.xml(main).iterfind("{*}sldIdLst/{*}sldId"):
        link = part_link(slide)
        root = package.xml(parts[link][1] if link in parts else "")
        if root.get("show") in _OFF:
            for shapes in root.iter("{*}spTree"):
                drop(list(shapes))
        drop_hidden_shapes(root, "{*}cNvPr", depth=2)
        runs = (run for run in root.iter("{*}r") if (attribute(run.find("{*}rPr"), "baseline") or "0")[0] not in "0-")
        raise_digits(text for run in runs for text in run.iter("{*}t"))


def _simplify(root: Element) -> None:
    """anydoc would lose unbreakable hyphens, symbols, raised digits, words under ruby, and rows in form controls."""
    for mark in root.iter("{*}vertAlign"):
        if attribute(mark, "val") == "superscript":
            raise_digits(text for run in islice(mark.iterancestors(), 1, 2) for text in run.iterfind("{*}t"))
    for symbol in list(root.iter("{*}sym")):
        if attribute(symbol, "font") == "Symbol":
            sign = _SYMBOLS.get(chr(int(attribute(symbol, "char") or "0", 16) & 0xFF), "")
            symbol.tag, symbol.text = symbol.tag.removesuffix("sym") + "t", sign
    for hyphen in list(root.iter("{*}noBreakHyphen")):
        hyphen.tag, hyphen.text = hyphen.tag.replace("noBreakHyphen", "t"), "-"
    for ruby in list(root.iter("{*}ruby")):
        for text in ruby.findall("{*}rubyBase//{*}t"):
            ruby.addprevious(text)
    while controls := root.findall(".//{*}tbl/{*}sdt"):
        for control in controls:
            for row in control.findall("{*}sdtContent/*"):
                control.addprevious(row)
        drop(controls)


def _hiding_styles(styles: Element) -> set[str | None]:
    by_name = {attribute(style, "styleId"): style for style in styles.iter("{*}style")}

    def hides(name: str | None) -> bool:
        for _ in by_name:  # the chain may be a loop
            if name is None or (style := by_name.get(name)) is None:
                break
            if _has(style, "{*}rPr/{*}vanish"):
                return is_on(style, "{*}rPr/{*}vanish")
            name = attribute(style.find("{*}basedOn"), "val")
        return False

    return set(filter(hides, by_name)) if next(styles.iter("{*}vanish"), None) is not None else set()


def _is_hidden_run(run: Element, hiding: set[str | None]) -> bool:
    if _has(run, "{*}fldChar"):  # a field needs both its ends
        return False
    if _has(run, "{*}rPr/{*}vanish"):
        return is_on(run, "{*}rPr/{*}vanish")
    styles = [run.find("{*}rPr/{*}rStyle")]
    if (paragraph := next(run.iterancestors("{*}p"), None)) is not None:
        styles.append(paragraph.find("{*}pPr/{*}pStyle"))
    return any(attribute(style, "val") in hiding for style in styles)


def drop_hidden_shapes(root: Element, properties: str, depth: int) -> None:
    """`depth` is how far below its shape the element with the properties lies."""
    hidden = (each for each in root.iter(properties) if each.get("hidden", "0") not in _OFF)
    drop([shape for each in hidden for shape in list(each.iterancestors())[depth - 1 : depth]])


def _has(element: Element, path: str) -> bool:
    return element.find(path) is not None


def is_on(element: Element, path: str) -> bool:
    return (switch := element.find(path)) is not None and attribute(switch, "val") not in _OFF
