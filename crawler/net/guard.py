"""Tells public addresses from those that a link must not lead to."""

from functools import lru_cache
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

# A translator or tunnel takes these to the IPv4 address in their last four bytes: NAT64, and the mapped form.
_STANDS_FOR_IPV4 = (ip_network("64:ff9b::/96"), ip_network("::ffff:0:0/96"))
_ISATAP = (b"\0\0\x5e\xfe", b"\2\0\x5e\xfe")  # RFC 5214: these, before an IPv4 address, under any prefix
# All public IPv6 is in here. That leaves out local translators (64:ff9b:1::/48) and every other special prefix.
_GLOBAL_UNICAST = ip_network("2000::/3")
# Special ranges that some versions of Python call global. The first of IPv6 holds Teredo.
_SPECIAL = tuple(map(ip_network, ("192.0.0.0/24", "192.88.99.0/24", "2001::/23", "3fff::/20")))
_SPECIAL += (ip_network("168.63.129.16"),)  # on Azure, this one leads to the machine's own host


@lru_cache(maxsize=4096)
def is_public(address: str) -> bool:
    ip = ip_address(address)
    if isinstance(ip, IPv6Address):
        last_four = str(IPv4Address(ip.packed[-4:]))
        if any(ip in network for network in _STANDS_FOR_IPV4):
            return is_public(last_four)
        if ip not in _GLOBAL_UNICAST or (ip.packed[8:12] in _ISATAP and not is_public(last_four)):
            return False
        ip = ip.sixtofour or ip
    return ip.is_global and not ip.is_multicast and not any(ip in network for network in _SPECIAL)
