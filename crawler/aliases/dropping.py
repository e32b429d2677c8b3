"""Whether a twin's answer may take the place of a request."""

from crawler.core.model import Omission, Task
from crawler.core.urls import port_of
from crawler.store.answers import UrlRow

_LEFT_OUT_FOR_ITS_NAME = (Omission.OTHER_LANGUAGE, Omission.NOINDEX, Omission.DROPPED)


def is_presumed(task: Task) -> bool:
    """It was dropped before, and has never answered itself."""
    return task.target is not None and task.checked is None


def stands_in(twin: UrlRow, task: Task, *, keeps_pages: bool) -> bool:
    """Never an error or redirect, a page left out only because of its name, or one for another document.

    `keeps_pages` is whether the task's own name keeps pages.
    """
    left_out = twin.reason in _LEFT_OUT_FOR_ITS_NAME or (twin.reason == Omission.SUBDOMAIN and keeps_pages)
    is_known_to_differ = task.content is not None and task.document not in (None, twin.document)
    return twin.shape is not None and not left_out and not is_known_to_differ


def may_be_put_off(task: Task, twin: UrlRow, asked_after: float) -> bool:
    """A new URL, once. After that only while its own last answer agreed with the twin's, and is recent."""
    if task.checked is None:
        return not is_presumed(task)
    if task.target is not None:
        agreed = task.target == twin.id
    else:
        agreed = task.shape == twin.shape and (not task.content or task.document == twin.document)
    return agreed and task.checked > asked_after


def is_same_service(name: str, other: str) -> bool:
    """Another port is another server, but HTTP and HTTPS on their own ports count as one."""
    ports = {port_of(name), port_of(other)}
    return len(ports) == 1 or ports == {80, 443}
