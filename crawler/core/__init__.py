"""Decisions that need no I/O."""
