"""Measuring what was learnt, on fresh deals: the bot against others, and each distinct strategy against the rest."""

import copy
import dataclasses
import zlib
from collections.abc import Generator, Iterator
from dataclasses import dataclass
from typing import Any

from designkit import stats
from designkit.base.words import listed
from designkit.bots import BotChoice, bot_name
from designkit.bots.learned import LearnedBot
from designkit.bots.playouts import usual_horizon
from designkit.engine.job import Job
from designkit.engine.session import Session
from designkit.lab.players.tournament import Tournament, evenly, tournament_jobs
from designkit.lab.runs import Runs
from designkit.learning.aim import Aim
from designkit.learning.league import League
from designkit.learning.play_style import Portrait, portrait
from designkit.learning.practice import Effort, Tally
from designkit.learning.strength import REPLY, Meeting, meeting_of, trained_reply, with_strength
from designkit.learning.trainer import YARDSTICK

EARLIER = "itself, earlier"
_MOST_STRATEGIES, _ALIKE, _MOST_GAMES, _FEWEST_GAMES = 4, 0.85, 2000, 40
_STEPS_AN_ITERATION, _DESCRIBED, _LEEWAY = 10, 0.7, 1.5
_NO_GAIN = 0.2
"""Over its earlier self: in wins less losses, or in the usual spread of a score."""
_SEARCH_STEPS, _LIGHTEST_SEARCH = 40_000, 20
"""The moves that search may imagine in one game. In a long game, that makes it a lighter search than the usual one."""
_PORTRAITS, _LEAGUE, _RIVALS, _REPLY = 0.2, 0.25, 0.4, 0.6
"""Each one's share of the time that is left. Search has the rest."""


@dataclass
class Findings:
    best: str
    """The strategy that is the learned bot's."""
    bot: LearnedBot
    bots: dict[str, LearnedBot]
    """The distinct strategies by name."""
    portraits: dict[str, Portrait]
    against: dict[str, Runs]
    """By rival. In a co-op, by the bot that fills the table."""
    league: Tournament
    is_hurried: bool
    """Whether there were other starts, which there was no time to look at."""


def lead_of(runs: Runs, bot: str) -> Any:
    return runs.scored_by(bot) - runs.scored_by(next(name for name in runs.bots if name != bot))


def what_counts(runs: Runs, aim: Aim, bot: str) -> Any:
    """Game by game: higher being better: a side's share of the win, the table's win, the lead or the score."""
    if aim.by_score:
        return aim.sign * (runs.scored_by(bot) if aim.is_together else lead_of(runs, bot))
    return runs.paid_to(bot) if not aim.is_together else runs.won_by(bot)


def edges_over(against: dict[str, Runs], aim: Aim, rival: str) -> Any:
    """Game by game, how much better than that bot the learned one does, on the same deals."""
    runs = against[rival]
    ours = what_counts(against["learned"] if aim.is_together else runs, aim, "learned")
    theirs = what_counts(runs, aim, runs.bots[-1])
    games = min(len(ours), len(theirs))
    return ours[:games] - theirs[:games]


def edge_over(against: dict[str, Runs], aim: Aim, rival: str) -> stats.Estimate:
    return (stats.mean if aim.by_score else stats.share_difference)(edges_over(against, aim, rival))


def results_in(league: Tournament, aim: Aim, name: str) -> Any:
    """As many against each of the others."""
    if aim.is_together:
        return next(what_counts(runs, aim, name) for runs in league.runs.values() if runs.bots[0] == name)
    return evenly([league.results(name, other) for other in league.bots if other != name])


def _names(portraits: list[Portrait]) -> list[str]:
    """Each is named for the moves that it makes far more often than the others do."""
    names: list[str] = []
    for number, one in enumerate(portraits, 1):
        others = [other.usage for other in portraits if other is not one]
        excess = {
            move: (times - (usual := max(each.get(move, 0) for each in others))) / (times + usual + 1) ** 0.5
            for move, times in one.usage.items()
            if others and (move.partition(" ")[2] or move).lower() in one.description.lower() and len(move.split()) < 4
        }
        marked = [
            move for move in sorted(excess, key=lambda move: -excess[move])[:2] if excess[move] > 0.3 and len(move) < 25
        ]
        name = listed(
            dict.fromkeys(thing if (thing := move.partition(" ")[2])[:1].isupper() else move for move in marked)
        )
        is_a_name = any(character.isalpha() for move in marked for character in move) and name not in names
        names.append(name if is_a_name else f"Strategy {number}")
    return names


class Examination:
    """It goes by the `games` of training, or else takes the session's time. `findings` is None until it has ended."""

    def __init__(self, session: Session, league: League, bot: LearnedBot, games: int | None) -> None:
        self.session, self.league, self.bot = session, copy.copy(league), bot
        self.game, self.aim = league.game, league.aim
        session.strengths = {}  # Its own is only now being found.
        self.effort = Effort(session.left, True) if games is None else Effort(games, False)
        self.seed = zlib.crc32(f"fresh {league.seed}".encode())
        self.games = _MOST_GAMES if games is None else int(min(_MOST_GAMES / 5, max(_FEWEST_GAMES, games / 15)))
        self.findings: Findings | None = None

    def _play(self, jobs: list[Job], share: float) -> Iterator[None]:
        """As many games in each seat. Later parts give way until each job has been once round the table."""
        players = max(2, self.game.players)
        for job in jobs:
            job.audited = True  # There is no time to play any twice.
        yield from self.session.part(share).play(jobs)
        for job in jobs:
            if job.played < job.wanted:
                job.wanted = min(job.wanted, max(players, job.played - job.played % players))
        yield from self.session.play(jobs)

    def _job(self, rival: BotChoice, games: int) -> Job:
        lineup = [rival if self.aim.is_together else self.bot, *[rival] * (self.game.players - 1)]
        return Job.between(self.game, games - games % self.game.players or self.game.players, lineup, self.seed)

    def _search(self) -> tuple[str, int]:
        """Which search to play, and in how many games."""
        aim = self.aim
        decisions = aim.decisions * (1 if aim.is_together else 1 - 1 / self.game.players)
        steps = max(1, decisions * (_STEPS_AN_ITERATION + min(usual_horizon(self.game), aim.decisions / 2)))
        iterations = max(_LIGHTEST_SEARCH, min(200, 10 * int(_SEARCH_STEPS / steps / 10)))
        affordable = int(self.effort.amount * aim.decisions * _STEPS_AN_ITERATION / (steps * iterations))
        name = "search" if iterations == 200 else f"search:{iterations}"
        return name, self.games if self.effort.is_timed else min(self.games, affordable)

    def _portraits(self) -> Generator[None, None, list[tuple[LearnedBot, Portrait]] | None]:
        league = self.league
        league.session = self.session
        rival = YARDSTICK if league.against else None
        bots = [league.within(self.bot), *filter(league.is_a_contender, league.others)]
        del bots[1 if league.against else _MOST_STRATEGIES :]
        effort, guide = league.each_of(len(bots), self.effort.times(_PORTRAITS)), bot_name(league.guide or "")
        tasks = [(bot, bots[:at], rival, guide, effort, league.can_try_moves) for at, bot in enumerate(bots)]
        portraits, part = list[Portrait](), self.session.part(_PORTRAITS * _LEEWAY)
        hands = self.session.hands if effort.is_timed else len(tasks)
        # The best bot's comes first. The others are left out if they would take the time that measuring it needs.
        for waves, at in enumerate(range(0, len(tasks), hands)):
            if waves and part.progress * (waves + 1) / waves > 1:
                break
            if (wave := (yield from league.send(portrait, tasks[at : at + hands], "portraits"))) is None:
                return None
            portraits += wave
        self._is_hurried = len(portraits) < len(bots)
        distinct: dict[str, tuple[LearnedBot, Portrait]] = {}
        for at, drawn in enumerate(portraits):
            if not distinct or (max(drawn.agreement) < _ALIKE and drawn.predicts >= _DESCRIBED):
                distinct.setdefault(drawn.description, (bots[at], drawn))
        return list(distinct.values())

    def _best(self, names: list[str], league: Tournament) -> str:
        """These games are many more than training could spare, so they have the last word. A guide's play is not left on a whim."""
        if self.bot.solution:
            return names[0]
        results = {name: results_in(league, self.aim, name) for name in names}
        best = max(names, key=lambda name: results[name].mean())
        is_sure = stats.mean(results[best]).low > stats.mean(results[names[0]]).high
        return best if is_sure or self.league.guide is None else names[0]

    def run(self) -> Iterator[None]:
        league, game = self.league, self.game
        if (distinct := (yield from self._portraits())) is None:
            return
        names = _names([drawn for _, drawn in distinct])
        bots = {name: league.finished(bot, name) for name, (bot, _) in zip(names, distinct, strict=True)}
        entrants: dict[str, BotChoice] = {**bots}
        if len(bots) < 2 or league.yardstick not in ("greedy", "random"):
            entrants[_name_of(league.yardstick)] = _renamed(league.yardstick)
        meetings = tournament_jobs(game, entrants, self.games, self.seed + 1, None, self.aim.sides)
        yield from self._play(list(meetings.values()), _LEAGUE)
        if any(job.played < job.wanted for job in meetings.values()):
            return
        tournament = Tournament(list(entrants), meetings, False, self.aim.by_score)
        if (best := self._best(names, tournament)) != names[0]:
            self.bot = dataclasses.replace(
                bots[best],
                name="learned",
                training=bots[best].training._replace(games=self.bot.training.games, seconds=self.bot.training.seconds),
            )
        rivals: dict[str, BotChoice] = {"learned": self.bot} if self.aim.is_together else {}
        for rival in [league.against, league.guide, *list(game.bots())[:3], "random"]:
            rivals |= {_name_of(rival): _renamed(rival)} if rival else {}
        if (
            league.earlier is not None
            and league.earlier is not league.best
            and league.earlier.training.games
            and not self.bot.is_only_advised
            and not self.bot.solution
        ):
            rivals[EARLIER] = league.finished(league.earlier, EARLIER)
        jobs = {name: self._job(rival, self.games) for name, rival in rivals.items()}
        yield from self._play(list(jobs.values()), _RIVALS)
        against = {name: Runs(job, job.size) for name, job in jobs.items() if job.played >= job.wanted}
        if len(against) < len(jobs):
            return
        portraits = {name: drawn for name, (_, drawn) in zip(names, distinct, strict=True)}
        self.findings = Findings(best, self.bot, bots, portraits, against, tournament, self._is_hurried)
        replied = None
        if not (self.aim.is_together or league.against or self.bot.solution or self.bot.is_only_advised):
            replied = yield from self._reply()
        search, games = self._search()
        if search not in jobs:
            yield from self._play([job := self._job(search, games)], 1)
            if job.played >= job.wanted:
                self.findings = dataclasses.replace(self.findings, against=against | {search: Runs(job, job.size)})
        if not league.against:
            self.findings = dataclasses.replace(self.findings, bot=self._with_strength(self.findings, replied))

    def _reply(self) -> Generator[None, None, Tally | None]:
        league = self.league
        league.session = self.session.part(_REPLY)
        effort = Effort(league.session.left, True) if self.effort.is_timed else self.effort.times(_REPLY / 10)
        replies = min(2, league.session.hands) if effort.is_timed else 1
        tallies = yield from league.send(trained_reply, [(league.within(self.bot), effort)] * replies, "reply")
        return sum(tallies, Tally()) if tallies else None

    def _with_strength(self, findings: Findings, replied: Tally | None) -> LearnedBot:
        aim, against = self.aim, findings.against
        meetings = {
            name: Meeting(what_counts(runs, aim, runs.bots[0]), edges_over(against, aim, name))
            for name, runs in against.items()
            if name not in ("learned", EARLIER)
        }
        meetings |= {REPLY: meeting_of(replied, aim)} if replied else {}
        alone = what_counts(against["learned"], aim, "learned") if aim.is_together else ()
        trend = ""
        if EARLIER in against:
            edge = edge_over(against, aim, EARLIER)
            usual = float(what_counts(against[EARLIER], aim, against[EARLIER].bots[0]).std()) if aim.by_score else 1
            trend = (
                "it seems to have stopped improving" if edge.high < _NO_GAIN * usual else "it may still be improving"
            )
            trend = "it was still improving" if edge.low > 0 else trend
        if self.league.had_no_time_for_values:
            trend = "it had no time to learn where moves lead, so a person may beat it easily"
        return with_strength(findings.bot, aim, meetings, alone, trend)


def _name_of(rival: BotChoice) -> str:
    return "the rival" if (name := bot_name(rival)) == "learned" else name


def _renamed(rival: BotChoice) -> BotChoice:
    """Another learned bot must not be taken for this one."""
    return dataclasses.replace(rival, name=_name_of(rival)) if isinstance(rival, LearnedBot) else rival
