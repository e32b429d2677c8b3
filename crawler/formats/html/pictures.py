"""What pictures say: the icon that is a cell's whole value, a picture within a sentence, a telling description."""

import re

from turbohtml import Element, Node, Text

from crawler.formats.html.inventory import Inventory
from crawler.formats.html.measures import AMOUNT
from crawler.text.characters import one_line

_LONGEST_ALT = 500
_LONGEST_WORD = 30  # characters, for a picture that stands for a word or two
_FEW_WORDS = 5  # a shorter description only names the picture
_MOST_DESCRIPTIONS = 200  # each is looked for in the whole text
_LIGATURE_FONTS = ("material-icons", "material-symbols")  # they draw the word that the element holds
_ICONS = "img, svg, i:empty, span:empty, .sr-only, .visually-hidden"
_FILE_NAME = re.compile(r"\.(?:png|jpe?g|gif|svg|webp)\b|://|\w_\w|^(?:img|dsc|image|screen ?shot)\W*\d", re.IGNORECASE)
_HAS_FIGURE = re.compile(rf"\d[:.,/]\d|\d ?%|{AMOUNT.pattern}")  # a time, a date, an amount
_YES = re.compile(r"(?:^|[-_ ])(?:check|checkmark|tick|done|yes)(?:$|[-_ ])")
_NO = re.compile(r"(?:^|[-_ ])(?:times|xmark|x|cross|close)(?:$|[-_ ])")


def name_icons(found: Inventory) -> None:
    """Before drawings and words for screen readers go."""
    body = found.body
    ligatures = [font for font in _LIGATURE_FONTS if font in found.names]
    for icon in body.select(", ".join(f"[class*={font}]" for font in ligatures)) if ligatures else ():
        if len(word := icon.text.strip()) <= _LONGEST_WORD and " " not in word:
            icon.attrs["class"] = word
            icon.clear()
    for box in found.select(":is(li, td) input[type=checkbox i][disabled]", "input"):
        (box.closest("label") or box).insert_before(Text("☑ " if "checked" in box.attrs else "☐ "))
    for table in body.select("table:not(table table)") if "table" in found.tags else ():
        _name_cells(table)


def _name_cells(table: Element) -> None:
    for icon in table.select(_ICONS):
        cell = icon.closest("td")
        if not cell or any(map(_is_seen, cell.descendants)) or icon.closest("a"):
            continue
        if word := _meaning(icon):
            cell.text = word


def describe_pictures(root: Element, all_of_them: bool) -> None:
    """Without `all_of_them`, only descriptions that hold a figure, since most sites write them for search engines."""
    text, budget = "", _MOST_DESCRIPTIONS
    for picture in root.select("img[alt]"):
        alt = one_line(picture.attr("alt") or "", _LONGEST_ALT)
        if not alt or _FILE_NAME.search(alt):
            continue
        if _stands_for_words(picture, alt):
            picture.replace_with(Text(alt))
        elif alt.count(" ") + 1 >= _FEW_WORDS and budget and not picture.closest("a[href], pre, h1, h2, h3"):
            if not all_of_them and not _HAS_FIGURE.search(alt):
                continue
            text, budget = text or root.text, budget - 1
            if not _says(text, alt):
                text += alt
                picture.replace_with(Element("p", None, [Text(alt)]))


def _says(text: str, line: str) -> bool:
    return line in text or (all(word in text for word in line.split()[:_FEW_WORDS]) and line in " ".join(text.split()))


def _is_seen(node: Node) -> bool:
    if not isinstance(node, Text) or not node.data.strip():
        return False
    return not (isinstance(parent := node.parent, Element) and parent.closest("svg, .sr-only, .visually-hidden"))


def _meaning(icon: Element) -> str:
    word = one_line(icon.attr("alt") or icon.attr("aria-label") or icon.attr("title") or icon.text, _LONGEST_ALT)
    if word and not _FILE_NAME.search(word):
        return word
    names = icon.attr("class") or ""
    return "✓" if _YES.search(names) else "✗" if _NO.search(names) and icon.tag != "img" else ""


def _stands_for_words(picture: Element, alt: str) -> bool:
    """An emoji, a key or a sign within a sentence, or a heading that is drawn."""
    if (heading := picture.closest("h1, h2, h3, h4")) and not any(heading.stripped_strings):
        return not picture.closest("a[href]")
    if len(alt) > _LONGEST_WORD:
        return False
    beside = [isinstance(node, Text) and node.data.strip() for node in (picture.previous_sibling, picture.next_sibling)]
    return all(beside) or (any(beside) and not any(map(str.isalnum, alt)))
