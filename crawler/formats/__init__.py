"""Readers that turn downloaded bytes into text, links and dates."""
