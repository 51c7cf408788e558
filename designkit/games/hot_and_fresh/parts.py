"""Orders, route tiles and buildings, from their tables."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from designkit.base.errors import FileError
from designkit.games.hot_and_fresh.town import Space, Town
from designkit.rules.chance import stream
from designkit.rules.dealer import SeededDealer
from designkit.sheets.components import Column, Components, Schema, folded, one_of

ROTATIONS = {
    "straight": ("ns", "ew"),
    "bend": ("ne", "es", "sw", "nw"),
    "tee": ("nes", "esw", "nsw", "new"),
    "crossing": ("nesw",),
}
"""Each shape's openings, by the initials of the compass, however it is turned."""
HOUSE = "house"
DECK_SIZE = 60

TILES = Schema(
    Column("shape", among=tuple(ROTATIONS)),
    Column("obstacle", default="none", among=("none", "crosswalk", "stop sign")),
    Column("count", int, default=1, between=(0, 200)),
)
BUILDINGS = Schema(
    Column("building", unique=True, aliases=("name",)),
    Column("count", int, between=(0, 1000)),
    *(Column(obstacle, int, default=0, between=(0, 9)) for obstacle in ("crosswalk", "stop sign", "light")),
)
ORDERS = Schema(
    Column("address"),
    Column("tips", int, between=(0, 999), aliases=("tip",)),
    Column("building", default=HOUSE),
    Column("lights", default="", aliases=("light",)),
)


class Order(NamedTuple):
    address: str
    space: Space
    tips: int
    building: str
    lights: tuple[int, ...]
    """Places in `state.lights`."""


def read_orders(source: Any) -> Components | None:
    return None if source is None else ORDERS(source)


def tile_names(tiles: Components) -> list[str]:
    """One seat's tiles, as "bend" or "bend with crosswalk"."""
    if sum(row["count"] for row in tiles) > 1000:
        raise FileError(f"{tiles.source} has more than 1,000 tiles a player, the most that a game may have.")
    return [
        f"{row['shape']} with {row['obstacle']}".removesuffix(" with none")
        for row in tiles
        for _ in range(row["count"])
    ]


def orders_in(table: Components, town: Town, buildings: Sequence[str]) -> dict[int, Order]:
    """The cards, numbered from 1."""
    orders = {}
    for number, row in enumerate(table, 1):
        address = row["address"].upper()
        if address not in town.addresses:
            one_of(row, "address", row["address"], list(town.addresses))
        lights = []
        for word in filter(None, re.split(r"[\s,;|&+/]+|\band\b", row["lights"])):
            light = word.removesuffix(".0")
            if not light.isdecimal() or not 1 <= int(light) <= len(town.lights):
                raise row.fault(
                    "lights", f'there is no light "{word}". The map has {len(town.lights)}, numbered from 1.'
                )
            lights.append(int(light) - 1)
        building = folded(one_of(row, "building", row["building"], buildings))
        orders[number] = Order(address, town.addresses[address], row["tips"], building, tuple(lights))
    return orders


def fitting_deck(town: Town, buildings: Components) -> Components:
    """Addresses, lights and buildings come round evenly, and farther addresses tip more."""
    dealer, distances = SeededDealer(stream(b"orders", 0, 0)), town.distances(town.shop)

    def evenly(items: Sequence[Any], count: int) -> list[Any]:
        return [item for _ in range(-(-count // len(items))) for item in dealer.shuffled(items)] if items else []

    addresses = evenly(list(town.addresses), DECK_SIZE)
    kinds = evenly([row["building"] for row in buildings for _ in range(row["count"])] or [HOUSE], DECK_SIZE)
    lights = evenly(range(1, len(town.lights) + 1), 2 * DECK_SIZE)
    rows = [
        {
            "address": address,
            "tips": min(999, 3 + round(0.6 * distances[town.addresses[address]]) + dealer.roll(3)),
            "building": kinds[at],
            "lights": " ".join(map(str, sorted(set(lights[2 * at : 2 * at + (2 if at % 3 else 1)])))),
        }
        for at, address in enumerate(addresses[:DECK_SIZE])
    ]
    return ORDERS(sorted(rows, key=lambda row: (row["address"], row["tips"])))
