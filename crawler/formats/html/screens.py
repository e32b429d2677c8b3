"""The classes by which site builders and CSS frameworks show a block on some screens only."""

import re
from enum import Enum
from functools import lru_cache


class Shown(Enum):
    ALWAYS = 0  # or on wide screens, which is the copy that is read
    ON_SMALL_SCREENS = 1
    NEVER = 2


_EVERY_SCREEN = ({"desktop", "tablet", "mobile"}, {"desktop", "tablet", "phone"}, {"lg", "md", "sm", "xs"})
_HIDES = re.compile(r"(?:^|[-_])(?:hidden|hide|no)[-_](?:on[-_])?(desktop|tablet|mobile|phone|lg|md|sm|xs)$")
MAY_HIDE = re.compile(r"hid|none|only|visible|no[-_]")  # a class without any of these is always shown
_SMALL_ONLY = re.compile(
    r"(?:sm|md|lg|xl):hidden|d-(?:sm|md|lg|xl)-none|visible-(?:xs|phone)(?:-\w+)?|(?:mobile-only|only-mobile)"
    r"|show-for-small-only"
)
_SHOWS_AGAIN = re.compile(
    r"\S+:!?(?:block|flex|grid|inline|table|contents)\S*|d-\w+-(?:block|flex|grid|inline|table)\S*"
)


@lru_cache(maxsize=4096)
def shown(classes: str) -> Shown:
    names = classes.split()
    hidden_on = {found[1] for name in names if (found := _HIDES.search(name))}
    if any(screens <= hidden_on for screens in _EVERY_SCREEN):
        return Shown.NEVER
    if ("hidden" in names or "d-none" in names) and not any(map(_SHOWS_AGAIN.fullmatch, names)):
        return Shown.NEVER
    if "desktop" in hidden_on or "lg" in hidden_on or any(map(_SMALL_ONLY.fullmatch, names)):
        return Shown.ON_SMALL_SCREENS
    return Shown.ALWAYS
