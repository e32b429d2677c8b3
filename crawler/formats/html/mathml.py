"""MathML to TeX."""

import re

from turbohtml import Element

_DEEPEST = 40
_LAYOUTS = {
    "mfrac": r"\frac{{{1}}}{{{2}}}",
    "mroot": r"\sqrt[{2}]{{{1}}}",
    "msup": "{0}^{{{2}}}",
    "msub": "{0}_{{{2}}}",
    "msubsup": "{0}_{{{2}}}^{{{3}}}",
    "munderover": "{0}_{{{2}}}^{{{3}}}",
    "mover": r"\overset{{{2}}}{{{1}}}",
    "munder": r"\underset{{{2}}}{{{1}}}",
}
_SPECIAL = re.compile(r"[{}%#&_$]")
_INVISIBLE = dict.fromkeys(range(0x2061, 0x2065))  # "times" and "function application"
_ONE_SYMBOL = re.compile(r".|[\d.,]+|\\[a-z]+\{[^{}]*\}|\(.*\)")


def tex_of(math: Element) -> str:
    """The author's own source, if the formula carries it."""
    source = math.select_one("annotation[encoding*=tex i]:not([encoding^=text i])")
    return (source.text if source else math.attr("alttext")) or _tex(math, 0)


def _tex(element: Element, depth: int) -> str:
    tag = element.tag
    if tag in ("annotation", "annotation-xml", "mphantom"):
        return ""
    children = [child for child in element if isinstance(child, Element)]
    if not children or depth > _DEEPEST:
        return _token(tag, element.text)
    return _laid_out(element, [_tex(child, depth + 1) for child in children])


def _laid_out(element: Element, parts: list[str]) -> str:
    tag = element.tag
    if (layout := _LAYOUTS.get(tag)) and len(parts) == 2 + ("3" in layout):
        if tag == "mfrac" and (element.attr("linethickness") or "").rstrip("ptxem") == "0":
            return rf"{{{parts[0]} \atop {parts[1]}}}"
        return layout.format(parts[0] if _ONE_SYMBOL.fullmatch(parts[0]) else f"{{{parts[0]}}}", *parts)
    if tag == "msqrt":
        return rf"\sqrt{{{''.join(parts)}}}"
    if tag == "mfenced":
        opening, closing = element.attr("open", "(") or "", element.attr("close", ")") or ""
        return _token("mo", opening) + (element.attr("separators", ",") or "")[:1].join(parts) + _token("mo", closing)
    if tag == "mtable":
        return r"\begin{matrix}" + r" \\ ".join(parts) + r"\end{matrix}"
    return {"mtr": " & ", "mmultiscripts": r"\,"}.get(tag, "").join(parts)


def _token(tag: str, text: str) -> str:
    written = _SPECIAL.sub(r"\\\g<0>", text.translate(_INVISIBLE).replace("\\", "∖"))
    if tag == "mtext" and written.strip():
        return rf"\text{{{written}}}"
    written = written.strip()
    return rf"\mathrm{{{written}}}" if tag == "mi" and len(written) > 1 and written.isalpha() else written
