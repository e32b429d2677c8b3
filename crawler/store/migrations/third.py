"""Format 3."""

STEP = """
-- Until its new answer is settled: what the extractor, selectors or pipelines before the present ones made of the URL.
ALTER TABLE urls ADD COLUMN outdated BIGINT;

-- URLs with one text share a content, but each is read for its own language. A record shows the document's copy.
ALTER TABLE urls ADD COLUMN language TEXT;
UPDATE urls SET language = (SELECT c.language FROM contents c WHERE c.id = urls.content) WHERE content IS NOT NULL;
ALTER TABLE documents ADD COLUMN language TEXT;
-- Of a file, as of the document's last revision: see store/revisions.py.
ALTER TABLE documents ADD COLUMN pages INTEGER;
ALTER TABLE documents ADD COLUMN text_layer INTEGER;
UPDATE documents SET (language, pages, text_layer) = (
    SELECT c.language, c.pages, c.text_layer FROM contents c WHERE c.id = documents.content);
"""
