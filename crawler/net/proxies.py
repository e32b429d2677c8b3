"""The proxies that the environment names, read as libcurl reads them."""

from ipaddress import ip_address, ip_network
from urllib.request import getproxies, proxy_bypass_environment  # type: ignore[attr-defined]


def proxies_by_scheme() -> dict[str, str]:
    """`all_proxy` serves a scheme that has none of its own, and a proxy without a scheme speaks HTTP."""
    named = getproxies()
    chosen = {scheme: named.get(scheme) or named.get("all") for scheme in ("http", "https")}
    return {scheme: proxy if "://" in proxy else f"http://{proxy}" for scheme, proxy in chosen.items() if proxy}


def goes_direct(host: str, port: int) -> bool:
    """Whether `no_proxy` names it. Python's own test lacks the networks, blanks and wildcards that others read."""
    entries = getproxies().get("no", "").replace(",", " ").replace("*.", ".").split()
    if "*" in entries or any(_is_within(host, entry) for entry in entries):
        return True
    return bool(proxy_bypass_environment(f"{host}:{port}", {"no": ",".join(entries)}))


def _is_within(host: str, network: str) -> bool:
    try:
        return ip_address(host) in ip_network(network.strip("[]"), strict=False)
    except ValueError:  # one of them is a name
        return False
