"""Language, spelling, numbers and chunks of text."""
