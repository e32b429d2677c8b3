"""Readers of Office and text files. Only the sandbox imports them."""
