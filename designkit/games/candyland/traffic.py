"""The path as a board for traffic: pawns passing and taking shortcuts, where they stop, and how they meet each ruler."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

from designkit import draw as d
from designkit.draw.map_layout import Point
from designkit.draw.traffic_map import USE, Mark, Stop, Story, TrafficMap
from designkit.games.candyland import art, board

if TYPE_CHECKING:
    from designkit.games.candyland.game import Candyland

_STOPS = {
    "battle": Stop("Fought", "Players fight", "#d1233b"),
    "ally": Stop("Allied", "Players make an alliance", "#4a7fe0"),
    "yield": Stop("Yielded", "Players yield", "#8e5bc7"),
    "wait": Stop("Lost a turn", "Players lose a turn", "#f5b126"),
    "move": Stop("Stopped", "Pawns stop", "#9aa0ab"),
}


class PathTraffic(TrafficMap):
    """A way is ("step", the space that it leaves) or ("shortcut", its foot, its head). A stop counts once, as what came of it."""

    way, used, stops, widest = "way", "taken", tuple(_STOPS.values()), 17.0

    def __init__(self, game: "Candyland") -> None:
        self.game, self.land, self.has_rulers = game, game.land, game.mode != "classic"

    def marks(self, story: Story) -> Iterator[Mark]:
        stops: dict[int | None, Mark] = {}
        for at, (kind, seat, facts) in enumerate(story):
            if kind == "move" and facts["start"] != facts["end"]:
                yield from [stops.pop(seat)] if seat in stops else ()
                yield from ((at, USE, ("step", space)) for space in range(*sorted((facts["start"], facts["end"]))))
                stops[seat] = at, _STOPS[kind].label, facts["end"]
            elif kind == "shortcut":
                yield at, USE, ("shortcut", facts["start"], facts["end"])
                stops[seat] = at, _STOPS["move"].label, facts["end"]
            elif kind == "reach" and "space" in facts:  # A ruler may stop a pawn part of the way along a shortcut.
                stops[seat] = at, _STOPS["move"].label, facts["space"]
            elif kind in _STOPS and kind != "move" and seat in stops:
                yield at, _STOPS[kind].label, stops.pop(seat)[2]
        yield from stops.values()

    def ways(self) -> Iterable[Hashable]:
        shortcuts = (("shortcut", *ends) for ends in self.game.shortcut_ends.items())
        return [*(("step", space) for space in range(self.land.castle)), *shortcuts]

    def is_news(self, way: Any) -> bool:
        """Every pawn takes the first step."""
        return way[0] == "shortcut"

    def points(self, where: Any) -> Sequence[Point]:
        stretches = art.trail(self.land.castle)[0]
        match where:
            case ("step", space) if space < self.land.castle:
                return [*stretches[space][2:], *stretches[space + 1][:3]]
            case ("shortcut", *ends) if max(ends) <= self.land.castle:
                return [stretches[end][2] for end in ends]
            case int() if where <= self.land.castle:
                return [stretches[where][2]]
        return ()

    def name(self, where: Any) -> str:
        match where:
            case ("step", space):
                return f"the path from {space} to {space + 1}"
            case ("shortcut", start, end):
                return f"the shortcut from {start} to {end}"
        ruler = self.land.gate_at.get(where) if self.has_rulers else None
        return f"space {where}" + (f" ({ruler.name})" if ruler else " (licorice)" * (where in self.land.licorice))

    def ground(self) -> d.Box:
        veil = d.rect(0, 0, art.WIDTH + 10, art.HEIGHT, rx=14, fill=d.PAPER, fill_opacity=0.7)
        return d.Box([board.scenery(self.land, False), veil], art.WIDTH + 10, art.HEIGHT)

    def signs(self) -> d.Svg:
        castle = self.land.castle
        numbers = [
            d.text(x, y - 25, space, 11, fill=d.FAINT)
            for space in range(10, castle, 10)
            for x, y in [art.centre(space, castle)]
        ]
        return d.group(numbers, [board.name_plate(self.land, ruler) for ruler in self.land.gates if self.has_rulers])
