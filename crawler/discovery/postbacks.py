"""Finds ASP.NET's pager, whose further pages have no address: each is the answer to a form that a script posts."""

import re

_SECOND_PAGE = re.compile(rb"__doPostBack\([^<>]{0,600}?(?:Page(?:\$|%24)(?:2|Next)\b|>\s*2\s*<)")


def has_postback_pager(html: bytes) -> bool:
    return _SECOND_PAGE.search(html) is not None
