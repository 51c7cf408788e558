"""A game's boards for traffic: its own, and those that follow from a declared map or track."""

import math
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any

from designkit.base.words import plain, spoken
from designkit.draw import layouts, maps
from designkit.draw.lettering import breadth
from designkit.draw.map_layout import Point
from designkit.draw.palette import ACCENT, CARD, FAINT, INK, LINE
from designkit.draw.svg import Box, Svg, circle, group, polyline, text
from designkit.draw.traffic_map import USE, Mark, Stop, Story, TrafficMap
from designkit.rules.game import Game
from designkit.rules.sampling import sample_positions
from designkit.rules.travel import CLAIM, LANDING

TRAFFIC = "traffic"
_WIDTH, _EDGE, _LANE, _MOST_SPACES = 800, 70, 17, 150


class DeclaredMap(TrafficMap):
    way, used, is_used_once, widest = "route", "claimed", True, 14.0

    def __init__(self, game: Game, field: str) -> None:
        self.field = field
        state = next(sample_positions(game, 1, 0))
        self.routes = {route.name: route for route in maps.routes_in(game, state, field, {})}
        self.given = {name for name, owner in getattr(state, field).items() if owner is not None}

    def marks(self, story: Story) -> Iterator[Mark]:
        for at, (kind, _, facts) in enumerate(story):
            if kind == CLAIM and facts["field"] == self.field:
                yield at, USE, facts["where"]

    def ways(self) -> Iterable[Hashable]:
        return [name for name in self.routes if name not in self.given]

    @cached_property
    def _towns(self) -> dict[Hashable, Point]:
        routes = list(self.routes.values())
        towns = list(dict.fromkeys(town for route in routes for town in route.ends))
        points = maps.fitted_places(maps.found_places(towns, routes), _WIDTH - 2 * _EDGE, 60, True) if towns else []
        left, top = (min((point[axis] for point in points), default=0) for axis in (0, 1))
        return {town: (x - left + _EDGE, y - top + 40) for town, (x, y) in zip(towns, points, strict=True)}

    @cached_property
    def _lines(self) -> dict[Hashable, list[Point]]:
        """Routes between the same towns lie side by side."""
        lanes, used, lines = Counter(frozenset(each.ends) for each in self.routes.values()), Counter[Any](), {}
        for name, route in self.routes.items():
            pair, ((x1, y1), (x2, y2)) = frozenset(route.ends), sorted(self._towns[town] for town in route.ends)
            lane, far = _LANE * (used[pair] - (lanes[pair] - 1) / 2), math.dist((x1, y1), (x2, y2))
            used[pair] += 1
            dx, dy, gap = ((x2 - x1) / far, (y2 - y1) / far, 16) if far else (1, 0, -16)
            lane -= 22 * (not far)
            lines[name] = [
                (x1 + gap * dx - lane * dy, y1 + gap * dy + lane * dx),
                (x2 - gap * dx - lane * dy, y2 - gap * dy + lane * dx),
            ]
        return lines

    def points(self, where: Any) -> Sequence[Point]:
        return self._lines.get(where, ())

    def name(self, where: Any) -> str:
        return plain(where)

    def ground(self) -> Box:
        right, bottom = (max((point[axis] for point in self._towns.values()), default=0) for axis in (0, 1))
        lines = [polyline(line, FAINT, stroke_width=1.2, stroke_dasharray="2 5") for line in self._lines.values()]
        return Box(lines, right + _EDGE, bottom + 40)

    def signs(self) -> Svg:
        roads, taken, parts = [(a, b) for a, b in self._lines.values()], list(self._towns.values()), []
        for town, centre in self._towns.items():
            half = 13 * breadth(plain(town), True) / 2.3
            x, y = maps.name_at(centre, half, 10, roads, taken)
            taken += [(x + half * share, y) for share in (-0.8, 0, 0.8)]
            parts.append(circle(*centre, 7, fill=CARD, stroke=INK, stroke_width=3))
            parts.append(text(x, y, plain(town), 13, bold=True, stroke=CARD, stroke_width=4, paint_order="stroke"))
        return group(parts)


class DeclaredTrack(TrafficMap):
    """A state shows where a pawn lands, and not whether it walked, jumped or went round, so only landings count."""

    way, stops = "space", (Stop("Landed", "Pawns land", ACCENT),)

    def __init__(self, field: str, stories: Iterable[Story]) -> None:
        self.field = field
        spaces: set[Any] = {where for story in stories for _, _, where in self.marks(story)} | {0}
        self.first, self.last = min(spaces), max(1, *spaces)
        self.is_drawn = self.last - self.first <= _MOST_SPACES

    def marks(self, story: Story) -> Iterator[Mark]:
        for at, (kind, _, facts) in enumerate(story):
            if kind == LANDING and facts["field"] == self.field and type(facts["where"]) is int:
                yield at, self.stops[0].label, facts["where"]

    @cached_property
    def _path(self) -> tuple[list[list[Point]], float, float]:
        height = max(220, min(560, 7 * (self.last - self.first)))
        return *layouts.winding(self.last - self.first, _WIDTH, height), height

    def points(self, where: Any) -> Sequence[Point]:
        return [self._path[0][where - self.first][2]] if self.is_drawn else ()

    def name(self, where: Any) -> str:
        return f"space {where}"

    def ground(self) -> Box:
        if not self.is_drawn:
            words = f"This track is too long to draw, at over {_MOST_SPACES} spaces. The table has its figures."
            return Box(text(_WIDTH / 2, 30, words, 15), _WIDTH, 60)
        stretches, width, height = self._path
        spaces = [
            polyline(stretch, "#dcece6" if at % 2 else CARD, stroke_width=width, stroke_linecap="butt")
            for at, stretch in enumerate(stretches)
        ]
        whole = polyline([point for stretch in stretches for point in stretch], LINE, stroke_width=width + 4)
        return Box([whole, spaces], _WIDTH, height)

    def signs(self) -> Svg:
        stretches, width = self._path[:2] if self.is_drawn else ([], 0)
        halo: dict[str, Any] = {"stroke": CARD, "stroke_width": 3, "paint_order": "stroke"}
        return group(
            text(stretch[2][0], stretch[2][1] + width / 2 + 9, space, 11, **halo)
            for space, stretch in enumerate(stretches, self.first)
        )


def board_names(game: Game) -> dict[str, str | None]:
    """Each chart's name, with the field that it is of; None stands for the game's own board."""
    fields: list[str | None] = [*[None] * game._has_own_traffic, *game._travelled_fields]
    return {f"{TRAFFIC} on {spoken(field)}" if at else TRAFFIC: field for at, field in enumerate(fields)}


def board_of(game: Game, field: str | None, stories: Iterable[Story]) -> TrafficMap:
    if field is None:
        return game._traffic_map()
    return DeclaredMap(game, field) if game._travelled_fields[field] == "map" else DeclaredTrack(field, stories)
