"""What format 2 adds for the frontier."""

STEP = """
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
