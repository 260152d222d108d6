import pytest

from webwatch.addresses import is_private


@pytest.mark.parametrize(
    "ip",
    [
        *("127.0.0.1", "10.1.2.3", "172.16.0.1", "192.168.0.1", "169.254.0.1", "100.64.0.1", "0.0.0.0"),
        *("192.0.0.200", "198.18.0.1", "224.0.0.1", "255.255.255.255", "::", "::1", "[::1]", "fe80::1%eth0"),
        *(
            "fc00::1",
            "fec0::1",
            "ff02::1",
            "::ffff:127.0.0.1",
            "::127.0.0.1",
            "64:ff9b::a00:1",
            "2002:a00:1::",
        ),
        *("2001::1", "localhost", "0x7f.1", ""),
    ],
)
def test_whatever_is_not_a_public_address_is_private(ip):
    assert is_private(ip)


@pytest.mark.parametrize("ip", ["1.2.3.4", "100.128.0.1", "2400::1", "::ffff:1.2.3.4", "64:ff9b::102:304"])
def test_public_addresses_are_not_private(ip):
    assert not is_private(ip)
