"""The positions that lie ahead, as a networkx graph."""

from collections.abc import Callable, Hashable
from functools import partial
from itertools import count
from typing import Any

import networkx as nx
import pandas as pd

from designkit.base.errors import SettingError, TooLargeError, whole_number
from designkit.base.words import capital, counted, listed, plain, seat_name
from designkit.draw.plots import Drawing
from designkit.draw.position import picture_of
from designkit.lab.graphs.guessing import Guess
from designkit.lab.graphs.layout import layered
from designkit.lab.graphs.tree_scene import TreeScene
from designkit.lab.result import Charts, Result
from designkit.play.expand import Action, Expansion, Way, after, chance_and_interval
from designkit.play.playthrough import Playthrough
from designkit.results.findings import Finding, findings_of
from designkit.rules.game import Game, Move, View, has_secrets, overrides
from designkit.rules.referee import legal_moves, opening, require_game
from designkit.rules.secrets import NOBODY
from designkit.rules.state import State, whole_position

_MOST_LISTED, _MANY_SAMPLES, _FEW_SAMPLES = 8000, 1000, 24
_USUAL_LIMITS, _NARROW = (20_000, 200), 3


class MoveGraph(Result, nx.DiGraph):
    """Node 0 is the start. Nodes have a `kind` ("position", "end" or "chance") and a `depth` in decisions.

    Positions have their `state`, and the `path` of moves and draws to them. Edges carry `move`, or `probability`
    with the `low` and `high` of its interval.
    In a graph for one seat, `state` is a guess, `seen` is what the seat would see of it, `route` is the way there in
    words, and `path` has only as much of that way as the seat can really play, with no draws.
    """

    game: Game | None = None
    seat: int | None = None

    @property
    def sampled(self) -> bool:
        return any(sampled for _, sampled in self.nodes(data="sampled"))

    def found(self) -> list[Finding]:
        kinds = [kind for _, kind in self.nodes(data="kind")]
        deepest = max((depth for _, depth in self.nodes(data="depth")), default=0)
        positions = counted(len(kinds) - kinds.count("chance"), "position")
        ends = [facts["depth"] for _, facts in self.nodes(data=True) if facts["kind"] == "end"]
        over = (
            f"The game is over in {len(ends):,} of them, the soonest after {counted(min(ends, default=0), 'decision')}."
        )
        lines = [
            f"Within {counted(deepest, 'decision')}, play can reach {positions}, counting the start.",
            over if ends else "The game is over in none of them.",
            "Chance has too many results to list here, so some were drawn at random, and their odds are rough."
            * self.sampled,
        ]
        return findings_of(*lines, *self.graph.get("notes", []))

    def readable(self) -> pd.DataFrame:
        nodes = pd.DataFrame(
            [(facts["depth"], facts["kind"]) for _, facts in self.nodes(data=True)], columns=["Decisions ahead", "kind"]
        )
        table = pd.crosstab(nodes["Decisions ahead"], nodes["kind"]).reindex(columns=["position", "end"], fill_value=0)
        return table.set_axis(["In play", "Over"], axis=1).reset_index()

    def charts(self) -> Charts:
        lead, *rest = map(str, self.found())
        heading = lead.rstrip("."), " ".join(rest)
        return {"graph": lambda: _Folded(self, *heading).chart(), "overview": partial(layered, self, *heading)}


class _Folded(TreeScene):
    def __init__(self, graph: MoveGraph, *heading: str) -> None:
        self.heading = heading
        super().__init__(graph)

    def peek(self, value: Any) -> tuple[str, str]:
        state, game = self.graph.nodes[value[-1]].get("state"), getattr(self.graph, "game", None)
        return self.route(value), picture_of(game, state.copy(), View(self.graph.seat)) if state and game else ""

    def chart(self) -> Drawing:
        return self.drawing(self.heading[0], self.heading[1], self.picture())


def _ways(action: Action, state: State | None, widest: int, blind: bool = False) -> tuple[list[Way], int]:
    """Every result that chance can have or, if there are too many, a sample; and the size of that sample, or 0."""
    new, few = partial(Expansion, action, lambda _: state, whole_position, blind), min(widest, _FEW_SAMPLES)
    try:
        found = new().expand(max(widest, _MOST_LISTED), _MANY_SAMPLES, widest, few)
    except TooLargeError:
        list((found := new()).sample(few))
    return list(found.ways.values()), found.samples


class _Explorer:
    def __init__(self, game: Game, widest: int) -> None:
        self.game, self.widest, self.graph = game, widest, MoveGraph(notes=[])
        self.known: dict[Hashable, int] = {}
        self.blind = False

    def label(self, state: State, move: Move) -> str:
        return self.game.label(state, move)

    def _moves(self, state: State) -> Hashable:
        return frozenset(legal_moves(self.game, state)) if overrides(self.game, "position_key") else None

    def position(self, state: State, depth: int, path: tuple[Any, ...]) -> int:
        # A game's own key may leave out something that decides the moves.
        ahead = (
            (state.outcome.ending, state.outcome.winners, state.outcome.scores) if state.outcome else self._moves(state)
        )
        key = (self.game.position_key(state), ahead)
        if key not in self.known:
            self.known[key] = len(self.graph)
            kind = "position" if state.outcome is None else "end"
            self.graph.add_node(len(self.graph), kind=kind, depth=depth, seat=state.seat, state=state, path=path)
        return self.known[key]

    def chance(self, ways: list[Way], sampled: int, depth: int, path: Callable[[Way], tuple[Any, ...]]) -> int:
        graph, node = self.graph, len(self.graph)
        graph.add_node(node, kind="chance", depth=depth, sampled=bool(sampled))
        for way in ways:
            to = self.position(way.result, depth, path(way))
            if not graph.has_edge(node, to):
                label = capital(listed(map(plain, way.draws), most=4)) or "Always"
                graph.add_edge(node, to, probability=0.0, draws=way.draws, label=label)
            graph.edges[node, to]["probability"] += way.probability
        for edge in graph[node].values():
            edge.update(chance_and_interval(edge["probability"], sampled))
        return node

    def expand(self, node: int, move: Move) -> None:
        facts = self.graph.nodes[node]
        state, depth, path = facts["state"], facts["depth"] + 1, facts["path"]
        ways, sampled = _ways(partial(after, self.game, move), state, self.widest, self.blind)
        to = self.position(ways[0].result, depth, (*path, (move, ()))) if len(ways) == 1 and not sampled else None
        # A second move to the same position goes by way of a certain chance, so that each move has its own edge.
        if to is None or self.graph.has_edge(node, to):
            to = self.chance(ways, sampled, depth, lambda way: (*path, (move, way.draws)))
        self.graph.add_edge(node, to, move=move, label=self.label(state, move))


class _SeatExplorer(_Explorer):
    """Goes ahead from a guess, and words it as the seat would see it."""

    def __init__(self, guess: Guess, widest: int) -> None:
        super().__init__(guess.game, widest)
        self.guess, self.blind = guess, True
        self.certain = {0}
        """Positions that the seat can reach by its own moves, whatever is hidden."""

    def position(self, state: State, depth: int, path: tuple[Any, ...]) -> int:
        node = super().position(state, depth, path)
        if "seen" not in (facts := self.graph.nodes[node]):
            facts.update(seen=self.guess.seen(state), route=())
        return node

    def label(self, state: State, move: Move) -> str:
        return self.guess.label(state, move)

    def expand(self, node: int, move: Move) -> None:
        graph, first_new = self.graph, len(self.graph)
        super().expand(node, move)
        facts, (*_, (_, to, label)) = graph.nodes[node], graph.out_edges(node, data="label")
        is_own = facts["seat"] == self.guess.seat
        can_play = is_own and node in self.certain
        for new in range(first_new, len(graph)):
            if graph.nodes[new]["kind"] != "chance":
                graph.nodes[new].update(path=facts["path"] + ((move, ()),) * can_play, route=(*facts["route"], label))
            elif not is_own:
                for at, edge in enumerate(graph[new].values(), 1):
                    edge.update(draws=(), label=f"Result {at}")
        if can_play and to >= first_new and (result := graph.nodes[to].get("state")):
            self.certain |= set() if self.guess.touches_secrets(facts["state"], result) else {to}


def _require_seat(game: Game, seat: int | None) -> None:
    if seat not in (None, NOBODY, *range(game.players)):
        raise SettingError(f"seat must be from 0 to {game.players - 1}, or None to see everything, not {seat!r}.")


def explore(
    start: Game | Playthrough, depth: int | None, most_nodes: int, widest: int, strict: bool, seat: int | None = None
) -> MoveGraph:
    """Unless `strict`, a graph that outgrows its limit stops short and says so."""
    game = start.game if isinstance(start, Playthrough) else require_game(start)
    _require_seat(game, seat)
    if isinstance(start, Playthrough):
        ways, sampled = [Way(1, None, start.state, ())], 0
    else:
        ways, sampled = _ways(lambda _, dealer: opening(game, dealer), None, widest)
    explorer = _Explorer(game, widest)
    if seat is not None and has_secrets(game, ways[0].result):
        guess = Guess(game, ways[0].result, seat)
        explorer, viewer = _SeatExplorer(guess, widest), "a bystander" if seat == NOBODY else seat_name(seat)
        if isinstance(start, Playthrough):
            ways, depth = [Way(1, None, guess.state, ())], depth if guess.is_possible else 0
            explorer.graph.graph["notes"].append(
                f"It rests on one guess at what {viewer} cannot see, so the real game may go otherwise."
                if guess.is_possible
                else "What lies ahead would give secrets away. Take a seat to see it."
            )
    graph = explorer.graph
    graph.game, graph.seat = game, seat
    if sampled:
        graph.graph["notes"].append("Set-up can fall too many ways to list, so this starts from one sampled deal.")
    if sampled or len(ways) == 1:
        graph.nodes[explorer.position(ways[0].result, 0, ())]["sampled"] = bool(sampled)
    else:
        explorer.chance(ways, 0, 0, lambda _: ())
    layer_began = (0, len(graph))
    try:
        for node in count():
            if node == len(graph):
                break
            facts = graph.nodes[node]
            if facts["kind"] != "position" or facts["depth"] == depth:
                continue
            if facts["depth"] > layer_began[0]:
                layer_began = (facts["depth"], len(graph))
            for move in legal_moves(game, facts["state"]):
                explorer.expand(node, move)
                if len(graph) > most_nodes:
                    return _outgrown(graph, most_nodes, *layer_began, strict)
    except KeyboardInterrupt:
        _cut_back(graph, *layer_began)
        graph.graph["notes"].append(f"Interrupted, so it stops after {counted(layer_began[0], 'decision')}.")
    return graph


def _cut_back(graph: MoveGraph, whole_depth: int, size: int) -> None:
    """To the last depth that was explored in full."""
    graph.remove_nodes_from(range(size, len(graph)))
    deepest = [edge for edge in graph.edges if graph.nodes[edge[0]]["depth"] == whole_depth]
    graph.remove_edges_from([edge for edge in deepest if "move" in graph.edges[edge]])


def _outgrown(graph: MoveGraph, most_nodes: int, whole_depth: int, size: int, strict: bool) -> MoveGraph:
    if strict:
        advice = f"Use depth={whole_depth}, or raise max_nodes." if whole_depth else "Raise max_nodes."
        raise TooLargeError(
            f"The move graph passes its limit of {most_nodes:,} nodes at depth {whole_depth + 1}. {advice}"
        )
    if whole_depth:
        _cut_back(graph, whole_depth, size)
    graph.graph["notes"].append(
        f"{'Going further' if whole_depth else 'Showing every move'} would take more than {most_nodes:,} positions."
    )
    return graph


def move_graph(
    start: Game | Playthrough,
    depth: int | None = 3,
    *,
    max_nodes: int = 20_000,
    widest: int = 200,
    seat: int | None = None,
) -> MoveGraph:
    """The positions within `depth` decisions of set-up, or of where a playthrough stands; None goes to the end.

    Chance with more than `widest` results in one move, or 8,000 ways to fall, is sampled, and the graph says so. With a `seat`, the
    graph of a game with secrets starts from a guess at what that seat cannot see, and so gives nothing away. If the usual
    limits are passed, chance is narrowed to a few samples, and the graph stops at the depth that fits.
    `start` is a game or a Playthrough, and `max_nodes` bounds the graph.
    """
    limit = None if depth is None else whole_number("depth", depth, 0)
    most, widest = whole_number("max_nodes", max_nodes), whole_number("widest", widest)
    if limit is None or (most, widest) != _USUAL_LIMITS:
        return explore(start, limit, most, widest, True, seat)
    try:
        return explore(start, limit, most, widest, True, seat)
    except TooLargeError:
        return explore(start, limit, most, _NARROW, False, seat)
