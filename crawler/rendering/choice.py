"""What to do with a page that has scripts."""

from enum import Enum, auto


class Choice(Enum):
    PLAIN = auto()  # read it as it was served
    BY_KIND = auto()  # as samples of its kind say
    AGAIN = auto()  # it was rendered last time, and stays so while that adds something
    RENDER = auto()
    REFUSE = auto()  # it cannot be read, and what is known of it stays


def choose(mode: str, *, has_browser: bool, shell: bool, route: bool, was_rendered: bool, own_site: bool) -> Choice:
    """`mode` is the site's `render` rule. `own_site` is false on the open web, where samples would cost too much."""
    if mode == "never":
        return _without_browser(needs_it=shell or (route and was_rendered))
    is_due = shell or mode == "always"
    if not has_browser:
        return _without_browser(needs_it=is_due or was_rendered)
    if is_due or (route and own_site):
        return Choice.RENDER
    if was_rendered:
        return Choice.AGAIN
    return Choice.BY_KIND if own_site else Choice.PLAIN


def _without_browser(*, needs_it: bool) -> Choice:
    return Choice.REFUSE if needs_it else Choice.PLAIN
