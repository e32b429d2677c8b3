"""What format 2 adds for history and search."""

STEP = """
-- What a document's record says of its URLs and its file, as of its last revision: see store/revisions.py.
ALTER TABLE documents ADD COLUMN published DOUBLE PRECISION;
ALTER TABLE documents ADD COLUMN modified DOUBLE PRECISION;
ALTER TABLE documents ADD COLUMN aliases TEXT;
ALTER TABLE documents ADD COLUMN file_hash TEXT;
UPDATE documents SET
    (published, modified) = (SELECT u.published, coalesce(u.modified, u.lastmod) FROM urls u WHERE u.id = url_id),
    aliases = (SELECT {join}(CASE WHEN a.state = 2 AND a.checked IS NULL THEN '~' ELSE '' END || a.url, ' ')
               FROM urls a WHERE a.document = documents.id AND a.id <> documents.url_id)
    WHERE live = 1;
UPDATE documents SET file_hash = (SELECT c.file_hash FROM contents c WHERE c.id = content) WHERE kind <> 'html';
CREATE INDEX documents_by_revision ON documents (revised, revised_at);

-- Contents that are only history. The text is in Zstandard, with that of the content called base as its dictionary.
CREATE TABLE versions (id BIGINT PRIMARY KEY, base BIGINT, title TEXT NOT NULL, packed {blob} NOT NULL);
-- The earliest crawl whose texts are all kept, once older ones were pruned.
CREATE TABLE horizon (crawl INTEGER NOT NULL);
-- Erased documents, so that those who follow the exports can erase them too.
CREATE TABLE forgotten (
    document BIGINT PRIMARY KEY, kind TEXT NOT NULL, revised INTEGER NOT NULL, revised_at DOUBLE PRECISION NOT NULL
);
"""
