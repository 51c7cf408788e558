"""Allotment's board: the stall, the bed of the seat that is playing, and every seat's score."""

from collections import Counter
from typing import TYPE_CHECKING, Any

from designkit import draw as d
from designkit.base.words import counted
from designkit.sheets.components import Row

if TYPE_CHECKING:
    from designkit.games.classics.allotment import Allotment, AllotmentState

_WIDTH, _ACROSS, _CARD, _TALL, _GAP = 760, 6, 113, 104, 10
_GOLD, _GREEN = "#e0a11f", "#3f8f4f"


def _face(card: Row, corner: str) -> list[Any]:
    effects = [
        card["coins"] and counted(card["coins"], "coin"),
        card["draws"] and f"draw {card['draws']}",
        card["weeds"] and f"{counted(card['weeds'], 'weed')} to rivals",
        card["compost"] and f"compost {card['compost']}",
    ]
    band = "#cfe6cf" if card["points"] > 0 else "#e6d3cf" if card["points"] < 0 else "#f6e7bd"
    return [
        d.rect(4, 4, _CARD - 8, 26, rx=5, fill=band),
        d.text(_CARD / 2, 17, card["name"], 13, bold=True, fit=_CARD - 14),
        [
            d.text(_CARD / 2, 45 + 15 * at, words, 12, fit=_CARD - 10)
            for at, words in enumerate(list(filter(None, effects))[:3])
        ],
        card["copies"] > 0 and d.badge(17, _TALL - 16, card["cost"], _GOLD, 11),
        d.text(_CARD / 2, _TALL - 16, corner, 11, fill=d.FAINT),
        card["points"] != 0
        and d.badge(_CARD - 20, _TALL - 16, f"{card['points']:+}", _GREEN if card["points"] > 0 else "#b5493b", 11),
    ]


def _cards(
    game: "Allotment", counts: dict[str, int], corner: str, verb: str, moves: Any, top: float
) -> tuple[list[Any], float]:
    drawn = []
    for at, (name, count) in enumerate(counts.items()):
        x, y, move = 16 + at % _ACROSS * (_CARD + _GAP), top + at // _ACROSS * (_TALL + _GAP), (verb, name)
        card = d.card(x, y, _CARD, _TALL, _face(game.card[name], corner.format(count)), lit=move in moves)
        drawn.append(
            d.clickable(card, move=move, tip=f"{verb.title()} {name}")
            if move in moves
            else d.group(card, opacity=1 if count else 0.4)
        )
    return drawn, top + max(1, -(-len(counts) // _ACROSS)) * (_TALL + _GAP)


def draw(game: "Allotment", state: "AllotmentState") -> str:
    moves, seat = () if state.outcome else game.moves(state), state.outcome.winners[0] if state.outcome else state.seat
    stall, top = _cards(game, state.stall, "{} left", "buy", moves, 40)
    shown = Counter(state.decks[seat] + state.discards[seat] if state.outcome else state.beds[seat])
    bed, bottom = _cards(
        game, {name: shown[name] for name in game.card if shown[name]}, "× {}", "compost", moves, top + 40
    )
    about = f"Seat {seat + 1}'s " + ("whole deck" if state.outcome else f"bed: {counted(state.coins, 'coin')} to spend")
    decline = [
        d.clickable(
            d.button(_WIDTH - 146, top + 3, 130, game.label(state, move)), move=move, tip=game.label(state, move)
        )
        for move in moves[-1:]
    ]
    width, panels = (_WIDTH - 22) / game.players - _GAP, []
    for at, points in enumerate(game.standing(state)):
        sizes = f"{len(state.decks[at])} in the deck, {len(state.discards[at])} discarded"
        active = at in state.outcome.winners if state.outcome else at == seat
        words = d.text(12, 45, sizes, 12, fill=d.FAINT, anchor="start", fit=width - 20)
        panels.append(
            d.seat_panel(16 + at * (width + _GAP), bottom + 4, width, 62, at, counted(points, "point"), active, words)
        )
    headings = [
        d.text(16, 22, "The stall", 14, bold=True, anchor="start"),
        d.text(
            _WIDTH - 16,
            22,
            f"Round {(state.turn - 1) // game.players + 1} of {game.rounds}",
            13,
            fill=d.FAINT,
            anchor="end",
        ),
        d.text(16, top + 18, about, 14, bold=True, anchor="start"),
    ]
    return d.picture(_WIDTH, bottom + 82, headings, stall, bed, decline, panels, title="Allotment")
