"""Moves, prompts and events in plain words."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from designkit.base.words import capital, counted, listed, plain, seat_name
from designkit.games.candyland.state import CandylandState
from designkit.rules.dealer import Event
from designkit.rules.game import Move
from designkit.sheets.components import folded

if TYPE_CHECKING:
    from designkit.games.candyland.game import Candyland

EVENTS = (
    "order",
    "draw",
    "move",
    "shortcut",
    "reach",
    "ally",
    "battle",
    "battle turn",
    "victory",
    "yield",
    "wait",
    "restore",
    "usurper",
)


def label(game: "Candyland", state: CandylandState, move: Move) -> str:
    match move:
        case ("beat", card, slot):
            return f"Beat {slot} with {card}"
        case ("also", slot):
            return f"Beat {slot} too"
        case ("ally",):
            return "Ally: no battle, no slot"
        case ("fight",):
            return "Fight, for a slot"
        case ("yield",):
            return "Yield: lose a slot, move on"
        case ("wait",):
            return "Wait: lose a turn"
        case ("done",):
            return "End turn and draw"
    return capital(plain(move))


def prompt(game: "Candyland", state: CandylandState) -> str:
    if state.phase in ("ruler", "licorice"):
        return f"{game.facing(state).name} bars the way."
    if state.phase == "second slot":
        return "A double beats two: click its second slot."
    if battle := game.battle_of(state, state.seat):
        return f"Battle with {battle.ruler}: click a card, then a slot that it beats."
    return "Click a card to move by it." if state.hands[state.seat] else "Click the deck to draw."


def one_action(game: "Candyland", before: CandylandState, moves: Sequence[Move], after: CandylandState) -> str | None:
    match moves:
        case [("beat", card, slot), ("also", second)]:
            return f"Beat {slot} and {second} with {card}"
    return None


def describe(game: "Candyland", event: Event) -> str | None:
    facts = event.details
    ruler = facts.get("ruler", "")
    persona = game.cast.get(folded(ruler), {})

    def says(line: str) -> str:
        return f" “{persona[line]}”" if persona.get(line) else ""

    match event.kind:
        case "order":
            return (
                "Order of play: "
                + listed(f"{seat_name(seat)} ({facts['cards'][seat]})" for seat in facts["order"])
                + "."
            )
        case "draw":
            return f"Draws {listed(facts['cards']) if 'cards' in facts else counted(facts['count'], 'card')}."
        case "move":
            went = (
                "stays put"
                if facts["start"] == facts["end"]
                else f"{'back ' * (facts['end'] < facts['start'])}to {facts['end']}"
            )
            return capital(f"{facts['card']}: {went}." if facts["card"] else f"{went}.")
        case "shortcut":
            return f"A shortcut, {'to' if game.shortcuts_skip_rulers or game.mode == 'classic' else 'towards'} {facts['end']}!"
        case "reach":
            about = (
                f", {persona['persona']} who {persona['motive']}"
                if persona.get("persona") and persona.get("motive")
                else ""
            )
            at = "".join(
                f" at {gate.space}" for gate in game.land.gates if gate.name == ruler and not game.shortcuts_skip_rulers
            )
            return f"Meets {ruler}{at}{about}.{says('greeting')}"
        case "ally":
            return f"An alliance with {ruler}."
        case "victory":
            return f"{ruler} is beaten, for a new card slot.{says('defeat')}"
        case "yield":
            return f"Turns up {facts['card'] or 'nothing'}."
        case "wait":
            return "Loses the next turn."
        case "restore":
            effect = f"{counted(facts['slots'], 'slot')} restored.{says('taunt')}" if facts["slots"] else "no effect."
            return f"The Candy Master draws {facts['card']} for {ruler}: {effect}"
        case "usurper":
            return f"Lord Licorice draws {facts['card']} and is at {facts['end']}."
    return None
