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
        return Choice.REFUSE if shell or (route and was_rendered) else Choice.PLAIN
    if not has_browser:
        return Choice.REFUSE if shell or was_rendered or mode == "always" else Choice.PLAIN
    if shell or mode == "always" or (route and own_site):
        return Choice.RENDER
    if was_rendered:
        return Choice.AGAIN
    return Choice.BY_KIND if own_site else Choice.PLAIN
