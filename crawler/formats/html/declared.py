"""The text that a page gives in JSON-LD alone: an article's body, questions and answers, an event, a job."""

import json
import re
from collections.abc import Iterator
from html import unescape

from turbohtml import Element, Text, parse

from crawler.formats.html.inventory import Inventory
from crawler.formats.html.measures import length, unlinked_length
from crawler.formats.html.visibility import remove_invisible

_WHOLE_TEXTS = re.compile(r"\w*(?:Article|Posting|Report)")
_PARTS = re.compile(r"\w*Event|Festival|Question|Answer|Course|Recipe|HowTo(?:Step|Section)?")
_TEXTS = ("articleBody", "text", "description", "responsibilities", "qualifications", "recipeIngredient")
_FACTS = {
    "startDate": "Start",
    "endDate": "End",
    "eventStatus": "Status",
    "location": "Place",
    "jobLocation": "Place",
    "hiringOrganization": "Employer",
    "baseSalary": "Salary",
    "offers": "Price",
    "validThrough": "Until",
}
_OF_A_FACT = (
    *("name", "address", "streetAddress", "postalCode", "addressLocality"),
    *("price", "priceCurrency", "value", "minValue", "maxValue", "currency", "unitText"),
)
_INNER = (
    "itemListElement",
    "item",
    "@graph",
    "mainEntity",
    "acceptedAnswer",
    "suggestedAnswer",
    "subEvent",
    "step",
    "recipeInstructions",
)
_TAG = re.compile(r"</\w+>|<br\b|<p>", re.IGNORECASE)
_VOCABULARY = re.compile(r"^https?://schema\.org/")
_DEEPEST = 12


def add_declared_text(root: Element, scripts: list[str], is_app: bool) -> None:
    """Where that is more than `root` shows. The questions or the event that an app names are not all it has."""
    shown, added = "".join(root.text.split()), Element("div")
    seen: set[str] = set()  # a plugin and the theme may both declare it
    for entity, kind in _entities(list(map(_parsed, scripts)), _DEEPEST):
        if _WHOLE_TEXTS.fullmatch(kind) or (_PARTS.fullmatch(kind) and not is_app):
            blocks = _blocks(entity, kind)
            if (whole := "".join([block.text for block in blocks])) not in seen:
                added.extend([block for block in blocks if "".join(block.text.split()) not in shown])
            if kind != "Answer":  # two questions may have the same
                seen.add(whole)
    if length(added) > unlinked_length(root):
        root.append(added)


def _parsed(script: str) -> object:
    try:
        return json.loads(script, strict=False)  # templates leave line ends in its strings
    except (ValueError, RecursionError):
        return None


def _entities(value: object, depth: int) -> Iterator[tuple[dict[str, object], str]]:
    for each in _listed(value) if depth else ():
        if isinstance(each, list):
            yield from _entities(each, depth - 1)
        elif isinstance(each, dict):
            yield each, _VOCABULARY.sub("", str(next(iter(_listed(each.get("@type"))), "")))
            for name in _INNER:
                yield from _entities(each.get(name), depth - 1)


def _blocks(entity: dict[str, object], kind: str) -> list[Element]:
    """An article's description is a summary for search engines, and no part of it."""
    is_article = kind != "JobPosting" and _WHOLE_TEXTS.fullmatch(kind)
    texts = [each for name in (_TEXTS[:2] if is_article else _TEXTS) for each in _listed(entity.get(name))]
    blocks = [block for text in texts if isinstance(text, str) for block in _markup(text)]
    facts = [f"{label}: {fact}" for name, label in _FACTS.items() if (fact := _fact(entity.get(name), _DEEPEST))]
    blocks += [Element("p", None, [Text(fact)]) for fact in facts]
    name = entity.get("headline") or entity.get("name")
    if isinstance(name, str) and name not in texts and (blocks or kind == "Question"):
        blocks.insert(0, Element("h2", None, [Text(unescape(name))]))
    return blocks


def _fact(value: object, depth: int) -> str:
    if isinstance(value, str | int | float):
        return _VOCABULARY.sub("", unescape(str(value)))
    parts = [value.get(name) for name in _OF_A_FACT] if isinstance(value, dict) else _listed(value)
    return ", ".join(filter(None, (_fact(part, depth - 1) for part in parts))) if depth else ""


def _markup(text: str) -> list[Element]:
    """It may be HTML, escaped HTML, or plain lines."""
    if not _TAG.search(text) and not _TAG.search(text := unescape(text)):
        return [Element("p", None, [Text(line)]) for line in text.splitlines()]
    body = parse(f"<body>{text}").find("body") or Element("body")
    remove_invisible(Inventory(body))
    return [Element("div", None, list(body))]


def _listed(value: object) -> list[object]:
    return value if isinstance(value, list) else [] if value is None else [value]
