"""Moves, prompts and events in plain words."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from designkit.base.words import capital, counted, listed, plain
from designkit.games.hot_and_fresh.state import HotAndFreshState
from designkit.rules.dealer import Event
from designkit.rules.game import Move
from designkit.rules.grids import HEADINGS

if TYPE_CHECKING:
    from designkit.games.hot_and_fresh.game import HotAndFresh

EVENTS = ("drive", "lay", "build", "infraction", "light", "deliver", "cubes", "bust")
_PLAIN = {"end": "End turn", "decline": "Build nothing", "traffic": "Lay a traffic tile"}


def label(game: "HotAndFresh", state: HotAndFreshState, move: Move) -> str:
    match move:
        case ("drive", heading, paid):
            way = next(way for way in game.exits(state, state.seat, state.cars[state.seat]) if way.heading == heading)
            return (
                f"Drive {heading}"
                + f", paying {paid} of {way.delay}" * bool(way.delay)
                + ", the wrong way" * way.wrong_way
            )
        case ("pick up", order):
            card = game.cards[order]
            return f"Pick up order {order}, for {card.address} ({counted(card.tips, 'tip')})"
        case ("deliver", order):
            return f"Deliver order {order} to {game.cards[order].address}"
        case ("tile", tile):
            return f"Lay a {tile}"
        case ("site" | "build" | "jam" as action, space):
            return f"{'Traffic' if action == 'jam' else capital(state.holding or '')} at {game.map.name_of(space)}"
        case ("rotate", openings):
            return "Open to " + listed(heading for heading in HEADINGS if heading[0] in openings)
    return _PLAIN.get(move[0]) or capital(plain(move))


def prompt(state: HotAndFreshState) -> str:
    return {
        "drive": f"{counted(state.points_left, 'point')} left. Click an order, a tile in hand, or a place to drive to.",
        "site": f"Click where the {state.holding} goes.",
        "rotate": "Click which way the tile faces.",
        "traffic": "Click a street to jam.",
        "build": f"Click where the {state.holding} goes, or build nothing.",
    }[state.phase]


def one_action(
    game: "HotAndFresh", before: HotAndFreshState, moves: Sequence[Move], after: HotAndFreshState
) -> str | None:
    match moves:
        case [("tile", tile), ("site", space)] | [("tile", tile), ("site", space), ("rotate", _)]:
            return f"Lay a {tile} at {game.map.name_of(space)}"
        case [("traffic",), ("jam", space)]:
            return f"Lay a traffic tile at {game.map.name_of(space)}"
    if all(move[0] == "drive" for move in moves):
        return f"Drive {len(moves)} spaces, to {game.map.name_of(after.cars[before.seat])}"
    return None


def describe(event: Event) -> str | None:
    facts = event.details
    match event.kind:
        case "infraction":
            return (
                f"Against the law: {counted(facts['cubes'], 'danger cube')} in the bag, {facts['draws']} more to draw."
            )
        case "light":
            return f"Light {facts['number']} turns {facts['colour']}."
        case "deliver":
            return f"{counted(facts['tips'], 'tip')} earned."
        case "cubes":
            return f"From the bag: {facts['safe']} safe, {facts['danger']} danger."
        case "bust":
            return f"Busted! The demerit costs {facts['cost']}."
    return None
