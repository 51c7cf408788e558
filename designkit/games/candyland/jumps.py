"""Where each card leads from each space, by the game's own rules."""

from random import Random
from typing import TYPE_CHECKING, NamedTuple

from designkit.bots.simple import scratch_dealer
from designkit.games.candyland import art
from designkit.games.candyland.land import Ruler

if TYPE_CHECKING:
    import networkx as nx

    from designkit.games.candyland.game import Candyland


class Jump(NamedTuple):
    end: int
    aim: int
    """Where it would have ended, had no ruler stood in the way."""
    ruler: Ruler | None
    is_alliance: bool


class Jumps:
    """For a pawn that has met every ruler up to its own space, and none beyond."""

    def __init__(self, game: "Candyland") -> None:
        self.game, self._state = game, game.setup(scratch_dealer(Random(1)))

    def _stopped(self, space: int, start: int, aim: int, card: str | None) -> Jump:
        game, state = self.game, self._state
        state.met[state.seat] = [ruler.name for ruler in game.land.gates if ruler.space <= space]
        state.pawns[state.seat] = space
        ruler = None if game.mode == "classic" else game.gate_before(state, start, aim, card)
        return Jump(
            ruler.space if ruler else aim,
            aim,
            ruler,
            bool(game.own_card_forces_alliance and ruler and card and game.ally_card(ruler) == card),
        )

    def by_card(self, space: int, card: str) -> Jump:
        return self._stopped(space, space, self.game.destination(space, card), card)

    def by_shortcut(self, space: int) -> Jump:
        end = self.game.shortcut_ends[space]
        return self._stopped(space, end - 1 if self.game.shortcuts_skip_rulers else space, end, None)

    def in_full(self, space: int, card: str) -> list[Jump]:
        """The card's jump, and any shortcuts that follow it."""
        jumps = [self.by_card(space, card)]
        while not jumps[-1].ruler and jumps[-1].end in self.game.shortcut_ends and jumps[0].end != space:
            jumps.append(self.by_shortcut(jumps[-1].end))
        return jumps


def path_graph(game: "Candyland") -> "nx.MultiDiGraph":
    import networkx as nx

    land, graph, jumps = game.land, nx.MultiDiGraph(), Jumps(game)
    for space, shows in enumerate(land.shows):
        x, y = art.centre(space, land.castle)
        ruler = land.gate_at[space].name if space in land.gate_at and game.mode != "classic" else ""
        graph.add_node(space, x=x, y=y, shows=shows, ruler=ruler, hazard=land.hazards.get(space, ""))

    def add(space: int, jump: Jump, key: str, **facts: object) -> None:
        graph.add_edge(space, jump.end, key, gates=jump.ruler.name if jump.ruler else "", heading_for=jump.aim, **facts)

    for card in dict.fromkeys(land.deck):
        chance = land.deck.count(card) / len(land.deck)
        for space in range(land.castle):
            add(space, jumps.by_card(space, card), card, kind="card", probability=chance)
    for space in game.shortcut_ends:
        add(space, jumps.by_shortcut(space), "shortcut", kind="shortcut")
    return graph
