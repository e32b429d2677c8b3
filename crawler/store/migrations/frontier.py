"""What format 2 adds for the frontier."""

STEP = """
"""
