"""Tells public addresses from those that a link must not lead to."""

from functools import lru_cache
from ipaddress import IPv4Address, IPv6Address, IPv6Network, ip_address

_CARRIES_IPV4 = (IPv6Network("64:ff9b::/96"), IPv6Network("::/96"))


@lru_cache(maxsize=4096)
def is_public(address: str) -> bool:
    ip = ip_address(address)
    if isinstance(ip, IPv6Address):
        if ip.is_site_local:
            return False
        carried = IPv4Address(ip.packed[-4:]) if any(ip in network for network in _CARRIES_IPV4) else None
        ip = carried or ip.ipv4_mapped or ip.sixtofour or ip
    return ip.is_global and not ip.is_multicast
