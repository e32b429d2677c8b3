"""What format 2 adds for spiders with rules of their own."""

STEP = """
CREATE TABLE rule_links (
    url BIGINT PRIMARY KEY,
    edition BIGINT NOT NULL,  -- a digest of the rules that the number belongs to
    rule INTEGER NOT NULL,
    text TEXT NOT NULL
);
"""
