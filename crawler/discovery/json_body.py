"""JSON as PHP programs send it, with notices before it or a cache's comment after it."""

import json
import re
from typing import Any, TypeVar

T = TypeVar("T", list[Any], dict[str, Any])

_STARTS = {list: re.compile(r'\[\s*\{\s*"|(?<![ -~])\[\s*\](?!\w)'), dict: re.compile(r'\{\s*"')}


def read_json(body: bytes, kind: type[T]) -> T | None:
    """The first object, or the first list of objects."""
    text = body.decode(errors="replace")
    start = _STARTS[kind].search(text)
    try:
        return json.JSONDecoder().raw_decode(text, start.start())[0] if start else None
    except (ValueError, RecursionError):
        return None
