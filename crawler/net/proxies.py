"""The proxies that the environment names, read as libcurl reads them."""

from urllib.request import getproxies


def proxies_by_scheme() -> dict[str, str]:
    """`all_proxy` serves a scheme that has none of its own, and a proxy without a scheme speaks HTTP."""
    named = getproxies()
    chosen = {scheme: named.get(scheme) or named.get("all") for scheme in ("http", "https")}
    return {scheme: proxy if "://" in proxy else f"http://{proxy}" for scheme, proxy in chosen.items() if proxy}
