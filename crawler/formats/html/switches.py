"""Which hidden elements a visitor can open, as the page's own links, handlers and scripts tell by naming their ids."""

import re
from functools import cached_property

from turbohtml import Element

from crawler.formats.html.inventory import Inventory
from crawler.formats.html.measures import link_share, unlinked_length

_HANDLERS = ("onclick", "onchange", "onmouseover", "href")
_POINTERS = ("href", "data-src", "data-target", "data-mfp-src", "data-featherlight")  # the last ones open lightboxes
_SWITCH = ", ".join([*(f"[{name}]" for name in _HANDLERS[:-1]), "[href^='javascript:']"])
_POINTING = ", ".join([*(f"[{name}^='#']" for name in _POINTERS), "[data-rel]"])
_QUOTED_ID = re.compile(r"""['"]#?([\w.:-]{1,100})(?=['"])""")
_SOUGHT_ID = re.compile(r"""(?:getElementById\(\s*['"]|\(\s*['"]#)([\w.:-]{1,100})['"]""")
_MOSTLY_LINKS = 0.7
_LONGEST_MESSAGE = 200  # characters; a script also names the box for "Thank you" or for an error


class Switches:
    """Looks at the page only when asked. Buttons and scripts count although they have been taken out."""

    def __init__(self, found: Inventory) -> None:
        self._found = found

    def opens(self, panel: Element) -> bool:
        if not (name := panel.attr("id")) or panel.select_one("input, nav") or link_share(panel) >= _MOSTLY_LINKS:
            return False
        return name in self._clicked or (unlinked_length(panel) > _LONGEST_MESSAGE and name in self._scripted)

    @cached_property
    def _clicked(self) -> set[str]:
        controls = [*self._found.body.select(f"{_SWITCH}, {_POINTING}"), *self._found.ever("button", "select")]
        code = " ".join(control.attr(name) or "" for control in controls for name in _HANDLERS)
        pointers = (control.attr(name) or "" for control in controls for name in _POINTERS)
        named = filter(None, (control.attr("data-rel") for control in controls))
        return {*_QUOTED_ID.findall(code), *named, *(pointer[1:] for pointer in pointers if pointer.startswith("#"))}

    @cached_property
    def _scripted(self) -> set[str]:
        scripts = (*self._found.page.iter_elements("script"), *self._found.ever("script"))
        programs = (script.text for script in scripts if "json" not in (script.attr("type") or ""))
        return {name for program in programs for name in _SOUGHT_ID.findall(program)}
