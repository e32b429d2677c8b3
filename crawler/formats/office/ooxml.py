"""Takes out of Word and PowerPoint files what their readers are not shown."""

from collections.abc import Iterator
from copy import deepcopy
from itertools import islice

from crawler.formats.office.margins import field_results
from crawler.formats.office.package import Element, Package, attribute, drop, local_name, raise_digits

_OFF = ("0", "false", "off")
_SYMBOL = dict(  # Word stores what is inserted from the font Symbol by its place in that font
    zip(
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz£¥¬®°±³´¸¹»-+=<>",
        "ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖαβχδεφγηιϕκλμνοπθρστυϖωξψζ≤∞←→°±≥×÷≠≈−+=<>",
        strict=True,
    )
)
_SYMBOLS = {
    "Symbol": _SYMBOL,
    "Wingdings": dict(zip("ûüýþxoq¨àè", "✗✓☒☑☒☐☐☐→→", strict=True)),
    "Wingdings 2": dict(zip("OPQRST£", "✗✓☒☑☒☒☐", strict=True)),
}
_FIELD_MARKS = {"begin": "\x13", "separate": "\x14", "end": "\x15"}


def main_part(package: Package) -> str:
    return package.related("", "officeDocument")


def part_link(element: Element) -> str:
    """The id of its relationship. A slide has a plain id besides."""
    return next((str(value) for key, value in element.items() if str(key).endswith("}id")), "")


def scrub_docx(package: Package) -> None:
    """anydoc itself passes over comments and deleted runs."""
    main = main_part(package)
    hiding = _hiding_styles(package.xml(package.related(main, "styles")))
    for name in (main, package.related(main, "footnotes"), package.related(main, "endnotes"), *_margins(package)):
        root = package.xml(name)
        drop([row for row in root.iter("{*}tr") if _has(row, "{*}trPr/{*}del") or is_on(row, "{*}trPr/{*}hidden")])
        drop([each for cell in root.iter("{*}tc") if _has(cell, "{*}tcPr/{*}cellDel") for each in cell.iter("{*}r")])
        drop_hidden_shapes(root, "{*}docPr", depth=1)
        _simplify(root)
        if hiding or next(root.iter("{*}vanish"), None) is not None:
            drop([run for run in root.iter("{*}r") if _is_hidden_run(run, hiding)])


def docx_margins(package: Package) -> Iterator[str]:
    """The lines of the headers and footers, once the file is scrubbed."""
    for name in _margins(package):
        root = package.xml(name)
        drop(root.iter("{*}del", "{*}moveFrom", "{*}Fallback", "{*}pPr"))
        yield from field_results("".join(_characters(root))).split("\n")


def _margins(package: Package) -> list[str]:
    """Word keeps those for the first page and for even pages also while they are switched off."""
    main = main_part(package)
    parts = package.relations(main)
    has_even = is_on(package.xml(package.related(main, "settings")), "{*}evenAndOddHeaders")
    links = []
    for section in package.xml(main).iter("{*}sectPr"):
        shown = {"first": is_on(section, "{*}titlePg"), "even": has_even}
        references = section.iterchildren("{*}headerReference", "{*}footerReference")
        links += [part_link(each) for each in references if shown.get(attribute(each, "type") or "", True)]
    return list(dict.fromkeys(parts[link][1] for link in links if link in parts))


def _characters(parent: Element) -> Iterator[str]:
    """As a .doc file would hold them."""
    for element in parent.iterchildren("{*}*"):
        match local_name(element):
            case "t" | "instrText":
                yield element.text or ""
            case "tab" | "ptab" | "br":
                yield "\t"
            case "fldChar":
                yield _FIELD_MARKS.get(attribute(element, "fldCharType") or "", "")
            case "fldSimple":
                yield from ("\x13", attribute(element, "instr") or "", "\x14", *_characters(element), "\x15")
            case "p":
                yield from ("\n", *_characters(element), "\n")
            case _:
                yield from _characters(element)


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
    """anydoc would lose unbreakable hyphens, symbols, raised digits, words under ruby, and what forms hold."""
    for mark in root.iter("{*}vertAlign"):
        if attribute(mark, "val") == "superscript":
            raise_digits(text for run in islice(mark.iterancestors(), 1, 2) for text in run.iterfind("{*}t"))
    _show_symbols(root)
    _show_answers(root)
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


def _show_symbols(root: Element) -> None:
    for symbol in list(root.iter("{*}sym")):
        if signs := _SYMBOLS.get(attribute(symbol, "font") or ""):
            sign = signs.get(chr(int(attribute(symbol, "char") or "0", 16) & 0xFF), "")
            symbol.tag, symbol.text = symbol.tag.removesuffix("sym") + "t", sign


def _show_answers(root: Element) -> None:
    for field in list(root.iter("{*}ffData")):
        for run in islice(field.iterancestors("{*}r"), 1):
            if answer := _answer(field):
                run.addprevious(shown := run.makeelement(run.tag))
                shown.extend([*map(deepcopy, run.iterchildren("{*}rPr")), run.makeelement(run.tag[:-1] + "t")])
                shown[-1].text = answer


def _answer(field: Element) -> str:
    """What a form's check box or drop-down list shows. It is in no text of the file."""
    if (box := field.find("{*}checkBox")) is not None:
        return "☒" if is_on(box, "{*}checked" if _has(box, "{*}checked") else "{*}default") else "☐"
    entries = [attribute(entry, "val") or "" for entry in field.iterfind("{*}ddList/{*}listEntry")]
    chosen = attribute(field.find("{*}ddList/{*}result"), "val") or "0"
    return "".join(entries[int(chosen) :][:1]) if chosen.isdecimal() else ""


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
