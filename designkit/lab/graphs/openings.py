"""How the games of a run began, as a tree with each opening's share of the wins."""

import contextlib
import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

import networkx as nx
import numpy as np
import pandas as pd

from designkit import stats
from designkit.base.errors import BrokenGameError, DesignkitError, SettingError, whole_number
from designkit.base.words import counted, percent
from designkit.draw.plots import Control, Drawing
from designkit.draw.position import picture_of
from designkit.engine.watchdog import Watch
from designkit.lab.graphs.tree_scene import BY, TreeScene
from designkit.lab.result import Charts, Result
from designkit.play import turns
from designkit.play.match import DEALS, Match, play_out
from designkit.play.playthrough import Playthrough
from designkit.results.figures import figure, result_in_words
from designkit.results.findings import Finding, findings_of
from designkit.rules.chance import stream
from designkit.rules.dealer import Dealer, SeededDealer
from designkit.rules.game import Move
from designkit.rules.state import State

if TYPE_CHECKING:
    from designkit.lab.runs import Runs

DEPTH, MOST_GAMES = 6, 2000
_IN_A_CHART, _MOST_DECISIONS, _ENOUGH, _SECONDS = 500, 300, 20, 1.5


class _Enough(Exception):
    pass


class _Step(NamedTuple):
    label: str
    seat: int
    decisions: int
    """Made in the game so far."""
    after: State


def _steps(match: Match, number: int, depth: int, by: str) -> list[_Step]:
    game, steps, states, moves, made = match.game, list[_Step](), list[State](), list[Move](), 0

    def play(state: State, move: Move, dealer: Dealer) -> None:
        nonlocal made
        states.append(before := state.copy())
        moves.append(move)
        game.play(state, move, dealer)
        made += 1
        if by != "turn" or state.outcome or (state.seat, state.turn) != (before.seat, before.turn):
            steps.append(
                _Step(turns.in_words(game, [*states, state], moves, game.label), before.seat, made, state.copy())
            )
            del states[:], moves[:]
        if len(steps) == depth or made == _MOST_DECISIONS:
            raise _Enough

    with contextlib.suppress(_Enough):
        play_out(match, number, SeededDealer(stream(DEALS, match.seed, number)), match.thinkers(number), play)
    return steps


class Openings(Result, nx.DiGraph):
    """What `runs.openings` returns. Node 0 is set-up, and edges have the move's `label` and its `share` of the games there.

    A node has its `games`, by number, and their `worth` to the first to move, with `low` and `high`: that player's share of
    the wins, or score where that counts. `seat` is who decides next, counted from the first to move.
    """

    runs: "Runs"
    by: str

    def _first_moves(self) -> Iterator[tuple[str, dict[str, Any]]]:
        for node in sorted(self[0], key=lambda node: -len(self.nodes[node]["games"])):
            yield self.edges[0, node]["label"], self.nodes[node]

    def worth_in_words(self, facts: dict[str, Any]) -> str:
        return result_in_words([facts[end] for end in ("worth", "low", "high")], not self.runs.is_by_score)

    def found(self) -> list[Finding]:
        games, lead = len(self.nodes[0]["games"]), "The games end before any move."
        usual = self.nodes[0].get("worth", math.nan)
        fair = f", against {figure(usual, not self.runs.is_by_score)} for all openings together" * (usual == usual)
        for label, facts in list(self._first_moves())[:1]:
            lead = (
                f"The commonest opening is “{label}”, in {percent(len(facts['games']) / games)} of games; "
                f"whoever opens with it {self.worth_in_words(facts)}{fair}."
            )
        draws = f"; {self.runs.draws_note}" * bool(self.runs.draws_note)
        source = (
            f"From {'the first ' * (games < len(self.runs))}{counted(games, 'game')} with {self.runs.lineup}{draws}."
        )
        return findings_of(lead, source=f"{source} An opening may do well only because it is chosen with a lucky hand.")

    def readable(self) -> pd.DataFrame:
        rows = [(label, len(facts["games"]), self.worth_in_words(facts)) for label, facts in self._first_moves()]
        return pd.DataFrame(rows, columns=["Opening", "Games", "Its player (95% interval)"])

    def charts(self) -> Charts:
        return {"openings": lambda: OpeningScene(self).chart()}

    def open(self, game: int, side: str = "") -> Playthrough:
        return self.runs.replay(game)


def openings(runs: "Runs", depth: int = DEPTH, by: str = "decision", games: int = MOST_GAMES) -> Openings:
    if by not in dict(BY):
        raise SettingError(f'by is "decision" or "turn", not {by!r}.')
    runs.require_payoffs()
    if runs.job.doubt:
        raise BrokenGameError(runs.job.doubt)
    graph, depth, below = Openings(), whole_number("depth", depth), dict[tuple[int, str], int]()
    graph.runs, graph.by = runs, by
    graph.add_node(0, kind="position", seat=0, games=[], decisions=0)
    results = np.zeros(min(len(runs), whole_number("games", games)))
    for number in range(len(results)):
        with Watch(runs.game):
            steps = _steps(runs.job.match, number, depth, by)
        order, node = list(dict.fromkeys(seat for step in steps for seat in (step.seat, step.after.seat))) or [0], 0
        results[number] = runs.sign * runs.payoff[number, order[0]]
        graph.nodes[0]["games"].append(number)
        for step in steps:
            if (node, step.label) not in below:
                below[node, step.label] = new = len(graph)
                kind, seat = "end" if step.after.outcome else "position", order.index(step.after.seat)
                graph.add_node(new, kind=kind, seat=seat, games=[], decisions=step.decisions, state=step.after)
                graph.add_edge(node, new, label=step.label)
            node = below[node, step.label]
            graph.nodes[node]["games"].append(number)
            if not step.after.outcome:
                graph.nodes[node]["kind"] = "position"
    for node, facts in graph.nodes(data=True):
        estimate = (stats.mean if runs.is_by_score else stats.share)(results[facts["games"]], runs.z)
        facts.update(worth=estimate.value, low=estimate.low, high=estimate.high)
        for to, edge in graph[node].items():
            edge["share"] = len(graph.nodes[to]["games"]) / len(facts["games"])
    return graph


class OpeningScene(TreeScene):
    wanted: Playthrough | None = None
    """A game for the table."""

    def __init__(self, graph: Openings) -> None:
        runs = graph.runs
        self.is_share, self.sign = not runs.is_by_score, runs.sign
        self.fair = runs.fair_share if self.is_share and not runs.is_together else graph.nodes[0]["worth"]
        super().__init__(graph)

    def edge_label(self, edge: dict[str, Any]) -> str:
        return f"{edge['label']} ({percent(edge['share'])})"

    def is_telling(self, facts: dict[str, Any]) -> bool:
        return len(facts["games"]) >= _ENOUGH

    def on_by(self, by: str) -> None:
        self.graph = openings(self.graph.runs, DEPTH, by, len(self.graph.nodes[0]["games"]))
        self.open_small()

    def on_play(self, _: Any) -> None:
        facts = self.graph.nodes[self.chosen[-1]]
        play = self.graph.runs.replay(facts["games"][0])
        self.wanted = play.go_to(play.history[facts["decisions"]])

    def peek(self, value: Any) -> tuple[str, str]:
        facts, runs = self.graph.nodes[value[-1]], self.graph.runs
        state = facts.get("state") or Playthrough(runs.game, runs.seed).state
        words = f"In {counted(len(facts['games']), 'game')}, the first to move {self.graph.worth_in_words(facts)}."
        return f"{self.route(value)}. {words} This is game {facts['games'][0]}.", picture_of(runs.game, state.copy())

    def chart(self) -> Drawing:
        lead = self.graph.found()[0].text
        what = "wins of" if self.is_share else "score of"
        games, runs = len(self.graph.nodes[0]["games"]), self.graph.runs
        caption = runs.caption if games == len(runs) else f"The first {games:,} of {runs.caption}"
        subtitle = f"{caption} · each figure is the {what} the first to move, and is grey under {_ENOUGH} games"
        svg = self.picture(("worse", "better"), "how often it was played", mover="who decides, in order of play")
        controls = Control("by", "Steps", BY, self.graph.by), Control("play", "Open a game at the ringed position")
        return self.drawing(lead.rstrip("."), subtitle, svg, *controls)


def of_a_moment(runs: "Runs") -> Openings:
    """Of as many games as can be begun again in a moment."""
    job = runs.job
    seconds_a_game = (
        job.seconds / job.timed * min(1, 2 * DEPTH * len(runs) / max(1, runs.decisions)) if job.timed else 0
    )
    return openings(runs, games=_IN_A_CHART if seconds_a_game * _IN_A_CHART < _SECONDS else 100)


def chart(runs: "Runs") -> Drawing:
    try:
        return OpeningScene(of_a_moment(runs)).chart()
    except DesignkitError as error:
        return Drawing("These games cannot be played again, so their openings are not known", str(error))
