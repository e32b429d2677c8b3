"""Which cookies a request carries, so that each page is seen as a new visitor would see it.

- Cookies last for one redirect chain. Its target is a URL of its own, and gets them only if the chain is the way to it.
- Those that a site demands of every visitor, before it shows any page, are kept for that site.
- Those that the spider's own requests bring, such as a login's, go with every request, but for a link that
  would log out.

A cookie is a line as libcurl lists them, and libcurl decides which of them fit a URL.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from crawler.core.recent import Recent
from crawler.core.urls import origin_of

Jar = Sequence[bytes]

_HTTP_ONLY = b"#HttpOnly_"
_REFUSALS = (401, 403)
_LONGEST_CHAIN = 30
_LOGOUT = re.compile(
    r"[/?&=:](?:(?:user|do)?[-_]?(?:log|sign)[-_]?(?:out|off)|abmelden|deconnexion|cerrar-sesion|elsaluti)(?:$|[/?&=.;])",
    re.IGNORECASE,
)


@dataclass(slots=True)
class _Chain:
    cookies: Jar
    urls: tuple[str, ...]  # that have redirected
    needed: bool = False  # its last URL shows nothing without the cookies


def cookie_line(host: str, name: str, value: str, path: str = "/", *, subdomains: bool, secure: bool) -> bytes:
    flags = ["TRUE" if flag else "FALSE" for flag in (subdomains, secure)]
    return "\t".join((host, flags[0], path, flags[1], "0", name, value)).encode()


def may_log_out(url: str) -> bool:
    return _LOGOUT.search(url, url.find("/", 8)) is not None


class Cookies:
    def __init__(self) -> None:
        self.login: list[bytes] = []
        self._chains = Recent[str, _Chain](5000)  # by the URL that each has come to
        self._gates = Recent[str, _Chain](5000)  # by origin
        self._open = Recent[str, bool](5000)  # origins that have shown a page without cookies

    def for_page(self, url: str, *, only_redirected_to: bool) -> Jar:
        """The page's own cookies, which come on top of the login's."""
        chain = self._chains.get(url)
        if chain and (chain.needed or only_redirected_to):
            return chain.cookies
        gate = self._gates.get(origin := origin_of(url))
        return gate.cookies if gate and not self._open.get(origin) else ()

    def page_answered(self, url: str, status: int, target: str | None, sent: Jar, held: Jar | None) -> bool:
        """Whether to ask again at once, with cookies. `held` is the whole jar, if the answer set any."""
        own = sent if held is None else self._without_login(held)
        chain, origin = self._chains.get(url), origin_of(url)
        if status in (200, 304) and not sent:
            self._open.put(origin, True)
        elif status in (200, 304) and chain and chain.needed:
            self._gates.put(origin, chain)
        elif not sent and (way := self._way_in(chain, self._gates.get(origin), status, target)):
            self._chains.put(url, _Chain(way.cookies, way.urls, needed=True))
            return True
        elif target:
            urls = (*(chain.urls[-_LONGEST_CHAIN:] if chain else ()), url)
            self._chains.put(target, _Chain(own, urls, needed=target in urls and bool(own)))
        return False

    def _way_in(self, chain: _Chain | None, gate: _Chain | None, status: int, target: str | None) -> _Chain | None:
        if chain and chain.cookies and (status in _REFUSALS or target in chain.urls):
            return chain
        return gate if gate and gate.cookies and target in gate.urls[1:] else None

    def _without_login(self, held: Jar) -> Jar:
        """A page may renew a login's cookie. Only one that scripts cannot read: the others are preferences."""
        if not self.login:
            return held
        renewed = {_key(cookie): cookie for cookie in held if cookie.startswith(_HTTP_ONLY)}
        self.login = [renewed.get(_key(cookie), cookie) for cookie in self.login]
        return [cookie for cookie in held if cookie not in self.login]


def merged(jar: Jar, sent: Jar, held: Jar) -> list[bytes]:
    """`jar` with what one answer changed. Other answers may have changed it since `sent` was taken from it."""
    changed = {_key(cookie) for cookie in {*sent} ^ {*held}}
    return [cookie for cookie in jar if _key(cookie) not in changed] + [cookie for cookie in held if cookie not in sent]


def _key(cookie: bytes) -> tuple[bytes, ...]:
    domain, _, path, _, _, name, *_ = cookie.removeprefix(_HTTP_ONLY).split(b"\t")
    return domain.lstrip(b"."), path, name
