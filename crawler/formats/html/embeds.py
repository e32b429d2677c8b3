"""Links to what a page's content shows in place of words, so that a reader can open it and its change is seen."""

import re
from itertools import islice

from turbohtml import Element, Text

from crawler.formats.html.measures import is_longer
from crawler.text.characters import one_line
from crawler.text.titles import useful_link_text

_UNNAMED = "↗"
_MARK = "data-framed"
_LONGEST_LABEL = 200
_LONGEST_BESIDE_A_POSTER = 200  # characters, with the headings
_MOST_POSTERS = 5  # more are a gallery
_SMALLEST = 100  # pixels; counters, buttons and icons are narrower or lower
# Not compiled here, since most crawls never need them.
_PHOTO = r"(?i)\.(?:jpe?g|png|webp|avif)(?:$|[?&])"
_DECORATION = r"(?i)logo|icon|avatar|banner|spinner|load|captcha|placeholder|spacer|emoji"
# Of the boxes around it, whose filling changes by itself.
_ADVERT = r"(?i)(?<![a-z])ads?(?![a-z])|advert|adrotate|banner|sponsor|werbung|reklam|publici[td]|diafim"
_SLIDES = r"(?i)slide|carousel|swiper|rotat|random"
_AD_SERVER = r"(?i)^(?:https?:)?//(?:ads?|adserver)\d*\.|doubleclick\.|googlesyndication\.|[?&]zoneid="
_ADVERT_SIZES = {("300", "250"), ("336", "280"), ("300", "600"), ("160", "600"), ("120", "600"), ("970", "250")}
_BOXES_AROUND = 3
_HIDING_STYLE = r"(?i)display\s*:\s*none"


def mark_frames(body: Element) -> None:
    """Before they go. The marks have no text, so that they do not bear on the choice of the content."""
    for frame in body.select("iframe:not([hidden], noscript *, ins *)"):
        source = frame.attr("data-src") or frame.attr("src")
        is_shown = not _is_small(frame) and not re.search(_HIDING_STYLE, frame.attr("style") or "")
        if source and is_shown and not re.search(_AD_SERVER, source) and not _is_advert(frame):
            frame.insert_before(Element("span", {_MARK: source, "title": frame.attr("title") or ""}))


def link_embedded(root: Element, tags: set[str]) -> None:
    """Frames, and the pictures of a page that has hardly a word. One without any stays empty."""
    has_posters = "img" in tags and not is_longer(root, _LONGEST_BESIDE_A_POSTER)
    if not (has_posters or "iframe" in tags) or not is_longer(root, 0):
        return
    for mark in root.select(f"[{_MARK}]:not(a *)"):
        _link(mark, mark.attr(_MARK) or "", mark.attr("title"))
    posters = [each for each in root.select("img:not(a *, h1 *)") if _is_poster(each)] if has_posters else []
    for picture in posters if len(posters) <= _MOST_POSTERS else ():
        _link(picture, _source(picture), picture.attr("alt"))


def _link(element: Element, source: str, label: str | None) -> None:
    label = one_line(label or "", _LONGEST_LABEL)
    if not source.lstrip().lower().startswith(("about:", "data:", "javascript:", "blob:")):
        link = Element("a", {"href": source}, [Text(label if useful_link_text(label) else _UNNAMED)])
        element.replace_with(Element("p", None, [link]))


def _is_poster(picture: Element) -> bool:
    names = f"{_source(picture).rpartition('/')[2]} {picture.attr('class')}".replace("lazyload", "")
    if not re.search(_PHOTO, _source(picture)) or _is_small(picture) or re.search(_DECORATION, names):
        return False
    return not _is_advert(picture) and not re.search(_SLIDES, _names_around(picture))


def _is_advert(element: Element) -> bool:
    has_its_size = (element.attr("width"), element.attr("height")) in _ADVERT_SIZES and element.tag == "iframe"
    return has_its_size or bool(re.search(_ADVERT, _names_around(element)))


def _names_around(element: Element) -> str:
    """The classes of the page and of its post tell nothing of one picture."""
    around = (each for each in islice(element.ancestors, _BOXES_AROUND) if isinstance(each, Element))
    boxes = (each for each in (element, *around) if each.tag not in ("html", "body", "main", "article"))
    return " ".join(each.attr(name) or "" for each in boxes for name in ("class", "id"))


def _source(picture: Element) -> str:
    """Lazy loading leaves a placeholder in `src`."""
    return picture.attr("data-src") or picture.attr("data-lazy-src") or picture.attr("src") or ""


def _is_small(element: Element) -> bool:
    sizes = ((element.attr(name) or "").removesuffix("px")[:9] for name in ("width", "height"))
    return any(size.isdecimal() and int(size) < _SMALLEST for size in sizes)
