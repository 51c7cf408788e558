"""A bot's way of playing, in a designer's words, from watching it play."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from functools import lru_cache, partial
from itertools import groupby
from random import Random
from typing import NamedTuple

import numpy as np

from designkit.base.words import capital, listed, number, plain, spoken
from designkit.bots import as_seen, ask, never_peeks
from designkit.bots.effects import LOSES, WINS
from designkit.bots.facts import verb_and_parts
from designkit.bots.learned import ADVICE, LearnedBot, read
from designkit.bots.reading import Reader
from designkit.learning.habits import Choice, Habit, habits_in
from designkit.learning.move_traits import MoveTraits, is_a_thing
from designkit.learning.practice import Effort, Player, Practice, task
from designkit.learning.rules_of_thumb import (
    OWNED,
    Condition,
    Decision,
    Facts,
    Pick,
    Rule,
    Sample,
    conditions_on,
    holding,
    rules_for,
    verb_of,
)
from designkit.learning.values.survey import outline_of
from designkit.rules.game import Bot, Game, Move
from designkit.rules.sampling import draws_luck
from designkit.rules.state import State

_DECISIONS, _MOST_GAMES, _FEWEST_GAMES, _COMPARED = 1500, 1000, 3, 200
_TELLING, _TELLING_BESIDE_HABITS, _MOSTLY, _MOST_MOVES = 0.45, 0.65, 0.7, 100
_STRAYING = 0.2
"""The share of moves that are random in a game without luck, where a bot might otherwise be watched in one game only."""
NO_RULE = "No short list of rules describes its play"
_UNSPEAKABLE = re.compile(
    r"^(always|total |zeros in|the move is|[^,:]*: is )|, for seat|: owned$|things in | at \d+ |\) \w+ "
)
"""Facts that would make poor words, or that only say which move it is."""


class Departure(NamedTuple):
    theirs: str
    ours: str
    share: float
    """Of all decisions."""
    when: str


class Portrait(NamedTuple):
    description: str
    predicts: float
    """How often that names its move, in games other than those that it was drawn from."""
    usage: dict[str, float]
    """How many times a game it makes each move."""
    agreement: list[float]
    """How often each of some other bots would have made the same move."""
    departures: list[Departure]
    habits: Sequence[Habit] = ()


@lru_cache(maxsize=65536)
def _is_speakable(name: str) -> bool:
    return not _UNSPEAKABLE.search(name)


def _as_a_count(name: str) -> str:
    """A pile has some number of cards whose "suit is oak"."""
    place, _, value = name.rpartition(" is ")
    return f"{value} in {place}" if place else name


def _facts(reader: Reader, codes: list[int]) -> Facts:
    facts: Facts = defaultdict(float)
    for code in codes:
        for name, value, kind in reader.meanings[code]:
            if _is_speakable(name):
                facts[_as_a_count(name) if kind == "tally" else name] += value
    return dict(facts)


def _when(condition: Condition) -> str:
    fact, bound, at_least = condition
    bound = round(bound) if fact == "its lead" and abs(bound) > 0.8 else bound  # A lead weighs rivals a little less.
    if fact == OWNED:
        return f"until it has {number(bound + 1)}"
    if " is " in fact:
        return f"{'when' if at_least else 'unless'} {fact}"
    if (counted := fact.partition(" in "))[1] and not fact.startswith("the "):
        amount = f"{number(bound)} or {'more' if at_least else 'fewer'}" if bound or at_least else "no"
        return f"with {amount} {counted[0].strip() or 'blanks'} in {counted[2]}"
    return f"when {fact} is {number(bound)} or {'more' if at_least else 'less'}"


class _Words:
    def __init__(self, labels: dict[Move, set[str]], guide: str, nouns: Collection[str] = ()) -> None:
        """`nouns` are the first words of moves that are things, such as a card's suit."""
        self.labels, self.guide, self.nouns = labels, guide, nouns

    def label(self, move: Move) -> str:
        """A label that changes with the position would not be true of all."""
        labels = self.labels.get(move, ())
        return next(iter(labels)) if len(labels) == 1 else capital(plain(move))

    def pick(self, pick: Pick) -> str:
        if pick.verb is None and pick.fact is None:
            label = self.label(pick.move)
            return label if label[:1].isalpha() else f"Choose {label}"
        verb, fact = capital(spoken(pick.verb or "choose")), pick.fact or ""
        if pick.verb in self.nouns:
            if not fact:
                return f"Choose any {pick.verb}"
            verb = f"Choose among the {pick.verb} ones"
        if not fact:
            return f"{verb} any"
        if fact == ADVICE:
            return f"{verb if pick.verb else 'Do'} {'as' if pick.way > 0 else 'otherwise than'} {self.guide} would"
        fact = (
            re.sub(r"^[^:]*?(, part (\d+))?:", lambda found: f"part {found[2]}" if found[2] else "", fact).strip()
            or "number"
        )
        if fact in (WINS, LOSES):
            return f"Make a move that {'' if pick.way > 0 else 'never '}{fact.removeprefix('it ')} at once"
        if fact.startswith("it "):
            return f"{verb} {'so that' if pick.way > 0 else 'unless'} {fact}"
        if (yes_or_no := re.fullmatch("(.+) is (True|False)", fact)) and not re.search(r"\bis\b", yes_or_no[1]):
            return f"{verb} for {'not ' * ((pick.way > 0) != (yes_or_no[2] == 'True'))}“{yes_or_no[1]}”"
        if re.search(r"\bis\b", fact):
            return f"{verb} {'where' if pick.way > 0 else 'except where'} {fact}"
        if fact.startswith("the moves that"):
            whom = "a rival" if "rival" in fact else "it"
            return f"{verb if pick.verb else 'Move'} so as to leave {whom} the {'most' if pick.way > 0 else 'fewest'} moves"
        lead = f"{verb} for" if pick.verb else "Make the move with"
        return f"{lead} the {'highest' if pick.way > 0 else 'lowest'} {fact.removeprefix('the ')}"

    def sentence(self, rules: list[Rule]) -> str:
        clauses: list[str] = []
        for _, alike in groupby(rules, lambda rule: verb_of(rule.pick)):
            picks, conditions = zip(*alike, strict=True)
            parts = [
                self.pick(pick) + (f" ({_when(when)})" if when else "")
                for pick, when in zip(picks, conditions, strict=True)
            ]
            # A move such as "Dusty Miller" is a name, which keeps its capital and its first word.
            if not any(isinstance(pick.move, str) and pick.move[:1].isupper() for pick in picks):
                verb = capital(spoken(verb_of(picks[0]) or "choose")) + " "
                lead = verb if parts[0].startswith(verb) else parts[0].split(" ")[0] + " "
                lead = "Choose " if verb_of(picks[0]) in self.nouns else lead
                later = (part.removeprefix(lead).replace("Make the move with", "for", 1) for part in parts[1:])
                parts = [
                    parts[0][:1].lower() + parts[0][1:],
                    *(part.replace("Make a ", "make a ", 1) for part in later),
                ]
            clauses.append(", else ".join(parts))
        return capital("; else ".join(dict.fromkeys(clauses))) + "."


def _departures(decisions: list[Decision], advised: list[Move], words: _Words) -> list[Departure]:
    taken = [decision.moves[decision.taken] for decision in decisions]
    is_varied = len(set(taken)) > 40

    def kind(move: Move) -> str:
        return capital(spoken(verb_and_parts(move)[0])) if is_varied else words.label(move)

    pairs = [
        (kind(theirs), kind(ours)) if theirs != ours else None for theirs, ours in zip(advised, taken, strict=True)
    ]
    found = []
    for (theirs, ours), times in Counter(filter(None, pairs)).most_common(5):
        places = [at for at, move in enumerate(advised) if kind(move) == theirs]
        positions, departs = (
            [decisions[at].position for at in places],
            np.array([pairs[at] == (theirs, ours) for at in places]),
        )
        conditions, when = conditions_on(positions), "nearly always" if departs.mean() > 0.9 else "now and then"
        if conditions and departs.mean() <= 0.9:
            held = holding(conditions, positions)
            match = 2 * (held & departs[:, None]).sum(axis=0) / (held.sum(axis=0) + times)
            is_telling = match.max() > max(0.5, 2 * times / (len(places) + times) + 0.1) and times >= 10
            when = f"mostly {_when(conditions[match.argmax()])}" if is_telling else when
        found.append(
            Departure(theirs, ours if ours != theirs else f"{ours}, another way", times / len(decisions), when)
        )
    return found


def _with_no_rules(taken: list[Move], words: _Words) -> str:
    """Its commonest moves tell something only where they are most of its moves."""
    commonest = Counter(taken).most_common(3)
    if sum(times for _, times in commonest) < _MOSTLY * len(taken):
        return f"{NO_RULE}."
    shares = (f"“{words.label(move)}” {times / len(taken):.0%}" for move, times in commonest)
    return f"{NO_RULE}. It chooses {listed(shares)} of the time."


@task
def portrait(
    practice: Practice,
    player: LearnedBot,
    others: Sequence[Player],
    rival: Player | None,
    guide: str,
    effort: Effort,
    tells_habits: bool,
) -> Portrait:
    """With a `rival`, it is watched against that bot, and set beside it."""
    reader, labels = practice.reader, defaultdict[Move, set[str]](set)
    bot, adviser = practice.seat(player), practice.guide if player.guide else None
    opponent, askers = None if rival is None else practice.seat(rival), list(map(practice.seat, others))
    games: list[list[Decision]] = []
    agreeing, advised = list[list[bool]](), list[Move]()

    traits = (
        MoveTraits(practice.game, player.foresight.outline if player.foresight else outline_of(practice.game))
        if tells_habits
        else None
    )
    choices, played = list[Choice](), defaultdict[int, list[Move]](list)
    is_luckless, nouns = not draws_luck(practice.game), set[str]()

    def recorded(seated: Bot, game: Game, state: State, moves: Sequence[Move], rng: Random) -> Move:
        strays = is_luckless and practice.rng.random() < _STRAYING
        move = practice.rng.choice(moves) if strays else ask(seated, game, state, moves, rng)
        played[practice.played - 1].append(move)
        return move

    @never_peeks
    def watched(game: Game, state: State, moves: Sequence[Move], rng: Random) -> Move:
        if len(moves) == 1:
            return moves[0]
        position, codes = read(reader, state, moves, rng, player.senses, adviser)
        taken = moves.index(move := bot(game, state, moves, rng))
        games[-1].append(
            Decision(_facts(reader, position), list(moves), [_facts(reader, each) for each in codes], taken)
        )
        if traits and len(moves) <= _MOST_MOVES:
            number, verbs = practice.played - 1, [traits.verb_and_parts(state, each)[0] for each in moves]
            seen, moments = as_seen(game, state, state.seat, practice.rng), traits.moments(state, practice.aim.turns)
            choices.append(Choice(number, len(played[number]), list(moments), verbs, traits.of(seen, moves), taken))
        if len(agreeing) < _COMPARED:
            agreeing.append([ask(other, game, state, moves, practice.rng) == move for other in askers])
        if opponent:
            advised.append(ask(opponent, game, state, moves, practice.rng))
        if is_a_thing(reader, state, move):
            nouns.add(verb_and_parts(move)[0])
        for each in (move, *advised[-1:]):
            labels[each].add(str(game.label(state, each)))
        return move

    watching = practice.meter(effort.times(0.5 if effort.is_timed else 1))
    while len(games) < _FEWEST_GAMES or (next(watching, None) is not None and sum(map(len, games)) < _DECISIONS):
        games.append([])
        seated = practice.seats_for(watched, None if practice.aim.is_together else opponent)[1]
        practice.play([never_peeks(partial(recorded, each)) for each in seated])
        if len(games) == _MOST_GAMES:
            break
    decisions = [decision for game in games for decision in game]
    drawn_from, fresh = (
        [each for at, game in enumerate(games) if (at % 3 == 2) == is_fresh for each in game]
        for is_fresh in (False, True)
    )
    if not drawn_from or not fresh:
        return Portrait("It has next to no choices to make.", float("nan"), {}, [1.0] * len(others), [])
    rules, words, unseen = rules_for(drawn_from), _Words(labels, guide, nouns - {"choose"}), Sample(fresh)
    habits = habits_in(choices, practice.match.seed, played)
    if unseen.follow(rules)[0].mean() < (_TELLING_BESIDE_HABITS if habits else _TELLING):
        rules = []
    taken, seats = [decision.moves[decision.taken] for decision in decisions], 1 if opponent else practice.game.players
    usage = {words.label(move): times / len(games) / seats for move, times in Counter(taken).most_common(40)}
    agreement = np.mean(agreeing, axis=0).tolist()
    description = words.sentence(rules) if rules else _with_no_rules(taken, words)
    departures = _departures(decisions, advised, words) if opponent else []
    return Portrait(description, float(unseen.follow(rules)[0].mean()), usage, agreement, departures, habits)
