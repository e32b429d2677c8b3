"""Rampilo keeps the text of web sites up to date."""
