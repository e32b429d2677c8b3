"""Takes deleted and hidden text out of RTF, and reads its title and dates."""

import re

import anydoc

from crawler.formats.office.inlines import raised

_TOKEN = re.compile(rb"\\([a-zA-Z]+)(-?\d+)? ?|\\'..|\\.|[{}]|[^\\{}]+", re.DOTALL)
_NEEDS_WORK = re.compile(rb"\\(?:deleted|v|mvf|super)(?![a-zA-Z])")
_HIDING = frozenset({b"deleted", b"v", b"mvf"})  # deleted, hidden, moved away
_RAISED = b"super"
_LOWERING = (b"nosupersub", b"sub")
_SWITCHES = _HIDING | {_RAISED, *_LOWERING, b"plain"}
_NUMBER = re.compile(rb"[\d\s,+-]{1,20}")
_CHARACTERS = frozenset(
    b"u tab line bullet emdash endash lquote rquote ldblquote rdblquote emspace enspace qmspace".split()
)
_TITLE = re.compile(rb"\{\\title(?![a-zA-Z])((?:[^{}\\]|\\.|\{[^{}]*\})*+)\}", re.DOTALL)
_TEXT_BOX = re.compile(rb"\{\\shptxt(?![a-zA-Z])")
_PROLOGUE = re.compile(rb"\\(?:ansicpg|uc)\d+")


def scrub_rtf(body: bytes) -> bytes:
    """Only the characters go. Groups and the marks of paragraphs and cells stay, so that tables keep their shape."""
    body = _TEXT_BOX.sub(rb"\g<0>\\par ", body)  # or its words would run into those before it
    if not _NEEDS_WORK.search(body):
        return body
    kept: list[bytes] = []
    on: frozenset[bytes] = frozenset()
    outer: list[frozenset[bytes]] = []
    at = 0
    while token := _TOKEN.match(body, at):
        word, at = token[1], token.end()
        if token[0] == b"{":
            outer.append(on)
        elif token[0] == b"}":
            on = outer.pop() if outer else on
        elif word == b"bin":
            at += max(int(token[2] or 0), 0)  # raw bytes of a picture
            continue
        elif word in _SWITCHES:
            on = _switched(on, word, token[2])
        elif on & _HIDING and _is_character(token):
            continue
        elif _RAISED in on and _NUMBER.fullmatch(token[0]):
            kept.append(_in_raised_signs(token[0]))
            continue
        kept.append(token[0].rstrip() + b" " if word and on else token[0])
    return b"".join(kept)


def _switched(on: frozenset[bytes], word: bytes, number: bytes | None) -> frozenset[bytes]:
    if word == b"plain":
        return frozenset()
    if word in _LOWERING:
        return on - {_RAISED}
    return on - {word} if number == b"0" else on | {word}


def _is_character(token: re.Match[bytes]) -> bool:
    return token[0] != b"\\*" and (not token[1] or token[1] in _CHARACTERS)


def _in_raised_signs(number: bytes) -> bytes:
    signs = raised(number.translate(None, b"\r\n").decode())
    return b"{\\uc0%b}" % b"".join(b"\\u%d " % ord(sign) for sign in signs)


def rtf_title(body: bytes) -> str:
    """Read as a document of its own, with the file's code page."""
    if not (titles := _TITLE.findall(body, 0, 2**20)):
        return ""
    prologue = b"".join(_PROLOGUE.findall(body, 0, 200))
    # Where it stands twice, the second is in Unicode.
    blocks = anydoc.to_document(b"{\\rtf1%b {}%b\\par}" % (prologue, titles[-1].lstrip()), "rtf").blocks
    return "".join(inline.text or "" for block in blocks for inline in block.content or ())


def rtf_date(body: bytes, name: bytes) -> str:
    found = re.search(rb"\{\\%b\\yr(\d{4})\\mo(\d+)\\dy(\d+)(?:\\hr(\d+)\\min(\d+))?" % name, body[: 2**20])
    return "{}-{:02}-{:02}T{:02}:{:02}".format(*(int(part or 0) for part in found.groups())) if found else ""
