"""The move graph from a position at the table, grown as it is unfolded, and coloured by playing each position out."""

from functools import partial
from typing import Any

import networkx as nx

from designkit.base.words import counted, seat_name
from designkit.bots import BotChoice, bot_name, ready_bot
from designkit.draw.plots import Control, Drawing
from designkit.draw.position import picture_of
from designkit.engine.job import Job
from designkit.lab.graphs.guessing import Guess
from designkit.lab.graphs.lookahead import Lookahead, Path
from designkit.lab.graphs.moves import MoveGraph
from designkit.lab.graphs.tree_scene import BY, TreeScene
from designkit.lab.runs import Runs
from designkit.play.expand import chance_and_interval
from designkit.play.playthrough import Playthrough
from designkit.play.starts import from_position
from designkit.results.figures import figure, result_in_words
from designkit.rules.contradictions import contradiction
from designkit.rules.game import View, has_secrets
from designkit.rules.payoff import is_judged_by_score, is_paid_in_points, opening_sides, score_sign
from designkit.rules.secrets import NOBODY
from designkit.rules.state import State, fields_in, frozen

GAMES, _FEWEST, _WIDEST_TO_COLOUR = 300, 10, 0.3


class Unfolding(TreeScene):
    """`graph` is a tree. In a game with secrets and a `seat`, it grows from a guess at what that seat cannot see."""

    wanted: int | None = None
    """A node for the table to play to."""

    def __init__(self, play: Playthrough, seat: int | None, bot: BotChoice, by: str = "decision") -> None:
        self.play, self.here, self.game, self.bot, self.by = play, play.here, play.game, bot, by
        state = play.state
        self.guess = Guess(self.game, state, seat) if seat is not None and has_secrets(self.game, state) else None
        self.start = self.guess.state if self.guess else state
        self.seat = seat if self.guess and seat not in (None, NOBODY) else state.seat
        """Whose chances are shown."""
        self.ahead = Lookahead(self.game, self.guess, ready_bot(self.game, bot))
        self.is_share, self.sign = not is_judged_by_score(self.game), score_sign(self.game)
        self._sides, self._contradiction, self._draws = len(opening_sides(self.game)), contradiction(self.game), ""
        self._plant()

    def _plant(self) -> None:
        self.graph, self.jobs = MoveGraph(notes=[]), dict[int, Job]()
        self._guesses: dict[int, tuple[int, State]] = {}
        """For a result that needs another guess than the first: at which move of its path, and that guess."""
        self._waiting: dict[int, list[Any]] = {}
        """Each unfolded node's branches, including those that are not in the graph yet."""
        self._add(self.start, (), 0)
        self.open_small()

    def _add(self, state: State, path: Path, depth: int) -> int:
        kind = "position" if state.outcome is None else "end"
        self.graph.add_node(node := len(self.graph), kind=kind, depth=depth, seat=state.seat, state=state, path=path)
        if self.guess:
            self.graph.nodes[node]["seen"] = self.guess.seen(state)
        if state.outcome and not self._contradiction and (self.is_share or is_paid_in_points(self.game, state.outcome)):
            worth = self.sign * self.game.payoff(state)[self.seat]
            self.graph.nodes[node].update(worth=worth, low=worth, high=worth)
        return node

    def can_unfold(self, node: int) -> bool:
        return self.graph.nodes[node]["kind"] != "end" and (not self.guess or self.guess.is_possible)

    def count(self, node: int) -> int:
        facts = self.graph.nodes[node]
        if node not in self._waiting and facts["kind"] == "chance":
            state, move = facts["before"]
            ways, sampled = self.ahead.results(state, move)
            self._waiting[node] = list(zip(ways, self.ahead.result_labels(state, move, ways), strict=True))
            facts["sampled"] = sampled
        elif node not in self._waiting:
            self._waiting[node], facts["is_whole"] = self.ahead.options(facts["state"], self.by)
        return len(self._waiting[node])

    def branches(self, node: int, most: int) -> list[int]:
        graph, facts = self.graph, self.graph.nodes[node]
        for at in range(graph.out_degree(node), min(most, self.count(node))):
            (self._add_result if facts["kind"] == "chance" else self._add_option)(node, *self._waiting[node][at])
        return list(graph[node])[:most]

    def _add_option(self, node: int, choice: Any, times: int) -> None:
        facts, tries = self.graph.nodes[node], sum(times for _, times in self._waiting[node])
        option = self.ahead.made(facts["state"], choice)
        path, depth = facts["path"] + option.path, facts["depth"] + len(option.path)
        if self.ahead.is_certain(option):
            to = self._add(option.states[-1], path, depth)
        else:
            path, before = (*path[:-1], (option.moves[-1], ())), (option.states[-2], option.moves[-1])
            self.graph.add_node(to := len(self.graph), kind="chance", depth=depth, path=path, before=before, sampled=0)
        moves = {"move": option.moves[0]} if self.by != "turn" else {"moves": option.moves}
        self.graph.add_edge(node, to, label=self.ahead.label(option), share=times / tries, tries=tries, **moves)

    def _add_result(self, node: int, way: Any, label: str) -> None:
        facts = self.graph.nodes[node]
        to = self._add(way.result, (*facts["path"][:-1], (facts["before"][1], way.draws)), facts["depth"])
        if way.before is not facts["before"][0]:
            self._guesses[to] = (len(facts["path"]) - 1, way.before)
        self.graph.add_edge(
            node, to, label=label, draws=way.draws, **chance_and_interval(way.probability, facts["sampled"])
        )

    # Colours.

    def unplayed(self) -> dict[int, Job]:
        """For the nodes on show, copies of the runs that are not yet done."""
        for node in self.on_show() if self.can_unfold(0) and not self._contradiction else ():
            facts = self.graph.nodes[node]
            if node not in self.jobs and facts["kind"] != "end":
                state, *moves = facts.get("before") or [facts["state"]]
                is_blind = self.guess and (
                    not moves or state.seat == self.seat
                )  # A rival's move needs its guessed hand.
                start = partial(from_position, state, self.seat if is_blind else None, tuple(moves))
                self.jobs[node] = job = Job.of(
                    self.game, GAMES, self.bot, self.play.seed, self.play.max_turns
                ).starting(start)
                job.audited = True
        jobs = {node: self.jobs[node] for node in self.on_show() if node in self.jobs}
        return {node: job.copy() for node, job in jobs.items() if job.played < job.wanted}

    def take(self, jobs: dict[int, Job]) -> None:
        self.jobs |= jobs
        runs = {node: Runs(job) for node, job in self.jobs.items() if job.played >= _FEWEST}
        for node, each in runs.items():
            if each.is_by_score == self.is_share:  # Score counts, and none of these games gave one.
                continue
            self._draws = self._draws or each.draws_note
            worth = each.average(self.sign * each.payoff[:, self.seat], self.is_share)
            if worth.value == worth.value:
                self.graph.nodes[node].update(worth=worth.value, low=worth.low, high=worth.high, games=len(each))

    def is_telling(self, facts: dict[str, Any]) -> bool:
        return not self.is_share or facts["high"] - facts["low"] <= _WIDEST_TO_COLOUR

    # Clicks.

    def on_by(self, by: str) -> None:
        self.by = by
        self._plant()

    def on_play(self, _: Any) -> None:
        self.wanted = self.chosen[-1]

    def is_real(self, node: int) -> bool:
        """Whether the game on the table can go that way, whatever is hidden."""
        state, path = self.start, self.graph.nodes[node]["path"]
        if self.guess and any(self.graph.nodes[each]["kind"] == "chance" for each in nx.ancestors(self.graph, node)):
            return False
        for at, (move, draws) in enumerate(path if self.guess else ()):
            assert self.guess
            after = self.ahead.made(state, move).states[-1]
            if (
                state.seat != self.guess.seat
                or draws
                or (at < len(path) - 1 and self.guess.touches_secrets(state, after))
            ):
                return False
            state = after
        return True

    def as_guessed(self, node: int) -> Playthrough:
        """A copy of the game, played to there with the hidden things as this graph has them."""
        way = sorted({*nx.ancestors(self.graph, node), node})
        guesses = dict([(0, self.start), *(self._guesses[each] for each in way if each in self._guesses)])
        play = self.play.copy().go_to(self.here.id)
        for at, (move, draws) in enumerate(self.graph.nodes[node]["path"]):
            fields, real = fields_in(guesses[at]) if at in guesses else {}, vars(play.here.state)
            if guessed := {name: value for name, value in fields.items() if frozen(value) != frozen(real[name])}:
                play.poke(**guessed)
            (play.force(*draws) if draws else play).step(move)
        return play

    def _worth(self, facts: dict[str, Any]) -> str:
        return f"{seat_name(self.seat)} {result_in_words((facts['worth'], facts['low'], facts['high']), self.is_share)}"

    def peek(self, value: Any) -> tuple[str, str]:
        facts, edge = self.graph.nodes[value[-1]], self.graph.edges[tuple(value[-2:])] if len(value) > 1 else {}
        state, words = facts["state"] if "state" in facts else facts["before"][0], [self.route(value)]
        words += (
            [f"Chosen in {round(edge['share'] * edge['tries'])} of {edge['tries']} tries"] if "tries" in edge else []
        )
        words += [str(state.outcome)] if state.outcome else []
        words += [f"{self._worth(facts)}, in {counted(facts['games'], 'game')}"] if "games" in facts else []
        words += ["The board is from just before the luck"] * ("before" in facts)
        return ". ".join(words) + ".", picture_of(self.game, state.copy(), View(self.ahead.seat))

    def _root_differs(self) -> bool:
        """Whether the figure for this position lies clearly outside those of all the moves on show."""
        root, shown = self.graph.nodes[0], set(self.on_show())
        below = [
            self.graph.nodes[node] for node in self.graph[0] if node in shown and "worth" in self.graph.nodes[node]
        ]
        if "games" not in root or not below:
            return False
        return root["high"] < min(each["low"] for each in below) or root["low"] > max(each["high"] for each in below)

    def _why_the_root_differs(self) -> str:
        guessed = ", and with every deal of what is hidden, not just this guess" * bool(self.guess)
        why = f"since it is played with the bot's own choice of move, which may not be on show{guessed}"
        return f"the first figure is unlike those after it, {why}"

    def chart(self) -> Drawing:
        nodes = [self.graph.nodes[node] for node in self.on_show()]
        root, who = nodes[0], seat_name(self.seat)
        if not self.can_unfold(0):
            outcome = self.start.outcome
            return Drawing(
                f"The game is over. {outcome}" if outcome else "The moves ahead would give secrets away. Take a seat"
            )
        self.fair = 1 / self._sides if self.is_share and self._sides > 1 else root.get("worth", 0.5)
        played = [facts for facts in nodes if "games" in facts]
        what = f"Figures are {who}'s {'chance of winning' if self.is_share else 'score'} if {bot_name(self.bot)} bots play on"
        if played:
            doubt = max(facts["high"] - facts["low"] for facts in played) / 2
            what += f", within {figure(doubt, self.is_share).replace('%', ' points')}"
        notes = [
            self._contradiction or what,
            *filter(None, [self._draws]),
            "click a position to unfold it, and point at it for its board",
        ]
        notes += [f"it shows what {who} knows, so rivals' moves, and what they bring, rest on a guess"] * bool(
            self.guess
        )
        notes += [self._why_the_root_differs()] * self._root_differs()
        notes += ["where turns are very many, these are a few"] * any(facts.get("is_whole") is False for facts in nodes)
        title = (
            f"From here, {self._worth(root)}" if "games" in root else f"The moves ahead of {seat_name(self.start.seat)}"
        )
        svg = self.picture((f"bad for {who}", "good"), "how often good players choose it")
        controls = Control("by", "Steps", BY, self.by), Control("play", "Play to the ringed position")
        return self.drawing(title, " · ".join(notes), svg, *controls)
