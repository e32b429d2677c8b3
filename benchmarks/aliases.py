"""Documents lost and requests saved by each ALIAS_MODE, over seeded random webs of mirrors and unrelated sites.

python -m benchmarks.aliases [--webs 30] [--odd-pages N] [--crawls 3] [--modes verified address off]
"""

import argparse
import tempfile
from collections import Counter
from contextlib import closing
from pathlib import Path

from crawler.core.model import AliasMode
from crawler.demo.server import Web
from tests.e2e.harness import Crawl
from tests.e2e.mirror_web import build_random_web, kept_titles
from tests.name_server import NameServer


def measure(seed: int, mode: str, odd_pages: int, crawls: int) -> Counter[str]:
    """Requests are those of the first crawl, robots.txt and sitemaps included. Documents are those after the last."""
    with Web() as web, NameServer() as dns, tempfile.TemporaryDirectory() as folder:
        titles = build_random_web(web, seed, odd_pages=odd_pages)
        (seeds := Path(folder, "seeds.txt")).write_text("\n".join(map(web.url, web.sites)))
        arguments = ("-a", f"seeds={seeds}", "-a", "strategy=hosts")
        with closing(Crawl(web, Path(folder), dns.setting)) as crawl:
            results = [crawl(*arguments, spider="esperanto", url=None, ALIAS_MODE=mode) for _ in range(crawls)]
    kept = kept_titles(results[-1])
    return Counter(
        documents=len(titles),
        odd=sum(" odd " in title for title in titles),
        requests=len(results[0].visits),
        lost=len(titles - kept.keys()),
        repeated=kept.total() - len(kept),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--webs", type=int, default=30)
    parser.add_argument("--modes", nargs="+", default=[mode.value for mode in AliasMode])
    parser.add_argument("--odd-pages", type=int, default=0, help="pages that differ in each large mirrored directory")
    parser.add_argument("--crawls", type=int, default=3, help="of each web, into one store")
    options = parser.parse_args()
    for mode in options.modes:
        total = sum((measure(seed, mode, options.odd_pages, options.crawls) for seed in range(options.webs)), Counter())
        print(
            f"{mode:9}{total['documents']:,} documents ({total['odd']} odd), {total['requests']:,} requests"
            f" ({total['requests'] / total['documents']:.2f} a document), {total['lost']} lost,"
            f" {total['repeated']} kept more than once",
            flush=True,
        )


if __name__ == "__main__":
    main()
