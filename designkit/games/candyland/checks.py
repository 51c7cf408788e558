"""What can be wrong with a poked position."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain
from typing import TYPE_CHECKING

from designkit.base.errors import suggest
from designkit.base.words import seat_name
from designkit.games.candyland.land import RANK
from designkit.games.candyland.state import Battle, CandylandState

if TYPE_CHECKING:
    from designkit.games.candyland.game import Candyland


def _cards(state: CandylandState) -> Counter[str]:
    return Counter(chain(state.deck, state.discards, *state.hands, *(battle.cards for battle in state.battles)))


def take_hands_from_the_deck(game: "Candyland", state: CandylandState) -> None:
    """A card poked into a hand comes out of the deck or discards, and one poked away goes into the deck."""
    state.battles = [Battle(*battle) for battle in state.battles]
    have, want = _cards(state), Counter(game.all_cards)
    state.deck += (want - have).elements()
    for card in (have - want).elements():
        if pile := next((pile for pile in (state.deck, state.discards) if card in pile), None):
            pile.remove(card)


def faults(game: "Candyland", state: CandylandState) -> Iterator[str]:
    land, have, want = game.land, _cards(state), Counter(game.all_cards)
    for card in have - want:
        yield (
            f'There are only {want[card]} "{card}" cards.'
            if card in want
            else f'There is no card "{card}". {suggest(card, want)}'
        )
    if want - have:
        yield "These rules have cards that this position lacks."
    if not all(0 <= space <= land.castle for space in [*state.pawns, state.usurper]):
        yield f"Pawns stand on spaces from 0 to {land.castle}."
    if sorted(state.order) != list(range(game.players)):
        yield f"order must list each seat from 0 to {game.players - 1} once."
    if game.mode == "classic" and (any(state.hands) or state.battles or state.phase != "turn"):
        yield "The classic game has no hands and no battles."
    names = [ruler.name for ruler in land.gates]
    for name in set(chain(*state.met)) - set(names):
        yield f'There is no ruler "{name}". {suggest(name, names)}'
    for battle in state.battles:
        if not battle.standing or not RANK.keys() >= {*battle.standing, *battle.beaten}:
            yield f"The battle with {battle.ruler} needs at least one standing slot, and every slot must be a colour."
        if len(battle.seats) > 1 and game.mode != "coop":
            yield "Only in co-op is a battle shared."
        for seat in battle.seats:
            if state.pawns[seat] != battle.space:
                yield f"{seat_name(seat)} is in a battle at space {battle.space}, so its pawn must be there."
    space = state.pawns[state.seat]
    if (state.phase == "ruler" and space not in land.gate_at) or (
        state.phase == "licorice" and space not in land.licorice
    ):
        yield f'The phase is "{state.phase}", but there is none at space {space}.'
    if state.outcome is None and state.phase == "turn" and game.is_home(state, state.seat):
        yield f"{seat_name(state.seat)} is to play, so cannot already be at the castle."
