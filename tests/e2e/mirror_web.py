"""Webs of mirrors, partial mirrors and unrelated sites, whose documents can be told apart by their titles."""

from collections import Counter
from itertools import count
from random import Random

from tests.e2e.harness import article

_DIRECTORIES = ("/news/", "/news/archive/", "/books/", "/books/poetry/old/", "/people/", "/events/", "/help/")


def directory(owner, folder, size):
    """Titles by path. Two owners have the same paths and other texts."""
    return {f"{folder}page-{number}": f"{owner} {folder} {number}" for number in range(size)}


def routes_for(titles, home="Home", *, extra=None):
    """A home page that leads to an index in each directory. `extra(visit)` adds to the main text of every page."""
    folders = {}
    for path in titles:
        folders.setdefault(path[: path.rindex("/") + 1], []).append(path)
    pages = {path: (title,) for path, title in titles.items()}
    pages |= {folder: (f"{home} index {folder}", *paths) for folder, paths in folders.items()}
    pages["/"] = (home, *folders)

    def route(*page):
        return (lambda visit: article(*page, extra=extra(visit))) if extra else article(*page)

    return {path: route(*page) for path, page in pages.items()}


def counter_and_host():
    visitors = count(1000)
    return lambda visit: f"<p>You are visitor number {next(visitors)} of http://{visit.host}/ and welcome here.</p>"


def kept_titles(result):
    return Counter(record["title"] for record in result.records("html.jsonl"))


def build_random_web(web, seed, *, odd_pages=0):
    """Returns the title of every document. `odd_pages` of each mirrored directory differ, where sampling may miss."""
    random, titles = Random(seed), set()

    def publish(name, address, pages, home, extra):
        web.add_site(name, address=address, routes=routes_for(pages, home, extra=extra))
        titles.update(pages.values(), [home], (f"{home} index {path[: path.rindex('/') + 1]}" for path in pages))

    for site in range(random.randint(4, 6)):
        address, owner = f"127.0.0.{random.randint(2, 3)}", f"Site {site}"
        sizes = {folder: random.choice((1, 3, 8, 20, 40)) for folder in random.sample(_DIRECTORIES, 3)}
        extra = random.choice((None, counter_and_host()))
        for copy in range(random.choice((1, 2, 3, 4))):
            own_folder = random.choice((None, random.choice(list(sizes)))) if copy else None
            pages = {}
            for folder, size in sizes.items():
                pages |= directory(f"{owner} copy {copy}" if folder == own_folder else owner, folder, size)
                if copy and size >= 20 and folder != own_folder:
                    odd = directory(f"{owner} odd {copy}", folder, size)
                    pages |= Random(f"{seed} {site} {copy}").sample(list(odd.items()), odd_pages)
            publish(f"{'w' * (copy + 1)}.site-{site}.test", address, pages, owner, extra)
    return titles
