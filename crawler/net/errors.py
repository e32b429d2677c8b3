"""Why a URL could not be fetched."""


class FetchError(Exception):
    """The message is the reason in failed.jsonl: a cause, then perhaps a colon and details."""

    def __init__(
        self, reason: str, *, transient: bool = False, unreachable: bool = False, most_retries: int = 100
    ) -> None:
        super().__init__(reason)
        self.most_retries = most_retries
        self.transient = transient or unreachable
        self.unreachable = unreachable  # nothing answered at that address and port


class BadCertificate(FetchError):
    """A server is there, but cannot prove its name."""
