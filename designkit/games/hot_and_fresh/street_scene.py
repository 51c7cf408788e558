"""The street network as a sandbox: two places, their routes, and what lights, side streets and buildings do to them."""

import contextlib
from collections.abc import Iterator, Sequence
from math import inf
from typing import TYPE_CHECKING, Any

from designkit import draw as d
from designkit.base.errors import SettingError
from designkit.base.words import capital, counted, number, percent, seat_name
from designkit.draw.palette import WARNING
from designkit.draw.plots import Control, Drawing
from designkit.draw.scenes import Scene, acting
from designkit.games.hot_and_fresh import board, journeys, panels, routing, scenery
from designkit.games.hot_and_fresh.board import at, square
from designkit.games.hot_and_fresh.routing import Route
from designkit.games.hot_and_fresh.scenery import CELL
from designkit.games.hot_and_fresh.state import NEXT_LIGHT, SideStreet
from designkit.games.hot_and_fresh.state import HotAndFreshState as State
from designkit.games.hot_and_fresh.town import Space
from designkit.rules.game import View

if TYPE_CHECKING:
    from designkit.games.hot_and_fresh.game import HotAndFresh

TO, FROM, STREET, BUILD = "to", "from", "street", "build"
_TOOLS = ((TO, "End"), (FROM, "Start"), (STREET, "Side street"), (BUILD, "Building"))
_MAPS = (("routes", "Routes"), ("costs", "Cost of every address"))
_LIGHTS = (("now", "Lights as they stand"), ("any", "Lights any way"))
_NEAR, _FAR, _FOOT = "#fff3b0", "#a8233d", 46


def _points(value: float) -> str:
    return number(round(value, 1)) if value < inf else "∞"


class StreetScene(Scene):
    """It works on a copy of the position. The routes lead at first to `view.focus`, or else to the seat's first order."""

    def __init__(self, game: "HotAndFresh", state: State, view: View, _timeline: Sequence[State] = ()) -> None:
        self.game, self.real, self.state = game, state, state.copy()
        self.seat = view.seat if view.seat is not None and 0 <= view.seat < game.players else state.seat
        town = game.map
        self.start, near = town.shop, town.distances(town.shop)
        orders = [game.cards[order].space for order in state.carried[self.seat]]
        with contextlib.suppress(SettingError):  # The focus may be on something that is no road of this seat's.
            orders.insert(0, routing.destination(game, state, self.seat, view.focus))
        self.goal = (
            orders[0] if orders else max(town.addresses.values(), key=lambda space: (near[space] <= 18, near[space]))
        )
        self.tool, self.map, self.lights = TO, "routes", "now"
        self.building = max(game.building_kinds, key=lambda kind: game.building_kinds[kind]["light"])
        self._priced: dict[Any, dict[Space, journeys.Price]] = {}

    def carry_on(self, earlier: "StreetScene") -> None:
        self.tool, self.map, self.lights = earlier.tool, earlier.map, earlier.lights
        if self._is_road(earlier.start) and self._is_road(earlier.goal):
            self.start, self.goal = earlier.start, earlier.goal

    def _is_road(self, space: Space, state: State | None = None) -> bool:
        return self.game.is_road(state or self.state, self.seat, space)

    def on_tool(self, tool: str) -> None:
        self.tool = tool

    def on_building(self, kind: str) -> None:
        self.building, self.tool = kind, BUILD

    def on_map(self, name: str) -> None:
        self.map = name

    def on_lights(self, lights: str) -> None:
        self.lights = lights

    def on_reset(self, _: Any) -> None:
        self.state = self.real.copy()
        self._keep_to_the_roads()

    def _keep_to_the_roads(self) -> None:
        town = self.game.map
        self.start = self.start if self._is_road(self.start) else town.shop
        self.goal = self.goal if self._is_road(self.goal) else next(iter(town.addresses.values()))

    def on_space(self, value: Sequence[int]) -> None:
        space, state, town = (value[0], value[1]), self.state, self.game.map
        if space in town.lights:
            state.lights[town.lights[space]], self.lights = NEXT_LIGHT[state.lights[town.lights[space]]], "now"
        elif space in town.neighbourhood and self.tool in (STREET, BUILD):
            if not (state.side_streets.pop(space, None) or state.buildings.pop(space, None)):
                if self.tool == STREET:
                    state.side_streets[space] = SideStreet(self.seat, "nesw")
                else:
                    state.buildings[space] = self.building
            self._keep_to_the_roads()
        elif not self._is_road(space):
            if tile := state.side_streets.get(space):
                raise SettingError(f"That side street is {seat_name(tile.seat)}'s, and nobody else may drive on it.")
            raise SettingError("That is no road. To build there, choose Side street or Building first.")
        elif self.tool == FROM:
            self.start, self.tool = space, TO
        else:
            self.goal = space

    def _prices(self, state: State) -> dict[Space, journeys.Price]:
        is_any = self.lights == "any"
        goals = list(dict.fromkeys([*self.game.map.addresses.values(), self.game.map.shop, self.goal]))
        key = (
            self.start,
            tuple(goals),
            is_any or tuple(state.lights),
            *state.side_streets.items(),
            *state.buildings.items(),
        )
        if key not in self._priced:
            self._priced[key] = journeys.prices(self.game, state, self.seat, self.start, goals, is_any)
        return self._priced[key]

    def _shading(self, window: board.Window, prices: dict[Space, journeys.Price]) -> Iterator[d.Svg]:
        addresses = self.game.map.addresses
        most = max((price.lawful for price in prices.values() if price.lawful < inf), default=1) or 1
        for name, space in addresses.items():
            if window.holds(space):
                colour = d.mix(_NEAR, _FAR, min(1, prices[space].lawful / most))
                ink, words = d.ink_on(colour), _points(prices[space].lawful)
                face = d.text(0, -8, name[0], 11, fill=ink), d.text(0, 7, words, 15, fill=ink, bold=True, fit=CELL - 2)
                yield at(space, square((0, 0), -1, rx=7, fill=colour, stroke="#ffffff", stroke_width=1.5), face)

    def _ends(self, window: board.Window) -> Iterator[d.Svg]:
        for space, words in ((self.start, "Start"), (self.goal, "End")):
            if window.holds(space):
                yield square(space, -2, rx=9, fill="none", stroke=d.INK, stroke_width=3.5)
                yield at(space, d.badge(0, 27 if space[1] == window.rows[0] else -27, words, d.INK, 9.5))

    def _spots(self, window: board.Window) -> Iterator[d.Svg]:
        town = self.game.map
        for space in filter(window.holds, town.neighbours):
            light = f", now {self.state.lights[town.lights[space]]}" if space in town.lights else ""
            yield acting(
                square(space, fill="transparent"), name="space", value=space, tip=capital(town.name_of(space)) + light
            )

    def _key(self, routes: list[Route], top: float) -> Iterator[d.Svg]:
        if self.map == "costs":
            yield from (d.rect(24 + 22 * step, top, 22, 16, fill=d.mix(_NEAR, _FAR, step / 5)) for step in range(6))
            yield d.text(
                166,
                top + 8,
                f"Near to far: points on the best lawful route from {self.game.map.name_of(self.start)}",
                15,
                anchor="start",
            )
        for place, route in enumerate(routes if self.map == "routes" else ()):
            risk = f", {percent(route.bust_chance)} chance of a bust" * bool(route.infractions)
            words = f"{'Risky' if route.infractions else 'Lawful'}: {counted(route.points, 'point')}, {counted(route.turns, 'turn')}{risk}"
            x, dashes = 24 + 300 * place, "2 9" if route.infractions else None
            yield d.polyline(
                [(x, top + 8), (x + 34, top + 8)], panels.route_colour(route), stroke_width=8, stroke_dasharray=dashes
            )
            yield d.text(
                x + 46,
                top + 8,
                words,
                15,
                anchor="start",
                fill=d.mix(WARNING, d.INK, 0.4) if route.infractions else d.INK,
            )

    def _finding(self, prices: dict[Space, journeys.Price]) -> str:
        town, can_compare = self.game.map, self._is_road(self.start, self.real) and self._is_road(self.goal, self.real)
        before = self._prices(self.real) if can_compare else prices
        if self.map == "costs":
            now, then = (sum(each[space].lawful for space in town.doors) / len(town.doors) for each in (prices, before))
            lead = f"From {town.name_of(self.start)}, the average address takes {_points(now)} points lawfully"
        else:
            price, then = prices[self.goal], before[self.goal].lawful
            now, trip = price.lawful, f"{capital(town.name_of(self.start))} to {town.name_of(self.goal)}"
            lead = f"{trip} takes {_points(now)} points lawfully" if now < inf else f"{trip} has no lawful route"
            lead += f" on average, from {_points(price.least)} to {_points(price.most)}" * (
                self.lights == "any" and now < inf
            )
        return lead + f"; before your changes, {_points(then)}" * (self.state != self.real and can_compare)

    def _source(self, prices: dict[Space, journeys.Price]) -> str:
        doubt = max((price.high - price.lawful for price in prices.values() if price.lawful < inf), default=0)
        over = (
            f"{journeys.SETTINGS} sampled settings of the lights, within {doubt:.1f}"
            if journeys.is_sampled(self.game)
            else "every setting of the lights"
        )
        notes = [f"Points are averaged over {over}; the routes drawn are for the lights as they stand"] * (
            self.lights == "any"
        )
        notes += [f"Click a light to change it, or a space to place the {dict(_TOOLS)[self.tool].lower()}"]
        return " · ".join(
            [*notes, f"these are {seat_name(self.seat)}'s roads, and the game on the table is not changed"]
        )

    def chart(self) -> Drawing:
        game, window, prices = self.game, board.window_on(self.game.map, self.goal), self._prices(self.state)
        found = routing.between(game, self.state, self.seat, self.start, self.goal) if self.map == "routes" else []
        routes = found[-1:] + found[:-1][:1]
        land, signs = board.ground(game.map, window)
        town = [
            land,
            [board.trail(route, window, 7 if route.infractions else 26) for route in routes],
            signs,
            [
                at(space, scenery.tile(*tile), opacity=0.35)
                for space, tile in self.state.side_streets.items()
                if tile.seat != self.seat and window.holds(space)
            ],
            board.pieces(game, self.state, View(self.seat, overlay=board.KNOWN), window),
            self._shading(window, prices) if self.map == "costs" else self._ends(window),
            self._spots(window),
        ]
        svg = board.framed(window, town, _FOOT, self._key(routes, len(window.rows) * CELL + 40))
        controls = [
            Control("tool", "Place the", _TOOLS, self.tool),
            Control(
                "building",
                "Kind of building",
                [(kind, capital(kind)) for kind in game.building_kinds],
                self.building,
                True,
            ),
            Control("map", "Map", _MAPS, self.map, True),
            Control("lights", "Lights", _LIGHTS, self.lights, True),
            Control("reset", "Undo my changes"),
        ]
        return Drawing(self._finding(prices), self._source(prices), svg, controls=controls, scene=self)


def street_network(game: "HotAndFresh", state: State, view: View) -> Drawing:
    """The scene as a still picture, with the routes from the seat's car."""
    scene = StreetScene(game, state, view)
    scene.start = state.cars[scene.seat]
    chart = scene.chart()
    return Drawing(chart.title, f"{seat_name(scene.seat)}'s roads in turn {state.turn}", chart.svg)
