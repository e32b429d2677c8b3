"""Trains the model that judges a page's blocks:  python -m training.main_text CHECKOUT [--folds 4]

CHECKOUT is of https://github.com/Murrough-Foley/web-content-extraction-benchmark. Only its dev split is read.
With --folds, nothing is written: each page is scored by a model that saw no page of its site.
"""

import argparse
import gzip
import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import mean
from typing import Any
from urllib.parse import urlsplit
from zlib import crc32

import lightgbm
import numpy as np
from turbohtml import Element

from crawler.formats.html.assembly import parse_page
from crawler.formats.html.body import BodyReader
from crawler.formats.html.chrome import POST_BODY
from crawler.formats.html.directives import BOT_NAME
from crawler.formats.html.frame import learn_frame
from crawler.formats.html.links import LinkResolver
from crawler.formats.html.metadata import read_metadata
from crawler.formats.html.page import read_page
from crawler.formats.html.scoring import choice
from crawler.formats.html.scoring.features import features_of
from crawler.formats.html.scoring.forest import Forest, Tree
from crawler.formats.html.scoring.outline import Block, outline
from crawler.formats.html.unframing import without_frame
from training.labels import label_blocks, words_of

MODEL = Path(choice.__file__).with_name("model.json")
CREDIT = "Trained on the dev split of WCXB, © 2026 Murrough Foley, CC BY 4.0, by training/main_text.py"
URL = "https://example.org/page"
UNIT = 1 / 1024
TREES = 320
LEAST_WEIGHT = 0.012  # lighter blocks are sampled
UNJUDGED_WEIGHT = 0.4  # of a page that the rules read alone
PARAMETERS = {
    "objective": "cross_entropy",
    "num_leaves": 30,
    "learning_rate": 0.07,
    "max_bin": 63,
    "feature_fraction": 0.5,
    "extra_trees": True,
    "min_data_in_leaf": 60,
    "lambda_l2": 20,
    "use_missing": False,
    "deterministic": True,
    "force_col_wise": True,
    "num_threads": 1,
    "verbose": -1,
}


@dataclass
class Example:
    file: Path
    site: str
    kind: str
    truth: list[str]
    rows: np.ndarray | None = None
    labels: np.ndarray | None = None
    weights: np.ndarray | None = None

    def html(self) -> str:
        return gzip.decompress(self.file.read_bytes()).decode(errors="replace")


def examples(split: Path) -> Iterator[Example]:
    for path in sorted((split / "ground-truth").glob("*.json")):
        page = json.loads(path.read_bytes())
        example = Example(
            file=split / "html" / f"{path.stem}.html.gz",
            site=(urlsplit(page.get("url") or "").hostname or path.stem).removeprefix("www."),
            kind=page["_internal"]["page_type"]["primary"].replace("category", "collection"),
            truth=words_of(page["ground_truth"].get("main_content") or ""),
        )
        describe(example)
        yield example


def describe(example: Example) -> None:
    """A page whose truth is mostly not among its blocks teaches nothing."""
    document = parse_page(example.html())
    metadata = read_metadata(document, BOT_NAME)
    resolver = LinkResolver(URL, None, "utf-8", metadata.on_wordpress)
    reader = BodyReader(document.find("body") or Element("body"), [], metadata, resolver)
    evidence = reader.evidence()
    boxes, blocks = outline(evidence)
    words = list(map(words_of_block, blocks))
    inside = [bool(block.box.verdict) for block in blocks]
    sizes, labels = np.array(list(map(len, words))), np.array(label_blocks(words, example.truth, inside))
    if (sizes * labels).sum() * 2 <= len(example.truth):
        return
    found = features_of(boxes, blocks, evidence)
    example.rows = np.array([row + found.groups[group] + found.page for group, row in found.blocks], dtype=float)
    example.labels = labels
    # Each page counts alike in the score, however long it is.
    example.weights = np.minimum(sizes / np.sqrt((len(example.truth) + 50) * (sizes[inside].sum() + 200)), 0.1)
    if not reader.is_crowded or evidence.root.closest(POST_BODY):
        example.weights *= UNJUDGED_WEIGHT


def words_of_block(block: Block) -> list[str]:
    return words_of(" ".join(node.to_text() if isinstance(node, Element) else node.text for node in block.nodes))


def train(pages: list[Example]) -> list[Tree]:
    usable = [(page.rows, page.labels, page.weights) for page in pages if page.rows is not None]
    rows, labels, weights = map(np.concatenate, zip(*usable, strict=True))
    sample = np.random.default_rng(0).random(len(weights)) < weights / LEAST_WEIGHT
    data = lightgbm.Dataset(rows[sample], labels[sample], weight=np.maximum(weights[sample], LEAST_WEIGHT) * 100)
    return [plain(tree["tree_structure"]) for tree in lightgbm.train(PARAMETERS, data, TREES).dump_model()["tree_info"]]


def plain(node: dict[str, Any]) -> Tree:
    if "leaf_value" in node:
        return round(node["leaf_value"] / UNIT)
    return [node["split_feature"], round(node["threshold"], 5), plain(node["left_child"]), plain(node["right_child"])]


def readings(example: Example) -> tuple[str, str]:
    """What a crawl keeps of the page alone, and on a site whose other pages repeat nothing of it."""
    page = read_page(example.html(), URL)
    if page.role != "document":
        return "", ""
    return without_frame(page.text, page.margins, learn_frame([page.margins]), is_start_page=True), page.text


def score(text: str, truth: list[str]) -> tuple[float, float]:
    """F1 and recall of the words, as the benchmark counts them."""
    got, real = Counter(words_of(text)), Counter(truth)
    if not (shared := (got & real).total()):
        return (float(not got and not real),) * 2
    return 2 * shared / (got.total() + real.total()), shared / real.total()


def cross_validate(pages: list[Example], folds: int) -> None:
    scores = defaultdict(list)
    for fold in range(folds):
        held = {page.site for page in pages if crc32(page.site.encode()) % folds == fold}
        forest = Forest(train([page for page in pages if page.site not in held]), UNIT)
        choice.shipped_forest = lambda forest=forest: forest
        for page in pages:
            if page.site in held:
                scores[page.kind].append([score(text, page.truth) for text in readings(page)])
    everything = [row for of_kind in scores.values() for row in of_kind]
    for kind, rows in [*sorted(scores.items()), ("all", everything)]:
        alone, whole = (
            f"F1 {mean(f1 for f1, _ in column):.3f}, {mean(recall < 0.5 for _, recall in column):5.1%} lose over half"
            for column in zip(*rows, strict=True)
        )
        print(f"{kind:14} {len(rows):4} pages  alone: {alone}  whole: {whole}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("--folds", type=int)
    options = parser.parse_args()
    if not (dev := list(examples(options.checkout / "dev"))):
        parser.error(f"{options.checkout} has no pages in dev/ground-truth")
    if options.folds:
        cross_validate(dev, options.folds)
    else:
        model = {"credit": CREDIT, "unit": UNIT, "trees": train(dev)}
        MODEL.write_text(json.dumps(model, separators=(",", ":")) + "\n")
