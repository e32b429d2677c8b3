"""What format 2 adds for lists, aliases and backoff."""

# States and roles are those of core/model.py: state 2 is MIRRORED, and role 3 is API.
STEP = """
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
