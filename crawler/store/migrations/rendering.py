"""What format 2 adds for rendering."""

STEP = """
-- Pages of one name that have the same scripts, and whether the browser added anything to a sample of them.
CREATE TABLE page_kinds (
    origin BIGINT, kind BIGINT, samples INTEGER NOT NULL, renders INTEGER NOT NULL, sampled DOUBLE PRECISION NOT NULL,
    PRIMARY KEY (origin, kind)
);
-- The URLs whose text comes from the browser: a hash of it, its length, and hashes of the requests that failed.
CREATE TABLE renderings (url BIGINT PRIMARY KEY, text BIGINT NOT NULL, length INTEGER NOT NULL, misses TEXT NOT NULL);
"""
