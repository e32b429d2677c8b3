"""What format 2 adds for documents and their changes."""

# Format 1 could keep a page's old text with its new validators, and took too much for noise. Both are forgotten.
STEP = """
ALTER TABLE contents ADD COLUMN format TEXT;
UPDATE contents SET format = 'pdf' WHERE kind = 'pdf';
ALTER TABLE contents ADD COLUMN margins TEXT NOT NULL DEFAULT '';

-- Why a difference is minor, or a document gone. A change may also be minor or reread: see Change in core/model.py.
ALTER TABLE changes ADD COLUMN reason TEXT;

-- The content as it was read. The column content is what users get: the same without the frame of its site.
ALTER TABLE documents ADD COLUMN reading BIGINT;
-- While its URL shows something else or fails: when it last showed the document, and since when and how often not.
ALTER TABLE documents ADD COLUMN confirmed DOUBLE PRECISION;
ALTER TABLE documents ADD COLUMN doubted_since DOUBLE PRECISION;
ALTER TABLE documents ADD COLUMN doubted_crawls INTEGER NOT NULL DEFAULT 0;
ALTER TABLE documents ADD COLUMN doubted_crawl INTEGER NOT NULL DEFAULT 0;
-- Of its page when that was last believed: see Trait in core/model.py.
ALTER TABLE documents ADD COLUMN traits INTEGER NOT NULL DEFAULT 0;
-- Set for a file once a page has linked to it.
ALTER TABLE documents ADD COLUMN linked INTEGER NOT NULL DEFAULT 0;
UPDATE documents SET reading = content, linked = CASE WHEN id IN (
    SELECT u.document FROM referrers r JOIN urls u ON u.id = r.target) AND kind = 'pdf' THEN 1 ELSE 0 END;
CREATE INDEX documents_in_doubt ON documents (doubted_since) WHERE doubted_since IS NOT NULL;

ALTER TABLE urls ADD COLUMN traits INTEGER NOT NULL DEFAULT 0;
ALTER TABLE urls ADD COLUMN checked_before DOUBLE PRECISION;
-- A digest of the extractor, selectors and pipelines through which its answer went.
ALTER TABLE urls ADD COLUMN read_with BIGINT;
UPDATE urls SET etag = NULL, last_modified = NULL, unsteady = NULL
    WHERE content IN (SELECT id FROM contents WHERE kind = 'html');
UPDATE origins SET noise = '';

-- See Frame in store/frames.py.
CREATE TABLE frames (site BIGINT PRIMARY KEY, blocks TEXT NOT NULL, successors TEXT NOT NULL, start BIGINT NOT NULL);
-- Names that answered 304 for a page that had changed.
CREATE TABLE distrusted (origin BIGINT PRIMARY KEY, expires DOUBLE PRECISION NOT NULL);
"""
