"""One name's robots.txt, as it applies to this crawler."""

import re

from protego import Protego
from w3lib.encoding import read_bom

from crawler.core.agents import product_token

MOST_BYTES = 512 * 1024  # RFC 9309 asks for at least 500 KiB
MOST_REDIRECTS = 5
MOST_SECONDS = 24 * 3600

_AGENT_LINE = re.compile(r"(?:^|(?<=[\r\n]))([ \t]*user[ -]?agent[ \t]*:)([^\r\n#]*)", re.IGNORECASE)
# Owners write a decimal comma, or add the unit.
_DELAY_LINE = re.compile(r"(crawl[ -]?delay[ \t]*+:[ \t]*+)(\d++(?:[.,]\d++)?)(?:[ \t]*+s[a-z.]*+)?", re.IGNORECASE)
_SOMEONE_ELSE = "(another)"


def robots_text(body: bytes) -> str:
    encoding, mark = read_bom(body)
    return body[len(mark or b"") : MOST_BYTES].decode(encoding or "utf-8", "replace").replace("\0", "")


class Robots:
    def __init__(self, text: str, agent: str, obey: bool = True) -> None:
        text = _AGENT_LINE.sub(lambda line: f"{line[1]} {_addressee(line[2], agent)}", text)
        self._parser = Protego.parse(_DELAY_LINE.sub(lambda line: line[1] + line[2].replace(",", "."), text))
        self._agent = agent
        self._restricts = obey and bool(text)
        self.sitemaps = list(self._parser.sitemaps)
        self.delay = (obey and self._parser.crawl_delay(agent)) or 0.0

    def allows(self, url: str) -> bool:
        return not self._restricts or self._parser.can_fetch(url, self._agent)


def _addressee(names: str, agent: str) -> str:
    """Owners list several agents in a line, or copy one from their logs. Protego takes "Uni" to mean "UniBot" too."""
    tokens = {product_token(name.replace("*", " ")).lower() for name in ([names] if "(" in names else names.split(","))}
    ours = [token for token in tokens if token and re.match(rf"{re.escape(token)}(?![a-z])", agent.lower())]
    return max(ours, key=len, default="*" if "*" in re.split(r"[\s,]", names) else _SOMEONE_ELSE)
