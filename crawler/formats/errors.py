"""The one error that readers raise for bad input."""


class Unreadable(Exception):
    """The content is damaged or past a limit. The reason is worded for the user."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason
