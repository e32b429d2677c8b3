"""Finds the element that holds a page's main content, once the chrome is gone.

A page that calls itself an article is cut close. Any other page keeps whatever may belong to it.
"""

import re
from collections import Counter
from itertools import islice

from turbohtml import Element, Text, XPath

from crawler.formats.html.chrome import POST_BODY
from crawler.formats.html.measures import (
    is_longer,
    length,
    link_share,
    linked_length,
    links_to_files,
    unlinked_length,
)
from crawler.formats.html.metadata import Genre
from crawler.formats.html.spares import Spares
from crawler.formats.html.teasers import find_teasers

# The first test only spares most texts the second, which is slow.
_WITH_PROSE = XPath("descendant::text()[string-length() > 25][string-length(normalize-space()) > 25]/..")
_WITHIN_TEXT = frozenset(
    """span b strong i em font u small big code tt q cite mark
    p li ul ol dl dd dt blockquote pre td th tr tbody table""".split()  # noqa: SIM905
)
_NOT_PROSE = "a[href], h1, h2, h3, h4, h5, h6, label"
_SUBHEADING = ":is(h2, h3, h4, h5, h6):not(:has(a[href]))"
_MAIN = "main, [role=main]"
_BODY_NAME = re.compile(r"(?:article|post|story|entry)[-_]*(?:body|content|text)(?:\s|$)", re.IGNORECASE)
_NAMED_LEAD = ".lead, [class*=standfirst], [class*=excerpt], [class*=subtitle]"
_LEAD = f"p, {_NAMED_LEAD}"
_SHORTEST_LEAD = 30  # characters
_FARTHEST_LEAD = 200  # nodes after the headline
_ENOUGH_PROSE = 300  # characters; with less, nothing can be told from where the prose is
_LEAST_GAIN = 0.4  # what a wider element must add to the prose found so far
_FEW_ENTRIES = 3
_MOST_SHED = 3000  # characters in links, or a tenth as many outside them


def content_scope(body: Element, marks: list[Element]) -> Element:
    """The page's main landmark, if it has one with text."""
    mains = [mark for mark in marks if mark.matches(_MAIN)]
    if mains and all(mains[0] in each.ancestors for each in mains[1:]) and any(mains[0].stripped_strings):
        return mains[0]
    return body


def main_content(
    scope: Element, marks: list[Element], headline: Element | None, genre: Genre, spares: Spares
) -> Element:
    is_article = genre.is_article and not genre.is_forum
    if not genre.is_forum and (body := _post_body(scope, marks, genre)):
        return body
    if not is_article and scope.tag != "body":
        return scope
    if not is_article and headline and headline.closest("body"):
        return _without_outer_links(_path(headline, scope))
    prose = _prose_by_container(scope)
    if prose.total() < _ENOUGH_PROSE:
        return scope
    path = _path(max(prose, key=prose.__getitem__), scope)
    if not is_article:
        return _without_outer_links(path)
    root = _article_body(path) or _widen(_within_article(path), prose)
    for box in find_teasers(root):
        spares.set_aside(box)
    return root


def _post_body(scope: Element, marks: list[Element], genre: Genre) -> Element | None:
    bodies = [mark for mark in marks if mark.matches(POST_BODY) and mark.closest("body")]
    # Templates for pages may put much beside the body; those for blog posts do not.
    least_share = 0 if genre.is_post else 0.2 if genre.is_article else 0.5
    return bodies[0] if len(bodies) == 1 and length(bodies[0]) > length(scope) * least_share else None


def with_opening(root: Element, headline: Element | None) -> Element:
    """Where the headline stands outside the content that was found, the author's first words may do so too."""
    if not headline or not headline.closest("body") or root == headline or root in headline.ancestors:
        return root
    above = set(root.ancestors)
    whole = next((each for each in headline.ancestors if each in above), None)
    if not isinstance(whole, Element):
        return root
    if not root.matches(POST_BODY) and whole.tag != "body":
        return whole
    return with_leads(root, headline)


def with_leads(root: Element, headline: Element | None) -> Element:
    is_apart = headline and headline.closest("body") and root not in headline.ancestors
    for place, lead in enumerate(_leads(root, headline) if headline and is_apart else ()):
        root.insert(place, lead)
    return root


def _leads(root: Element, headline: Element) -> list[Element]:
    """The paragraphs between the headline and the body of a text."""
    found: list[Element] = []
    for node in islice(headline.following, _FARTHEST_LEAD):
        if node == root:
            return found
        if isinstance(node, Element) and node.matches(_LEAD) and not (found and found[-1] in node.ancestors):
            line = node.text.strip()
            is_sentence = len(line) >= _SHORTEST_LEAD and (
                node.tag != "p" or line[-1] in ".!?;…。»”" or node.matches(_NAMED_LEAD)
            )
            if is_sentence and link_share(node) < 0.5 and node not in root.ancestors:
                found.append(node)
    return []


def _without_outer_links(path: list[Element]) -> Element:
    """Sheds outer layers for as long as they hold next to nothing but a few links."""
    whole = path[-1]
    for element in reversed(path[1:-1]):
        if not _can_shed(whole, element):
            break
        whole = element
    return whole


def _can_shed(outer: Element, inner: Element) -> bool:
    """Text outside links weighs ten times more. The longest of several like entries does not stand for them all."""
    if _is_headed(inner):
        return False
    needed, alike, names = 0, 1, inner.attr("class")
    for part in outer:
        if isinstance(part, Text) and part.data.strip():
            return False
        if isinstance(part, Element) and part != inner and any(part.stripped_strings):
            needed += 10 * length(part) - 9 * linked_length(part)
            alike += bool(names) and part.attr("class") == names and unlinked_length(part) > 0
            if needed > _MOST_SHED or alike >= _FEW_ENTRIES or part.tag in _WITHIN_TEXT or links_to_files(part):
                return False
    return is_longer(inner, needed)


def _is_headed(element: Element) -> bool:
    """A heading stands right above it. Apart from what it heads, it would say nothing."""
    above = next((each for each in element.previous_siblings if isinstance(each, Element) and each.text.strip()), None)
    return above is not None and above.matches(_SUBHEADING)


def _article_body(path: list[Element]) -> Element | None:
    bodies = path[-1].select("[itemprop~=articleBody]")
    return bodies[0] if len(bodies) == 1 and bodies[0] in path else None


def _prose_by_container(scope: Element) -> Counter[Element]:
    """Characters in sentences, for each element whose children are paragraphs, lists or tables."""
    prose: Counter[Element] = Counter()
    found = _WITH_PROSE(scope)
    for element in found if isinstance(found, list) else ():
        if not isinstance(element, Element) or element.closest(_NOT_PROSE):
            continue
        size = sum([len(child.data.strip()) for child in element if isinstance(child, Text)])
        while element.tag in _WITHIN_TEXT and element != scope and isinstance(element.parent, Element):
            element = element.parent
        prose[element] += size
    return prose


def _path(element: Element, scope: Element) -> list[Element]:
    path = [element]
    while path[-1] != scope and isinstance(parent := path[-1].parent, Element):
        path.append(parent)
    return path


def _within_article(path: list[Element]) -> list[Element]:
    """Ends the path at the element that the page names as its article, or as that article's body."""
    for index, element in enumerate(path):
        classes = element.attr("class") or ""
        if element.tag == "article" or "articleBody" in (element.attr("itemprop") or ""):
            return path[: index + 1]
        if (
            _BODY_NAME.search(classes)
            and sum(other.attr("class") == classes for other in path[-1].iter_elements(element.tag)) <= 1
        ):
            return path[: index + 1]
    return path


def _widen(path: list[Element], prose: Counter[Element]) -> Element:
    """Climbs from the densest element while that brings much more prose, or more parts of the same make."""
    levels = {element: level for level, element in enumerate(path)}
    gains, alike = [0] * len(path), [0] * len(path)
    makes = {(element.tag, classes) for element in path if (classes := element.attr("class"))}
    for container, size in prose.items():
        branch = [container]
        while branch[-1] not in levels and isinstance(parent := branch[-1].parent, Element):
            branch.append(parent)
        if (level := levels.get(branch[-1])) is not None:
            gains[level] += size
            if len(branch) == 1 or (container.tag, container.attr("class")) in makes:
                alike[level] += size
    best, held, gain = 0, gains[0], 0
    for level in range(1, len(path)):
        gain += gains[level]
        if gains[level] and (alike[level] * 2 > gains[level] or gains[level] > held * _LEAST_GAIN):
            best, held, gain = level, held + gain, 0
    return path[best]
