"""Format 3."""

STEP = """
-- Until its new answer is settled: what the extractor, selectors or pipelines before the present ones made of the URL.
ALTER TABLE urls ADD COLUMN outdated BIGINT;
"""
