"""Takes out of a book what its readers are not shown."""

import re
from contextlib import suppress

from crawler.formats.office.limits import MAX_TREE
from crawler.formats.office.package import Package, drop

_HIDDEN = re.compile(rb"\shidden\s*=")


def scrub_epub(package: Package) -> None:
    """anydoc knows `display: none`, but not the attribute `hidden`."""
    for name in package:
        if name.lower().endswith(("html", ".htm")) and _HIDDEN.search(package.beginning(name, MAX_TREE)):
            with suppress(SyntaxError):  # anydoc reads many a chapter that is not well-formed
                drop(package.xml(name).findall(".//*[@hidden]"))
