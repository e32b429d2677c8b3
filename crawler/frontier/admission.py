"""Which of the URLs that are found enter the queue, and which of the queued are still worth a request."""

import re
from collections import Counter
from collections.abc import Callable

from crawler.config.plan import Plan
from crawler.config.seeds import Seed
from crawler.config.strategies import PROBES
from crawler.core.model import Content, Offer, Revisit, Role, State, Task, Vouch, Why, url_id
from crawler.core.recent import Recent
from crawler.core.urls import normalize, origin_of, path_of, without_stale_pair
from crawler.frontier.follow_ups import discovers
from crawler.frontier.link_kinds import link_kind
from crawler.frontier.probing import gets_probe, links_with_code, may_be_own_site
from crawler.frontier.screening import Screening
from crawler.frontier.skipping import is_share_link, may_be_linked_file, reason_to_skip
from crawler.frontier.standing import has_prose, hinted_links, links_away_or_below, links_to_probe
from crawler.frontier.workbench import HostQueue, Job, Workbench
from crawler.frontier.write_buffer import WriteBuffer
from crawler.store import answers, frontier, revisits

USUAL_SITEMAPS = ("sitemap.xml", "wp-sitemap.xml", "sitemap_index.xml")
SITEMAP_DEPTH = -1  # ahead of every page
HOME_IN_LANGUAGE = 2
_LATER_PART = re.compile(r"/?\d+/?|[?&]page=\d+")


class Admission:
    def __init__(self, plan: Plan, buffer: WriteBuffer, workbench: Workbench, screening: Screening) -> None:
        self._plan, self._buffer, self._workbench, self._screening = plan, buffer, workbench, screening
        self._queued = Recent[str, int](20_000)  # links that need no second thought
        self._unfollowed = Recent[str, int](2000)
        self._indexes = Recent[int, Task | None](2000)  # pages without prose, by id, until they lead to the language
        self._if_in_language = Recent[int, Callable[[], None] | None](200)  # by the id of a page that is being read
        self.seeds_at: dict[str, list[Seed]] = {}
        for seed in plan.seeds:
            self.seeds_at.setdefault(origin_of(seed.url), []).append(seed)
        buffer.on_loss = self._queued.clear

    def add_links(
        self,
        queue: HostQueue,
        links: dict[str, str],
        depth: int,
        suspect: int | None = None,
        vouched: bool = False,
        finder: Task | None = None,
    ) -> dict[int, str]:
        """Returns their texts by URL id, also of those that are left out."""
        texts, known, uses = {}, self._queued.get, None
        for url, text in links.items():
            id = known(url)
            if id is None:
                offer = Offer(url, origin_of(url), State.QUEUED, depth, Role.PAGE, 0, suspect, vouched)
                if vouched and offer.origin != queue.origin.url and may_be_own_site(url):
                    offer.vouched = Vouch.LINKED | Vouch.HINTED
                if finder:
                    uses = uses or Counter(links.values())
                    offer.link_kind = link_kind(url, offer.origin, text, is_sole=uses[text] == 1)
                id = self._add_link(queue, offer, finder) if finder else self._offer(queue, offer)
            texts[id] = text
        return texts

    def add_unfollowed(self, queue: HostQueue, reasons: dict[str, str], finder: Task) -> dict[int, str]:
        """Links that are never followed, each with the reason. Returns empty texts by URL id."""
        texts, offers = {}, self._buffer.batch(queue).offers
        for url, reason in reasons.items():
            if (id := self._queued.get(url) or self._unfollowed.get(url)) is None:
                offer = Offer(url, origin_of(url), State.UNFOLLOWED, finder.depth + 1, reason=reason, finder=finder.id)
                frontier.merge_offer(offers, id := url_id(url), offer)
                self._unfollowed.put(url, id)
            texts[id] = ""
        return texts

    def add_page(self, queue: HostQueue, offer: Offer, finder: str | None = None) -> int:
        """Returns the URL's id, or 0 if it is left out. The offer then has the reason."""
        id = self._offer(queue, offer, finder)
        return 0 if offer.reason else id

    def _add_link(self, queue: HostQueue, offer: Offer, finder: Task) -> int:
        offer.finder = finder.id
        if "?" in offer.url:
            offer.url = without_stale_pair(offer.url, finder.url)
            if not self._plan.scope.is_start_site(offer.url) and is_share_link(offer.url, finder.url):
                return next(iter(self.add_unfollowed(queue, {offer.url: Why.SHARE.value}, finder)))
        return self._offer(queue, offer, finder.url)

    def _offer(self, queue: HostQueue, offer: Offer, finder: str | None = None) -> int:
        url = offer.url
        id, offer.vouched = url_id(url), int(offer.vouched)
        if skip := reason_to_skip(self._plan, url, offer.depth, finder):
            if offer.state == State.UNLINKED:  # a wider command must not take it for linked
                offer.reason = skip.reason
                return id
            offer.state, offer.reason = skip
        elif offer.depth > 0 and not self._admits(url, bool(offer.vouched)):
            offer.state = State.DEFERRED
        is_final = skip and skip.state == State.EXCLUDED and not may_be_linked_file(self._plan, url, skip)
        if is_final or (offer.state == State.QUEUED and offer.suspect is None):
            self._queued.put(url, id)
        frontier.merge_offer(self._buffer.batch(queue).offers, id, offer)
        return id

    def _admits(self, url: str, vouched: bool) -> bool:
        """A quick crawl never comes back to what it passes over, so it does not wait for the last strategy."""
        strategies = self._plan.strategies
        if strategies.admits(url, vouched):
            return True
        return vouched and strategies.include_language and not discovers(self._buffer.crawl)

    def add_list(self, queue: HostQueue, url: str, role: Role, hops: int = 0, *, vouched: bool = False) -> int:
        """Queue a sitemap, a feed or a page of an API. It keeps the standing of its site, on whatever name it is."""
        if len(url) > self._plan.most_url_length or self._plan.rules.blocks(url):
            return 0
        offer = Offer(url, origin_of(url), State.QUEUED, SITEMAP_DEPTH, role, hops)
        offer.vouched = int(vouched or queue.origin.proven == HOME_IN_LANGUAGE)
        self._buffer.batch(queue).offers.setdefault(id := url_id(url, role), offer)
        return id

    def wants_all_of(self, queue: HostQueue) -> bool:
        plan, home = self._plan, f"{queue.origin.url}/"
        if not (plan.most_depth > 0 and plan.scope.follows(home)):
            return False
        # A revisit reads the known pages before it comes to the strategy that found them.
        is_in_language = plan.strategies.include_language and queue.origin.proven == HOME_IN_LANGUAGE
        return is_in_language or plan.strategies.admits(home, vouched=False)

    def if_in_language(self, job: Job, step: Callable[[], None]) -> None:
        """Take the step once the page that is being read has turned out to be in the wanted language."""
        if self._plan.strategies.include_language:
            self._if_in_language.put(job.task.id, step)

    def discover_sitemaps(self, job: Job) -> None:
        """Look for a name's sitemaps, once it is clear that the whole of it is wanted."""
        queue, home = job.queue, f"{job.queue.origin.url}/"
        if queue.sitemaps_sought or not self.wants_all_of(queue):
            return
        queue.sitemaps_sought = True
        for written in queue.robots.sitemaps if queue.robots else ():
            if url := normalize(written, home):
                self.add_list(queue, url, Role.SITEMAP)
        # A start URL may be the root of a site that lives in a folder.
        folders = [seed.url for seed in self.seeds_at.get(queue.origin.url, ()) if seed.url.endswith("/")]
        for folder in {home, *folders[:1]}:
            for name in USUAL_SITEMAPS:
                self.add_list(queue, folder + name, Role.GUESS)

    def lets_pass(self, job: Job) -> bool:
        """The last word before a page is requested. If it is no, the job has been dealt with."""
        task, origin = job.task, job.queue.origin
        if not job.is_first_attempt:
            return True
        if self._screening.holds_back(job):
            return False
        job.queue.probing = self.is_probe(job)
        language = self._plan.language or ""
        if job.queue.probing and not task.hops and not gets_probe(language, task.url, origin.probes, task.vouched):
            self._buffer.batch(job.queue).deferred(task)
            self._buffer.done(job)
            return False
        if (task.announced or 0) >= self._buffer.crawl.id and self._buffer.crawl.mode == Revisit.DUE:
            self._add_later_parts(job)
        return True

    def is_probe(self, job: Job) -> bool:
        """Whether only the hope of finding the wanted language leads to this page."""
        return (
            self._plan.strategies.include_language
            and not job.queue.origin.proven
            and job.task.document is None
            and not self._plan.strategies.admits(job.task.url, vouched=False)
        )

    def count_probe(self, job: Job) -> None:
        """For an answer. Dead links are common, and say nothing about a site's language."""
        if self.is_probe(job):
            job.queue.origin.probes += 1
            self._buffer.save_origin(job.queue)

    def note_language(self, job: Job, content: Content, links: dict[str, str], alternates: dict[str, str]) -> bool:
        """Returns whether all of the page's links are vouched for. Those that are so by themselves are offered."""
        wanted, task, origin = self._plan.language, job.task, job.queue.origin
        if wanted is None:
            return False
        if content.language == wanted:
            self._note_proof(job)
            self._vouch_for_indexes(job)
            if step := self._if_in_language.get(task.id):
                self._if_in_language.put(task.id, None)
                step()
            return True
        is_probe = self.is_probe(job)
        if not has_prose(content.text):
            if origin.proven == HOME_IN_LANGUAGE:
                return True
            self._indexes.put(task.id, task)
            if task.depth == 0:
                return True
            if origin.proven:
                self._vouch(job, links_away_or_below(task.url, links), Vouch.LINKED)
        hinted = hinted_links(wanted, links, alternates)
        if origin.proven:  # a flag that leads to the page's translation has no text
            hinted += [url for url in links_with_code(wanted, origin.url, links) if url not in hinted]
        self._vouch(job, hinted[:PROBES], Vouch.HINTED)
        if is_probe:
            self.count_probe(job)
            urls, how = links_to_probe(wanted, task.url, links)
            if how == Vouch.HINTED or origin.probes <= PROBES:
                self._vouch(job, urls, how)
        return False

    def _note_proof(self, job: Job) -> None:
        queue, origin, buffer = job.queue, job.queue.origin, self._buffer
        if origin.proven == HOME_IN_LANGUAGE:
            return
        proven = HOME_IN_LANGUAGE if self._is_front_page(job.task) else 1
        if proven > origin.proven:
            origin.proven = proven
            buffer.save_origin(queue)
            if origin.probes:
                buffer.batch(queue).then(lambda: revisits.queue_after_proof(buffer.db, buffer.crawl, origin.id))
                buffer.commit()
                queue.drained = False

    def _is_front_page(self, task: Task) -> bool:
        """The home page, the page that it redirects to, or one beside it behind a splash page or a frameset."""
        path = path_of(task.url)
        if path == "/" or not task.finder or task.finder != url_id(f"{origin_of(task.url)}/"):
            return path == "/"
        return task.hops > 0 or (path.count("/") == 1 and self._indexes.get(task.finder) is not None)

    def _vouch_for_indexes(self, job: Job) -> None:
        """The site's pages without prose on the way to one in the language are its menus and folders."""
        db, page = self._buffer.db, job.task
        while page.finder and (index := self._indexes.get(page.finder)):
            if origin_of(index.url) != job.queue.origin.url:
                return
            self._indexes.put(index.id, None)
            if self._buffer.has_answer(index.id):
                self._buffer.commit()
            passed_over = revisits.deferred_among(db, frontier.link_targets(db, index.id))
            self._vouch(job, passed_over, Vouch.LINKED, page := index)

    def _vouch(self, job: Job, urls: list[str], how: Vouch, finder: Task | None = None) -> None:
        finder = finder or job.task
        for url in urls:
            self._add_link(job.queue, Offer(url, origin_of(url), State.QUEUED, finder.depth + 1, vouched=how), finder)

    def _add_later_parts(self, job: Job) -> None:
        """A post of several pages is announced under its first."""
        db, task = self._buffer.db, job.task
        for row in answers.rows_by_id(db, frontier.link_targets(db, task.id)).values():
            is_part = row.url.startswith(task.url) and _LATER_PART.fullmatch(row.url, len(task.url))
            if is_part and row.document and row.crawl < self._buffer.crawl.id:
                self.add_page(job.queue, Offer(row.url, job.queue.origin.url, State.QUEUED, row.depth, again=True))
