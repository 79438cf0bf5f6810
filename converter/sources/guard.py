"""Decides which addresses may be asked: public ones, and the hosts that the user named."""

import ipaddress
import socket

from .failures import NotFetchableError, UncheckedError

# These carry an IPv4 address in their last 32 bits.
_EMBEDDING = (ipaddress.ip_network("64:ff9b::/96"), ipaddress.ip_network("::/96"))


def is_public(address: str) -> bool:
    parsed = ipaddress.ip_address(address.partition("%")[0])
    if isinstance(parsed, ipaddress.IPv6Address):
        if any(parsed in network for network in _EMBEDDING):
            parsed = ipaddress.IPv4Address(int(parsed) & 0xFFFFFFFF)
        elif parsed.is_site_local:
            return False
        else:
            parsed = parsed.ipv4_mapped or parsed.sixtofour or parsed
    return parsed.is_global and not parsed.is_multicast


def addresses_for(host: str, is_named: bool) -> list[str]:
    """Look up and check the addresses of a host. The request goes to one of them, with no second look-up."""
    try:
        found = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        raise UncheckedError("its host name was not found") from None
    addresses = list(dict.fromkeys(str(entry[4][0]) for entry in found))
    if not is_named and not all(map(is_public, addresses)):
        raise NotFetchableError(f"its address is not public; pass --allow-host {host} if you trust it")
    return addresses
