"""Learns each site's frame from all its pages, and takes it out of the text that users get.

What was read is stored whole, so the result depends neither on the order of the crawl nor on when the frame is learnt.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import filterfalse

from crawler.changes.link_lists import LinkLists
from crawler.changes.sidebars import (
    heading_of,
    is_rotation_mark,
    rotating_boxes,
    without_comment_counts,
    without_new_posts,
    without_rotation,
)
from crawler.changes.template import Reread, Template
from crawler.changes.verdicts import is_verdict
from crawler.config.plan import Plan
from crawler.core.model import Content, Crawl, Revisit, digest, url_id
from crawler.core.scope import site_of
from crawler.formats.html.frame import TOO_FEW_PAGES, learn_frame
from crawler.formats.html.margin_record import boxes_beside
from crawler.formats.html.unframing import without_frame
from crawler.store import answers, frames
from crawler.store.answers import UrlRow
from crawler.store.database import Database, chunks
from crawler.store.frames import Frame

_MANY_NEW_PAGES = 50  # with fewer, a quick crawl does not go through all the site's pages again
_MOST_REREAD = 2000  # pages of one site that differ, and as many that do not; they are sample enough


class Frames:
    def __init__(self, db: Database, crawl: Crawl, plan: Plan) -> None:
        self._db, self._crawl, self._plan = db, crawl, plan
        self._stored = cache(lambda site: frames.load_frame(db, digest(site)))
        self._learnt: dict[str, Frame] = {}
        self._revisions: dict[str, list[tuple[int, int]]] = {}
        self._names: defaultdict[str, list[tuple[int, str]]] = defaultdict(list)
        self._start_of = cache(self._start_page)
        self._blocks = cache(self._blocks_of)
        self._widgets = cache(self._widgets_of)
        self._start_margins = cache(self._margins_at_start)
        self._proven = cache(self._proven_blocks)
        self._lists = LinkLists(db)
        self._template = cache(lambda site: Template((self._stored(site) or Frame()).blocks, self._lists))

    def learn(self) -> list[int]:
        """For the sites with new answers. Returns the origins whose frame is now another."""
        news = self._count_new_answers()
        is_full = self._crawl.mode == Revisit.ALL
        whole = {site for site in news if is_full or news[site] >= _MANY_NEW_PAGES or self._is_unknown(site)}
        served = frames.served_contents(self._db, self.origins(whole))
        revisited = self._revisited(self.origins(filter(self._stored, news)))
        for site in news:
            origins = self.origins([site])
            pages = {content for origin in origins for content in served.get(origin, ())} if site in whole else None
            pairs = [pair for origin in origins for pair in revisited[origin]]
            self._revisions[site] = [(old, new) for old, new in pairs if old != new]
            frame = self._learn(site, pages, pairs)
            if frame != self._stored(site):
                frames.save_frame(self._db, digest(site), frame)
                self._learnt[site] = frame
        return self.origins(self._learnt)

    def origins(self, sites: Iterable[str]) -> list[int]:
        return [origin for site in sites for origin, _ in self._names[site]]

    def revisions(self, site: str) -> list[tuple[int, int]]:
        """The old and the new content of each page that differed when the frame was learnt."""
        return self._revisions.get(site, [])

    def bare(self, content: Content, row: UrlRow) -> Content:
        """For telling pages apart: without the earlier frame and without the present one. Unlikely lines count."""
        site, is_start = site_of(row.url), self._is_start(row.url, row.content)
        content = self._template(site).without_filled(content, is_start)
        return _unframed(content, self._blocks(site, with_earlier=True), is_start)

    def bare_pair(self, old: Content, new: Content, row: UrlRow) -> tuple[Content, Content]:
        """For finding edits: with what looks like a stamp or a list of posts, until the site has shown that it is."""
        site, is_start = site_of(row.url), self._is_start(row.url, row.content)
        template, blocks = self._template(site), self._proven(site)
        before, after = (template.without_filled(each, is_start, surely=True) for each in (old, new))
        return template.restored((old, new), (_unframed(before, blocks, is_start), _unframed(after, blocks, is_start)))

    def without_fillings(self, old: Content, new: Content, row: UrlRow, then: float) -> tuple[Content, Content]:
        """Without what the site's template has filled in by itself since then."""
        return self._template(site_of(row.url)).without_fillings(old, new, self._is_start(row.url, row.content), then)

    def without_refills(self, old: Content, new: Content, row: UrlRow, then: float) -> tuple[Content, Content]:
        """Without what the site has put into its boxes by itself since then."""
        site = site_of(row.url)
        if new.id not in self._template(site).regrouped:
            old, new = without_new_posts(old, new, lambda url: frames.margins_if_newer(self._db, url_id(url), then))
        old, new = without_rotation(old, new, self._blocks(site, with_earlier=True), self._start_margins(site))
        return without_comment_counts(old), without_comment_counts(new)

    def own_lines_beside(self, content: Content, row: UrlRow) -> set[str]:
        """What only its sidebars and dialogs say, without the frame and the site's widgets."""
        if not (boxes := boxes_beside(content.text, content.margins)):
            return set()
        widgets = self._widgets(site_of(row.url))
        lines = {line for box in boxes if heading_of(box) not in widgets for line in box.lines.values()}
        return lines.intersection(self.bare(content, row).text.split("\n"))

    def shown(self, pages: Sequence[tuple[str, int]]) -> list[int]:
        """For each URL and what was read there, the id of the content that users get. That is stored here."""
        framed = {content: url for url, content in pages if self._blocks(site_of(url), with_earlier=False)}
        ids, texts = {}, []
        for id, title, whole, text, margins in self._texts(framed) if framed else ():
            blocks = self._blocks(site_of(framed[id]), with_earlier=False)
            if (own := without_frame(text, margins, blocks, is_start_page=self._is_start(framed[id], id))) != whole:
                ids[id] = digest(f"{title}\n{own}", seed=1)  # never the id of something that was read
                texts.append((ids[id], own, id))
        frames.add_texts(self._db, texts)
        return [ids.get(content, content) for _, content in pages]

    def _widgets_of(self, site: str) -> set[str]:
        """The headings of the boxes that the start page has too, with a filling of its own."""
        start = self._start_of(site)
        if not start or not (content := answers.load_content(self._db, start.content)):
            return set()
        own = set(self.bare(content, start).text.split("\n"))
        boxes = boxes_beside(content.text, content.margins)
        return {heading_of(box) for box in boxes if not own.isdisjoint(box.lines.values())}

    def _margins_at_start(self, site: str) -> str | None:
        start = self._start_of(site)
        return "".join(frames.margins_of(self._db, [start.content])) if start and start.content else None

    def _texts(self, urls: dict[int, str]) -> Iterator[tuple[int, str, str, str, str]]:
        """Id, title, text, the text without the places that the template fills, and margins."""
        filled = {id for id, url in urls.items() if self._template(site_of(url)).fills_any}
        for id, title, text, margins in frames.texts_with_margins(self._db, urls.keys() - filled):
            yield id, title, text, text, margins
        for page in filter(None, (answers.load_content(self._db, id) for id in filled)):
            own = self._template(site_of(urls[page.id])).without_filled(page, self._is_start(urls[page.id], page.id))
            yield page.id, page.title, page.text, own.text, page.margins

    def _is_unknown(self, site: str) -> bool:
        return not (frame := self._stored(site)) or TOO_FEW_PAGES in frame.blocks

    def _count_new_answers(self) -> dict[str, int]:
        """By site, for those that have any."""
        unsettled = frames.unsettled_origins(self._db)
        for origin, name in frames.origin_names(self._db) if unsettled else ():
            self._names[site_of(f"{name}/")].append((origin, name))
        news = {site: sum(unsettled.get(origin, 0) for origin, _ in names) for site, names in self._names.items()}
        return {site: count for site, count in news.items() if count}

    def _revisited(self, origins: list[int]) -> defaultdict[int, list[tuple[int, int]]]:
        """The earlier and the new content of each page that was read again, by origin."""
        pairs = defaultdict(list)
        for origin, old, new in frames.revisited_contents(self._db, origins, self._crawl.sweep) if origins else ():
            pairs[origin].append((old, new))
        return pairs

    def _learn(self, site: str, pages: set[int] | None, revisited: list[tuple[int, int]]) -> Frame:
        """`pages` is None if the site as a whole need not be looked at again."""
        start, earlier = self._start_of(site), self._stored(site) or Frame()
        at_start = list(frames.margins_of(self._db, [start.content])) if start and start.content else []

        def learn(contents: Iterable[int]) -> frozenset[int]:
            return learn_frame(frames.margins_of(self._db, sorted(contents)), at_start)

        is_whole, template = pages is not None and 2 * len(revisited) > len(pages), self._template(site)
        if self._revisions[site] or (is_whole and template.fills_any):
            template.learn(
                *self._rereads(revisited, start.content if start else None), self._crawl.sweep, is_whole=is_whole
            )
        blocks = frozenset(filterfalse(is_verdict, earlier.blocks)) if pages is None else learn(pages)
        blocks = template.applied_to(blocks)
        ungrouped = [pair for pair in revisited if pair[1] not in template.regrouped]
        blocks |= rotating_boxes(self._margins_of_pairs(ungrouped), at_start)
        blocks |= set(filter(is_rotation_mark, earlier.blocks))  # a cache may hold such a box still for a long time
        if is_whole:
            return Frame(blocks, start=start.id if start else 0)
        # A few pages may show a new frame long before most of the site has been read with it.
        successors = learn(new for _, new in revisited) - learn(old for old, _ in revisited) - {TOO_FEW_PAGES}
        return Frame(blocks, template.applied_to(earlier.successors | successors) - blocks, start.id if start else 0)

    def _rereads(self, pairs: list[tuple[int, int]], start: int | None) -> tuple[Iterator[Reread], Iterator[Reread]]:
        """Samples of those that differ and of the rest, in proportion. `start` is the start page's content."""
        pairs = sorted(pairs, key=lambda pair: (pair[1] != start, pair))
        differing, same = ([pair for pair in pairs if (pair[0] == pair[1]) == wanted] for wanted in (False, True))

        def loaded(some: list[tuple[int, int]], weight: float) -> Iterator[Reread]:
            for ids in some[:_MOST_REREAD]:
                pages = {id: answers.load_content(self._db, id) for id in set(ids)}
                if (old := pages[ids[0]]) and (new := pages[ids[1]]):
                    yield Reread(old, new, new.id == start, weight)

        return loaded(differing, 1), loaded(same, max(len(same), _MOST_REREAD) / max(len(differing), _MOST_REREAD))

    def _proven_blocks(self, site: str) -> frozenset[int]:
        return self._blocks(site, with_earlier=True) - self._template(site).watched - {TOO_FEW_PAGES}

    def _margins_of_pairs(self, pairs: list[tuple[int, int]]) -> Iterator[tuple[str, str]]:
        for some in chunks(pairs) if any(old != new for old, new in pairs) else ():
            margins = frames.margins_by_id(self._db, {id for pair in some for id in pair})
            yield from ((margins.get(old, ""), margins.get(new, "")) for old, new in some)

    def _blocks_of(self, site: str, *, with_earlier: bool) -> frozenset[int]:
        earlier = self._stored(site) or Frame()
        present = self._learnt.get(site, earlier)
        blocks = present.blocks | present.successors
        return blocks | (earlier.blocks - {TOO_FEW_PAGES}) | earlier.successors if with_earlier else blocks

    def _is_start(self, url: str, content: int | None) -> bool:
        start = self._start_of(site_of(url))
        return start is not None and (start.url == url or start.content == content)

    def _start_page(self, site: str) -> UrlRow | None:
        homes = sorted(f"{name}/" for _, name in self._names[site])
        seeds = [seed.url for seed in self._plan.seeds if site_of(seed.url) == site]
        ids = list(map(url_id, seeds + homes))
        ends = answers.landings(self._db, answers.rows_by_id(self._db, ids).values())
        return next((ends[id] for id in ids if id in ends and ends[id].content), None)


def _unframed(page: Content, blocks: frozenset[int], is_start: bool) -> Content:
    text = without_frame(page.text, page.margins, blocks, is_start_page=is_start, to_compare=True)
    return page if text is page.text else replace(page, text=text)
