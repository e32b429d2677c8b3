"""Finds a site's API, sitemap and feeds from its pages, and asks for a feed only where the API leaves a gap."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import partial

from crawler.config.plan import Plan
from crawler.config.strategies import hints_at
from crawler.core.model import Role, State, url_id
from crawler.core.recent import Recent
from crawler.core.urls import origin_of, path_of
from crawler.discovery import mediawiki, wordpress
from crawler.frontier.admission import Admission
from crawler.frontier.workbench import HostQueue, Job
from crawler.frontier.write_buffer import WriteBuffer
from crawler.store import answers

_PAGES_FOR_A_FEED = 3  # fewer name the feed of one post's comments
_MOST_FEEDS = 3
_MOST_COUNTED = 200


@dataclass(slots=True)
class Leads:
    """What one name has shown of its lists in this run."""

    api_roots: set[str] = field(default_factory=set)
    api_types: set[str] | None = None  # the types of post that the API lists, once that is known
    api_is_closed: bool = False
    awaited_posts: int | None = None  # the id of the API's first page, until it has been dealt with
    feeds_by_type: dict[str, str] = field(default_factory=dict)  # where the type's sitemap has no dates
    feeds: list[str] = field(default_factory=list)  # of the site
    _sightings: Counter[str] = field(default_factory=Counter)

    def note_feeds(self, feeds: Sequence[str], *, on_home: bool) -> None:
        for feed in feeds:
            if feed in self._sightings or len(self._sightings) < _MOST_COUNTED:
                self._sightings[feed] += 1
            is_the_sites = on_home or self._sightings[feed] >= _PAGES_FOR_A_FEED
            if is_the_sites and "comment" not in path_of(feed) and feed not in self.feeds:
                self.feeds.append(feed)
        del self.feeds[_MOST_FEEDS:]

    def wanted_feeds(self) -> list[str]:
        covered = self.feeds_by_type if self.api_types is None else self.api_types
        by_type = [feed for name, feed in self.feeds_by_type.items() if name not in covered]
        return by_type + (self.feeds if self.api_is_closed or not self.api_roots else [])


def is_of_section(feed: str, page: str, language: str) -> bool:
    """Whether it is the feed of the page's top folder or of its language, and not of the whole site."""
    top, slash, _ = path_of(page).partition("?")[0][1:].partition("/")
    return hints_at(language, path_of(feed)) or bool(slash and feed.startswith(f"{origin_of(page)}/{top}/"))


class ListFinder:
    def __init__(self, plan: Plan, buffer: WriteBuffer, admission: Admission) -> None:
        self._plan, self._buffer, self._admission = plan, buffer, admission
        self._leads = Recent[int, Leads](5000)
        self._added = Recent[str, bool](10_000)

    def read_page(self, job: Job, api_root: str | None, feeds: Sequence[str], sitemap: str | None) -> None:
        queue, scope = job.queue, self._plan.scope
        on_home = job.task.depth == 0 or path_of(job.task.url) == "/"
        if not any((api_root, feeds, sitemap, on_home)):
            return
        if not self._admission.wants_all_of(queue):
            self._admission.if_in_language(job, partial(self._read_page_in_language, job, api_root, feeds, sitemap))
            return
        leads = self._of(queue)
        if sitemap and scope.follows(sitemap):
            self._add(queue, sitemap, Role.GUESS)
        if api_root:
            self._add_api(queue, leads, api_root)
        if leads.awaited_posts:
            self._look_at_api(leads, leads.awaited_posts)
        if on_home and not leads.api_roots:
            leads.api_types = leads.api_types or set()
        if queue.origin.site is None:  # a mirror's feed tells nothing new
            leads.note_feeds([feed for feed in feeds if scope.keeps_pages(feed)], on_home=on_home)
        self._add_feeds(queue, leads)

    def _read_page_in_language(self, job: Job, api_root: str | None, feeds: Sequence[str], sitemap: str | None) -> None:
        """It may have made its whole site wanted. If not, the feeds of its section are."""
        queue, plan = job.queue, self._plan
        if self._admission.wants_all_of(queue):
            self.read_page(job, api_root, feeds, sitemap)
        elif feeds and queue.origin.site is None and plan.most_depth > 0:
            own = [feed for feed in feeds if is_of_section(feed, job.task.url, plan.language or "")]
            (leads := self._of(queue)).note_feeds(own, on_home=False)
            for feed in leads.feeds:
                self._add(queue, feed, Role.GUESS, vouched=True)

    def read_types(self, queue: HostQueue, names: Collection[str]) -> None:
        leads = self._of(queue)
        leads.api_types = {*(leads.api_types or ()), *names}
        self._add_feeds(queue, leads)

    def found_api_closed(self, queue: HostQueue, url: str) -> None:
        """It has not worked lately either."""
        if wordpress.api_kind(url) == "types":
            self.read_types(queue, ())

    def found_no_posts(self, queue: HostQueue, url: str) -> None:
        """A page of the API has failed, or is empty."""
        if "wp/v2/posts" in url:
            (leads := self._of(queue)).api_is_closed = True
            self._add_feeds(queue, leads)

    def found_no_dates(self, queue: HostQueue, sitemap: str) -> None:
        if found := wordpress.feed_of_edits(sitemap):
            (leads := self._of(queue)).feeds_by_type.update([found])
            self._add_feeds(queue, leads)

    def _of(self, queue: HostQueue) -> Leads:
        if (leads := self._leads.get(queue.origin.id)) is None:
            self._leads.put(queue.origin.id, leads := Leads())
        return leads

    def _add_api(self, queue: HostQueue, leads: Leads, root: str) -> None:
        if root not in leads.api_roots and self._plan.scope.keeps_pages(root):
            leads.api_roots.add(root)
            urls = wordpress.api_urls(root, self._plan.formats)
            leads.awaited_posts = leads.awaited_posts or url_id(urls[0], Role.API)
            for url in urls:
                self._add(queue, url, Role.API)

    def _look_at_api(self, leads: Leads, posts: int) -> None:
        """No answer tells of an API that robots.txt forbids, that fails, or that is closed on another name."""
        if self._buffer.has_answer(posts):
            self._buffer.commit()
        row = answers.url_row(self._buffer.db, posts)
        if row and row.reason:  # while it is queued again, that of the last crawl
            leads.api_is_closed, leads.api_types = True, leads.api_types or set()
        if row and (row.reason or row.state != State.QUEUED):
            leads.awaited_posts = None

    def _add_feeds(self, queue: HostQueue, leads: Leads) -> None:
        for feed in leads.wanted_feeds():
            of_wiki = mediawiki.api_urls(feed)
            for url in of_wiki or [feed]:
                self._add(queue, url, Role.API if of_wiki else Role.GUESS)

    def _add(self, queue: HostQueue, url: str, role: Role, *, vouched: bool = False) -> None:
        if not self._added.get(url):
            self._added.put(url, True)
            self._admission.add_list(queue, url, role, vouched=vouched)
