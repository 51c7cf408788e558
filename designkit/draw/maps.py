"""Towns and the routes between them: a networkx graph, or a game's table of routes."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from itertools import combinations
from typing import Any, NamedTuple

from designkit.base.errors import BrokenGameError, suggest
from designkit.base.words import plain, seat_name
from designkit.draw.lettering import breadth
from designkit.draw.map_layout import Point, gap, laid_out
from designkit.draw.palette import ACCENT, CARD, FAINT, INK, PICKED, ink_on, mix, seat_colour
from designkit.draw.pieces import badge, pawn
from designkit.draw.spaces import Click, by_moves, paint_for, space
from designkit.draw.svg import Box, Svg, circle, element, group, rect, text
from designkit.rules.game import Game
from designkit.rules.pieces import table_of
from designkit.rules.sampling import sample_positions
from designkit.rules.state import State
from designkit.sheets.headings import heading_key

_GREY, _MOST_STEPS, _LANE, _NAME = "#a9adb6", 9, 19, 13


class Route(NamedTuple):
    name: Hashable
    ends: tuple[Hashable, Hashable]
    length: Any = None
    colour: Any = None
    owner: int | None = None

    @property
    def about(self) -> str:
        facts = [f"length {self.length}" * (self.length is not None), plain(self.colour or "")]
        owned = "" if self.owner is None else f"owned by {seat_name(self.owner)}"
        return ", ".join(filter(None, [" – ".join(map(plain, self.ends)), *facts, owned]))


def map_columns(game: Game, state: State, name: str) -> list[str | None]:
    """Of the table of a field that is a map: its two ends, its length and its colour."""
    declared = state._fields[name]
    if (table := table_of(game, declared.of)) is None:
        raise BrokenGameError(
            f'state.{name} is a map of "{declared.of}", which must be a rule that holds a table. '
            + suggest(declared.of, [each for each, rule in game.rules.items() if rule.read])
        )
    columns = {heading_key(column): column for column in table.header}
    for end in declared.ends or ():
        if heading_key(end) not in columns:
            raise BrokenGameError(
                f'The ends of state.{name} name "{end}", which is no column of {declared.of}. {suggest(end, table.header)}'
            )
    shown = {key: column for key, column in columns.items() if column not in table.hidden_columns}
    ends: list[str | None] = [columns[heading_key(end)] for end in declared.ends or ()]
    return [*ends, shown.get("length"), shown.get("colour") or shown.get("color")]


def columns_on_maps(game: Game, rule: str) -> list[str]:
    """Those of a table that any map is drawn from."""
    state = next(sample_positions(game, 1, 0), None)
    names = [name for name, each in state._fields.items() if each.looks == "map" and each.of == rule] if state else []
    return [column for name in names for column in map_columns(game, state, name) if column] if state else []


def routes_in(game: Game, state: State, name: str, owners: Mapping[Any, Any]) -> list[Route]:
    start, end, length, colour = map_columns(game, state, name)
    table: Any = table_of(game, state._fields[name].of)
    for route, owner in owners.items():
        if route not in table.names:
            raise BrokenGameError(f"state.{name} has {route!r}, which is no route. {suggest(route, table.names)}")
        if owner is not None and owner not in range(game.players):
            raise BrokenGameError(f"state.{name} gives {route} to {owner!r}, which is not a seat's number or None.")
    return [
        Route(title, (row[start], row[end]), row.get(length), row.get(colour), owners.get(title))
        for title, row in zip(table.names, table, strict=True)
    ]


def found_places(towns: Sequence[Hashable], routes: Sequence[Route]) -> list[Point]:
    """A long route is drawn longer, though not in proportion, so that the shortest can still be clicked."""
    number = {town: at for at, town in enumerate(towns)}
    lengths = [each.length if isinstance(each.length, int | float) and each.length > 0 else 0 for each in routes]
    longest = max(lengths, default=0) or 1
    links = {
        (number[route.ends[0]], number[route.ends[1]], 1 + 0.9 * length / longest)
        for route, length in zip(routes, lengths, strict=True)
    }
    return laid_out(len(towns), tuple(sorted(links)))


def fitted_places(points: list[Point], width: float, least: float, is_free: bool) -> list[Point]:
    """As wide as there is room for, and wider if towns would be nearer than `least`. A `free` map may turn and stretch."""
    if is_free and width < 420:
        points = [(y, x) for x, y in points]
    across, down = (max(axis) - min(axis) for axis in zip(*points, strict=True))
    nearest = min(filter(None, (math.dist(*pair) for pair in combinations(points, 2))), default=1)
    most = 2.4 * least / nearest
    wide, tall = min(most, width / (across or 1e-9)), min(most, (500 if width < 420 else 310) / (down or 1e-9))
    wide, tall = (min(wide, 1.7 * tall), min(tall, 1.7 * wide)) if is_free else (min(wide, 1.5 * tall),) * 2
    points = [(x * wide, y * tall) for x, y in points]
    grow = max(1.0, least / min(filter(None, (math.dist(*pair) for pair in combinations(points, 2))), default=least))
    return [(x * grow, y * grow) for x, y in points]


def _route(route: Route, start: Point, end: Point, lane: float, radius: float, glow: str | None) -> Svg:
    """A free route is a row of spaces in its colour. One that is owned is a solid bar with its owner's pawn."""
    if start == end:
        start, end, lane, radius = (start[0] - 20, start[1]), (end[0] + 20, end[1]), lane - radius - 10, 0
    far, turn = math.dist(start, end), math.degrees(math.atan2(end[1] - start[1], end[0] - start[0]))
    first, span = radius + 3, max(6.0, far - 2 * radius - 6)
    is_grey = not route.colour or plain(route.colour).lower() in ("grey", "gray")
    paint = _GREY if is_grey else paint_for(route.colour)
    is_stepped = type(route.length) is int and 0 < route.length <= min(_MOST_STEPS, span / 8)
    steps = route.length if is_stepped else 1
    ground = {"fill": mix(glow, CARD, 0.75), "stroke": glow, "stroke_width": 2.2} if glow else {"fill_opacity": 0}
    parts = [rect(first - 2, lane - 9, span + 4, 18, rx=7, **ground)]
    if route.owner is None:
        thick = 9 if route.length is not None or route.colour else 5
        edge = {
            "fill": mix(paint, CARD, 0.4),
            "stroke": mix(paint, INK, 0.4 if ink_on(paint) == INK else 0.1),
            "stroke_width": 1.3,
        }
        parts += [
            rect(first + span * at / steps + 1.5, lane - thick / 2, span / steps - 3, thick, rx=2, **edge)
            for at in range(steps)
        ]
    else:
        parts.append(rect(first, lane - 6, span, 12, rx=6, fill=seat_colour(route.owner), stroke=INK, stroke_width=2))
        parts += [rect(first + span * at / steps - 0.6, lane - 5, 1.2, 10, fill=CARD) for at in range(1, steps)]
    has_figure = route.length is not None and not is_stepped

    def upright(share: float, drawn: Svg) -> Svg:
        return group(drawn, at=(first + span * share, lane), turn=-turn)

    marks = [upright(0.25 if route.owner is not None else 0.5, badge(0, 0, route.length, CARD, 9))] * has_figure
    marks += [] if route.owner is None else [upright(0.5, pawn(0, -2, route.owner, 22))]
    return group(element("title", route.about), parts, marks, at=start, turn=turn)


def name_at(town: Point, half: float, radius: float, roads: list[tuple[Point, Point]], taken: list[Point]) -> Point:
    """Of eight places round a town, the one where its name covers least."""
    ways = [(0, 1), (0, -1), (1, 0), (-1, 0), (0.8, 0.8), (-0.8, 0.8), (0.8, -0.8), (-0.8, -0.8)]
    spots = [(town[0] + x * (radius + half + 4), town[1] + y * (radius + 11)) for x, y in ways]
    roads = [road for road in roads if gap(town, *road) < 2 * half + radius + 30]
    taken = [point for point in taken if math.dist(town, point) < 2 * half + radius + 40]

    def covered(spot: Point) -> float:
        points = [(spot[0] + half * share, spot[1]) for share in (-0.9, -0.45, 0, 0.45, 0.9)]
        on_roads = sum(max(0.0, 15 - gap(point, *road)) for point in points for road in roads)
        return round(on_roads + 2 * sum(max(0.0, 18 - math.dist(point, other)) for point in points for other in taken))

    return min(spots, key=covered)


def route_map(
    towns: Sequence[Hashable],
    routes: Sequence[Route],
    width: float,
    click_route: Click,
    click_town: Click | None = None,
    cells: Mapping[Any, Any] | None = None,
    places: Sequence[Point] | None = None,
    is_lit: Callable[[Any], bool] = lambda name: True,
    picked: Sequence[Hashable] = (),
) -> Box:
    """Towns are small, unless they can hold something or be clicked."""
    if not towns:
        return Box(None, 0, 0)
    radius = 20 if cells or click_town else 8
    halves = [_NAME * breadth(plain(town), True) / 2.3 for town in towns]
    found = list(places or found_places(towns, routes))
    room = width - 2 * max(radius, min(45.0, max(halves))) - 8
    at = dict(zip(towns, fitted_places(found, room, 2 * radius + 34, not places), strict=True))
    lanes, used, parts = Counter(frozenset(route.ends) for route in routes), defaultdict[Any, int](int), []
    for route in routes:
        pair, (start, end) = frozenset(route.ends), sorted(at[town] for town in route.ends)
        lane, used[pair] = _LANE * (used[pair] - (lanes[pair] - 1) / 2), used[pair] + 1
        is_offered = click_route(route.name, Svg("")) is not None
        glow = PICKED if route.name in picked else ACCENT if is_offered and is_lit(route.name) else None
        drawn = _route(route, start, end, lane, radius, glow)
        parts.append(click_route(route.name, drawn) if is_offered else drawn)
    roads, taken = [(at[route.ends[0]], at[route.ends[1]]) for route in routes], list(at.values())
    reach = [(x + way * (radius + 4), y + way * (radius + 4)) for x, y in taken for way in (-1, 1)]
    owned = (road for road, route in zip(roads, routes, strict=True) if route.owner is not None)
    taken += [((x1 + x2) / 2, (y1 + y2) / 2) for (x1, y1), (x2, y2) in owned]
    halo: dict[str, Any] = {"stroke": CARD, "stroke_width": 4, "paint_order": "stroke", "pointer_events": "none"}
    for (town, centre), half in zip(at.items(), halves, strict=True):
        if radius > 8:
            can_go = click_town and click_town(town, Svg("")) is not None
            drawn = space(lambda **style: circle(0, 0, radius, **style), (cells or {}).get(town), 2 * radius, can_go)
            parts.append(circle(*centre, radius + 1.5, fill=FAINT))
            parts.append(group(click_town(town, drawn) if click_town and can_go else drawn, at=centre))
        else:
            parts.append(circle(*centre, radius - 1, fill=CARD, stroke=INK, stroke_width=3))
        x, y = name_at(centre, half, radius, roads, taken)
        taken += [(x + half * share, y) for share in (-0.8, 0, 0.8)]
        reach += [(x - half - 2, y - 10), (x + half + 2, y + 10)]
        parts.append(text(x, y, plain(town), _NAME, bold=True, stroke_linejoin="round", **halo))
    (left, right), (top, bottom) = ((min(axis), max(axis)) for axis in zip(*reach, strict=True))
    whole = Box(group(parts, at=(-left, -top)), right - left, bottom - top)
    shrink = width / whole.width if width < whole.width < 1.25 * width else 1  # Sooner than scroll for a name.
    return Box(group(whole, scale=shrink), whole.width * shrink, whole.height * shrink)


def network(
    graph: Any,
    cells: Mapping[Any, Any] | None = None,
    moves: Any = None,
    places: Mapping[Any, Any] | None = None,
    width: float = 720,
) -> Box:
    """A networkx `graph` as a map of about that `width`. An edge shows its "length", "colour" and "owner", if it has them.

    Args:
        graph: A multigraph's parallel edges lie side by side.
        cells: What each node holds, as for `squares`.
        moves: For each node or edge that can be clicked, its move. An edge is (a, b), or (a, b, key) in a multigraph.
        places: An (x, y) for each node, in any unit. By default they are the nodes' "pos", or are found for you.
        width: In the picture's units.
    """
    edges = graph.edges(keys=True, data=True) if graph.is_multigraph() else graph.edges(data=True)
    routes = [
        Route((a, b, *key), (a, b), facts.get("length"), facts.get("colour", facts.get("color")), facts.get("owner"))
        for a, b, *key, facts in edges
    ]
    places = places or {node: facts["pos"] for node, facts in graph.nodes(data=True) if "pos" in facts}
    points = [(float(places[node][0]), float(places[node][1])) for node in graph if node in places]
    click = by_moves(moves)

    def click_edge(edge: Any, drawn: Svg) -> Svg | None:
        names = [edge] if graph.is_directed() else [edge, (edge[1], edge[0], *edge[2:])]
        found = (click(name, drawn) for name in names if isinstance(moves, Mapping) and name not in graph)
        return next(filter(None, found), None)

    has_spaces = cells is not None or callable(moves) or any(node in graph for node in moves or ())
    given = points if len(points) == len(graph) else None
    return route_map(list(graph), routes, width, click_edge, click if has_spaces else None, cells, given)
