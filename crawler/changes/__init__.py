"""Turns what URLs answered into documents and their changes."""
