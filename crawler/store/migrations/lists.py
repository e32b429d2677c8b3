"""What format 2 adds for lists, aliases and backoff."""

STEP = """
"""
