"""Puts together what a browser would without fetching anything: streamed parts, and shadow roots."""

import re
from collections import defaultdict

from turbohtml import Comment, Document, Element, Node, parse

_OPEN_FRAME = re.compile(r"<iframe\b[^<>]{0,2000}>(?=\s*</noscript)")
_PLACEHOLDERS = ("B:", "P:")  # React's ids for a waiting boundary and for a part of one; "S:" is what fills them


def parse_page(html: str) -> Document:
    document = parse(html, positions=False, allow_declarative_shadow_roots=False)
    # An <iframe/> runs on to the page's end, but a browser with scripts never reads one in <noscript>.
    if any("</noscript" in frame.text for frame in document.select("iframe")):
        document = parse(
            _OPEN_FRAME.sub(r"\g<0></iframe>", html), positions=False, allow_declarative_shadow_roots=False
        )
    _assemble(document, document.select("template"))
    return document


def _assemble(document: Document, templates: list[Element]) -> None:
    parts: dict[str, Element] | None = None
    for template in reversed(templates):  # inner ones first
        name = template.attr("id") or ""
        if template.attr("shadowrootmode") in ("open", "closed"):
            _attach_shadow_root(template)
        elif name[: name.rfind(":") + 1].endswith(_PLACEHOLDERS):
            if parts is None:
                parts = {part.attr("id") or "": part for part in document.select("[id*='S:']")}
            prefix, _, number = name.rpartition(":")
            part = parts.pop(f"{prefix[:-1]}S:{number}", None)
            if part and part != template and part not in template.ancestors:
                _fill(template, part, has_fallback=prefix.endswith("B"))


def _fill(placeholder: Element, part: Element, has_fallback: bool) -> None:
    """The fallback runs up to the comment that closes its boundary."""
    depth = 1
    fallback: list[Node] = []
    for node in placeholder.next_siblings if has_fallback else ():
        if isinstance(node, Comment):
            depth += node.data.startswith("$") - (node.data == "/$")
        if not depth:
            for waiting in fallback:
                waiting.extract()
            break
        fallback.append(node)
    placeholder.replace_with(*part)


def _attach_shadow_root(template: Element) -> None:
    """The host shows the root, and its own children only where a slot takes them."""
    if not isinstance(host := template.parent, Element) or host.tag in ("head", "html"):
        return
    root = Element("div", None, [node for content in list(template) for node in list(content)])
    template.extract()
    slotted = defaultdict(list)
    for child in list(host):
        slotted[(isinstance(child, Element) and child.attr("slot")) or ""].append(child.extract())
    for slot in list(root.iter_elements("slot")):
        slot.tag = "span"
        if children := slotted.pop(slot.attr("name") or "", None):
            slot.clear()
            slot.extend(children)
    host.extend(list(root))
