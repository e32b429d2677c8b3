"""What format 2 adds for documents and their changes."""

STEP = """
ALTER TABLE contents ADD COLUMN format TEXT;
UPDATE contents SET format = 'pdf' WHERE kind = 'pdf';
ALTER TABLE contents ADD COLUMN margins TEXT NOT NULL DEFAULT '';
"""
