"""The one decision on which URLs a command leaves out. It serves links, lists, redirects and known URLs."""

import re
from urllib.parse import unquote

from crawler.config.plan import Plan
from crawler.core.model import Skip, State, Task, Why, digest, url_id
from crawler.core.scope import Scope, site_of
from crawler.core.urls import origin_of
from crawler.formats.registry import named_file

_STORAGE_QUERY = re.compile(r"[?&](?:(?:x-\w+-)?signature|sig|response-content-disposition|rscd)=", re.IGNORECASE)
_OUT_OF_SCOPE = Skip(State.EXCLUDED, Why.SCOPE.value)
_NOT_INCLUDED = Skip(State.EXCLUDED, Why.INCLUDE.value)
_BY_SPIDER = Skip(State.EXCLUDED, Why.SPIDER.value)
_TOO_LONG = Skip(State.LIMITED, Why.LENGTH.value)
_TOO_DEEP = Skip(State.LIMITED, Why.DEPTH.value)


def reason_to_skip(plan: Plan, url: str, depth: int, finder: str | None = None) -> Skip | None:
    """`finder` is the URL that links or redirects to it.

    Nothing but the arguments counts, so a later command can decide again for every stored URL.
    """
    rules, in_scope = plan.rules, plan.scope.follows(url)
    if not in_scope and not (finder and _is_on_file_host(plan, url, finder)):
        return _OUT_OF_SCOPE
    if pattern := rules.excluding(url):
        return Skip(State.EXCLUDED, f"{Why.EXCLUDE}: {pattern}")
    is_included = depth == 0 or not in_scope or rules.includes(url)
    if not is_included and not (finder and named_file(url) and _leads_to_files(plan, finder)):
        return _NOT_INCLUDED
    return _unfit(plan, url, depth)


def _unfit(plan: Plan, url: str, depth: int) -> Skip | None:
    """For a URL that the scope and the site's rules take."""
    if extension := plan.formats.unread_extension(url):
        return Skip(State.EXCLUDED, f"{Why.TYPE}: {extension}")
    if plan.spider_follows and depth > 0 and not plan.spider_follows(url):
        return _BY_SPIDER
    if len(url) > plan.most_url_length:
        return _TOO_LONG
    return _TOO_DEEP if depth > plan.most_depth else None


def may_be_linked_file(plan: Plan, url: str, skip: Skip) -> bool:
    """Whether a link from the right page would lift the skip."""
    return bool(named_file(url)) if skip is _NOT_INCLUDED else skip is _OUT_OF_SCOPE and plan.rules.is_file_host(url)


def _leads_to_files(plan: Plan, finder: str) -> bool:
    return plan.rules.includes(finder) or bool(named_file(finder))


def _is_on_file_host(plan: Plan, url: str, finder: str) -> bool:
    if not plan.rules.is_file_host(url):
        return False
    is_redirect_there = not plan.scope.follows(finder)
    return is_redirect_there or (plan.rules.is_file_host(url, finder) and _leads_to_files(plan, finder))


def signature(plan: Plan) -> int | None:
    """A digest of all that `reason_to_skip` and `Plan.reading_of` read. None if that includes code of the user's."""
    if plan.spider_follows or type(plan.scope).__module__ != Scope.__module__:
        return None
    sites = sorted({site_of(seed.url) for seed in plan.seeds})
    formats = [each.name for each in plan.formats.files]
    reach = (type(plan.scope).__name__, sites, formats, plan.most_url_length, plan.most_depth, plan.rules.reach())
    return digest(repr((reach, plan.extractor, plan.pipelines, plan.rules.selectors())))


def is_hosted_file(plan: Plan, task: Task, target: str, *, temporary: bool) -> bool:
    """Whether a site's own address of a file redirects to where the file is stored, on another site."""
    if site_of(target) == site_of(task.url) or plan.formats.unread_extension(target):
        return False
    # A revisit comes here before the strategy that took the target as a URL of its own.
    was_taken = plan.strategies.include_language and task.target == url_id(target)
    is_taken = plan.scope.follows(target) and (was_taken or plan.strategies.admits(target, bool(task.vouched)))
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
