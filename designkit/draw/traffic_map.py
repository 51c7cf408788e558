"""A board that traffic is drawn on: where its ways and places lie, and which events are traffic."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from designkit.draw.map_layout import Point
from designkit.draw.svg import Box, Svg

Story = Sequence[tuple[str, int | None, dict[str, Any]]]
"""One game's kept events: kind, seat and details."""
Mark = tuple[int, str, Hashable]
"""An event's place in the story, what it counts as, and where."""
USE = ""
"""A mark on a way. Every other kind is a stop at a place."""


class Stop(NamedTuple):
    label: str
    """For the legend."""
    happens: str
    """Goes before "most often at light 4"."""
    colour: str


class TrafficMap:
    way, used = "street", "driven"
    is_used_once = False
    """Whether a way counts once a game at most, so that its figure is a share of games."""
    stops: Sequence[Stop] = ()
    widest, largest = 16.0, 16.0
    """The width of the busiest way, and the radius of the busiest place."""

    def marks(self, story: Story) -> Iterator[Mark]:
        raise NotImplementedError

    def ways(self) -> Iterable[Hashable]:
        """Those that every game has, so that an unused one can be named."""
        return ()

    def is_news(self, way: Any) -> bool:
        """Whether it is worth saying that this way is the busiest."""
        return True

    def points(self, where: Any) -> Sequence[Point]:
        """A line along a way, or a place's one point; none, if this board does not have it."""
        raise NotImplementedError

    def name(self, where: Any) -> str:
        raise NotImplementedError

    def ground(self) -> Box:
        """What lies under the traffic."""
        raise NotImplementedError

    def signs(self) -> Svg | None:
        """What stands above the ways."""
        return None
