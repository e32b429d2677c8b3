"""One name's robots.txt, as it applies to this crawler."""

import re

from protego import Protego

from crawler.core.agents import product_token

MOST_BYTES = 512 * 1024  # RFC 9309 asks for at least 500 KiB
MOST_REDIRECTS = 5
MOST_SECONDS = 24 * 3600

_AGENT_LINE = re.compile(r"(?:^|(?<=[\r\n]))([ \t]*user[ -]?agent[ \t]*:)([^\r\n#]*)", re.IGNORECASE)


def robots_text(body: bytes) -> str:
    return body[:MOST_BYTES].decode("utf-8-sig", "replace").replace("\0", "")


class Robots:
    def __init__(self, text: str, agent: str, obey: bool = True) -> None:
        def plainly(line: re.Match[str]) -> str:  # owners copy the name from their logs, with its version
            return f"{line[1]} {agent}" if agent and product_token(line[2]).lower() == agent.lower() else line[0]

        self._parser = Protego.parse(_AGENT_LINE.sub(plainly, text))
        self._agent = agent
        self._restricts = obey and bool(text)
        self.sitemaps = list(self._parser.sitemaps)
        self.delay = (obey and self._parser.crawl_delay(agent)) or 0.0

    def allows(self, url: str) -> bool:
        return not self._restricts or self._parser.can_fetch(url, self._agent)
