"""Playing the games behind a diagnosis, in stages that share a budget of time."""

from collections import Counter, deque
from collections.abc import Callable, Generator, Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from designkit import stats
from designkit.base.errors import SimulationError
from designkit.base.words import listed, spoken
from designkit.bots import BotChoice, Lineup, Search, bot_name, ready_bot
from designkit.bots.playouts import usual_horizon
from designkit.bots.solved import SOLVED
from designkit.engine.job import Job
from designkit.engine.session import Session
from designkit.lab.balance.balance import TRAINING, TRAINING_GAMES, weigh
from designkit.lab.balance.bench import Bench
from designkit.lab.balance.experiment import Experiment, Limit
from designkit.lab.balance.having import Having
from designkit.lab.balance.names import Names
from designkit.lab.balance.pairs import PairSearch
from designkit.lab.balance.panel import MEMBERS, Trainees
from designkit.lab.balance.report import Balance
from designkit.lab.balance.survey import having_in
from designkit.lab.diagnosis import flaws, moves
from designkit.lab.diagnosis.evidence import AS_WRITTEN, PROBES, RANDOM, Evidence, RuleTrial
from designkit.lab.diagnosis.findings import ALPHA, TOO_FEW
from designkit.lab.diagnosis.probe_bots import UNSTEADY, Unsteady
from designkit.lab.diagnosis.recipe import recipe_of
from designkit.lab.diagnosis.remedies import Remedies
from designkit.lab.players.best_players import Players
from designkit.lab.runs import Runs
from designkit.lab.variants.variations import other_values, setting
from designkit.lab.withheld import ask_questions
from designkit.play.batch import joined, listed_field
from designkit.play.observers import Probe, Watcher, tally_field
from designkit.rules.cell_rules import number_cells, tables_of
from designkit.rules.game import Game, overrides

_DECISIONS_A_GAME = 10
"""What search may spend on one game, for each game of the budget."""
_TRAINING_PACE = 30
"""A game in training takes about so many times as long as a random one."""
_LEARNED_PLAY = "learned play"
_MOST_TIMES, _ENDLESS = 16, 100
_STAGES = {
    "survey": 1.5,
    "factions": 0.1,
    "skilled_survey": 2,
    "ladder": 1.5,
    "skill": 3,
    "rules": 2,
    "learn": 8,
    "learned_survey": 2.5,
    "second_opinion": 8,
    "components": 24,
    "moves": 2,
    "rungs": 1,
    "recipe": 1.5,
    "as_written": 0.5,
    "search_survey": 1,
    "top_up": 10,
    "remedies": 6,
    "last_games": 0.5,
}
"""In order, each with its weight in the budget."""


def _sameness(runs: Runs) -> float:
    """The share of its games that are one and the same game."""
    games = Counter((course.path, runs.job.record(at)) for at, course in enumerate(runs.reports[:100]))
    return max(games.values()) / games.total()


class Examination:
    """With `plays_on`, a survey that leaves something undecided goes beyond `games`, while there is time."""

    def __init__(
        self,
        session: Session,
        game: Game,
        games: int,
        bots: Lineup | None,
        seed: int,
        max_turns: int | None,
        plays_on: bool,
    ) -> None:
        self.session, self.game, self.games, self.plays_on = session, game, games, plays_on
        self.seed, self.max_turns = seed, max_turns
        self.new = partial(Job.of, seed=seed, max_turns=max_turns)
        self.new(game, games, bots or "random")  # Bad settings are refused before any work.
        self.is_named = bool(bots) and bots not in ("random", "learned")
        self.best = bots if bots and bots != "learned" else next(iter(game.bots()), "random")
        self.players = Players(game, SOLVED if bots == SOLVED else None, seed)  # Nothing learns better than that.
        self.surveys: dict[str, Job] = {}
        self.duels: dict[str, Job] = {}
        self.others: dict[str, Job] = {}
        self.rungs: dict[Any, Job] = {}
        self.havings: dict[str, Having | None] = dict.fromkeys(tables_of(game))
        """None until it is known whether that table can be weighed."""
        self.weighings: dict[str, PairSearch] = {}
        self._trainees: Trainees | None = None
        self._training: int | None = None
        """The games that a bot learns from, or None if it learns by the clock."""
        self.found = Evidence(game)
        self.part = session
        """The time of the stage in hand."""
        self._runs: dict[int, Runs] = {}
        self._knows_factions = False

    def evidence(self, is_watched: bool = False) -> Evidence:
        """As it stands. Runs are cut to whole turns of the rotation."""

        def runs(jobs: dict[Any, Job]) -> dict[Any, Runs]:
            sizes = {name: job.size - job.size % self.game.players * job.match.rotate for name, job in jobs.items()}
            for name, job in jobs.items():
                if sizes[name] and len(self._runs.get(id(job), ())) != sizes[name]:
                    self._runs[id(job)] = Runs(job, sizes[name])
                    vars(self._runs[id(job)]).update({} if self._knows_factions else {"factions": []})
            return {name: self._runs[id(job)] for name, job in jobs.items() if sizes[name]}

        weighed = {
            rule: Balance(self.game, rule, self.session, each.experiment, each, is_watched)
            for rule, each in self.weighings.items()
        }
        recipe = self.found.recipe
        others = runs(self.others)
        return replace(
            self.found,
            surveys=runs(self.surveys),
            duels=runs(self.duels),
            probes=others.get(PROBES),
            as_written=others.get(AS_WRITTEN),
            rules={name: replace(trial) for name, trial in self.found.rules.items()},
            remarks=list(self.found.remarks),
            rungs=runs(self.rungs),
            balances=dict.fromkeys(self.havings) | weighed,
            recipe=recipe and recipe._replace(bench=recipe.bench.copy(is_watched)),
            is_watched=is_watched,
            mends=dict(self.found.mends),
        )

    def run(self) -> Iterator[None]:
        """Time that one stage leaves over goes to the later ones. One game comes first, to report a broken rule."""
        deque(self.session.here().play([first := self._watched(RANDOM, "random", 1)]), 0)
        if not first.played:
            return
        yield
        yield from self._stage(self._read_the_game, 0.1)
        ask_questions(self.session, self.game)
        for at, name in enumerate(order := list(_STAGES)):
            weights = [_STAGES[later] * bool(later != "components" or self.havings) for later in order[at:]]
            yield from self._stage(getattr(self, f"_{name}"), weights[0] / sum(weights))
            if name == "survey" and self.evidence().chance.contradiction:
                return
            # A grave flaw's remedy matters more than the tests to come, unless a component may prove graver.
            if name in ("ladder", "second_opinion"):
                yield from self._stage(partial(self._remedies, True), 0.2 if self.havings else 0.6)

    def _stage(self, stage: Callable[[], Iterator[None]], share: float) -> Iterator[None]:
        self.part = self.session.part(share)
        return self.part.run(stage() if self.part.left else (), self.game)

    def _watched(self, name: str, bots: Lineup, games: int) -> Job:
        job = self.surveys[name] = self.new(self.game, games, bots, rotate=isinstance(bots, list | tuple))
        job.match = replace(job.match, observer=partial(Watcher, self.found.tally))
        return job

    def _read_the_game(self) -> Iterator[None]:
        self.found.tally = tally_field(self.game)
        unweighed = []
        for rule in tables_of(self.game):
            self.havings[rule] = having = having_in(self.game, rule)
            if having.question:
                del self.havings[rule]
                unweighed += [rule] * any(cell.rule == rule for cell in number_cells(self.game))
        if unweighed:
            self.found.remarks.append(
                f"The {listed(map(spoken, unweighed))} could not be measured, since the game does not say how a player "
                "comes to have one. A balance of that table gives the line to add."
            )
        yield

    def _survey(self) -> Iterator[None]:
        """The first game stays until another has been played, which notes who leads."""
        job = self.surveys[RANDOM].copy()
        if self.found.tally:
            job = self.new(self.game, 1, "random")
            job.match = replace(job.match, observer=partial(Watcher, self.found.tally))
        job.wanted = self.games
        for _ in self.part.play([job]):
            self.surveys[RANDOM] = job if job.played else self.surveys[RANDOM]
            yield

    def _factions(self) -> Iterator[None]:
        """Finding them takes play, which a result that is made when the time is up must not begin."""
        runs = Runs(self.surveys[RANDOM])
        for metric in runs.factions:
            self._knows_factions, self._runs, values = True, {}, set(runs.by(metric).values)
            # A table of the factions is judged by their wins.
            self.havings = {rule: each for rule, each in self.havings.items() if not (each and values <= each.dealt)}
        yield

    def _skilled_survey(self) -> Iterator[None]:
        if self.best != "random" and self.evidence().has_choices:
            name = "your bots'" if isinstance(self.best, list | tuple) else bot_name(self.best)  # type: ignore[arg-type]
            self.found.trusted = name if self.is_named else None
            yield from self._survey_of(name, self.best, self.games)

    def _survey_of(self, name: str, bots: Any, games: int) -> Iterator[None]:
        """A bot that plays itself the same way every time is one game, not thousands, so it is made to slip."""
        steady, unsteady = f"{name} play", f"{UNSTEADY}{name} play"
        self.found.surveyed_by |= {steady: name, unsteady: name}
        job = self._watched(steady, bots, min(games, 24))
        yield from self.part.play([job])
        so_far = self.evidence()
        runs = so_far.surveys.get(steady)
        if runs and name != SOLVED and len(runs) >= 12 and _sameness(runs) > max(0.4, 2 * _sameness(so_far.chance)):
            del self.surveys[steady]
            slipping = [
                Unsteady(ready_bot(self.game, bot)) for bot in (bots if isinstance(bots, list | tuple) else [bots])
            ]
            job = self._watched(unsteady, slipping if len(slipping) > 1 else slipping[0], games)
            self.found.remarks.append(
                f"Against itself, {name} plays one game over and over, so it was given a random move in five."
            )
        job.wanted = games
        yield from self.part.play([job])

    def _learn(self) -> Iterator[None]:
        """By the clock, unless `games` was given and there seems to be time for them, since that repeats."""
        so_far = self.evidence()
        best = list(so_far.surveys.values())[-1]
        is_endless = flaws.stalled(best).all() and best.unfinished and best.job.match.max_turns >= _ENDLESS
        if so_far.has_choices and not is_endless:
            pace = max(job.seconds / max(1, job.timed) for job in self.surveys.values()) * _TRAINING_PACE / 4
            games = TRAINING_GAMES * self.games
            has_time = games * pace / self.part.hands < self.part.left
            self._training = games if has_time and not self.plays_on else None
            yield from self.players.train(self.part, self._training)

    def _learned_survey(self) -> Iterator[None]:
        if self.players.is_given:
            self.found.is_a_bluffing_game = self.players.aim.mixes
        elif bot := self.players.bot:
            self.found.is_a_bluffing_game, self.found.learned = self.players.aim.mixes, self.players.lineup
            yield from self.part.part(1 / 4).play([self._duel(bot, max(20, self.games // 4))])
            yield from self._survey_of("learned", bot, self.games)

    def _train_the_panel(self, session: Session) -> Generator[None, None, Trainees]:
        """The bot that has been trained is its first member."""
        if not self._trainees:
            players = self.players if self.evidence().has_choices else Players(self.game, "random", self.seed)
            self._trainees = Trainees(self.game, players, self.seed)
            self._trainees.members += [players.bot] if players.bot and not players.is_given else []
        yield from self._trainees.train(session, self._limit.training)
        return self._trainees

    @property
    def _limit(self) -> Limit:
        return Limit(4 * self.games, self._training and self._training // (MEMBERS - 1))

    def _second_opinion(self) -> Iterator[None]:
        """A bot may have learnt one seat better than another. So an edge that it alone shows is put to bots trained apart."""
        found = {side: flaws.seat_advantage(runs, side, stats.Z) for side, runs in self.evidence().surveys.items()}
        if [side for side, answer in found.items() if answer and isinstance(answer, list)] == [_LEARNED_PLAY]:
            panel: Any = (yield from self._train_the_panel(self.part.part(0.7))).bot
            self._watched(_LEARNED_PLAY, panel, self.games).panel, self._runs = MEMBERS, {}
            yield from self.part.play([self.surveys[_LEARNED_PLAY]])

    def _components(self) -> Iterator[None]:
        tables = [(rule, having) for rule, having in self.havings.items() if having]
        if not tables or (not self.players.bot and self.evidence().has_choices):
            return
        trainees, limit = (yield from self._train_the_panel(self.part.part(TRAINING))), self._limit
        tables.sort(key=lambda each: each[1].is_chosen)  # The quickest first.
        for at, (rule, having) in enumerate(tables):
            experiment = Experiment(rule, having, trainees, limit, self.max_turns)
            self.weighings[rule] = pairs = PairSearch(experiment)
            yield from weigh(self.part.part(1 / (len(tables) - at)), experiment, pairs)

    def _recipe(self) -> Iterator[None]:
        players = self.players
        if players.bot and not players.aim.mixes and self.evidence().is_skilled("learned"):
            bench = Bench(self.game, Having(Names(())), players.bot, players.aim, self.seed, self.max_turns)
            self.found.recipe = recipe = recipe_of(bench)
            yield from recipe.play(self.part, 4 * self.games, stats.strict_z(1, ALPHA)) if recipe else ()

    def _rungs(self) -> Iterator[None]:
        """Beating random players is easy, and tells good bots apart poorly."""
        so_far, seats = self.evidence(), self.game.players
        order = sorted(so_far.duels, key=lambda bot: (-round(so_far.edge(bot).value, 1), bot != "learned"))
        for bot, below in zip(order, order[1:], strict=False) if so_far.is_a_contest else ():
            lineup = [self.duels[bot].match.bots[0], *[self.duels[below].match.bots[0]] * (seats - 1)]
            games = -(-max(20, self.games // 10) // seats) * seats
            self.rungs[bot, below] = job = Job.between(self.game, games, lineup, self.seed, self.max_turns)
            job.bot_names = [bot, *[below] * (seats - 1)]
        yield from self.part.play(list(self.rungs.values()))

    def _remedies(self, only_grave: bool = False) -> Iterator[None]:
        experiments = {rule: pairs.experiment for rule, pairs in self.weighings.items()}
        remedies = Remedies(self.evidence(), self.players, experiments, 4 * self.games, self.found.mends)
        yield from remedies.run(self.part, only_grave)

    def _search(self) -> tuple[Search, float]:
        """As strong as leaves time for enough games, and about how many seconds it then spends a seat a game."""
        chance = self.evidence().chance
        choices, options = (np.mean([course[at] for course in chance.reports[:100]]) for at in (0, 1))
        length, own = np.mean(listed_field(chance.job.batches, "decisions", 100)), max(1, choices / self.game.players)
        allowance, judged = _DECISIONS_A_GAME * max(2000, self.games) / own, overrides(self.game, "standing")
        horizon = 10 if judged and allowance < 24 * min(length / 2, usual_horizon(self.game)) else None
        playout = 6 + min(length / 2, horizon or usual_horizon(self.game))
        iterations = int(
            max(16, min(allowance / playout, max(24, 12 * options / max(1, choices)) * max(1, self.games / 1000)))
        )
        pace = chance.job.seconds / max(1, chance.decisions)
        return Search(iterations, horizon), own * iterations * playout * pace

    def _duel(self, bot: BotChoice, games: int) -> Job:
        seats = self.game.players
        alone = self.evidence().chance.is_together and not self.evidence().is_a_contest
        lineup = [bot] * seats if alone else [bot, *["random"] * (seats - 1)]
        new = Job.of if alone else Job.between
        job = self.duels[bot_name(bot)] = new(self.game, -(-games // seats) * seats, lineup, self.seed, self.max_turns)
        return job

    def _skill(self) -> Iterator[None]:
        search, seconds = self._search()
        self.found.search = name = bot_name(search)
        if not self.evidence().has_choices or seconds > self.part.left:
            return
        job = self._duel(search, max(20, self.games // 8))
        yield from self.part.play([job])
        if name in (so_far := self.evidence()).duels and so_far.edge(name, stats.anytime_z(job.played)).low <= 0:
            job.wanted = max(job.wanted, self.games)
            yield from self.part.play([job])

    def _ladder(self) -> Iterator[None]:
        mine = [] if isinstance(self.best, list | tuple) else [self.best]
        bots: dict[str, Any] = {bot_name(bot): bot for bot in [*mine, *self.game.bots(), "greedy"]}  # type: ignore[arg-type]
        rungs = [bot for name, bot in bots.items() if name not in ("random", *self.duels)]
        if self.evidence().has_choices:
            yield from self.part.play([self._duel(bot, max(20, self.games // 4)) for bot in rungs])

    def _rules(self) -> Iterator[None]:
        """A rule that matters usually shows it in the first few games, so only the others are played on."""
        values = {name: other_values(self.game, name, extremes=True) for name in self.game.rules if name != "players"}
        trials = self.found.rules = {name: RuleTrial(others) for name, others in values.items() if others}
        surveys, most = list(self.surveys.values()), max(50, self.games // 4)
        jobs: dict[tuple[str, int], list[Job]] = {}
        for size in dict.fromkeys(min(size, most) for size in (2, 8, 50, most)):
            for name, trial in trials.items():
                for at, base in enumerate(surveys):
                    if not trial.alive and base.played and self.part.left:
                        if (name, at) not in jobs:
                            jobs[name, at] = [self._variant(base, name, value) for value in trial.values]
                        yield from self._try_rule(
                            name, base, jobs[name, at], min(base.played, size if not at else size // 4 + 1)
                        )
                played = [min(job.played for job in jobs[name, at]) for at in range(len(surveys)) if (name, at) in jobs]
                trial.same = sum(played)
                trial.finished = len(played) == len(surveys) and played[0] >= 50 and min(played) >= 10

    def _variant(self, base: Job, rule: str, value: Any) -> Job:
        variant = self.game.but(**{rule: value})
        limit = variant.max_turns if rule == "max_turns" else base.match.max_turns
        return Job(replace(base.match, game=variant, observer=None, max_turns=limit), base.bot_names, 1)

    def _try_rule(self, name: str, base: Job, jobs: list[Job], games: int) -> Iterator[None]:
        trial = self.found.rules[name]
        for job in jobs:
            job.wanted = games
            try:
                yield from self.part.play([job])
            except SimulationError as error:
                change = setting(job.match.game, name, in_words=True)
                self.found.remarks.append(f"With {change}, the game fails. {str(error).splitlines()[0]}")
                trial.alive = True
            if trial.alive or _story(job, job.played) != _story(base, job.played):
                trial.alive = True
                return

    @property
    def _adviser(self) -> Lineup:
        is_learned = self.players.bot and self.best == "random" and self.evidence().is_skilled("learned")
        return self.players.bot if is_learned and self.players.bot else self.best

    def _moves(self) -> Iterator[None]:
        if self.evidence().has_choices:
            job = self.others[PROBES] = self.new(self.game, max(20, self.games // 2), self._adviser)
            job.match = replace(job.match, observer=Probe)
            yield from self.part.play([job])

    def _top_up(self) -> Iterator[None]:
        """More games where they may decide something."""
        best, so_far = list(self.surveys.values())[-1], self.evidence()
        for rule, balance in so_far.balances.items():
            if balance and balance.suspects and self.part.left:
                yield from self.weighings[rule].experiment.run(self.part.part(0.4))
        yield from self._finish(self.part.part(0.3), self.duels.values() if flaws.no_skill(so_far) == TOO_FEW else ())
        yield from self._finish(self.part, [best])
        while self.plays_on and self.part.left and best.wanted < _MOST_TIMES * self.games:
            if TOO_FEW not in flaws.in_surveys(self.evidence()).values():
                break
            best.wanted += best.wanted // 4
            yield from self.part.play([best])
        yield from self._finish(self.part, self.others.values() if moves.dominant(so_far) == TOO_FEW else ())

    def _last_games(self) -> Iterator[None]:
        """What is still left goes to the runs that the clock cut short."""
        yield from self._top_up()
        yield from self._finish(self.part, self.others.values(), self.surveys.values(), self.duels.values())

    def _finish(self, session: Session, *groups: Iterable[Job]) -> Iterator[None]:
        for jobs in groups:
            if (short := [job for job in jobs if job.played < job.wanted]) and session.left:
                yield from session.play(short)

    def _search_survey(self) -> Iterator[None]:
        search, seconds = self._search()
        so_far = self.evidence()
        if (
            so_far.has_choices
            and so_far.is_a_contest
            and not flaws.has_good_play(so_far)
            and 20 * seconds * self.game.players < self.part.left
        ):
            yield from self._survey_of(bot_name(search), search, max(20, self.games // 4))

    def _as_written(self) -> Iterator[None]:
        undone = {name: rule.written for name, rule in self.game.rules.items() if rule.mark == "repaired"}
        if undone and (written := self.game.but(**undone)) != self.game:
            job = self.others[AS_WRITTEN] = self.new(written, 100, "random")
            yield from self.part.play([job])


def _story(job: Job, games: int) -> tuple[Any, ...]:
    batch = joined(job.batches, games, job.match.game.players)
    records = [batch.record(at) for at in range(games)]
    return records, repr(batch.metrics), repr(batch.seat_metrics), batch.counts, job.match.game.judged_by
