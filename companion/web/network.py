"""This machine's own names and addresses, found without sending anything."""

import ipaddress
import socket
import struct
import sys
from contextlib import suppress
from urllib.parse import quote

EVERYWHERE = "0.0.0.0"
LOOPBACK = "127.0.0.1"
VIRTUAL_INTERFACES = ("docker", "br-", "bridge", "veth", "virbr", "vmnet", "vbox", "tun", "utun", "tailscale", "wg")


def reachable_at(host: str) -> list[str]:
    """Return where a tablet may find a server that listens on `host`, likeliest first."""
    if host not in (EVERYWHERE, "::", ""):
        return [host]
    return likeliest_first(_interfaces()) or [LOOPBACK]


def from_here(host: str) -> str:
    """Return where this computer itself finds a server that listens on `host`."""
    return {EVERYWHERE: LOOPBACK, "": LOOPBACK, "::": "::1"}.get(host, host)


def likeliest_first(interfaces: list[tuple[str, str]]) -> list[str]:
    """Sort the addresses of (name, address) pairs: a home network's before a VPN's or a virtual machine's."""

    def doubt(interface: tuple[str, str]) -> tuple[bool, ...]:
        name, address = interface
        parsed = ipaddress.ip_address(address)
        home = address.startswith("192.168.")
        return parsed.is_link_local, name.startswith(VIRTUAL_INTERFACES), not parsed.is_private, not home

    return [address for _, address in sorted(interfaces, key=doubt) if not ipaddress.ip_address(address).is_loopback]


def page_address(host: str, port: int, token: str) -> str:
    return f"http://{f'[{host}]' if ':' in host else host}:{port}/?token={quote(token)}"


def is_loopback(name: str) -> bool:
    return name in ("localhost", LOOPBACK, "::1")


def is_this_machine(name: str) -> bool:
    """Return whether a host name or address is this computer's.

    Addresses are listed afresh, since a laptop may join the Wi-Fi after the game has begun.
    """
    full = socket.gethostname().lower()
    short = full.partition(".")[0]
    if is_loopback(name) or name in (full, short, f"{short}.local"):
        return True
    return any(name == address for _, address in _interfaces())


def _interfaces() -> list[tuple[str, str]]:
    found: list[tuple[str, str]] = []
    if sys.platform == "win32":
        with suppress(OSError):  # Windows answers for its own name from its list of adapters
            found = [("", address) for address in socket.gethostbyname_ex(socket.gethostname())[2]]
    else:
        import fcntl

        get_address = 0x8915 if sys.platform == "linux" else 0xC0206921  # SIOCGIFADDR
        with suppress(OSError), socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as handle:
            for _, name in socket.if_nameindex():
                with suppress(OSError):  # the interface has no address
                    answer = fcntl.ioctl(handle, get_address, struct.pack("256s", name.encode()[:15]))
                    found.append((name, socket.inet_ntoa(answer[20:24])))
    return found
