"""What a robots meta tag or an X-Robots-Tag header asks of this crawler."""

BOT_NAME = "rampilo"

# These take a value after a colon, and so look like the name of a bot.
_RULES_WITH_VALUE = frozenset({"unavailable_after", "max-snippet", "max-image-preview", "max-video-preview"})


def is_addressed(name: str, agent: str = BOT_NAME) -> bool:
    """Whether a tag for the bot `name` holds for this crawler, when it goes by the name `agent`."""
    return name.lower() in ("robots", "*", BOT_NAME, agent.lower())


def robots_directives(value: str, agent: str = BOT_NAME) -> tuple[bool, bool]:
    """(noindex, nofollow). A `botname:` prefix holds for the rules after it, up to the next prefix."""
    rules: set[str] = set()
    addressed = True
    for part in value.lower().replace(";", ",").split(","):
        name, colon, rest = part.partition(":")
        words = name.split()
        if colon and len(words) == 1 and words[0] not in _RULES_WITH_VALUE:
            addressed, words = is_addressed(words[0], agent), rest.split()
        if addressed:
            rules.update(words)
    return not rules.isdisjoint(("noindex", "none")), not rules.isdisjoint(("nofollow", "none"))
