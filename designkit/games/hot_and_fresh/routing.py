"""Routes and their prices, with the lights as they stand."""

from collections.abc import Iterator
from functools import cache
from heapq import heappop, heappush
from html import escape
from itertools import count
from math import inf
from typing import TYPE_CHECKING, Any, NamedTuple

from designkit.base.errors import SettingError, suggest
from designkit.base.words import counted, percent
from designkit.games.hot_and_fresh.roads import Distances, Roads
from designkit.games.hot_and_fresh.state import HotAndFreshState as State
from designkit.games.hot_and_fresh.state import SideStreet
from designkit.games.hot_and_fresh.town import Space
from designkit.rules.game import Move

if TYPE_CHECKING:
    import networkx as nx
    import pandas as pd

    from designkit.games.hot_and_fresh.game import HotAndFresh

MOST_PARTIAL_ROUTES = 400_000
_EPSILON = 1e-12


class Route(NamedTuple):
    points: int
    bust_chance: float
    """Of at least one bust on the way, with what is already unpaid this turn."""
    turns: int
    """1 is the seat's present turn, or its next if it is not playing."""
    tips_left: int
    """On arrival, on the carried orders for that address."""
    infractions: int
    spaces: tuple[Space, ...]
    moves_by_turn: tuple[tuple[Move, ...], ...]


class Placement(NamedTuple):
    saves: float
    """Points off the lawful route, each time it is driven; infinite where there was no lawful route."""
    tile: str
    space: Space
    openings: str


class Routes(list[Route]):
    """From the quickest to the safest. `placements` are the tiles in hand that would help most."""

    placements: list[Placement]

    @property
    def table(self) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(self, columns=Route._fields)

    def _repr_html_(self) -> str:
        rows = "".join(
            f"<tr><td>{route.points}</td><td>{percent(route.bust_chance)}</td><td>{route.infractions}</td>"
            f"<td>{route.turns}</td><td>{route.tips_left}</td></tr>"
            for route in self
        )
        advice = "".join(
            f"<li>A {escape(tile)} at column {x}, row {y} saves {counted(saves, 'point')} on the lawful route.</li>"
            for saves, tile, (x, y), _ in self.placements
        )
        head = "".join(
            f"<th>{name}</th>" for name in ("Points", "Chance of a bust", "Infractions", "Turns", "Tips left")
        )
        return f"<table><thead><tr>{head}</tr></thead><tbody>{rows}</tbody></table><ul>{advice}</ul>"


def check_seat(game: "HotAndFresh", seat: int) -> None:
    if seat not in range(game.players):
        raise SettingError(f"seat must be from 0 to {game.players - 1}, not {seat!r}.")


def street_graph(game: "HotAndFresh", state: State, seat: int) -> "nx.DiGraph":
    import networkx as nx

    check_seat(game, seat)
    town, graph, roads = game.map, nx.DiGraph(), Roads(game, state, seat)
    for space, obstacle in town.streets.items():
        light = {"light": state.lights[town.lights[space]]} if space in town.lights else {}
        graph.add_node(space, kind="street", name=town.name_of(space), obstacle=obstacle, **light)
    graph.add_nodes_from(
        (space, {"kind": "building", "name": kind, "obstacle": ""}) for space, kind in state.buildings.items()
    )
    for space, tile in state.side_streets.items():
        if game.is_road(state, seat, space):
            graph.add_node(space, kind="side street", name=town.name_of(space), obstacle=tile.obstacle)
    for space in list(graph):
        graph.nodes[space].update(x=space[0], y=space[1])
        for way in roads[space]:
            danger, delay = game.risk(way, 0)
            graph.add_edge(
                space,
                way.to,
                cost=way.cost,
                delay=delay,
                danger=danger,
                wrong_way=way.wrong_way,
                lawful=roads.lawful(way),
            )
    return graph


def destination(game: "HotAndFresh", state: State, seat: int, to: Any) -> Space:
    places = game.map.addresses | {"SHOP": game.map.shop}
    if isinstance(to, str):
        if to.upper() not in places:
            raise SettingError(f'There is no address "{to}". {suggest(to, [*game.map.addresses, "shop"])}')
        return places[to.upper()]
    space: Any = tuple(to) if isinstance(to, list | tuple) else None
    if not game.is_road(state, seat, space):
        raise SettingError(f'{to!r} is no road that this seat may use. Give an address, "shop" or (column, row).')
    return space


def routes(game: "HotAndFresh", state: State, seat: int, to: Any) -> Routes:
    check_seat(game, seat)
    goal, roads = destination(game, state, seat, to), Roads(game, state, seat)
    lawful = Distances(roads, goal, roads.lawful, inwards=True)
    found = Routes(_search(roads, goal, lawful[state.cars[seat]]))
    found.placements = _placements(roads, lawful)
    return found


def between(game: "HotAndFresh", state: State, seat: int, start: Space, goal: Space) -> list[Route]:
    """As `routes`, for a driver who sets out from `start` with a whole turn's points."""
    state = state.copy()
    state.cars[seat], state.seat, state.points_left, state.unpaid = start, seat, game.movement_points, 0
    roads = Roads(game, state, seat)
    return list(_search(roads, goal, Distances(roads, goal, roads.lawful, inwards=True)[start]))


class _Label(NamedTuple):
    """A route so far. `clear` is the chance that no finished turn has brought a bust."""

    space: Space
    points: int
    left: int
    danger: int
    draws: int
    clear: float
    turn: int
    broke: int
    move: Move = None
    before: "_Label | None" = None


def _search(roads: Roads, goal: Space, lawful_points: float) -> Iterator[Route]:
    """A* over labels, quickest first. A driver goes as far as the points allow each turn.

    Only labels with the same points left in the turn are compared, since their turns will end at the same places.
    """
    game, state, seat = roads.game, roads.state, roads.seat
    rush = Distances(roads, goal, lambda way: way.cost, inwards=True)
    clean = cache(lambda danger, draws: 1 - game.bust_chance(danger, draws))
    playing, most_danger, full = (
        seat == state.seat,
        state.danger[seat] + game.danger_to_be_had(state),
        game.movement_points,
    )
    start = _Label(
        state.cars[seat],
        0,
        state.points_left if playing else full,
        state.danger[seat],
        state.unpaid * playing,
        1.0,
        1,
        0,
    )
    order, to_beat = count(), -1.0
    ceiling = clean(start.danger, start.draws)
    queue = [(rush[start.space], -ceiling, 1, next(order), start)] if rush[start.space] < inf else []
    settled: dict[tuple[Space, int], list[_Label]] = {}
    while queue and to_beat < ceiling - _EPSILON:
        _, minus_safety, _, serial, label = heappop(queue)
        if -minus_safety <= to_beat + _EPSILON:
            continue
        if label.space == goal:
            to_beat = -minus_safety
            yield _route(roads, label, 1 - to_beat)
            continue
        rivals = settled.setdefault((label.space, label.left), [])
        if any(old.danger <= label.danger and old.draws <= label.draws and old.clear >= label.clear for old in rivals):
            continue
        rivals.append(label)
        if serial > MOST_PARTIAL_ROUTES:
            raise SettingError("That trip has too many ways of paying to list. Ask for a place part of the way there.")
        for way in roads[label.space]:
            ahead = rush[way.to]
            for paid in game.payments(way, full):
                price = way.cost + paid
                if label.points + price + ahead > lawful_points:
                    break
                _, points, left, danger, draws, clear, turn, broke, _, _ = label
                if price > left:
                    left, clear, draws, turn = full, clear * clean(danger, draws), 0, turn + 1
                if game.is_offence(way, paid):
                    cubes, unpaid = game.risk(way, paid)
                    danger, draws, broke = min(most_danger, danger + cubes), draws + unpaid, broke + 1
                if (safety := clear * clean(danger, draws)) > to_beat + _EPSILON:
                    move = ("drive", way.heading, paid)
                    step = _Label(way.to, points + price, left - price, danger, draws, clear, turn, broke, move, label)
                    heappush(queue, (points + price + ahead, -safety, turn, next(order), step))


def _route(roads: Roads, last: _Label, chance: float) -> Route:
    labels = [last]
    while labels[-1].before:
        labels.append(labels[-1].before)
    labels.reverse()
    by_turn = tuple(tuple(label.move for label in labels[1:] if label.turn == turn) for turn in range(1, last.turn + 1))
    game, carried = roads.game, roads.state.carried[roads.seat].items()
    due = [tips for order, tips in carried if game.cards[order].space == last.space]
    for _ in range(last.turn - (roads.seat == roads.state.seat)):
        due = [game.cooled(tips) for tips in due]
    tips = sum(due)
    return Route(
        last.points, max(0.0, chance), last.turn, tips, last.broke, tuple(label.space for label in labels), by_turn
    )


def _placements(roads: Roads, to_goal: Distances, most: int = 3) -> list[Placement]:
    game, seat = roads.game, roads.seat
    state, car = roads.state.copy(), roads.state.cars[seat]
    now = to_goal[car]
    outward, inward = Distances(roads, car, roads.lawful).within(now), to_goal.within(now)
    sites = {to for space in outward for _, to in game.map.neighbours[space]}
    helpful = []
    for site in sorted(sites.intersection(game.tile_sites(state, seat))):
        beside = [to for _, to in game.map.neighbours[site]]
        if min(outward.get(to, inf) for to in beside) + 2 + min(inward.get(to, inf) for to in beside) >= now:
            continue
        options = []
        for tile in dict.fromkeys(state.hands[seat]):
            for openings in game.rotations(roads.state, seat, tile, site):
                state.side_streets[site] = SideStreet(seat, openings, tile.partition(" with ")[2])
                leaving = game.exits(state, seat, site)
                entering = [
                    (way.to, back) for way in leaving for back in game.exits(state, seat, way.to) if back.to == site
                ]
                arrive = min((outward.get(start, inf) + roads.lawful(way) for start, way in entering), default=inf)
                points = arrive + min((roads.lawful(way) + inward.get(way.to, inf) for way in leaving), default=inf)
                if points < now:
                    options.append(Placement(now - points, tile, site, openings))
        state.side_streets.pop(site, None)
        helpful += sorted(options, key=lambda option: (-option.saves, len(option.openings)))[:1]
    return sorted(helpful, key=lambda option: -option.saves)[:most]
