"""Judges each block of a crowded page with a small trained model."""
