import pytest

from crawler.rendering.choice import Choice, choose
from crawler.rendering.kinds import PageKind
from crawler.store.rendering import KindRecord

FACTS = ("has_browser", "shell", "route", "was_rendered", "own_site")


@pytest.mark.parametrize(
    ("mode", "facts", "choice"),
    [
        ("auto", "has_browser own_site", Choice.BY_KIND),
        ("auto", "has_browser", Choice.PLAIN),
        ("auto", "has_browser shell", Choice.RENDER),
        ("auto", "has_browser own_site route", Choice.RENDER),
        ("auto", "has_browser own_site was_rendered", Choice.AGAIN),
        ("auto", "own_site", Choice.PLAIN),
        ("auto", "own_site shell", Choice.REFUSE),
        ("auto", "own_site was_rendered", Choice.REFUSE),
        ("always", "has_browser", Choice.RENDER),
        ("always", "own_site", Choice.REFUSE),
        ("never", "has_browser own_site shell", Choice.REFUSE),
        ("never", "has_browser own_site was_rendered", Choice.PLAIN),
        ("never", "has_browser own_site was_rendered route", Choice.REFUSE),
    ],
)
def test_choice(mode, facts, choice):
    assert choose(mode, **{fact: fact in facts.split() for fact in FACTS}) == choice


@pytest.mark.parametrize(("samples", "places"), [(0, [1, 2, 10, 100]), (2, [10, 100]), (4, [])])
def test_a_few_pages_of_a_kind_are_sampled_over_all_crawls(samples, places):
    kind, sampled = PageKind(KindRecord(1, 1, samples)), []
    for place in range(1, 1000):
        if kind.wants_sample(place):
            kind.record.samples += 1
            sampled.append(place)
    assert sampled == places
