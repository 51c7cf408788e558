"""Monte Carlo tree search for any game: any number of seats, chance, co-op and hidden hands.

One tree holds every deal of the hidden cards, and a move is weighed by how often it was on offer (Cowling, Powley
and Whitehouse's information-set search). Where nothing is hidden or left to chance, wins and losses are proved.
In a round of sealed picks each seat has one node, whatever the others picked.
"""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from math import inf, log, sqrt
from random import Random
from typing import Any, ClassVar

from designkit.base.errors import BrokenGameError, whole_number
from designkit.bots.asking import ask, bot_name, plain_bot
from designkit.bots.kept import seated
from designkit.bots.playouts import LOSS, WIN, Numbers, Player, Playouts, Worth
from designkit.rules.dealer import Dealer, pick_with
from designkit.rules.game import Bot, Game, Move
from designkit.rules.referee import legal_moves
from designkit.rules.sealing import pick_again, picks_in, sealed_field
from designkit.rules.state import State, frozen

_CURIOSITY = 0.7
_DEFAULT_ITERATIONS = 200


class _Edge:
    """A move from a node. `after` has a node for each way that its chance has fallen."""

    __slots__ = ("after", "lead", "offered", "proof", "result", "visits")

    def __init__(self) -> None:
        self.visits, self.offered, self.result, self.lead = 0, 1, 0.0, 0.0
        self.after: dict[Hashable, _Node] = {}
        self.proof: Worth | None = None


_Node = dict[Move, _Edge]
_Path = list[tuple[_Node, _Edge, int, int]]
"""Each node, its edge, its seat, and its number of moves if the edge is certain, or else 0."""


class _TreeDealer(Dealer):
    def __init__(self, numbers: Numbers) -> None:
        self.numbers = numbers
        self.drawn: tuple[Hashable, ...] = ()

    def pick(self, verb: str, options: Sequence[Any], weights: Sequence[float] | None = None) -> int:
        index = pick_with(self.numbers(), len(options), weights)
        self.drawn += (frozen(options[index]),)
        return index


class Tree:
    def __init__(self, playouts: Playouts, moves: Sequence[Move], rng: Random) -> None:
        self.playouts, self.moves, self.rng = playouts, moves, rng
        self.root: _Node = {}
        self.solved = False
        self.may_seal = sealed_field(playouts.state) is not None
        self._rivals: dict[tuple[int, int], _Node] = {}
        """By the id of the node at which a round of sealed picks began, and the seat."""

    def _select(self, node: _Node, moves: Sequence[Move], seat: int) -> tuple[Move, _Edge]:
        weight, curiosity = self.playouts.lead_weight, _CURIOSITY * self.playouts.spread or 1.0
        untried, most = [], -inf
        for move in moves:
            edge = node.get(move)
            if edge is None:
                untried.append(move)
                continue
            edge.offered += 1
            if proof := edge.proof:
                promise = proof.results[seat] + proof.leads[seat] * weight
            else:
                visits = edge.visits
                promise = (edge.result + edge.lead * weight) / visits + curiosity * sqrt(log(edge.offered) / visits)
            if promise > most:
                most, chosen = promise, (move, edge)
        if not untried:
            return chosen
        move = self.rng.choice(untried)
        node[move] = edge = _Edge()
        return move, edge

    def _pick_for_a_rival(self, first: _Node, state: State, path: _Path, moves: Sequence[Move]) -> Move:
        node = self._rivals.setdefault((id(first), state.seat), {})
        move, edge = self._select(node, moves, state.seat)
        path.append((node, edge, state.seat, 0))
        return move

    def _play_a_round(self, node: _Node, state: State, move: Move, dealer: _TreeDealer, path: _Path) -> None:
        """Plays the move and, if it was sealed, every other pick. The picks then tell the next nodes apart."""
        game = self.playouts.game
        pick = partial(self._pick_for_a_rival, node, state, path)
        if node is self.root and not game._has_own_redeal:  # Those who chose earlier are as shrewd as those to come.
            pick_again(game, state, state.seat, pick)
        picks = picks_in(state) | {state.seat: move}
        game.play(state, move, dealer)
        while state.outcome is None and picks_in(state) and state.seat not in picks:
            picks[state.seat] = move = pick(legal_moves(game, state))
            game.play(state, move, dealer)
        dealer.drawn += (frozen(picks),)

    def iterate(self) -> None:
        playouts, game, node, moves = self.playouts, self.playouts.game, self.root, self.moves
        seat = playouts.state.seat
        move, edge = self._select(node, moves, seat)
        future = edge.visits
        state, dealer = playouts.world(future), _TreeDealer(playouts.luck(b"move", future))
        path: _Path = []
        while not edge.proof:
            dealer.drawn = ()
            if self.may_seal:
                self._play_a_round(node, state, move, dealer, path)
            else:
                game.play(state, move, dealer)
            path.append((node, edge, seat, 0 if dealer.drawn or playouts.secret else len(moves)))
            if state.outcome is not None or not edge.visits:
                ended = state.outcome is not None
                worth = playouts.finish(state, future)
                if ended:
                    self._prove(path, worth)
                break
            node, seat = edge.after.setdefault(dealer.drawn, {}), state.seat
            moves = game.moves(state)
            if (type(moves) is not tuple and type(moves) is not list) or not moves:
                moves = legal_moves(game, state)
            move, edge = self._select(node, moves, seat)
        else:
            worth = edge.proof
            path.append((node, edge, seat, 0))
        results, leads = worth
        for _, edge, seat, _ in path:
            edge.visits += 1
            edge.result += results[seat]
            edge.lead += leads[seat]

    def _prove(self, path: _Path, worth: Worth) -> None:
        for node, edge, seat, moves in reversed(path):
            if not moves:
                return
            edge.proof = worth
            if worth.results[seat] < WIN:
                proofs = [other.proof for other in node.values() if other.proof]
                if len(proofs) < moves:
                    return
                worth = max(proofs, key=lambda proof: (proof.results[seat], proof.leads[seat]))
        self.solved = True

    def best(self) -> Move:
        seat, weight = self.playouts.state.seat, self.playouts.lead_weight

        def merit(edge: _Edge) -> tuple[float, ...]:
            if edge.proof and (self.solved or edge.proof.results[seat] in (WIN, LOSS)):
                return edge.proof.results[seat], edge.proof.leads[seat]
            return 0.0, edge.visits, (edge.result + edge.lead * weight) / edge.visits

        merits = {move: merit(edge) for move, edge in self.root.items()}
        most = max(merits.values())
        return self.rng.choice([move for move, value in merits.items() if value == most])


@dataclass(frozen=True)
class Search:
    """The bot "search". Its budget is in iterations a decision, so it repeats exactly on any machine.

    A playout stops after `horizon` decisions and is judged by the game's `standing`: 40 by default, or 1,000 for a
    game that has none. `playouts` is a bot, such as "learned", to make those decisions in place of chance.
    `iterations` is that budget.
    """

    iterations: int = _DEFAULT_ITERATIONS
    horizon: int | None = None
    playouts: Bot | str | None = None
    _found: list[Any] = field(default_factory=list, init=False, compare=False, repr=False)
    never_peeks: ClassVar[bool] = True

    def __post_init__(self) -> None:
        whole_number("iterations", self.iterations)
        if self.horizon is not None:
            whole_number("horizon", self.horizon)

    @property
    def __name__(self) -> str:
        """As `find_bot` reads it: "search", "search:2000" or "search:2000:10"."""
        if self.playouts:
            return f"{replace(self, playouts=None).__name__} with {bot_name(self.playouts)}"
        if self.horizon:
            return f"search:{self.iterations}:{self.horizon}"
        return "search" if self.iterations == _DEFAULT_ITERATIONS else f"search:{self.iterations}"

    def _player(self, game: Game) -> Player | None:
        if self.playouts is None:
            return None
        if isinstance(self.playouts, str) and (not self._found or self._found[0] is not game):
            self._found[:] = game, seated(plain_bot(game, self.playouts), game)
        return partial(ask, self._found[1] if isinstance(self.playouts, str) else self.playouts, game)

    def __call__(self, game: Game, state: State, moves: Sequence[Move], rng: Random) -> Move:
        if len(moves) == 1:
            return moves[0]
        require_hashable(moves)
        tree = Tree(Playouts(game, state, rng, self.horizon, self._player(game)), moves, rng)
        for _ in range(self.iterations):
            tree.iterate()
            if tree.solved:
                break
        return tree.best()


def require_hashable(moves: Sequence[Move]) -> None:
    for move in moves:
        try:
            hash(move)
        except TypeError:
            raise BrokenGameError(
                f"The move {move!r:.60} is not hashable. Write a move as text, a number or a tuple, with no list, "
                "dict or set in it."
            ) from None
