"""Words as a search would spell them: whole, and in ordinary letters."""

import re
import unicodedata

from crawler.text.characters import printable

_HYPHENS = "-\u2010\xad\ufffe\x02"
_BROKEN_WORD = re.compile(rf"[{_HYPHENS}](?<=[^\W\d_].)\n(?=([^\W\d_]))")
_HYPHEN_AT_END = re.compile(r"[\xad\ufffe\x02](?<=\w.)$", re.MULTILINE)
_LOOKALIKE_IN_GREEK = re.compile("[µ∆](?:(?<=[Ά-ώ].)|(?=[µ∆]?[Ά-ώ]))")
_LIGATURE = re.compile("[\ufb00-\ufb06]")
_SURROGATE = re.compile("[\ud800-\udbff]")
# After a hyphen that stays, and within Chinese or Japanese
_BREAK_WITHOUT_SPACE = re.compile(r"\n(?:(?<=\S[-\u2010]\n)|(?<=[\u3000-\u9fff]\n)(?=[\u3000-\u9fff]))")
_NO_LETTER = re.compile(r"[\W_]+")


def tidy(text: str) -> str:
    """Lines stay, except where a word is broken over two."""
    if _SURROGATE.search(text):
        text = text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "ignore")
    text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\f", "\n")
    if "\n" in text:
        text = _BROKEN_WORD.sub(lambda found: "" if found[1].islower() or found[0][0] == "\xad" else "-", text)
    text = printable(_HYPHEN_AT_END.sub("-", text))
    if not text.isascii():
        text = _LIGATURE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
        text = unicodedata.normalize("NFC", text)
        text = _LOOKALIKE_IN_GREEK.sub(lambda found: "μ" if found[0] == "µ" else "Δ", text)
    return "\n".join([line.rstrip() for line in text.split("\n")]).strip()


def run_on(lines: list[str]) -> str:
    """The lines of a paragraph or a cell as one."""
    text = tidy("\n".join(lines))
    return _BREAK_WITHOUT_SPACE.sub("", text).replace("\n", " ") if len(lines) > 1 else text


def is_broken(line: str) -> bool:
    return len(line) > 1 and line[-1] in _HYPHENS and line[-2].isalpha()


def letters(text: str) -> str:
    """For comparing two settings of the same words."""
    return _NO_LETTER.sub("", unicodedata.normalize("NFKD", text).casefold())
