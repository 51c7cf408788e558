"""The short list of rules that best predicts a bot's moves: "this move, when that holds; otherwise that one"."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from designkit.bots.facts import verb_and_parts
from designkit.rules.game import Move

_MOST_RULES, _MOST_FACTS, _MOST_MOVES = 10, 60, 30
_LEAST_GAIN, _CONDITION_COST, _FACT_COST = 0.008, 0.012, 0.01
"""As shares of the decisions. A longer rule must earn its words."""
_TRUE_ENOUGH, _FITS = 0.55, 0.7
OWNED = "number owned"
Facts = dict[str, float]


class Decision(NamedTuple):
    position: Facts
    moves: Sequence[Move]
    facts: list[Facts]
    """Of each move."""
    taken: int


class Pick(NamedTuple):
    """One move by name; or, among those with a verb, or among all, those with the most or the least of a fact."""

    move: Move = None
    verb: str | None = None
    fact: str | None = None
    way: int = 1

    def among(self, decision: Decision, verbs: list[str]) -> list[int]:
        if self.verb is None and self.fact is None:
            return [at for at, move in enumerate(decision.moves) if move == self.move]
        places = [at for at, verb in enumerate(verbs) if self.verb in (None, verb)]
        if self.fact is None or not places:
            return places
        values = [self.way * decision.facts[at].get(self.fact, 0) for at in places]
        most = max(values)
        if self.verb is None and most == min(values):
            return []
        return [at for at, value in zip(places, values, strict=True) if value == most]


class Condition(NamedTuple):
    fact: str
    bound: float
    at_least: bool


class Rule(NamedTuple):
    pick: Pick
    condition: Condition | None


def _picks(decisions: Sequence[Decision], verbs: list[list[str]]) -> Iterator[Pick]:
    taken = Counter(decision.moves[decision.taken] for decision in decisions)
    yield from (Pick(move) for move, times in taken.most_common(_MOST_MOVES) if times >= _LEAST_GAIN * len(decisions))
    stands_out: Counter[Pick] = Counter()
    for decision, named in list(zip(decisions, verbs, strict=True))[:: 1 + len(decisions) // 250]:
        own = decision.facts[decision.taken]
        for verb in (named[decision.taken], None):
            fellows = [facts for facts, each in zip(decision.facts, named, strict=True) if verb in (None, each)]
            stands_out[Pick(None, verb)] += verb is not None and len(fellows) > 1
            for fact in {name: None for facts in fellows for name in facts if verb or ":" not in name}:
                values = [facts.get(fact, 0) for facts in fellows]
                for way, end in ((1, max(values)), (-1, min(values))) if min(values) < max(values) else ():
                    stands_out[Pick(None, verb, fact, way)] += (own.get(fact, 0) == end) - values.count(end) / len(
                        values
                    )  # type: ignore[assignment]
    yield from (pick for pick, times in stands_out.most_common(_MOST_FACTS) if times > 0)


def conditions_on(positions: Sequence[Facts]) -> list[Condition]:
    names = Counter(name for facts in positions for name in facts)
    found = []
    for name in [name for name, times in names.most_common(4 * _MOST_FACTS) if times > 0.03 * len(positions)]:
        values = np.array([facts.get(name, 0) for facts in positions])
        distinct = np.unique(values)
        steps = (
            distinct if len(distinct) <= 40 else np.unique(np.quantile(values, np.linspace(0, 1, 25), method="nearest"))
        )
        found += [Condition(name, float(bound), True) for bound in steps[1:]]
        found += [Condition(name, float(bound), False) for bound in steps[:-1]]
    return found


def holding(conditions: Sequence[Condition], positions: Sequence[Facts]) -> Any:
    """A column for each."""
    columns = {
        name: np.array([facts.get(name, 0) for facts in positions]) for name in {each.fact for each in conditions}
    }
    held = [columns[fact] >= bound if at_least else columns[fact] <= bound for fact, bound, at_least in conditions]
    return np.array(held, bool).reshape(len(conditions), len(positions)).T


class Sample:
    """What each rule would have predicted of some decisions."""

    def __init__(self, decisions: Sequence[Decision]) -> None:
        self.decisions, self.positions = decisions, [decision.position for decision in decisions]
        self.verbs = [[verb_and_parts(move)[0] for move in decision.moves] for decision in decisions]
        self.by_chance = np.array([1 / len(decision.moves) for decision in decisions])
        self._known: dict[Pick, tuple[Any, Any, Any]] = {}

    def of_pick(self, pick: Pick) -> tuple[Any, Any, Any]:
        """Where it applies; its chance of being right, since it may leave several moves; and how many are owned."""
        if pick not in self._known:
            applies, right, owned = np.zeros((3, len(self.decisions)))
            for at, (decision, verbs) in enumerate(zip(self.decisions, self.verbs, strict=True)):
                if places := pick.among(decision, verbs):
                    applies[at], right[at] = 1, (decision.taken in places) / len(places)
                    owned[at] = next(
                        (value for name, value in decision.facts[places[0]].items() if name.endswith(OWNED)), 0
                    )
            self._known[pick] = applies > 0, right, owned
        return self._known[pick]

    def applies(self, rule: Rule) -> Any:
        applies, _, owned = self.of_pick(rule.pick)
        if rule.condition is None:
            return applies
        is_owned = rule.condition.fact == OWNED
        return applies & (
            owned <= rule.condition.bound if is_owned else holding([rule.condition], self.positions)[:, 0]
        )

    def follow(self, rules: Sequence[Rule]) -> tuple[Any, list[Any]]:
        """Each decision's chance of being predicted; and which of them reach each rule, and get past the last."""
        right, reaching = self.by_chance.copy(), [np.ones(len(self.decisions), bool)]
        for rule in rules:
            caught = reaching[-1] & self.applies(rule)
            right[caught] = self.of_pick(rule.pick)[1][caught]
            reaching.append(reaching[-1] & ~caught)
        return right, reaching


def _best_addition(
    sample: Sample, rules: list[Rule], picks: list[Pick], conditions: list[Condition], held: Any
) -> tuple[float, int, Rule]:
    now, reaching = sample.follow(rules)
    applies, right, owned = (np.array(part, np.float32) for part in zip(*map(sample.of_pick, picks), strict=True))
    costs = np.array([_FACT_COST * (pick.fact is not None) for pick in picks])[:, None]
    limits = [Condition(OWNED, most, False) for most in range(5)]
    is_named = np.array([pick.verb is None and pick.fact is None for pick in picks])[:, None]
    found = []
    for place, reach in enumerate(reaching):
        caught = applies * reach
        weights = np.concatenate([caught * (right - now), caught * ((right > 0) - _TRUE_ENOUGH)]).astype(np.float32)
        within = [(weights * np.tile((owned <= limit.bound) & is_named, (2, 1))).sum(axis=1) for limit in limits]
        gains, truth = np.split(np.column_stack([weights.sum(axis=1), *within, weights @ held]), 2)
        gains = gains / len(now) - costs
        gains[:, 1:] -= _CONDITION_COST * np.array([0.3] * len(limits) + [1] * len(conditions))
        gains = np.where(truth > 0, gains.round(5), -1)
        pick, condition = np.unravel_index(gains.argmax(), gains.shape)
        found.append((float(gains[pick, condition]), place, Rule(picks[pick], [None, *limits, *conditions][condition])))
    return max(found, key=lambda each: each[:2])


def rules_for(decisions: Sequence[Decision]) -> list[Rule]:
    """Each is right more often than not where it comes to be used."""
    sample = Sample(decisions)
    picks, conditions = list(_picks(decisions, sample.verbs)), conditions_on(sample.positions)
    # A plain order of preference reads best, so where one fits, the rest is built on it.
    rules = _grown(sample, [], [pick for pick in picks if pick.verb is None and pick.fact is None], [])
    return _by_verb(sample, _grown(sample, rules if sample.follow(rules)[0].mean() >= _FITS else [], picks, conditions))


def _grown(sample: Sample, rules: list[Rule], picks: list[Pick], conditions: list[Condition]) -> list[Rule]:
    held = holding(conditions, sample.positions).astype(np.float32)
    for _ in range(2 * _MOST_RULES if picks else 0):
        gain, place, rule = _best_addition(sample, rules, picks, conditions, held)
        if gain < _LEAST_GAIN or len(rules) == _MOST_RULES:
            break
        rules = _pruned(sample, [*rules[:place], rule, *rules[place:]], rule)
    return rules


def _pruned(sample: Sample, rules: list[Rule], newest: Rule) -> list[Rule]:
    """A later rule may have taken an earlier one's work over, or left it only the cases that it gets wrong."""
    for rule in [rule for rule in rules if rule != newest]:
        at, (right, reaching) = rules.index(rule), sample.follow(rules)
        caught, others = reaching[at] & ~reaching[at + 1], rules[:at] + rules[at + 1 :]
        if right.mean() - sample.follow(others)[0].mean() < _LEAST_GAIN / 2 or (right[caught] > 0).mean() < 0.5:
            rules = others
    return rules


def verb_of(pick: Pick) -> str | None:
    return pick.verb if pick.verb or pick.fact else verb_and_parts(pick.move)[0]


def _by_verb(sample: Sample, rules: list[Rule]) -> list[Rule]:
    """Brings rules with one verb together, where that changes no prediction."""
    ordered: list[Rule] = []
    applies = {rule: sample.applies(rule) for rule in rules}
    for rule in rules:
        kin = [at + 1 for at, other in enumerate(ordered) if verb_of(other.pick) == verb_of(rule.pick)]
        is_free = kin and not any((applies[rule] & applies[other]).any() for other in ordered[kin[-1] :])
        ordered.insert(kin[-1] if is_free else len(ordered), rule)
    return ordered
