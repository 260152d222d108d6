"""Which IP addresses belong to the public internet."""

from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

_NAT64 = ip_network("64:ff9b::/96")
_IPV6_UNICAST = ip_network("2000::/3")
_PROTOCOL_ASSIGNMENTS = ip_network("192.0.0.0/24")  # Older Pythons take most of it for public.


def is_private(ip: str) -> bool:
    """False only for a public unicast address. Text that is not an address counts as private."""
    try:
        address = ip_address(ip.strip("[]"))
    except ValueError:
        return True
    if isinstance(address, IPv6Address):
        translated = IPv4Address(address.packed[-4:]) if address in _NAT64 else None
        if inner := address.ipv4_mapped or address.sixtofour or translated:
            return is_private(str(inner))
        return address not in _IPV6_UNICAST or not address.is_global
    return not address.is_global or address.is_multicast or address in _PROTOCOL_ASSIGNMENTS
