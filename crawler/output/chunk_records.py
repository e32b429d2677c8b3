"""Documents as chunks for a retrieval index."""

from collections.abc import Iterable, Iterator

from crawler.core.model import digest, public_id
from crawler.store.records import Record
from crawler.text.chunks import split_document

_SHARED = ("kind", "url", "title", "language", "published", "modified", "first_seen", "last_changed")


def chunk_records(documents: Iterable[Record], removed: Iterable[Record] | None, size: int) -> Iterator[Record]:
    """With `removed` it is an update, where each document begins with a delete of the chunks that it no longer has."""
    for document in removed or ():
        yield _deletion(document, keep=[])
    for document in documents:
        shared = {name: document[name] for name in _SHARED}
        chunks = [
            {
                "op": "upsert",
                "id": f"{document['id']}-{chunk.key}",
                "document": document["id"],
                **shared,
                "headings": list(chunk.headings),
                "page": chunk.page,
                "text_hash": public_id(digest(chunk.text)),
                "text": chunk.text,
            }
            for chunk in split_document(document["kind"], document["text"], size)
        ]
        if removed is not None:
            yield _deletion(document, keep=[chunk["id"] for chunk in chunks])
        yield from chunks


def _deletion(document: Record, keep: list[str]) -> Record:
    return {"op": "delete", "document": document["id"], "url": document["url"], "keep": keep}
