"""Prepares a book for anydoc, which knows `display: none`, but neither the attribute `hidden` nor raised digits."""

import re
from contextlib import suppress

from crawler.formats.office.limits import MAX_TREE
from crawler.formats.office.package import Package, drop, raise_digits

_NEEDS_WORK = re.compile(rb"\shidden\s*=|<sup[\s>]")


def scrub_epub(package: Package) -> None:
    for name in package:
        if name.lower().endswith(("html", ".htm")) and _NEEDS_WORK.search(package.beginning(name, MAX_TREE)):
            with suppress(SyntaxError):  # anydoc reads many a chapter that is not well-formed
                chapter = package.xml(name)
                drop(chapter.findall(".//*[@hidden]"))
                raise_digits(each for sup in chapter.iter("{*}sup") for each in sup.iter())
