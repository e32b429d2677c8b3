"""What format 2 adds for rendering."""

STEP = """
"""
