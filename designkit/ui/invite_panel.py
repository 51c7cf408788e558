"""The codes and links above a live table. They go by message, since a widget's state can be saved with the notebook."""

import threading
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import segno

from designkit.live import addresses
from designkit.live.live_table import LiveTable
from designkit.table.frames import seat_choices
from designkit.table.host import Host

_SEND_AGAIN = (1, 3, 8)
"""Seconds. A view that opens during Run All cannot ask, since its request would wait behind the cells."""


@lru_cache(maxsize=32)
def _code(link: str) -> str:
    return segno.make_qr(link, error="m").svg_data_uri(scale=4, light="#fff")


class InvitePanel:
    def __init__(self, live: LiveTable, host: Host, send: Callable[[dict[str, Any]], None]) -> None:
        self._live, self._host, self._send = live, host, send
        live.watchers.append(self.send)
        self.send()
        for seconds in _SEND_AGAIN:
            timer = threading.Timer(seconds, self.send)
            timer.daemon = True
            timer.start()

    def send(self) -> None:
        if not self._live.is_open:
            return
        with self._host.lock:
            status = self._live.status()
            links = [*(seat["link"] for seat in status["seats"]), status["watch_link"]]
            status["codes"] = {link: _code(link) for link in links if link}
            status["addresses"] = [[each.host, str(each)] for each in addresses.addresses()]
            self._send({"invitation": status | {"choices": seat_choices(self._host)}})
