import pytest

from crawler.net.guard import is_public


@pytest.mark.parametrize(
    "address",
    [
        *("127.0.0.1", "127.255.0.9", "0.0.0.0", "0.1.2.3", "10.0.0.1", "172.16.0.1", "172.31.255.255", "192.168.1.1"),
        *("169.254.0.1", "100.64.0.1", "192.0.2.1", "198.18.0.1", "224.0.0.1", "240.0.0.1", "255.255.255.255"),
        "168.63.129.16",
        *("::", "::1", "fe80::1", "fe80::1%eth0", "fc00::1", "fd12::1", "fec0::1", "ff02::1", "ff0e::1", "2001:db8::1"),
    ],
)
def test_private_loopback_link_local_and_reserved_addresses_are_not_public(address):
    assert not is_public(address)


@pytest.mark.parametrize(
    "address",
    [
        *("::ffff:127.0.0.1", "::ffff:10.0.0.1", "::10.0.0.1", "64:ff9b::192.168.0.1", "2002:a00:1::"),
        *("64:ff9b:1::10.9.8.7", "64:ff9b:1:a09:8:700::", "2a00::5efe:10.0.0.1", "2001:0:a00:1::"),
    ],
)
def test_a_private_address_inside_an_ipv6_one_is_not_public(address):
    assert not is_public(address)


@pytest.mark.parametrize(
    "address", ["11.0.0.1", "172.15.255.255", "172.32.0.1", "100.128.0.1", "2a00::1", "64:ff9b::11.0.0.1"]
)
def test_addresses_beside_the_private_ranges_are_public(address):
    assert is_public(address)
