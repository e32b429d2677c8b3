"""Format 2. States and roles are numbered as in core/model.py: state 2 is MIRRORED, and role 3 is API."""

# Format 1 could keep a page's old text with its new validators, and took too much for noise. Both are forgotten.
_DOCUMENTS = """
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

_FRONTIER = """
-- The page on which the URL was first found.
ALTER TABLE urls ADD COLUMN finder BIGINT;
-- The kind of link that led to it, see frontier/link_kinds.py.
ALTER TABLE urls ADD COLUMN link_kind BIGINT;
-- While it waits as a suspected trap or a fruitless link: the group of URLs that it waits with.
ALTER TABLE urls ADD COLUMN waits_with BIGINT;
CREATE INDEX urls_waiting ON urls (waits_with) WHERE waits_with IS NOT NULL;
CREATE INDEX urls_kept_by_link_kind ON urls (link_kind) WHERE link_kind IS NOT NULL AND content IS NOT NULL;
-- Set while a name has had its share of a budgeted crawl's round.
ALTER TABLE origins ADD COLUMN resting INTEGER NOT NULL DEFAULT 0;
-- What format 1 cut for good is judged anew by the next full crawl.
UPDATE urls SET state = 9 WHERE state = 7;
-- A digest of the rules by which the last command left URLs out, see frontier/skipping.py.
CREATE TABLE skip_rules (signature BIGINT);
"""

_LISTS = """
-- The last crawl in which a media library named the URL, and the size that it gave.
ALTER TABLE urls ADD COLUMN in_library INTEGER;
ALTER TABLE urls ADD COLUMN library_size BIGINT;
CREATE INDEX urls_of_lists ON urls (origin) WHERE role <> 0;
-- The names that are asked at their last address, and since when DNS has given no answer for them.
CREATE TABLE unresolved (origin BIGINT PRIMARY KEY, since DOUBLE PRECISION NOT NULL);
-- A dropped request is no answer, so what was dropped counts as presumed.
UPDATE urls SET checked = NULL WHERE state = 2;
-- The lists of an API are found again, now with every type of post and of file.
DELETE FROM links WHERE source IN (SELECT id FROM urls WHERE role = 3);
DELETE FROM urls WHERE role = 3;
"""

_HISTORY = """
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

_RENDERING = """
-- Pages of one name that have the same scripts, and whether the browser added anything to a sample of them.
CREATE TABLE page_kinds (
    origin BIGINT, kind BIGINT, samples INTEGER NOT NULL, renders INTEGER NOT NULL, sampled DOUBLE PRECISION NOT NULL,
    PRIMARY KEY (origin, kind)
);
-- The URLs whose text comes from the browser: a hash of it, its length, and hashes of the requests that failed.
CREATE TABLE renderings (url BIGINT PRIMARY KEY, text BIGINT NOT NULL, length INTEGER NOT NULL, misses TEXT NOT NULL);
"""

_RULES = """
CREATE TABLE rule_links (
    url BIGINT PRIMARY KEY,
    edition BIGINT NOT NULL,  -- a digest of the rules that the number belongs to
    rule INTEGER NOT NULL,
    text TEXT NOT NULL
);
"""

STEP = _DOCUMENTS + _FRONTIER + _LISTS + _HISTORY + _RENDERING + _RULES
