"""Errors whose message is meant for the user."""


class CannotRun(Exception):
    """The job cannot be done: exit status 1."""


class WrongUsage(Exception):
    """An argument or setting is wrong: exit status 2."""
