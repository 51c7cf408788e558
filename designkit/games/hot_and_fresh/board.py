"""The picture of Hot & Fresh: the town, and on it whatever can be clicked."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

from designkit import draw as d
from designkit.base.words import capital, counted, percent
from designkit.draw.palette import WARNING
from designkit.games.hot_and_fresh import panels, scenery
from designkit.games.hot_and_fresh.roads import Distances, Roads
from designkit.games.hot_and_fresh.routing import Route, Routes
from designkit.games.hot_and_fresh.scenery import CELL
from designkit.games.hot_and_fresh.state import NEXT_LIGHT
from designkit.games.hot_and_fresh.state import HotAndFreshState as State
from designkit.games.hot_and_fresh.town import Space, Town
from designkit.rules.game import Move, View
from designkit.rules.grids import around
from designkit.rules.referee import legal_moves

if TYPE_CHECKING:
    from designkit.games.hot_and_fresh.game import HotAndFresh

REACH, KNOWN, EFFECTS = OVERLAYS = (
    "Where I can get this turn",
    "The town as this seat knows it",
    "What buildings affect",
)
TOWN_WIDTH, TOWN_HEIGHT = 23 * CELL, 15 * CELL
_MOST_COLUMNS, _MOST_ROWS = 38, 25


class Window(NamedTuple):
    """The columns and rows in the picture. Of a large town, they are those round the car."""

    columns: range
    rows: range

    def holds(self, space: Space) -> bool:
        return space[0] in self.columns and space[1] in self.rows


def window_on(town: Town, centre: Space) -> Window:
    def stretch(size: int, middle: int, most: int) -> range:
        first = max(1, min(middle - most // 2, size - most + 1))
        return range(first, min(size + 1, first + most))

    return Window(stretch(town.size[0], centre[0], _MOST_COLUMNS), stretch(town.size[1], centre[1], _MOST_ROWS))


def at(space: Space, *parts: Any, **style: Any) -> d.Svg:
    return d.group(parts, at=(space[0] * CELL, space[1] * CELL), **style)


def square(space: Space, inset: float = 0, **style: Any) -> d.Svg:
    side = CELL - 2 * inset
    return d.rect(space[0] * CELL - side / 2, space[1] * CELL - side / 2, side, side, **style)


def _squares(spaces: Iterable[Space], inset: int = 0, **style: Any) -> d.Svg:
    side = CELL - 2 * inset
    return d.path(
        "".join(f"M{x * CELL - side // 2} {y * CELL - side // 2}h{side}v{side}h-{side}z" for x, y in spaces), **style
    )


@lru_cache(maxsize=8)
def ground(town: Town, window: Window) -> tuple[d.Svg, d.Svg]:
    """All that never changes: the land, and the signs that stand above any route."""
    signs = {(x, y): town.signs[x, y] for y in window.rows for x in window.columns}
    streets = [space for space in signs if space in town.streets]
    marks, lanes = [], ""
    for space in streets:
        x, y = space
        upright, level = ({(x + dx, y + dy), (x - dx, y - dy)} & town.streets.keys() for dx, dy in ((0, 1), (1, 0)))
        if town.streets[space] in ("crosswalk", "stop sign"):
            marks.append(at(space, scenery.obstacle(town.streets[space], len(upright) > len(level))))
        elif space in town.arrows:
            marks.append(at(space, scenery.arrow(town.arrows[space])))
        elif space == town.shop or signs[space].isalpha() or signs[space] == "@":
            marks.append(at(space, scenery.shop() if space == town.shop else scenery.address(signs[space])))
        elif not town.streets[space] and not (upright and level):
            lanes += f"M{x * CELL} {y * CELL - 7}v14" if upright else f"M{x * CELL - 7} {y * CELL}h14"
    left, top = (window.columns[0] - 0.5) * CELL - 9, (window.rows[0] - 0.5) * CELL - 8
    land = d.group(
        _squares((space for space, sign in signs.items() if sign == "~"), fill=scenery.WATER),
        _squares((space for space, sign in signs.items() if sign == "."), fill=scenery.GRASS, stroke="#c2d8aa"),
        _squares(streets, fill=scenery.KERB, stroke=scenery.KERB, stroke_width=5),
        _squares(streets, fill=scenery.ASPHALT),
        d.path(lanes, stroke="#e8d98a", stroke_width=2),
        [d.text(x * CELL, top, x, 9, fill=d.FAINT) for x in window.columns],
        [d.text(left, y * CELL, y, 9, fill=d.FAINT) for y in window.rows],
    )
    return land, d.group(marks)


def placed(window: Window, *parts: Any) -> d.Svg:
    """Parts of the town, where `framed` has it."""
    return d.group(parts, at=(24 + (0.5 - window.columns[0]) * CELL, 24 + (0.5 - window.rows[0]) * CELL))


def framed(window: Window, town: Any, foot: float, *below: Any) -> d.Svg:
    """The town alone, with room for a key under it."""
    wide, high = max(TOWN_WIDTH, len(window.columns) * CELL), len(window.rows) * CELL
    return d.picture(wide + 40, high + 24 + foot, placed(window, town), below, title="The town")


def pieces(game: "HotAndFresh", state: State, view: View, window: Window) -> Iterator[d.Svg]:
    knower = state.seat if view.seat is None else view.seat
    for space, tile in state.side_streets.items():
        if window.holds(space) and (view.overlay != KNOWN or tile.seat == knower):
            yield at(space, scenery.tile(*tile))
    for space, kind in state.buildings.items():
        if window.holds(space):
            yield at(space, square((0, 0), 1, rx=4, fill=scenery.KERB, fill_opacity=0.7), scenery.building(kind))
    for space, light in game.map.lights.items():
        if window.holds(space):
            yield at(space, scenery.light(state.lights[light], light + 1))
    yield from (
        at(space, d.group(scenery.cone(), at=(9, -8), scale=0.8)) for space in state.traffic if window.holds(space)
    )
    affected = {near for space in state.buildings for near in around(space) if window.holds(near)}
    for space in sorted(affected):
        tile_there = state.side_streets.get(space)
        known = tile_there and (view.overlay != KNOWN or tile_there.seat == knower)
        obstacle = game.map.streets.get(space) or (tile_there.obstacle if tile_there and known else "")
        if obstacle and (extra := game.building_delay(state, space, obstacle)):
            yield at(space, d.badge(11, -12, f"+{extra}", WARNING, 6.5))


def influence(game: "HotAndFresh", state: State, site: Space, kind: str) -> d.Svg:
    """The eight spaces round a building, with the obstacles that it slows ringed."""
    obstacles = {
        space: game.map.streets.get(space) or getattr(state.side_streets.get(space), "obstacle", "")
        for space in around(site)
    }
    slowed = [space for space, obstacle in obstacles.items() if obstacle and game.building_kinds[kind][obstacle]]
    return d.group(
        square(site, -CELL, rx=8, fill=WARNING, fill_opacity=0.14, stroke=WARNING, stroke_dasharray="4 3"),
        [square(space, 1, rx=6, fill="none", stroke=WARNING, stroke_width=3) for space in slowed],
    )


def _overlay(game: "HotAndFresh", state: State, view: View, window: Window) -> Iterator[d.Svg]:
    if view.overlay == EFFECTS:
        for site, kind in state.buildings.items():
            if window.holds(site) and any(
                game.building_kinds[kind][name] for name in ("crosswalk", "stop sign", "light")
            ):
                yield influence(game, state, site, kind)
    if view.overlay == REACH and state.outcome is None:
        roads, car = Roads(game, state, state.seat), state.cars[state.seat]
        lawful = Distances(roads, car, roads.lawful).within(state.points_left)
        risky = Distances(roads, car, lambda way: way.cost).within(state.points_left)
        yield _squares(
            filter(window.holds, lawful), 2, fill="#2fe0c8", fill_opacity=0.25, stroke="#2fe0c8", stroke_width=2
        )
        beyond = (space for space in risky if space not in lawful and window.holds(space))
        yield _squares(
            beyond, 3, fill="#ffb03a", fill_opacity=0.1, stroke="#ffb03a", stroke_width=2, stroke_dasharray="4 3"
        )


def cars(state: State, window: Window) -> Iterator[d.Svg]:
    sharing, placed = Counter(state.cars), Counter[Space]()
    for seat, space in enumerate(state.cars):
        if window.holds(space):
            offset = placed[space] - (sharing[space] - 1) / 2
            placed[space] += 1
            size = 1.1 if sharing[space] == 1 else 0.85
            yield at(space, d.group(scenery.car(seat), at=(0, offset * 15), scale=size))


def trail(route: Route, window: Window, width: float) -> d.Svg:
    points = [(x * CELL, y * CELL) for x, y in route.spaces if window.holds((x, y))]
    dashes = "2 9" if route.infractions else None
    return d.polyline(points, panels.route_colour(route), stroke_width=width, stroke_dasharray=dashes, opacity=0.9)


def _targets(game: "HotAndFresh", state: State, moves: Sequence[Move], window: Window) -> Iterator[d.Svg]:
    """An unseen square over each space that a click does something to."""
    for move in moves:
        if move[0] in ("site", "build", "jam") and window.holds(space := move[1]):
            spot = square(space, 3, rx=6, fill="#ffffff", fill_opacity=0.3, stroke=d.ACCENT, stroke_opacity=0.55)
            yield d.clickable(spot, move=move, tip=game.label(state, move), shows=f"{space}")
            if move[0] == "build" and state.holding:
                yield d.preview(f"{space}", influence(game, state, space, state.holding))
        elif move[0] == "rotate" and state.site and state.holding:
            yield d.preview(
                move[1], at(state.site, scenery.tile(state.seat, move[1], state.holding.partition(" with ")[2]))
            )
    if state.site:
        yield square(state.site, 1, rx=5, fill="none", stroke=d.ACCENT, stroke_width=3)
    if state.phase != "drive" or not moves:
        return
    for space in filter(window.holds, [*game.map.streets, *state.buildings, *state.side_streets]):
        if not game.is_road(state, state.seat, space):
            continue
        spot, name = square(space, fill="transparent"), game.map.name_of(space)
        if space in game.map.lights:
            lights, light = list(state.lights), game.map.lights[space]
            lights[light] = NEXT_LIGHT[lights[light]]
            poke = {"lights": lights} if len(lights) < 200 else None
            yield d.clickable(square(space, fill="transparent"), focus=space, tip=f"Routes to {name}")
            yield d.clickable(
                at(space, d.rect(-13, -16, 18, 32, fill="transparent")),
                poke=poke,
                focus=space,
                tip=f"Poke {name} to {lights[light]}",
            )
        else:
            yield d.clickable(spot, focus=space, tip=f"Routes to {name}", shows=f"{space}")
            if space in state.buildings:
                yield d.preview(f"{space}", influence(game, state, space, state.buildings[space]))


def _chosen_routes(game: "HotAndFresh", state: State, focus: Any) -> Routes | None:
    if (
        state.phase != "drive"
        or state.outcome
        or not isinstance(focus, list | tuple)
        or tuple(focus) == state.cars[state.seat]
    ):
        return None
    return game.routes(state, state.seat, (focus[0], focus[1]))


def _choices(
    game: "HotAndFresh", state: State, moves: Sequence[Move], view: View, routes: Sequence[Route], top: float
) -> Iterator[Any]:
    """Under the orders: routes, rotations or a hint, and at the foot the turn's points and buttons."""
    if routes:
        yield panels.heading(top + 4, f"To {game.map.name_of(routes[0].spaces[-1])}")
        yield panels.route_list(routes, top + 18)
    elif state.phase == "rotate" and state.holding:
        yield panels.heading(top + 4, "Which way round?")
        for place, move in enumerate(moves):
            face = d.group(
                scenery.tile(state.seat, move[1], state.holding.partition(" with ")[2]),
                at=(28 + place * 58, top + 48),
                scale=1.5,
            )
            yield d.clickable(face, move=move, tip=game.label(state, move), shows=move[1])
    elif moves and not view.is_still:
        legends = {REACH: "Solid squares can be reached lawfully; dashed ones only by breaking the law."}
        hint = (
            "Click a place for the routes there. Click a light's lamps to poke it."
            if state.phase == "drive"
            else game.prompt(state)
        )
        yield d.paragraph(
            2,
            top + 6,
            "No road leads there."
            if view.focus and state.phase == "drive" and tuple(view.focus) != state.cars[state.seat]
            else legends.get(view.overlay or "", hint),
            panels.WIDTH,
            13,
            4,
            anchor="start",
            fill=d.FAINT,
        )
    risk = f" · {percent(game.bust_chance(state.danger[state.seat], state.unpaid))} bust" if state.unpaid else ""
    yield panels.heading(TOWN_HEIGHT - 34, f"{counted(state.points_left, 'point')} left{risk}")
    yield d.text(
        panels.WIDTH,
        TOWN_HEIGHT - 54,
        f"Round {min(game.rounds, (state.turn - 1) // game.players + 1)} of {game.rounds}",
        12,
        anchor="end",
        fill=d.FAINT,
    )
    simple = [move for move in moves if len(move) == 1]
    for place, move in enumerate(simple):
        width = (panels.WIDTH + 6) / len(simple)
        label = capital(game.label(state, move))
        words = "Traffic tile" if move == ("traffic",) and len(simple) > 1 else label  # The whole label has no room.
        yield d.clickable(d.button(place * width, TOWN_HEIGHT - 16, width - 6, words), move=move, tip=label)


def draw(game: "HotAndFresh", state: State, view: View) -> d.Svg:
    moves = legal_moves(game, state) if view.sees(state.seat) else []
    window = window_on(game.map, state.cars[state.seat])
    orders, top = panels.display(game, state, moves)
    found = _chosen_routes(game, state, view.focus) if moves else None
    room = int((TOWN_HEIGHT - 84 - top) // 28)
    routes = (found or [])[::-1]
    if len(routes) > room:  # The safest, the quickest, and an even spread between.
        routes = [routes[round(place * (len(routes) - 1) / (room - 1))] for place in range(room)]
    named = {
        game.cards[order].address for order in [*state.display, *(order for held in state.carried for order in held)]
    }
    spaces = {name: space for name in sorted(named) if window.holds(space := game.map.addresses[name])}
    due = [game.cards[order].space for order in state.carried[state.seat]]
    land, signs = ground(game.map, window)
    town = d.group(
        land,
        [trail(route, window, 7 if route.infractions else 26) for route in routes[:1] + routes[1:][-1:]],
        signs,
        pieces(game, state, view, window),
        _overlay(game, state, view, window),
        [
            square(space, 3, rx=8, fill="none", stroke=d.mix(d.seat_colour(state.seat), "#ffffff", 0.3), stroke_width=4)
            for space in due
            if window.holds(space)
        ],
        [d.preview(f"route {place}", trail(route, window, 11)) for place, route in enumerate(routes)],
        [
            d.preview(f"address {name}", square(space, -4, rx=12, fill="none", stroke="#f5c518", stroke_width=5))
            for name, space in spaces.items()
        ],
        cars(state, window),
        _targets(game, state, moves, window),
        _suggestions(state, found, moves, window),
        at=((0.5 - window.columns[0]) * CELL, (0.5 - window.rows[0]) * CELL),
    )
    wide, high = len(window.columns) * CELL, len(window.rows) * CELL
    scale = min(2.0, TOWN_WIDTH / wide, TOWN_HEIGHT / high)
    whole = TOWN_WIDTH + panels.WIDTH + 30
    return d.picture(
        whole + 20,
        TOWN_HEIGHT + panels.SEAT_HEIGHT + 50,
        d.group(town, at=(24 + (TOWN_WIDTH - wide * scale) / 2, 24 + (TOWN_HEIGHT - high * scale) / 2), scale=scale),
        d.group(orders, _choices(game, state, moves, view, routes, top), at=(TOWN_WIDTH + 38, 12)),
        d.group(panels.drivers(game, state, view, moves, whole - 4), at=(12, TOWN_HEIGHT + 38)),
        title="Hot & Fresh",
    )


def _suggestions(state: State, routes: Routes | None, moves: Sequence[Move], window: Window) -> Iterator[d.Svg]:
    """Ghosts of the tiles that would help; a click lays one."""
    for saves, tile, space, openings in routes.placements if routes else ():
        if window.holds(space):
            face = d.group(scenery.tile(state.seat, openings, tile.partition(" with ")[2]), opacity=0.55)
            ghost = at(space, face, saves < 100 and d.badge(10, 11, f"−{saves:g}", d.ACCENT, 7))
            laying = [("tile", tile), ("site", space), ("rotate", openings)]
            yield (
                d.clickable(ghost, moves=laying, tip=f"Lay a {tile} here to save {counted(saves, 'point')}")
                if laying[0] in moves
                else ghost
            )
