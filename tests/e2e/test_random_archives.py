"""On random finite sites with numeric archives beside endless calendars, all is kept and the requests are bounded."""

import random
from datetime import date, timedelta

import pytest

from crawler.demo.replies import links, page, pdf
from crawler.demo.server import NOT_FOUND
from crawler.frontier.traps import FURTHER, PATIENCE
from tests.e2e.harness import article

SEEDS = range(8)
GIVE_UP = 1000  # requests, after which a calendar lets go of a crawl that it has caught
OVERHEAD = 20  # robots.txt, the guesses for a sitemap, and second readings
IN_FLIGHT = 12  # requested before the verdict on those before them


class RandomSite:
    def __init__(self, seed):
        self.host, self._random = f"site{'abcdefgh'[seed]}.test", random.Random(seed)
        self.routes, self.documents, self._calendars = {}, {"/"}, {}
        folders = self._random.sample(["archive", "agenda", "data", "docs", "news", "view"], 4)
        starts = [self._archive(folder) for folder in folders[:2]]
        # A calendar may live in an archive's folder.
        starts += [self._calendar(folder) for folder in self._random.sample(folders, self._random.randint(1, 2))]
        self._random.shuffle(starts)
        self.routes["/"] = article(self.host, *starts)
        self.finite = set(self.routes)
        self.routes["*"], self._served = self._serve_calendar, 0

    @property
    def calendars(self):
        return len(self._calendars)

    def _archive(self, folder):
        return self._random.choice([self._tree, self._pager])(folder, self._random.choice(["pdf", "record", "prose"]))

    def _document(self, folder, kind):
        number = 1000 + 7 * len(self.documents) + self._random.randrange(7)
        path = f"/{folder}/item-{number}" + ".pdf" * (kind == "pdf")
        if kind == "record":
            weight, price = self._random.randrange(100, 9000), self._random.randrange(100, 90_000) / 100
            self.routes[path] = page(f"Part {number}", f"<p>{self.host}: {weight} g, {price} euros.</p>")
        else:
            self.routes[path] = pdf(f"Issue {number} of {self.host}") if kind == "pdf" else article(self.host + path)
        self.documents.add(path)
        return path

    def _tree(self, folder, kind):
        """Years, their issues, and a document behind each."""
        first, issues = self._random.randint(1950, 2000), self._random.randint(2, 4)
        years = {f"/{folder}/{year}/": str(year) for year in range(first, first + self._random.randint(8, 20))}
        for path, year in years.items():
            listed = {f"{path}{issue}/": str(issue) for issue in range(1, issues + 1)}
            self.routes[path] = page(year, links(listed))
            for inner, issue in listed.items():
                self.routes[inner] = page(f"{issue}/{year}", links({self._document(folder, kind): "Open"}))
        self.routes[f"/{folder}/"] = page(f"The {folder} of {self.host}", links(years))
        return f"/{folder}/"

    def _pager(self, folder, kind):
        """Each page leads only to the next, and some are empty."""
        pattern = self._random.choice(["/{}/page/{}/", "/{}/list?page={}", "/{}/index-{}.html"])
        paths = [pattern.format(folder, number) for number in range(1, self._random.randint(20, PATIENCE + 20))]
        for number, path in enumerate(paths, 1):
            items = [self._document(folder, kind) for _ in range(self._random.choice([0, 1, 1, 2]))]
            onward = dict.fromkeys(paths[number : number + 1], "Next")
            self.routes[path] = page(f"Page {number}", links(dict.fromkeys(items, "Open") | onward))
        return paths[0]

    def _calendar(self, folder):
        spelling, step = self._random.choice(
            [("cal/%Y/%m/", 31), ("cal?month=%Y-%m", 31), ("cal/%Y%m%d.html", 1), ("cal?week=%Y-%m-%d", 7)]
        )
        self._calendars[pattern := f"/{folder}/{spelling}"] = step, {}
        return self._day_path(pattern, date(2026, 5, 15))

    def _day_path(self, pattern, day):
        self._calendars[pattern][1][path := day.strftime(pattern)] = day
        return path

    def _serve_calendar(self, visit):
        self._served += 1
        for pattern, (step, days) in self._calendars.items():
            if (day := days.get(visit.path)) and self._served < GIVE_UP:
                around = {sign: day + timedelta(sign * step) for sign in (-1, 1)}
                around = {sign: other.replace(day=15) if step > 28 else other for sign, other in around.items()}
                steps = {self._day_path(pattern, around[-1]): "Back", self._day_path(pattern, around[1]): "Next"}
                title = f"{day:%B %Y}" if step > 28 else f"{day:%d %B %Y}"
                return page(title, f"<p>Nothing is planned at {self.host}.</p>" + links(steps))
        return NOT_FOUND


@pytest.fixture(scope="module")
def sites():
    return [RandomSite(seed) for seed in SEEDS]


@pytest.fixture(scope="module")
def crawls(shared_crawl, sites):
    for number, site in enumerate(sites, 2):
        shared_crawl.web.add_site(site.host, address=f"127.0.0.{number}", routes=site.routes)
    return [shared_crawl.of_sites([site.host for site in sites]) for _ in range(2)]


@pytest.mark.parametrize("seed", SEEDS)
def test_the_first_crawl_keeps_every_document_and_hardly_an_empty_date(crawls, sites, seed):
    site = sites[seed]
    result = crawls[0].on(site.host)
    kept = {*result.pages, *result.pdfs}
    assert site.documents <= kept
    assert len(kept - site.finite) <= 2 * site.calendars


@pytest.mark.parametrize("seed", SEEDS)
def test_requests_stay_bounded_and_a_later_crawl_finds_nothing_new(crawls, sites, seed):
    site = sites[seed]
    first, second = (result.on(site.host) for result in crawls)
    finite = len(site.finite) + OVERHEAD
    assert len(first.asked) <= finite + site.calendars * (PATIENCE + IN_FLIGHT)
    assert len(second.asked) <= finite + site.calendars * (2 * FURTHER + IN_FLIGHT)
    assert second.changes == {}
