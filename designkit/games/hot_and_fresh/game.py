"""The rules of Hot & Fresh 2.0.

Moves are ("drive", heading, delay paid), ("pick up", order), ("deliver", order) and ("end",). Laying a tile is
("tile", name), ("site", space), ("rotate", openings); a traffic tile is ("traffic",), ("jam", space). After a
delivery comes ("build", space) or ("decline",).
"""

import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property, lru_cache, partial
from itertools import repeat
from math import comb
from typing import TYPE_CHECKING, Any, Self

from designkit.base.assets import asset
from designkit.base.cache import Answers
from designkit.base.errors import RuleError
from designkit.games.hot_and_fresh import (
    board,
    bots,
    charts,
    checks,
    features,
    journeys,
    local,
    parts,
    printed,
    rounds,
    routing,
    wording,
)
from designkit.games.hot_and_fresh.junctions import Junctions
from designkit.games.hot_and_fresh.parts import HOUSE, ROTATIONS, Order
from designkit.games.hot_and_fresh.state import NEXT_LIGHT, Exit, OpenHandsState, SideStreet
from designkit.games.hot_and_fresh.state import HotAndFreshState as State
from designkit.games.hot_and_fresh.street_scene import StreetScene, street_network
from designkit.games.hot_and_fresh.survey import Survey
from designkit.games.hot_and_fresh.town import Space, Town, read_town
from designkit.games.hot_and_fresh.traffic import TownTraffic
from designkit.games.marks import Advice, advised, assumed, guess
from designkit.rules.dealer import Dealer, Event
from designkit.rules.game import Bot, Game, Move, View
from designkit.rules.grids import HEADINGS, OPPOSITE, around
from designkit.rules.piles import deal, draw_from
from designkit.rules.rule import rule
from designkit.rules.state import Outcome
from designkit.sheets.components import Components, folded

if TYPE_CHECKING:
    import networkx as nx
    import pandas as pd

_DATA = asset("data", "hot_and_fresh")
_NO_LIMIT = 1000
_NO_DELAYS = "The write-up gives no delays."
ADVICE: Advice = {
    "map": (
        "ring_road",
        "Play on a town whose main streets go the long way round: on a grid, a side street saves next to nothing.",
    ),
}


def _delay(default: int, what: str) -> Any:
    return assumed(default, f"Delay at {what}", _NO_DELAYS, "Delays", between=(0, 6))


def _cubes(default: int, what: str, **marking: Any) -> Any:
    return rule(default, f"Danger cubes for {what}", between=(0, 6), group="The law", **marking)


@lru_cache(maxsize=4096)
def _delayed(way: Exit, penalty: tuple[int, int]) -> Exit:
    return way._replace(delay=penalty[0], cubes=penalty[1])


@cache
def _facing(tile: str, sides: str) -> list[str]:
    """The ways to turn a tile so that it opens on one of these sides."""
    return [openings for openings in ROTATIONS[tile.partition(" ")[0]] if any(side in openings for side in sides)]


@lru_cache(maxsize=1024)
def _tile_moves(*hand: str) -> tuple[Move, ...]:
    return tuple(("tile", tile) for tile in dict.fromkeys(hand))


class HotAndFresh(Game[State]):
    """Pizza drivers race shrinking tips through changing lights, and choose when to break the law."""

    players: int = assumed(4, "Drivers", "The designer asks: four or five?", "The game", between=(2, 5))
    rounds: int = assumed(15, "Rounds until closing time", "The write-up has no ending.", "The game", between=(1, 60))
    movement_points: int = rule(9, "Points to spend in a turn", between=(3, 20), group="The game")
    demerit_costs: tuple[int, ...] = assumed(
        (1, 2, 5, 8),
        "Points lost for each demerit in turn; further ones cost as the last",
        "The designer wants the first two to be shrugged off and the next to hurt.",
        "The law",
    )
    bust_expires_orders: bool = rule(
        False,
        "A bust also loses the orders in the car",
        mark="idea",
        why="The designer fears that nobody would then break the law.",
        group="The law",
    )
    traffic_tiles: int = rule(
        0,
        "Traffic tiles for each player",
        between=(0, 5),
        mark="idea",
        why="Floated in an aside.",
        group="Tiles and buildings",
    )
    traffic_delay: int = assumed(
        2, "Points that a traffic tile costs every driver", _NO_DELAYS, "Tiles and buildings", between=(1, 5)
    )
    tile_cost: int = rule(3, "Points to lay a tile", between=(1, 9), group="Tiles and buildings")
    hand_size: int = rule(3, "Route tiles in hand", between=(1, 5), group="Tiles and buildings")
    tiles_must_connect: bool = assumed(
        True, "A tile must join a road that its owner may use", "The write-up sets no condition.", "Tiles and buildings"
    )
    carry_limit: int = assumed(
        3, "Orders that a car holds", "With no limit, one driver takes them all.", "Orders", between=(1, 5)
    )
    extra_orders: int = rule(1, "Orders on display, beyond one a player", between=(0, 2), group="Orders")
    lights_from: str = assumed(
        "revealed",
        "Which card's lights advance at a pick-up",
        "The write-up could mean either card.",
        "Orders",
        among=("revealed", "picked"),
    )
    cross_traffic: bool = assumed(
        False,
        "North-south streets see red on green or yellow, and green on red",
        "Light tiles have an orientation, which may be just their colour.",
        "Delays",
    )
    danger_clears: str = assumed(
        "never",
        "When danger cubes leave a bag",
        "The write-up never takes them out.",
        "The law",
        among=("never", "after_bust", "when_drawn"),
    )
    place_buildings: bool = rule(True, "A delivery lets the driver place its building", group="Tiles and buildings")
    safe_cubes: int = rule(10, "Safe cubes in each bag", between=(1, 40), group="The law")
    danger_supply: int = assumed(
        50, "Danger cubes in the box", "The write-up says 40 to 50.", "The law", between=(0, 200)
    )
    supply_limits_danger: bool = rule(
        False,
        "Once the box's danger cubes have run out, an infraction adds none",
        why="The write-up has every infraction add cubes.",
        before=True,
        group="The law",
    )
    head_start: int = guess(
        0,
        "Points that each seat starts with, beyond the seat before",
        "The write-up has none. It is ours, to level the seats.",
        "The game",
        between=(0, 9),
        mark="stated",
    )
    pick_up_at: str = guess(
        "shop",
        "Where orders are picked up",
        "The write-up never says that a driver must go back.",
        "Orders",
        among=("shop", "anywhere"),
    )
    cold_orders_stay: bool = guess(
        True, "An order with no tips left stays in the car", "The write-up does not say.", "Orders"
    )
    errand_cost: int = guess(
        0,
        "Points to pick up or deliver an order",
        "The write-up prices only driving and tiles.",
        "Orders",
        between=(0, 3),
    )
    car_delay: int = guess(
        0,
        "Points more to drive onto a space where another car stands, the shop apart",
        "The write-up does not say whether cars are in each other's way.",
        "Delays",
        between=(0, 6),
    )
    open_hands: bool = guess(
        False, "Route tiles in hand lie face up", "The write-up does not say who sees them.", "Tiles and buildings"
    )
    green_is_free: bool = guess(
        True,
        "A green light has no delay, whatever is built beside it",
        "The write-up has buildings delay lights, of no stated colour.",
        "Delays",
    )
    buildings_reach_corners: bool = guess(
        True,
        "A building also delays the spaces that touch it at a corner",
        "The write-up says adjacent.",
        "Tiles and buildings",
    )
    crosswalk_delay: int = _delay(1, "a crosswalk")
    stop_sign_delay: int = _delay(2, "a stop sign")
    yellow_delay: int = _delay(1, "a yellow light")
    red_delay: int = _delay(3, "a red light")
    wrong_way_draws: int = assumed(2, "Cubes drawn for driving against an arrow", _NO_DELAYS, "The law", between=(0, 6))
    crosswalk_cubes: int = _cubes(1, "rushing a crosswalk")
    stop_sign_cubes: int = _cubes(2, "rolling a stop sign")
    yellow_cubes: int = _cubes(1, "running a yellow light", mark="assumed", why="The write-up prices only red lights.")
    red_cubes: int = _cubes(3, "running a red light")
    wrong_way_cubes: int = _cubes(2, "driving against an arrow")
    map: Town = rule(
        "standard",
        "The town",
        mark="assumed",
        why="The write-up gives 15 intersections, and no map.",
        read=read_town,
        group="The game",
    )
    orders: Components | None = rule(
        None,
        "The deck of orders; with none, one that fits the map",
        mark="assumed",
        why="The write-up gives their number and parts. Tips grow with distance.",
        read=parts.read_orders,
        group="Orders",
    )
    tiles: Components = rule(
        _DATA / "tiles.csv",
        "Each player's route tiles",
        mark="assumed",
        why="Only their number is given.",
        read=parts.TILES,
        face=False,
        group="Tiles and buildings",
    )
    buildings: Components = rule(
        _DATA / "buildings.csv",
        "The buildings, and how much they delay obstacles on the spaces round them",
        mark="assumed",
        why="Which affects what is stated; the amounts and the mix are ours. Houses never run out.",
        read=parts.BUILDINGS,
        face=False,
        group="Tiles and buildings",
    )

    overlays = board.OVERLAYS
    charted_events = ("drive", "infraction", "bust", "lay", "build")
    _story_events = ("light",)
    charted_games = 300

    @classmethod
    def recommended(cls, **values: Any) -> Self:
        """The version that we would hand back to its designer. `values` are further rules, such as `players`."""
        crowd = cls(**values).players - 3
        later = {
            "head_start": (
                crowd,
                "Give later seats a head start: at a full table they get the last pick of orders and short cuts.",
            )
        }
        return advised(cls, {**ADVICE, **later} if crowd > 0 else ADVICE, values)

    def check_rules(self) -> None:
        if not self.demerit_costs or not all(type(cost) in (int, float) and cost >= 0 for cost in self.demerit_costs):
            raise RuleError(f"demerit_costs must be one or more numbers, none negative, not {self.demerit_costs}.")
        if self.traffic_tiles and self.traffic_delay >= self.movement_points:
            raise RuleError("traffic_delay must be less than movement_points, or nobody could pass a traffic tile.")
        if self.car_delay and self.car_delay + self.traffic_delay * bool(self.traffic_tiles) >= self.movement_points:
            raise RuleError(
                "car_delay, with any traffic_delay, must be less than movement_points, or cars could not pass."
            )
        if self.errand_cost > self.movement_points:
            raise RuleError("errand_cost must be at most movement_points, or nobody could pick up an order.")
        _ = self.cards, self.tile_set  # Reading them checks them.

    def table(self, name: str) -> Any:
        return self._usual_orders if name == "orders" and not self.orders else super().table(name)

    @cached_property
    def _usual_orders(self) -> Any:
        as_shipped = self.map == read_town("standard") and self.buildings == parts.BUILDINGS(_DATA / "buildings.csv")
        return parts.ORDERS(_DATA / "orders.csv") if as_shipped else parts.fitting_deck(self.map, self.buildings)

    @cached_property
    def cards(self) -> dict[int, Order]:
        return parts.orders_in(self.table("orders"), self.map, list(self.building_kinds))

    @cached_property
    def tile_set(self) -> list[str]:
        return parts.tile_names(self.tiles)

    @cached_property
    def building_kinds(self) -> dict[str, Mapping[str, Any]]:
        house = {"count": 0, "crosswalk": 0, "stop sign": 0, "light": 0}
        return {HOUSE: house} | {folded(row["building"]): row for row in self.buildings}

    @cached_property
    def _this_thread(self) -> threading.local:
        return threading.local()

    @property
    def survey(self) -> Survey:
        """What the bots know of this town. It fills in as it is asked, so each thread has its own."""
        mine = self._this_thread
        try:
            return mine.survey
        except AttributeError:
            mine.survey = Survey(self)
            return mine.survey

    def setup(self, dealer: Dealer) -> State:
        seats, deck = range(self.players), list(self.cards)
        piles = [list(self.tile_set) for _ in seats]
        state = (OpenHandsState if self.open_hands else State)(
            points_left=self.movement_points,
            lights=[dealer.choose(NEXT_LIGHT.values()) for _ in self.map.lights],
            display=deal(dealer, deck, self.players + self.extra_orders),
            hands=[sorted(deal(dealer, pile, self.hand_size)) for pile in piles],
            deck=deck,
            tile_piles=piles,
            supply=self.danger_supply,
            cars=[self.map.shop for _ in seats],
            last_stop=[self.map.shop for _ in seats],
            carried=[{} for _ in seats],
            delivered=[[] for _ in seats],
            traffic_left=[self.traffic_tiles for _ in seats],
            tips=[0 for _ in seats],
            demerits=[0 for _ in seats],
            danger=[0 for _ in seats],
            infractions=[0 for _ in seats],
        )
        self.count_tip_counters(state)
        return state

    # The roads.

    def is_open(self, state: State, seat: int, space: Space, side: str) -> bool:
        """Main streets and buildings are open on all sides; a tile on some, and to its owner alone."""
        if tile := state.side_streets.get(space):
            return tile.seat == seat and side[0] in tile.openings
        return space in state.buildings or space in self.map.streets

    def is_road(self, state: State, seat: int, space: Space) -> bool:
        return any(self.is_open(state, seat, space, side) for side in HEADINGS)

    def exits(self, state: State, seat: int, space: Space, heading: str = "") -> list[Exit]:
        """Where a seat may drive from a space, or in that one heading, and at what price."""
        junctions, tiles, found = self._junctions, state.side_streets, []
        for to, obstacle, way, side_out, side_in in junctions.ways[space][heading]:
            if side_in:
                if to in tiles:
                    obstacle = tiles[to].obstacle
                elif junctions.bare_land_is_shut and to not in state.buildings:
                    continue
                if not self.is_open(state, seat, to, side_in):
                    continue
            if not side_out or self.is_open(state, seat, space, side_out):
                found.append(_delayed(way, self.penalty(state, to, obstacle, way.heading)) if obstacle else way)
        if state.traffic:
            found = [way._replace(cost=1 + self.traffic_delay) if way.to in state.traffic else way for way in found]
        if self.car_delay:
            taken = {car for other, car in enumerate(state.cars) if other != seat} - {self.map.shop}
            found = [way._replace(cost=way.cost + self.car_delay) if way.to in taken else way for way in found]
        return found

    def has_house_rule(self, *methods: str) -> bool:
        """Whether any of these is overridden. It may then read any part of a position, so its answers cannot be kept."""
        return any(getattr(type(self), name) is not getattr(HotAndFresh, name) for name in methods)

    @cached_property
    def _junctions(self) -> Junctions:
        return Junctions(self)

    @cached_property
    def clear_ways(self) -> dict[Space, dict[str, list[tuple[Space, str | None, Exit]]]]:
        """From each space, by heading or "" for all: the next space, its main-street obstacle, and a clear drive."""
        town, table = self.map, {}
        for space, beside in town.neighbours.items():
            ways = [
                (to, town.streets.get(to), Exit(way, to, 1, 0, 0, town.arrows.get(to) == OPPOSITE[way]))
                for way, to in beside
            ]
            table[space] = {"": ways} | {way[2].heading: [way] for way in ways}
        return table

    def light_seen(self, state: State, space: Space, heading: str) -> str:
        colour = state.lights[self.map.lights[space]]
        if self.cross_traffic and heading in ("north", "south"):
            return "green" if colour == "red" else "red"
        return colour

    def penalty(self, state: State, space: Space, obstacle: str, heading: str) -> tuple[int, int]:
        """An obstacle's delay, and the danger cubes for not paying all of it."""
        if obstacle == "light":
            colour = self.light_seen(state, space, heading)
            if colour == "green":
                return (
                    (0, 0) if self.green_is_free else (self.building_delay(state, space, obstacle), self.yellow_cubes)
                )
            delay, cubes = (
                (self.red_delay, self.red_cubes) if colour == "red" else (self.yellow_delay, self.yellow_cubes)
            )
        elif obstacle == "crosswalk":
            delay, cubes = self.crosswalk_delay, self.crosswalk_cubes
        else:
            delay, cubes = self.stop_sign_delay, self.stop_sign_cubes
        return delay + self.building_delay(state, space, obstacle) if state.buildings else delay, cubes

    def building_delay(self, state: State, space: Space, obstacle: str) -> int:
        buildings, delay = state.buildings, 0
        for site in around(space):
            if site in buildings and (self.buildings_reach_corners or site[0] == space[0] or site[1] == space[1]):
                delay += self.building_kinds[buildings[site]][obstacle]
        return delay

    def payments(self, way: Exit, points: int) -> range:
        """How much of a delay may be paid, least first, by a driver with these points. Empty if the drive is too dear."""
        return range(min(way.delay, points - way.cost) + 1)

    def is_offence(self, way: Exit, paid: int) -> bool:
        return paid < way.delay or way.wrong_way

    def risk(self, way: Exit, paid: int) -> tuple[int, int]:
        """The danger cubes added and the cubes to draw, for a drive with that much of its delay paid."""
        if not self.is_offence(way, paid):
            return 0, 0
        cubes, draws = (way.cubes, way.delay - paid) if paid < way.delay else (0, 0)
        return (cubes + self.wrong_way_cubes, draws + self.wrong_way_draws) if way.wrong_way else (cubes, draws)

    def is_bust(self, danger_drawn: int) -> bool:
        return danger_drawn > 0

    def bust_chance(self, danger: int, draws: int) -> float:
        return self._bust_chances[danger, draws]

    @cached_property
    def _bust_chances(self) -> dict[tuple[int, int], float]:
        def chance(danger: int, draws: int) -> float:
            safe, draws = self.safe_cubes, min(draws, self.safe_cubes + danger)
            escapes = sum(comb(danger, n) * comb(safe, draws - n) for n in range(draws + 1) if not self.is_bust(n))
            return 1 - escapes / comb(safe + danger, draws) if draws else 0.0

        return Answers(lambda bag: chance(*bag))

    def empty_spaces(self, state: State) -> Iterator[Space]:
        return (
            space
            for space in self.map.neighbourhood
            if space not in state.side_streets and space not in state.buildings
        )

    def joining_sides(self, state: State, seat: int, space: Space) -> list[str]:
        sides = []
        for heading, to in self.map.neighbours[space]:
            if self.is_open(state, seat, to, OPPOSITE[heading]):
                sides.append(heading[0])
        return sides

    def tile_sites(self, state: State, seat: int) -> list[Space]:
        """Any tile can be turned to face any side, so the sites are the same for all."""
        if not self.tiles_must_connect:
            return list(self.empty_spaces(state))
        return self._junctions.joined_spaces(state, seat)

    def traffic_sites(self, state: State) -> Iterator[Space]:
        return (space for space in self.map.streets if space not in state.traffic)

    def rotations(self, state: State, seat: int, tile: str, space: Space) -> list[str]:
        sides = self.joining_sides(state, seat, space) if self.tiles_must_connect else "nesw"
        return list(_facing(tile, "".join(sides)))

    # A turn.

    def moves(self, state: State) -> list[Move]:
        seat = state.seat
        if state.phase == "drive":
            return [*self.errands(state), *self.drives(state), *self.roadworks(state), ("end",)]
        if state.phase == "site":
            return list(zip(repeat("site"), self._junctions.sites_for(state, state.holding or "")))
        if state.phase == "rotate" and state.holding and state.site:
            return [("rotate", openings) for openings in self.rotations(state, seat, state.holding, state.site)]
        if state.phase == "traffic":
            return [("jam", space) for space in self.traffic_sites(state)]
        return [("decline",), *(("build", space) for space in self.empty_spaces(state))]

    def errands(self, state: State) -> list[Move]:
        car, carried = state.cars[state.seat], state.carried[state.seat]
        errands: list[Move] = []
        if state.points_left < self.errand_cost:
            return errands
        if carried and car in self.map.doors:
            errands += [("deliver", order) for order in carried if self.cards[order].space == car]
        if len(carried) < self.carry_limit and (car == self.map.shop or self.pick_up_at == "anywhere"):
            errands += [("pick up", order) for order in state.display]
        return errands

    def drives(self, state: State) -> list[Move]:
        points = state.points_left
        moves: list[Move] = []
        for way in self.exits(state, state.seat, state.cars[state.seat]) if points else ():
            moves += self._drives_along[points][way]
        return moves

    @cached_property
    def _drives_along(self) -> dict[int, dict[Exit, list[Move]]]:
        """The answers of `payments`, as moves, by the points left."""

        def moves(points: int, way: Exit) -> list[Move]:
            return [("drive", way.heading, paid) for paid in reversed(self.payments(way, points))]

        return Answers(lambda points: Answers(partial(moves, points)))

    def roadworks(self, state: State) -> list[Move]:
        if state.points_left < self.tile_cost:
            return []
        moves = list(_tile_moves(*self._junctions.layable(state)))
        can_jam = state.traffic_left[state.seat] and any(self.traffic_sites(state))
        return [*moves, ("traffic",)] if can_jam else moves

    def play(self, state: State, move: Move, dealer: Dealer) -> None:
        action = move[0]
        if action == "drive":
            self.drive(state, move[1], move[2], dealer)
        elif action == "end":
            self.finish_turn(state, dealer)
        elif action == "tile":
            state.phase, state.holding = "site", move[1]
        elif action == "site":
            state.phase, state.site = "rotate", move[1]
        elif action == "rotate":
            self.lay_tile(state, move[1], dealer)
        elif action == "pick up":
            self.pick_up(state, move[1], dealer)
        elif action == "deliver":
            self.deliver(state, move[1], dealer)
        elif action == "traffic":
            state.phase = "traffic"
        elif action == "jam":
            self.lay_traffic(state, move[1], dealer)
        else:
            self.build(state, move[1] if action == "build" else None, dealer)

    def drive(self, state: State, heading: str, paid: int, dealer: Dealer) -> None:
        seat, start = state.seat, state.cars[state.seat]
        (way,) = self.exits(state, seat, start, heading)
        state.cars[seat] = way.to
        state.points_left -= way.cost + paid
        if way.to in state.side_streets:
            state.tile_drives[way.to] = state.tile_drives.get(way.to, 0) + 1
        dealer.announce("drive", seat=seat, start=start, end=way.to, paid=paid)
        if self.is_offence(way, paid):
            self.break_the_law(state, *self.risk(way, paid), dealer)

    def danger_to_be_had(self, state: State) -> int:
        """How many more danger cubes could go into bags."""
        return state.supply if self.supply_limits_danger else _NO_LIMIT

    def break_the_law(self, state: State, cubes: int, draws: int, dealer: Dealer) -> None:
        cubes = min(cubes, self.danger_to_be_had(state))
        state.supply = max(0, state.supply - cubes)
        state.danger[state.seat] += cubes
        state.unpaid += draws
        state.infractions[state.seat] += 1
        state.peak_danger = max(state.peak_danger, sum(state.danger))
        dealer.announce("infraction", seat=state.seat, space=state.cars[state.seat], cubes=cubes, draws=draws)

    def lay_tile(self, state: State, openings: str, dealer: Dealer) -> None:
        seat, tile, space = state.seat, state.holding, state.site
        assert tile and space
        hand, pile = state.hands[seat], state.tile_piles[seat]
        hand.remove(tile)
        if pile:
            hand.append(dealer.draw(pile))
            hand.sort()
        state.side_streets[space] = SideStreet(seat, openings, tile.partition(" with ")[2])
        state.points_left -= self.tile_cost
        state.phase, state.holding, state.site = "drive", None, None
        dealer.announce("lay", seat=seat, space=space, turn=state.turn)

    def lay_traffic(self, state: State, space: Space, dealer: Dealer) -> None:
        state.traffic.append(space)
        state.traffic_left[state.seat] -= 1
        state.points_left -= self.tile_cost
        state.phase = "drive"

    def pick_up(self, state: State, order: int, dealer: Dealer) -> None:
        state.points_left -= self.errand_cost
        state.carried[state.seat][order] = self.cards[order].tips
        state.last_stop[state.seat] = state.cars[state.seat]
        revealed = draw_from(dealer, state.deck)
        at = state.display.index(order)
        state.display[at : at + 1] = [revealed] if revealed else []
        if card := (revealed if self.lights_from == "revealed" else order):
            self.advance_lights(state, self.cards[card].lights, dealer)
        self.count_tip_counters(state)

    def advance_lights(self, state: State, lights: tuple[int, ...], dealer: Dealer) -> None:
        for light in lights:
            state.lights[light] = NEXT_LIGHT[state.lights[light]]
            dealer.announce("light", number=light + 1, colour=state.lights[light])

    def deliver(self, state: State, order: int, dealer: Dealer) -> None:
        seat, card = state.seat, self.cards[order]
        state.points_left -= self.errand_cost
        tips = state.carried[seat].pop(order)
        state.tips[seat] += tips
        state.delivered[seat].append(order)
        state.last_stop[seat] = card.space
        dealer.announce("deliver", seat=seat, tips=tips)
        if self.no_orders_left(state):
            self.bust_check(state, dealer)
            state.outcome = Outcome.highest("no orders", self.scores(state))
        elif self.place_buildings:
            placed = sum(kind == card.building for kind in state.buildings.values())
            state.phase = "build"
            state.holding = card.building if placed < self.building_kinds[card.building]["count"] else HOUSE
            state.houses_due += state.holding == HOUSE

    def build(self, state: State, space: Space | None, dealer: Dealer) -> None:
        if space and state.holding:
            state.buildings[space] = state.holding
            dealer.announce("build", seat=state.seat, space=space, building=state.holding)
        state.phase, state.holding = "drive", None

    def finish_turn(self, state: State, dealer: Dealer) -> None:
        self.bust_check(state, dealer)
        if self.no_orders_left(state):
            state.outcome = Outcome.highest("no orders", self.scores(state))
        elif self.is_closing_time(state):
            state.outcome = Outcome.highest("closing time", self.scores(state))
        else:
            self.end_turn(state)
            self.begin_turn(state, dealer)

    def begin_turn(self, state: State, dealer: Dealer) -> None:
        state.points_left = self.movement_points
        carried = state.carried[state.seat]
        for order, tips in carried.items():
            carried[order] = self.cooled(tips)
        for order in () if self.cold_orders_stay else [order for order, tips in carried.items() if not tips]:
            state.expired.append(order)
            del carried[order]

    def cooled(self, tips: int) -> int:
        """An order's tips after one more turn in the car."""
        return max(0, tips - 1)

    def bust_check(self, state: State, dealer: Dealer) -> None:
        if not state.unpaid:
            return
        bag = {"safe": self.safe_cubes, "danger": state.danger[state.seat]}
        drawn = [dealer.draw(bag) for _ in range(min(state.unpaid, sum(bag.values())))]
        state.unpaid = 0
        dealer.announce("cubes", seat=state.seat, safe=drawn.count("safe"), danger=drawn.count("danger"))
        if self.danger_clears == "when_drawn":
            self._put_back_danger(state, drawn.count("danger"))
        if self.is_bust(drawn.count("danger")):
            self.bust(state, dealer)

    def bust(self, state: State, dealer: Dealer) -> None:
        seat = state.seat
        state.demerits[seat] += 1
        dealer.announce("bust", seat=seat, space=state.cars[seat], cost=self.demerit_cost(state.demerits[seat]))
        if self.danger_clears == "after_bust":
            self._put_back_danger(state, state.danger[seat])
        if self.bust_expires_orders:
            state.expired += state.carried[seat]
            state.carried[seat] = {}

    def _put_back_danger(self, state: State, cubes: int) -> None:
        state.danger[state.seat] -= cubes
        state.supply += cubes
        if not self.supply_limits_danger:  # The stand-ins do not go into the box.
            state.supply = max(0, self.danger_supply - sum(state.danger))

    def is_closing_time(self, state: State) -> bool:
        return state.turn >= self.rounds * self.players

    def no_orders_left(self, state: State) -> bool:
        return not (state.deck or state.display or any(state.carried))

    def demerit_cost(self, nth: int) -> float:
        return self.demerit_costs[min(nth, len(self.demerit_costs)) - 1]

    def scores(self, state: State) -> list[float]:
        fines = [sum(map(self.demerit_cost, range(1, count + 1))) for count in state.demerits]
        return [tips - fines[seat] + seat * self.head_start for seat, tips in enumerate(state.tips)]

    def count_tip_counters(self, state: State) -> None:
        on_cards = sum(self.cards[order].tips for order in state.display) + sum(
            sum(held.values()) for held in state.carried
        )
        state.peak_tips = max(state.peak_tips, on_cards + sum(state.tips))

    # What the tools ask of a game.

    def redeal(self, state: State, seat: int, dealer: Dealer) -> None:
        """A tile that is being laid is still in its hand, and all have seen it."""
        shown = state.holding if state.phase in ("site", "rotate") and state.seat != seat else None
        if shown:
            state.hands[state.seat].remove(shown)
        super().redeal(state, seat, dealer)
        if shown:
            state.hands[state.seat] = sorted([*state.hands[state.seat], shown])

    def standing(self, state: State) -> list[float]:
        """The score, and what is on its way: orders are worth more the nearer they are."""
        standing = self.scores(state)
        for seat, (x, y) in enumerate(state.cars):
            stops = [self.cards[order].space for order in state.carried[seat]] or [self.map.shop]
            distance = min(abs(x - stop[0]) + abs(y - stop[1]) for stop in stops)
            standing[seat] += 0.6 * sum(state.carried[seat].values()) - 0.05 * distance
        return standing

    def metrics(self, state: State) -> dict[str, int]:
        """What the box must hold."""
        return {
            "houses_needed": state.houses_due,
            "tip_counters_at_peak": state.peak_tips,
            "danger_cubes_at_peak": state.peak_danger,
            "demerit_counters": sum(state.demerits),
        }

    def seat_metrics(self, state: State, seat: int) -> dict[str, float | None]:
        drives = [state.tile_drives.get(space, 0) for space, tile in state.side_streets.items() if tile.seat == seat]
        offered = sum(self.cards[order].tips for order in state.delivered[seat])
        return {
            "deliveries": len(state.delivered[seat]),
            "tips_kept": state.tips[seat],
            "tips_lost": offered - state.tips[seat],
            "infractions": state.infractions[seat],
            "busts": state.demerits[seat],
            "tiles_laid": len(drives),
            "drives_a_tile": sum(drives) / len(drives) if drives else None,
        }

    def bots(self) -> Mapping[str, Bot]:
        return {"local": local.local, "calculating": bots.calculating, "lawful": bots.lawful, "reckless": bots.reckless}

    def features(self, state: State, move: Move) -> Mapping[str, float]:
        return features.features(self, state, move)

    def tidy(self, state: State) -> None:
        """An order that a poke puts on display or in a car leaves the deck, and a tile may be a plain tuple."""
        out = {*state.display, *(order for held in state.carried for order in held)}
        state.deck = [order for order in state.deck if order not in out]
        state.side_streets = {space: SideStreet(*tile) for space, tile in state.side_streets.items()}

    def faults(self, state: State) -> Iterator[str]:
        return checks.faults(self, state)

    def label(self, state: State, move: Move) -> str:
        return wording.label(self, state, move)

    def public_label(self, state: State, move: Move) -> str:
        """Every move is made in the open."""
        return self.label(state, move)

    def one_action(self, before: State, moves: Sequence[Move], after: State) -> str | None:
        return wording.one_action(self, before, moves, after)

    def prompt(self, state: State) -> str:
        return wording.prompt(state)

    def describe(self, event: Event) -> str | None:
        return wording.describe(event) if event.kind in wording.EVENTS else super().describe(event)

    def board(self, state: State, view: View) -> str:
        return board.draw(self, state, view)

    def how_to_play(self) -> Iterable[str]:
        return printed.steps(self)

    def printables(self) -> Iterable[Any]:
        return printed.sheets(self)

    def charts(self) -> Mapping[str, Callable[..., Any]]:
        return {
            "choke_points": charts.choke_points,
            "side_streets": charts.side_streets,
            "round_by_round": rounds.of_a_run,
        }

    def _traffic_map(self) -> TownTraffic:
        return TownTraffic(self.map)

    def position_charts(self) -> Mapping[str, Callable[..., Any]]:
        return {"street_network": street_network}

    def scenes(self) -> Mapping[str, Callable[..., Any]]:
        return {"street_network": StreetScene, "round_by_round": rounds.OneGame}

    def journeys(self, state: State, seat: int = 0, start: str | Space = "shop", lights: str = "now") -> "pd.DataFrame":
        """Points to each address, `lawful` and `quickest`. With lights="any", their mean over the ways that the lights may stand."""
        return journeys.table(self, state, seat, start, lights)

    def streets(self, state: State, seat: int) -> "nx.DiGraph":
        """The roads that a seat may use now. Edges have cost, delay, danger, wrong_way and lawful (cost + delay)."""
        return routing.street_graph(self, state, seat)

    def routes(self, state: State, seat: int, to: str | Space) -> routing.Routes:
        """Every route to an address, "shop" or space that no other beats on both points and chance of a bust."""
        return routing.routes(self, state, seat, to)
