"""What it costs to reach each address: with the lights as they stand, or over all the ways that they may."""

from collections.abc import Iterator
from itertools import product
from math import inf
from random import Random
from statistics import fmean, stdev
from typing import TYPE_CHECKING, Any, NamedTuple

from designkit.base.errors import SettingError
from designkit.games.hot_and_fresh import routing
from designkit.games.hot_and_fresh.roads import Distances, Roads
from designkit.games.hot_and_fresh.state import NEXT_LIGHT
from designkit.games.hot_and_fresh.state import HotAndFreshState as State
from designkit.games.hot_and_fresh.town import Space

if TYPE_CHECKING:
    import pandas as pd

    from designkit.games.hot_and_fresh.game import HotAndFresh

SETTINGS = 243
"""All the ways for five lights; for more, a sample of so many."""


class Price(NamedTuple):
    lawful: float
    low: float
    high: float
    least: float
    most: float
    """The lawful price with the worst lights that were tried."""


def is_sampled(game: "HotAndFresh") -> bool:
    return len(NEXT_LIGHT) ** len(game.map.lights) > SETTINGS


def _settings(game: "HotAndFresh", state: State) -> Iterator[State]:
    """Each light is as likely to show one colour as another, as at set-up."""
    colours, count, rng = list(NEXT_LIGHT.values()), len(state.lights), Random(1)
    ways: Any = (
        (rng.choices(colours, k=count) for _ in range(SETTINGS)) if is_sampled(game) else product(colours, repeat=count)
    )
    for lights in ways:
        (setting := state.copy()).lights = list(lights)
        yield setting


def prices(
    game: "HotAndFresh", state: State, seat: int, start: Space, goals: list[Space], is_any: bool
) -> dict[Space, Price]:
    """The driver sees the lights, and takes the best lawful route for them."""
    found: dict[Space, list[float]] = {goal: [] for goal in goals}
    for setting in _settings(game, state) if is_any else [state]:
        roads = Roads(game, setting, seat)
        distances = Distances(roads, start, roads.lawful)
        for goal, points in found.items():
            points.append(distances[goal])

    def price(points: list[float]) -> Price:
        mean = fmean(points)
        margin = 1.97 * stdev(points) / len(points) ** 0.5 if is_any and is_sampled(game) and mean < inf else 0
        return Price(mean, mean - margin, mean + margin, min(points), max(points))

    return {goal: price(points) for goal, points in found.items()}


def table(game: "HotAndFresh", state: State, seat: int, start: str | Space, lights: str) -> "pd.DataFrame":
    import pandas as pd

    if lights not in ("now", "any"):
        raise SettingError(f'lights is "now" or "any", not {lights!r}.')
    routing.check_seat(game, seat)
    origin, addresses = routing.destination(game, state, seat, start), game.map.addresses
    found = prices(game, state, seat, origin, list(addresses.values()), lights == "any")
    rush = Distances(Roads(game, state, seat), origin, lambda way: way.cost)
    rows = {name: (*found[space], rush[space]) for name, space in addresses.items()}
    return pd.DataFrame.from_dict(rows, "index", columns=[*Price._fields, "quickest"]).rename_axis("address")
