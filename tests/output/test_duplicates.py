from random import Random

from crawler.output.duplicates import Deduplicator


def paragraph(seed, words=60):
    random = Random(seed)
    return " ".join(f"w{random.randrange(5000)}" for _ in range(words))


def test_repeated_paragraphs_and_near_duplicates_are_dropped_and_counted():
    long, notice, own = paragraph(1, 400), "Aliĝu [ĉi tie](https://a.test/{}).", paragraph(2)
    texts = [
        f"## Novaĵoj\n\n{long}\n\n{notice.format(1)}",
        f"## Novaĵoj\n\n{long} and a few words\n\n{notice.format(1)}",
        f"## Novaĵoj\n\n{own}\n\n{notice.format(2)}\f{own}",
        f"## Alia\n\n{notice.format(3)}",
    ]
    deduplicator = Deduplicator()
    kept = [document["text"] for document in deduplicator.filter({"text": text} for text in texts)]
    assert kept == [texts[0], f"## Novaĵoj\n\n{own}\f{own}"]
    assert str(deduplicator) == "Dropped 2 near-duplicate documents and 1 repeated paragraph"


def test_documents_that_share_half_their_words_stay():
    texts = [f"{paragraph(0, 100)} {paragraph(number, 100)}" for number in range(1, 200)] + ["", "", "two words"]
    assert [document["text"] for document in Deduplicator().filter({"text": text} for text in texts)] == texts
