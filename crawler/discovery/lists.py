"""What the answer for a sitemap, a feed or a page of an API means.

A list that fails is asked again by every crawl, and for a month it still lists what it listed last.
"""

import re
import time
from collections import Counter

from crawler.config.plan import Plan
from crawler.core.model import Content, Offer, Role, State, digest, url_id
from crawler.core.recent import Recent
from crawler.core.urls import host_of, normalize, origin_of
from crawler.discovery.entries import Coverage, Entry, Sitemap
from crawler.discovery.finding import ListFinder
from crawler.discovery.missing_pages import MissingPages
from crawler.discovery.postbacks import has_postback_pager
from crawler.frontier.admission import HOME_IN_LANGUAGE, Admission
from crawler.frontier.workbench import Job
from crawler.frontier.write_buffer import WriteBuffer
from crawler.store import answers, frontier, lists, mirrors
from crawler.store.batch import Answer
from crawler.store.listings import Listing, merge_listing

_MOST_NESTING = 10  # indexes and redirects above a sitemap
_MOST_OLDER_PAGES = 100  # of recent news, in one crawl
_MOST_OTHER_HOSTS = 3  # that are named for one sitemap
_MOST_POSTBACK_PAGERS = 5  # that are named in a run
_NAMED_LIKE_A_LIST = re.compile(r"sitemap|feed|rss|atom|\.xml", re.IGNORECASE)


def failure_state(role: int, *, worked_lately: bool, gone: bool, is_page: bool) -> State:
    """Where a list stands that gave no list. Only what was promised, or was replaced by a page, is a failure."""
    if role == Role.SITEMAP:
        return State.GONE if gone and not worked_lately else State.FAILED
    return State.FAILED if worked_lately and is_page else State.SKIPPED


def may_lead_away(role: int, target: str) -> bool:
    """A sitemap may be kept on a CDN. But a guess at a site that has moved leads to anything."""
    return role == Role.SITEMAP or (role == Role.GUESS and bool(_NAMED_LIKE_A_LIST.search(target)))


class Lists:
    def __init__(self, plan: Plan, buffer: WriteBuffer, admission: Admission) -> None:
        self._plan, self._buffer, self._admission = plan, buffer, admission
        self.finder = ListFinder(plan, buffer, admission)
        self.formats = plan.formats
        self._missing_pages = MissingPages(buffer)
        self._api_pages = Recent[int, bool](10_000)
        self._with_postbacks: set[str] = set()
        self._catching_up: dict[int, tuple[float, int]] = {}  # by older page of news: back to when, and its number

    def read(self, job: Job, sitemap: Sitemap, body_hash: int = 0) -> None:
        task, is_api = job.task, job.task.role == Role.API
        links = dict.fromkeys(self._list_pages(job, sitemap), "")
        for entry in sitemap.sitemaps if not is_api or self._is_progress(job, body_hash) else ():
            # robots.txt may name a sitemap on any host, and that one may name others on its own.
            if self._is_near(job, entry.url):
                role, hops = (Role.API, 1) if is_api else (Role.SITEMAP, task.hops + 1)
                links[self._follow(job, entry.url, role, hops)] = ""
        links.pop(0, None)
        if sitemap.coverage is Coverage.RECENT:
            self._catch_up(job, sitemap)
        elif is_api:
            if not (sitemap.pages or task.hops):
                self.finder.found_no_posts(job.queue, task.url)
        else:
            self._name_other_hosts(job, sitemap)
            if sitemap.pages and not any(entry.modified for entry in sitemap.pages):
                self.finder.found_no_dates(job.queue, task.url)
        self._buffer.batch(job.queue).links(task, links)
        self._finish(job, Answer())

    def redirected(self, job: Job, url: str) -> None:
        task, target = job.task, 0
        if self._is_near(job, url) or may_lead_away(task.role, url):
            target = self._follow(job, url, Role(task.role), task.hops + 1)
        if task.id in self._catching_up:
            self._catching_up[target] = self._catching_up.pop(task.id)
        self._buffer.batch(job.queue).links(task, {target: ""} if target else {})
        self._finish(job, Answer(State.SKIPPED, lists.REDIRECT))

    def absent(self, job: Job, reason: str, page: Content | None = None, *, gone: bool = False) -> None:
        """No list is here. If a `page` came where nothing should be, it is the site's way to say so."""
        task, queue = job.task, job.queue
        if task.role == Role.GUESS:
            self._missing_pages.learn(job, page)
        task.attempts += 1
        worked_lately = self._worked_lately(job)
        state = failure_state(task.role, worked_lately=worked_lately, gone=gone, is_page=page is not None)
        if task.role == Role.API:
            self.finder.found_no_posts(queue, task.url)
        if not worked_lately:
            self._buffer.batch(queue).links(task, {})
            if task.role == Role.API:
                self.finder.found_api_closed(queue, task.url)
        elif state == State.SKIPPED and not task.hops and self._plan.scope.is_start_site(task.url):
            what = f"The API of {host_of(task.url)}" if task.role == Role.API else task.url
            self._note(f"{what} has stopped answering ({reason}); each crawl asks again")
        if worked_lately or state == State.FAILED:
            self._buffer.batch(queue).unanswered(task, state, reason)
            self._buffer.done(job)
        else:
            self._finish(job, Answer(state, reason))

    def _list_pages(self, job: Job, sitemap: Sitemap) -> list[int]:
        queue, ids = job.queue, []
        in_library = sitemap.coverage is Coverage.LIBRARY
        state = State.UNLINKED if in_library and not self._plan.all_media else State.QUEUED
        vouched = bool(job.task.vouched) or queue.origin.proven == HOME_IN_LANGUAGE
        for entry in sitemap.pages:
            if not entry.if_known:
                self._admission.add_page(queue, Offer(entry.url, origin_of(entry.url), state, 1, vouched=vouched))
            ids.append(id := url_id(entry.url))
            merge_listing(self._buffer.batch(queue).listings, id, _listing(entry, sitemap.coverage))
        if self._buffer.crawl.id > 1:
            self._tell_twins(job, sitemap)
        return ids

    def _tell_twins(self, job: Job, sitemap: Sitemap) -> None:
        """A mirror's URL that never answered has no date to be compared with. Its news is that of its twin."""
        db, dated = self._buffer.db, [entry for entry in sitemap.pages if entry.modified or entry.published]
        names = {origin_of(entry.url) for entry in dated}
        copies = {name for name in names if any(each.saved for each in mirrors.load_sections(db, digest(name)))}
        entries = {url_id(entry.url): entry for entry in dated if origin_of(entry.url) in copies} if copies else {}
        for row in answers.rows_by_id(db, entries).values():
            if row.target and row.checked is None:
                news = _listing(entries[row.id], sitemap.coverage)._replace(is_listed=False, in_library=False)
                merge_listing(self._buffer.batch(job.queue).listings, row.target, news)

    def _catch_up(self, job: Job, news: Sitemap) -> None:
        """More may have happened since the last reading than one page of news holds."""
        since, number = self._catching_up.pop(job.task.id, (job.task.checked or 0, 1))
        if not (since and news.older) or news.reaches_back_to(since) or number >= _MOST_OLDER_PAGES:
            return
        if self._is_near(job, news.older):  # no list names it, so it is forgotten when the crawl ends
            self._catching_up[self._follow(job, news.older, Role(job.task.role), 1)] = since, number + 1

    def _name_other_hosts(self, job: Job, sitemap: Sitemap) -> None:
        """As when a site's sitemap was made on its staging host."""
        pages = (entry.url for entry in sitemap.pages if not self._plan.scope.follows(entry.url))
        children = (entry.url for entry in sitemap.sitemaps if not self._is_near(job, entry.url))
        own, others = job.queue.origin.url, Counter(map(origin_of, (*pages, *children)))
        for other, _ in others.most_common(_MOST_OTHER_HOSTS):
            self._note(f"A sitemap at {own} lists URLs of another host, {other}; they are out of scope")

    def _worked_lately(self, job: Job) -> bool:
        """And is still meant to: robots.txt may have stopped naming it."""
        task, queue = job.task, job.queue
        if (task.checked or 0) < time.time() - lists.HOLD_SECONDS or task.reason == lists.REDIRECT:
            return False
        if task.role == Role.SITEMAP and not task.hops and queue.robots and self._plan.scope.follows(task.url):
            named = {normalize(written, f"{queue.origin.url}/") for written in queue.robots.sitemaps}
            if task.url not in named and task.url not in self._plan.sitemaps:
                return False
        return bool(frontier.link_targets(self._buffer.db, task.id))

    def _is_progress(self, job: Job, body_hash: int) -> bool:
        """An API may promise pages without end, or a cache in front of it ignore their numbers."""
        mark = hash((job.task.url.rpartition("page=")[0] or job.task.url, body_hash))
        is_new = not self._api_pages.get(mark)
        self._api_pages.put(mark, True)
        return is_new

    def note_postback_pager(self, job: Job, html: bytes) -> None:
        """The first few, so that what lies behind them is not lost in silence."""
        path = job.task.url.partition("?")[0]
        if (
            len(self._with_postbacks) < _MOST_POSTBACK_PAGERS
            and path not in self._with_postbacks
            and has_postback_pager(html)
        ):
            self._with_postbacks.add(path)
            self._note(f"{job.task.url} has further pages that only a posted form shows; they were not read")

    def _is_near(self, job: Job, url: str) -> bool:
        return origin_of(url) == job.queue.origin.url or self._plan.scope.follows(url)

    def _follow(self, job: Job, url: str, role: Role, hops: int) -> int:
        if hops > _MOST_NESTING or url.endswith("/robots.txt"):
            return 0
        return self._admission.add_list(job.queue, url, role, hops, vouched=bool(job.task.vouched))

    def _note(self, sentence: str) -> None:
        self._buffer.counts[f"note: {sentence}"] += 1

    def _finish(self, job: Job, answer: Answer) -> None:
        self._buffer.batch(job.queue).answered(job.task, answer)
        self._buffer.done(job)


def _listing(entry: Entry, coverage: Coverage) -> Listing:
    republished = entry.published if coverage is Coverage.RECENT else None
    is_listed, in_library = coverage is Coverage.PUBLISHED, coverage is Coverage.LIBRARY
    return Listing(entry.modified, entry.published, republished, entry.size, is_listed, in_library)
