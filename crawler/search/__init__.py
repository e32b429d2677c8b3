"""Finds passages that answer a question."""
