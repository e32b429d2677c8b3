"""Formulas as TeX between dollar signs, and raised or lowered numbers: 10², written plainly, would read as 102."""

import re

from turbohtml import Element, Text

from crawler.formats.html.inventory import Inventory
from crawler.formats.html.mathml import tex_of

# Each holds one formula several times over: for the eye, for screen readers, as a picture.
_TYPESET = ".katex, mjx-container, .MathJax, .mwe-math-element"
_DISPLAYED = "[display=block], .katex-display *, [display=true] *"
_DRAWN_BY_MATHJAX = "[class^=MathJax]"
_RAISED = re.compile(r"[-+−]?\d|[nkxyijN](?:$|[-+−])")  # but not the ending of "3rd"
_DRAWN_NAME = re.compile(r"math|tex\b")
_DRAWN = "img:is(.math, .latex, .tex, .math > *, .math > p > *)[alt]"
# In Markdown, so its backslashes are doubled. A pair of dollar signs counts by Pandoc's rule, which spares prices.
_TEX = re.compile(
    r"`[^`\n]*+`|(\$\$(?:[^$`\n]|\n(?!\n)){1,5000}+\$\$|\$(?!\s)[^$`\n]{1,2000}+(?<!\s)\$(?!\d)"
    r"|\\\\\((?:(?!\\\\[()])[^`\n]){1,2000}+\\\\\)|\\\\\\\[(?:(?!\\\\\\[\[\]])[^`\n]){1,5000}+\\\\\\\])"
)
_OPENS_TEX = re.compile(r"\\\\[(\\]")
_ESCAPED = re.compile(r"\\([\\_*\[\]<])")


def write_formulas(elements: list[Element]) -> None:
    """Writes each <math> and each script of TeX among `elements` into the text."""
    for element in elements:
        if element.tag == "math":
            is_displayed = element.matches(_DISPLAYED)
            tex, place = tex_of(element), element.closest(_TYPESET) or element
        elif element.tag == "script" and (kind := element.attr("type") or "").startswith("math/tex"):
            tex, place, is_displayed = element.text, element, "display" in kind
            while isinstance(drawn := element.previous_sibling, Element) and drawn.matches(_DRAWN_BY_MATHJAX):
                drawn.extract()
        else:
            continue
        if place.parent is not None:
            place.insert_before(_formula(tex, is_displayed))
            place.extract()


def write_drawn_formulas(found: Inventory) -> None:
    """Wikis, blogs and Sphinx draw a formula as a picture, with its source as `alt`."""
    for picture in found.body.select(_DRAWN) if "img" in found.tags and _DRAWN_NAME.search(found.names) else ():
        picture.replace_with(_formula(picture.attr("alt") or "", False))


def mark_heights(elements: list[Element]) -> None:
    """For <sup> and <sub>."""
    for element in elements:
        text = next(element.strings, "")
        if element.tag == "sub":
            before = element.previous_sibling
            if text[:1].isdigit() and isinstance(before, Text) and before.data[-1:].isdigit():
                element.insert_before(Text("_"))
        elif _RAISED.match(text):
            is_note = element.find("a") or element.closest("a[href^='#']")
            is_sum = not is_note and len(text) > 2 and any(sign in text[1:] for sign in "+-−/")
            element.insert_before(Text("[" if is_note else "^(" if is_sum else "^"))
            element.insert_after(Text("]" if is_note else ")" if is_sum else ""))


def unescape_tex(markdown: str) -> str:
    """Escapes would change what a formula says. It still cannot hold a tag or a link."""
    if not _may_have_escaped_tex(markdown):
        return markdown
    paragraphs = markdown.split("\n\n")
    return "\n\n".join([_TEX.sub(_unescaped, each) if _may_have_escaped_tex(each) else each for each in paragraphs])


def _may_have_escaped_tex(markdown: str) -> bool:
    return "\\" in markdown and ("$" in markdown or _OPENS_TEX.search(markdown) is not None)


def _unescaped(found: re.Match[str]) -> str:
    if not found[1] or "](http" in found[1] or "](mailto" in found[1]:
        return found[0]
    return _ESCAPED.sub(lambda sign: r"\lt " if sign[1] == "<" else sign[1], found[1]).replace("](", "] (")


def _formula(tex: str, is_displayed: bool) -> Text:
    tex = " ".join(tex.split()).strip("$ ")
    if tex.startswith(r"{\displaystyle ") and tex.endswith("}"):  # MediaWiki's wrapping
        tex = tex[15:-1].strip()
    return Text("" if not tex else f" $${tex}$$ " if is_displayed else f"${tex}$")
