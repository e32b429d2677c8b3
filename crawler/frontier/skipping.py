"""The one decision on which URLs a command leaves out. It serves links, lists, redirects and known URLs."""

import re
from urllib.parse import unquote

from crawler.config.plan import Plan
from crawler.core.model import Skip, State, Task, Why, digest
from crawler.core.scope import Scope, site_of
from crawler.core.urls import origin_of
from crawler.formats.registry import named_file

_STORAGE_QUERY = re.compile(r"[?&](?:(?:x-\w+-)?signature|sig|response-content-disposition|rscd)=", re.IGNORECASE)
_OUT_OF_SCOPE = Skip(State.EXCLUDED, Why.SCOPE.value)
_BY_SPIDER = Skip(State.EXCLUDED, Why.SPIDER.value)
_TOO_LONG = Skip(State.LIMITED, Why.LENGTH.value)
_TOO_DEEP = Skip(State.LIMITED, Why.DEPTH.value)


def reason_to_skip(plan: Plan, url: str, depth: int) -> Skip | None:
    """It depends on nothing but its arguments, so a later command can decide again for every stored URL."""
    if not plan.scope.follows(url):
        return _OUT_OF_SCOPE
    if extension := plan.formats.unread_extension(url):
        return Skip(State.EXCLUDED, f"{Why.TYPE}: {extension}")
    if plan.spider_follows and depth > 0 and not plan.spider_follows(url):
        return _BY_SPIDER
    if len(url) > plan.most_url_length:
        return _TOO_LONG
    return _TOO_DEEP if 0 < plan.most_depth < depth else None


def signature(plan: Plan) -> int | None:
    """A digest of all that `reason_to_skip` reads. None if that includes code of the user's."""
    if plan.spider_follows or type(plan.scope).__module__ != Scope.__module__:
        return None
    sites = sorted({site_of(seed.url) for seed in plan.seeds})
    formats = [each.name for each in plan.formats.files]
    return digest(repr((type(plan.scope).__name__, sites, formats, plan.most_url_length, plan.most_depth)))


def is_hosted_file(plan: Plan, task: Task, target: str, *, temporary: bool) -> bool:
    """Whether a site's own address of a file redirects to where the file is stored, on another site."""
    if site_of(target) == site_of(task.url) or plan.formats.unread_extension(target):
        return False
    is_taken = plan.scope.follows(target) and plan.strategies.admits(target, bool(task.vouched))
    if is_taken and (plan.scope.bounded or not temporary):
        return False
    return bool(named_file(task.url) or named_file(target) or _STORAGE_QUERY.search(target))


def is_share_link(url: str, page_url: str) -> bool:
    """Whether the link only hands an address of the page's site to another site: to share, translate or check it."""
    query = url.partition("?")[2]
    if not query or url.startswith(f"{origin_of(page_url)}/"):
        return False
    own = site_of(page_url)
    plain = unquote(query).replace("//www.", "//")
    return site_of(url) != own and (f"//{own}/" in plain or plain.endswith(f"//{own}") or f"//{own}&" in plain)
