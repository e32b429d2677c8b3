"""The examples of docs/python.md, as they are printed."""

import json
import re
from contextlib import closing
from pathlib import Path

from langchain_core.embeddings import Embeddings
from langchain_core.vectorstores import InMemoryVectorStore

from crawler.store.connect import open_store
from tests.filling import Filler

MANUAL = Path(__file__).parents[2] / "docs" / "python.md"
EXAMS, NEWS, OLD = (f"https://a.test/{name}" for name in ("exams", "news", "old"))


class Counting(Embeddings):
    def __init__(self):
        self.texts = []

    def embed_documents(self, texts):
        self.texts += texts
        return list(map(self.embed_query, texts))

    def embed_query(self, text):
        return [len(text)]


def test_the_examples_search_and_keep_an_index_current(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    with closing(open_store(tmp_path / "data" / "ece", "", crawling=True)) as db:
        store, names, embeddings = Filler(db), {}, Counting()
        store.add(EXAMS, "Εξετάσεις", "## Δηλώσεις\n\n" + "Η δήλωση μαθήματος λήγει αύριο. " * 100)
        store.add(NEWS, "Νέα", "Τίποτα")
        store.add(OLD, "Παλιά", "Κάτι")
        for example in re.findall(r"```python\n(.*?)```", MANUAL.read_text(), re.S):
            exec(example, names)
        assert capsys.readouterr().out.startswith(f"{EXAMS} ['Δηλώσεις'] ")
        assert {document.metadata["source"] for document in names["documents"]} == {EXAMS, NEWS, OLD}

        index, state = InMemoryVectorStore(embeddings), {}
        names["update"](index, state)
        assert len(index.store) == len(names["documents"]) > 3
        store.next_crawl()
        store.edit(EXAMS, "Έληξε", "…")
        store.remove(OLD)
        embeddings.texts.clear()
        names["update"](index, json.loads(json.dumps(state)))
    assert embeddings.texts == ["Έληξε"]
    assert {id: each["text"] for id, each in index.store.items()} == {c.id: c.text for c in names["corpus"].chunks()}
