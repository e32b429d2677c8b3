"""How much text an element holds, and of which kind."""

from turbohtml import Element


def length(element: Element) -> int:
    """Characters, with a run of white space counted as one."""
    return len(" ".join(element.text.split()))


def link_share(element: Element) -> float:
    """The part of the text that stands in links, from 0 to 1."""
    linked = sum(len("".join(link.text.split())) for link in element.iter_elements("a") if link.attr("href"))
    return min(linked / len("".join(element.text.split())), 1.0) if linked else 0.0
