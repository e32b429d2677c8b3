"""On random pages with random noise, every edit is reported, and the stored text is what the site last showed."""

import re
from collections import Counter
from dataclasses import dataclass, field
from random import Random

import pytest

from crawler.demo.replies import links, page

SEED, SITES, PAGES, WEEKS = 12, 9, 16, 3
MOST_FALSE_CHANGES = 0.02


@dataclass(frozen=True)
class Language:
    code: str
    words: str
    months: str
    facts: tuple[str, ...]  # most are worded much like noise
    views: str
    age: str


LANGUAGES = [
    Language(
        "el",
        "οι φοιτητές του τμήματος μελετούν σήματα κυκλώματα δίκτυα και ενέργεια στο εργαστήριο όπου κάθε εργασία "
        "θέλει προσεκτική μέτρηση για τις διαλέξεις της χρονιάς με τους καθηγητές",
        "Ιανουαρίου Μαρτίου Απριλίου Ιουνίου Οκτωβρίου",
        (
            "Αιτήσεις πριν από {n} {month}.",
            "Δηλώστε πριν {n} ημέρες από την εξέταση.",
            "Οι επισκέψεις κοστίζουν {n} ευρώ.",
            "Εξέταση στις {n}/03/2031 στο {word}.",
        ),
        "Προβολές: {}",
        "Δημοσιεύθηκε πριν από {} ημέρες",
    ),
    Language(
        "eo",
        "la klubo kunvenas en granda domo kie ĉiuj membroj legas librojn kantas kaj lernas novajn vortojn por "
        "sekva kongreso kun amikoj el multaj landoj",
        "januaro marto aprilo junio oktobro",
        (
            "Aliĝu antaŭ {n} {month}.",
            "Vizitoj kostas {n} eŭrojn.",
            "Restas {n} lokoj en {word}.",
            "Ni komencos je {n}:30.",
        ),
        "Vizitoj: {}",
        "Afiŝita antaŭ {} tagoj",
    ),
    Language(
        "en",
        "the students of this course will study signals circuits networks and energy with their teachers in a "
        "laboratory where every project needs careful measurement",
        "January March April June October",
        ("Apply before {n} {month}.", "A visit costs {n} euros.", "Read chapter {n} on {word}.", "Fee: {n}"),
        "Views: {}",
        "Posted {} days ago",
    ),
]


@dataclass
class RandomPage:
    random: Random
    language: Language
    name: str
    noises: list[str]
    week: int = 0
    requests: int = 0
    shown: list[str] = field(default_factory=list)  # the lines of the last answer

    def __post_init__(self):
        self.sentences = [self._sentence() for _ in range(self.random.randint(2, 6))]
        self.quotes = [self._sentence() for _ in range(5)]
        self.facts = {fact: self._values() for fact in self.random.sample(self.language.facts, 3)}
        self.noise_at = self.random.randint(0, len(self.sentences) + 3)

    @property
    def lines(self):
        return [*self.sentences, *(fact.format(**values) for fact, values in self.facts.items())]

    def edit(self):
        """Changes one number, date or word, and returns the new line."""
        before = self.lines
        while self.lines == before:
            part = self.random.choice(["n", "n", "month", "word", "sentence"])
            if part == "sentence":
                words = self.sentences[place := self.random.randrange(len(self.sentences))].split()
                words[self.random.randrange(1, len(words) - 1)] = self._values()["word"]
                self.sentences[place] = " ".join(words)
            else:
                self.random.choice(list(self.facts.values()))[part] = self._values()[part]
        return next(line for line, old in zip(self.lines, before, strict=True) if line != old)

    def __call__(self, visit):
        self.requests += 1
        dice = Random(f"{self.name} {self.requests}")
        noise = {
            "views": self.language.views.format(100 + self.requests),
            "cached views": self.language.views.format(100 + 31 * self.week),
            "age": self.language.age.format(2 + 7 * self.week),
            "timing": f"PHP 0.{dice.randrange(1000):03} s, {dice.randrange(20, 90)} SQL",
            "nonce": f"ID {dice.randbytes(8).hex()}",
            "quote": dice.choice(self.quotes),
        }
        self.shown = self.lines
        self.shown[self.noise_at : self.noise_at] = [noise[name] for name in self.noises]
        return page(self.name, "".join(f"<p>{line}</p>" for line in self.shown), language=self.language.code)

    def _sentence(self):
        return " ".join(self.random.choices(self.language.words.split(), k=12)).capitalize() + "."

    def _values(self):
        month, word = (self.random.choice(names.split()) for names in (self.language.months, self.language.words))
        return {"n": self.random.randint(2, 23), "month": month, "word": word}


def random_web(web, random):
    pages = {}
    for number in range(SITES):
        host, language = f"site{number}.test", LANGUAGES[number % len(LANGUAGES)]
        routes = web.add_site(host, address=f"127.0.0.{number + 2}")
        kinds = [random.choice(["views", "cached views"]), "age", "timing", "nonce", "quote"]
        for name in (f"{host}-{letter}" for letter in "ghijklmnopqrstuvwxyz"[:PAGES]):
            noises = random.sample(kinds, random.randint(0, 3))
            routes[f"/{name}"] = pages[web.url(host, f"/{name}")] = RandomPage(random, language, name, noises)
        routes["/"] = page(host, links(list(routes)))
    return pages


def run_weeks(crawl, seed):
    """Counts the revisits of pages by what became of them."""
    random, tally = Random(seed), Counter()
    pages = random_web(crawl.web, random)
    for week in range(WEEKS + 1):
        edits = {url: each.edit() for url, each in pages.items() if week and random.random() < 0.4}
        for each in pages.values():
            each.week = week
        result = crawl.of_sites([f"site{number}.test" for number in range(SITES)])
        crawl.let_days_pass(7)
        texts = {record["url"]: record["text"] for record in result.records("html.jsonl")}
        diffs = {record["url"]: record.get("diff") or "" for record in result.records("changes.jsonl")}
        for url, each in pages.items():
            tally["stale"] += re.split(r"\n+", texts.get(url, ""))[1:] != each.shown
            if url in edits:
                tally["reported" if f"+ {edits[url]}" in diffs.get(url, "").splitlines() else "missed"] += 1
            elif week:
                tally["false" if url in diffs else "quiet"] += 1
    return tally


@pytest.fixture(scope="module")
def tally(shared_crawl):
    return run_weeks(shared_crawl, SEED)


def test_every_edit_is_reported_with_its_line(tally):
    assert (tally["reported"] > 100, tally["missed"]) == (True, 0)


def test_the_text_is_what_the_site_last_showed(tally):
    assert tally["stale"] == 0


def test_noise_is_rarely_taken_for_an_edit(tally):
    print(f"{tally['false']} false changes in {tally['false'] + tally['quiet']} revisits of unedited pages; {tally}")
    assert tally["false"] <= MOST_FALSE_CHANGES * (tally["false"] + tally["quiet"])
