"""The errors that readers raise for bad input."""

CRASHED = "the file crashed its reader, or needs more memory than the limit"


class Unreadable(Exception):
    """The message is the reason in failed.jsonl."""


class NotADocument(Unreadable):
    """The bytes are sound, but of a type that is not read, such as a zip of pictures."""
