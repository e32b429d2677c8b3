"""What format 2 adds for history and search."""

STEP = """
"""
