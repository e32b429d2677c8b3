"""The labels and copies that a publisher's template strews through an article."""

import re

_CREDIT = r"(?:Photo|Image|Picture|Credit|Foto|Φωτο|Φωτογραφία)s?(?: credit)?:"
_PART_OF_DATE = (
    r"(?:\d++(?:st|nd|rd|th)?|[ap]m|at|(?-i:[A-Z]{2,3}T|UTC)"
    r"|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6}+)"
)
_AGENCY = r"(?:AP|AFP|EPA|Reuters|Getty Images|Associated Press|Eurokinissi|ΑΠΕ-ΜΠΕ)"
_SIGN_OF_CREDIT = re.compile(rf"©|\b{_CREDIT}|\b{_AGENCY}\b", re.IGNORECASE)
_CREDIT_WORDS = 3
_LINE = re.compile(
    r"\n\n *(?:"
    r"advert(?:isement)?|sponsored links|(?:story |article )?continu\w+ (?:reading )?below|διαφήμιση|reklamo"
    r"|(?:image|photo|slide) \d+ of (?:/ )?\d+|caption\n\nclose|enlarge image"
    rf"|(?:first )?(?:published|posted)(?: on)?:? (?:{_PART_OF_DATE}[ ,./:-]*+){{3,12}}"
    rf"|\(?{_CREDIT} *©[^\n]{{0,80}}"
    rf"|{_CREDIT} [^\n\d]{{0,50}}[,/] {_AGENCY}"
    r")(?=\n\n)",
    re.IGNORECASE,
)
_CREDIT_IN_BRACKETS = re.compile(rf" \({_CREDIT} [^()\n\d]{{1,40}}\)(?=\n)")
_SHORTENED = re.compile(r"\n\n *([^\n]{40,400}?) ?(?:\.\.\.|…) ?(?:more)?(?=\n\n)")
_NEAR = 2000  # characters


def without_fillers(markdown: str) -> str:
    """The place of an advertisement, a dateline, a gallery's controls, a credit, and a caption's shortened copy."""
    markdown = _CREDIT_IN_BRACKETS.sub("", _LINE.sub("", markdown))
    may_be_cut = any(end in markdown for end in ("...\n", "…\n", "more\n"))
    return _SHORTENED.sub(_unless_copy, markdown) if may_be_cut else markdown


def is_credit(caption: str) -> bool:
    """A bare name is none: it may be that of the person in the picture."""
    is_short = len(caption.split()) <= _CREDIT_WORDS and not any(map(str.isdigit, caption))
    return is_short and _SIGN_OF_CREDIT.search(caption) is not None


def _unless_copy(found: re.Match[str]) -> str:
    return "" if found[1] in found.string[max(found.start() - _NEAR, 0) : found.start()] else found[0]
