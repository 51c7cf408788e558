"""The town as a board for traffic: drives along its streets, and what drivers do where they should stop."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import Any

from designkit import draw as d
from designkit.draw.map_layout import Point
from designkit.draw.traffic_map import USE, Mark, Stop, Story, TrafficMap
from designkit.games.hot_and_fresh import board
from designkit.games.hot_and_fresh.scenery import CELL
from designkit.games.hot_and_fresh.town import Space, Town
from designkit.rules.dealer import NEW_TURN

WAITED = Stop("Waited", "Drivers wait", "#4a7fe0")
RAN = Stop("Broke the law and got away", "Drivers break the law and get away", "#f5b126")
CAUGHT = Stop("Broke the law and was caught", "Drivers break the law and are caught", "#d1233b")


class TownTraffic(TrafficMap):
    """A way is two spaces side by side. A bust comes at the end of a turn, and counts at each offence of that turn."""

    stops, widest, largest = (WAITED, RAN, CAUGHT), 22.0, 12.0

    def __init__(self, town: Town) -> None:
        self.town = town
        self.window = board.Window(range(1, town.size[0] + 1), range(1, town.size[1] + 1))

    def marks(self, story: Story) -> Iterator[Mark]:
        offences: list[tuple[int, Space]] = []
        for at, (kind, _, facts) in enumerate(story):
            if kind == "drive":
                start, end = facts["start"], facts["end"]
                yield at, USE, (start, end) if start < end else (end, start)
                if facts.get("paid") and not (at + 1 < len(story) and story[at + 1][0] == "infraction"):
                    yield at, WAITED.label, end
            elif kind == "infraction":
                offences.append((at, facts["space"]))
            elif kind in ("bust", NEW_TURN):
                yield from ((when, (CAUGHT if kind == "bust" else RAN).label, where) for when, where in offences)
                offences = []
        yield from ((when, RAN.label, where) for when, where in offences)

    def ways(self) -> Iterable[Hashable]:
        streets, beside = self.town.streets, self.town.neighbours
        return [(space, to) for space in streets for _, to in beside[space] if to in streets and space < to]

    def points(self, where: Any) -> Sequence[Point]:
        spaces = where if isinstance(where[0], tuple) else [where]
        is_here = all(map(self.window.holds, spaces))
        return [(24 + (x - 0.5) * CELL, 24 + (y - 0.5) * CELL) for x, y in spaces if is_here]

    def name(self, where: Any) -> str:
        town = self.town
        if not isinstance(where[0], tuple):
            obstacle = town.streets.get(where, "")
            return f"the {obstacle} at " * (obstacle not in ("", "light")) + town.name_of(where)
        origin, other = sorted(where, key=lambda at: (at != town.shop, at not in town.lights, at not in town.doors))
        step = other[0] - origin[0], other[1] - origin[1]
        heading = {(1, 0): "east", (-1, 0): "west", (0, 1): "south", (0, -1): "north"}[step]
        is_main = origin in town.streets and other in town.streets
        return f"the {'street' if is_main else 'side street'} {heading} of {town.name_of(origin)}"

    def ground(self) -> d.Box:
        wide, high = (24 + size * CELL for size in self.town.size)
        veil = d.rect(21, 21, wide - 18, high - 18, fill=d.PAPER, fill_opacity=0.72)
        return d.Box([board.placed(self.window, board.ground(self.town, self.window)[0]), veil], wide + 16, high + 4)

    def signs(self) -> d.Svg:
        town = self.town
        halo: dict[str, Any] = {"stroke": d.CARD, "stroke_width": 3.5, "paint_order": "stroke"}
        names = [(space, name[0]) for name, space in town.addresses.items()]
        plates = [
            board.at(space, d.rect(-7, -7, 14, 14, rx=4, fill=d.CARD, stroke=d.INK), d.text(0, 0, name, 10, bold=True))
            for space, name in names
        ]
        lights = [
            board.at(
                space, d.text(-15, -20, f"Light {light + 1}", 11, anchor="end" if space[0] > 2 else "start", **halo)
            )
            for space, light in town.lights.items()
        ]
        shop = board.at(town.shop, d.group(board.scenery.shop(), scale=0.85))
        return board.placed(self.window, plates, lights, shop)
