"""This computer's addresses, and who can reach each. They are read from its interfaces, and nothing is sent."""

import re
import socket
from ipaddress import ip_address
from typing import NamedTuple
from urllib.parse import urlsplit

import psutil

from designkit.base.errors import SettingError

LOOPBACK = "127.0.0.1"
_LOCAL, _VIRTUAL, _OWN, _PUBLIC = (
    "this network",
    "a VPN or a virtual network",
    "this computer only",
    "the internet",
)
_BEST_FIRST = (_LOCAL, _OWN, _VIRTUAL, _PUBLIC)
"""Only the first two are ever chosen unasked."""
_VIRTUAL_NAMES = re.compile(
    r"^(u?tun|tap|wg|ppp|ipsec|zt|br-|veth|virbr|lx[cd]|cni|podman)|docker|vpn|tailscale|zerotier|wireguard|nordlynx"
    r"|vmnet|vmware|vbox|virtual|hamachi|warp",
    re.IGNORECASE,
)


class Address(NamedTuple):
    host: str
    interface: str
    network: str

    def __str__(self) -> str:
        return f"{self.host} ({self.interface}: {self.network})"


def _network(host: str, interface: str) -> str:
    if ip_address(host).is_loopback:
        return _OWN
    if ip_address(host).is_global:
        return _PUBLIC
    return _LOCAL if ip_address(host).is_private and not _VIRTUAL_NAMES.search(interface) else _VIRTUAL


def addresses() -> list[Address]:
    """Those that might serve, the likeliest first."""
    down = {name for name, status in psutil.net_if_stats().items() if not status.isup}
    found = [
        Address(each.address, name, _network(each.address, name))
        for name, own in psutil.net_if_addrs().items()
        for each in own
        if each.family == socket.AF_INET and name not in down and not ip_address(each.address).is_link_local
    ]
    found += [Address(LOOPBACK, "loopback", _OWN)] * all(each.host != LOOPBACK for each in found)
    # Home routers mostly give out 192.168, and VPNs that go by other names seldom do.
    return sorted(found, key=lambda each: (_BEST_FIRST.index(each.network), not each.host.startswith("192.168.")))


def address_of(host: str) -> Address:
    known = {each.host: each for each in addresses()}
    if (wanted := LOOPBACK if host == "localhost" else host) not in known:
        raise SettingError(
            f"host={host!r} is not one address of this computer. Choose from {'; '.join(map(str, known.values()))}. "
            "A tunnel's address goes in tunnel=."
        )
    return known[wanted]


def tunnel_origin(tunnel: str) -> str:
    """As a browser would name it."""
    found = re.fullmatch(r"(https?://[\w.-]+)(:\d{1,5})?/?", str(tunnel).strip().lower())
    if not found:
        raise SettingError(
            f'tunnel is the address that your tunnel gave you, with no path, such as "https://a.example", not {tunnel!r}.'
        )
    is_usual = found[2] == {"http": ":80", "https": ":443"}[urlsplit(found[1]).scheme]
    return found[1] + ("" if is_usual else found[2] or "")


def who_can_reach(address: Address, port: int, tunnel: str | None) -> str:
    place, needs = f"{address.host}:{port}", "and needs a link to see anything"
    if tunnel:
        return f"Anyone who can reach {tunnel} can reach this table, {needs}. Point your tunnel at {place}."
    if address.network == _OWN:
        return f"Only this computer can reach this table, at {place}. Phones need another address, or a tunnel."
    return f"Anyone on {address.network} can reach this table at {place}, {needs}. The connection is not encrypted."
