"""The flaws that only good players show: a component that is too strong or of no use, and one way to win."""

from designkit import stats
from designkit.base.words import listed, spoken
from designkit.lab.balance.appraisal import (
    OUT_OF_REACH,
    RARELY_OFFERED,
    STRONG,
    STRONG_MARK,
    UNDECIDED,
    WEAK,
    WEAK_MARK,
)
from designkit.lab.balance.mentions import Names
from designkit.lab.balance.orders import FREE
from designkit.lab.balance.report import Balance
from designkit.lab.balance.usage import cost_column
from designkit.lab.diagnosis.evidence import Evidence
from designkit.lab.diagnosis.findings import ALPHA, TOO_FEW, TOO_WEAK, Answer, Flaw, Undecided
from designkit.results.figures import gap, gap_span

RECIPE = "the fixed list"
_NO_CHOICES = Undecided("there are no choices", False)
_WEIGHED = Undecided("the worth of each component says more", False)


def side_of(rule: str, name: str) -> str:
    return f"{rule}: {name}"


def _finding(
    kind: str, level: str, message: str, balance: Balance, side: str, worth: stats.Estimate, advice: str
) -> Flaw:
    game, subject = balance.example(side)[1], (balance.rule, side)
    return Flaw(kind, level, message, game, worth, balance.games, side_of(*subject), advice, subject=subject)


def _unless_open(evidence: Evidence, findings: list[Flaw], way: int) -> Answer:
    """Clear only if every row is surely short of the mark, on the strong side or, with a `way` of -1, the weak."""
    if findings:
        return findings
    for balance in evidence.balances.values():
        if balance is None:
            return TOO_FEW if evidence.has_choices else _NO_CHOICES
        if balance.has_weak_bots:
            return TOO_WEAK
        for each in balance.appraisals.values():
            if each.reason in (RARELY_OFFERED, OUT_OF_REACH):
                return Undecided("some components are hardly ever on offer", False)
            end = (
                each.worth.high < STRONG_MARK * balance.spread
                if way > 0
                else each.worth.low > -WEAK_MARK * balance.spread
            )
            if each.is_open and not end:
                return TOO_FEW
    return []


def unless_weighed(evidence: Evidence, answer: Answer) -> Answer:
    """Taking a component is judged better by its worth, over whole games, than by a look a few moves ahead."""
    if isinstance(answer, Undecided) or not answer:
        return answer
    found = [each for balance in filter(None, evidence.balances.values()) for each in balance.appraisals.items()]
    weighed = Names([name for name, each in found if each.finding != UNDECIDED])
    return [each for each in answer if not weighed.in_text(each.subject)] or _WEIGHED


def overpowered(evidence: Evidence) -> Answer:
    findings, kind = [], "overpowered component"
    for rule, balance in evidence.balances.items():
        cost = cost_column(evidence.game.table(rule))
        for name in balance.named(STRONG)[:5] if balance else ():
            assert balance
            advice = f"Raise the {spoken(cost)} of {name}, or weaken it." if cost else f"Weaken {name}."
            message = f"{name} is too strong. {balance.account_of(name)}."
            findings.append(_finding(kind, "high", message, balance, name, balance.appraisals[name].worth, advice))
        for name, pair in balance.synergies.items() if balance else ():
            assert balance
            advice, message = (
                f"Limit what {pair.first} and {pair.second} do together.",
                balance.pair_in_words(name) + ".",
            )
            findings.append(_finding(kind, "high", message, balance, name, pair.together, advice))
    return _unless_open(evidence, findings, 1)


def useless(evidence: Evidence) -> Answer:
    findings = []
    for rule, balance in evidence.balances.items():
        if balance and (names := balance.named(WEAK)):
            first, them, cost = names[0], "it" if len(names) == 1 else "them", cost_column(evidence.game.table(rule))
            message = f"{listed(names, most=30)} {'is' if len(names) == 1 else 'are'} not worth having. {balance.account_of(first)}."
            advice = f"Make {listed(names, most=2)} {'cheaper or ' * bool(cost)}stronger, unless you mean {them} as a burden."
            level = "medium" if 3 * len(names) >= len(balance.appraisals) else "low"
            findings.append(
                _finding("useless component", level, message, balance, first, balance.appraisals[first].worth, advice)
            )
    return _unless_open(evidence, findings, -1)


def one_strategy(evidence: Evidence, has_a_dominant_move: bool) -> Answer:
    recipe = evidence.recipe
    if not evidence.has_choices:
        return _NO_CHOICES
    if has_a_dominant_move:
        return Undecided("one move is nearly always right", False)
    if evidence.is_a_bluffing_game:
        return Undecided("a good player must be hard to predict", False)
    if recipe is None or not recipe.bench.played(recipe.rote):
        return TOO_WEAK if "learned" in evidence.duels and not evidence.is_skilled("learned") else TOO_FEW
    if not recipe.is_the_only_way(stats.strict_z(1, ALPHA)):
        return [] if recipe.is_ruled_out else TOO_FEW
    bench, rote, other = recipe.bench, recipe.against_the_best(), recipe.of_another_way()
    staple = recipe.labels[recipe.rote.moves.index(recipe.shunning.move)]
    message = (
        f"One fixed list of moves is enough: “{'”, else “'.join(recipe.labels)}”. It takes no notice of the position, and does as well "
        f"as the best play found ({gap(rote.value, bench.is_share, True)}, {gap_span(rote, bench.is_share)}). A player who avoids "
        f"“{staple}” loses {gap(other.value, bench.is_share)}."
    )
    game = int(bench.differences(recipe.rote, FREE).argmax())
    found = Flaw("one strategy", "medium", message, game, rote, bench.played(recipe.rote), RECIPE)
    note = f"Seat {game % bench.game.players + 1} follows the list blindly. Play on, and see whether it ever has cause to think."
    return [found._replace(advice=f"Make “{staple}” depend on the position, or on what rivals do.", note=note, turn=1)]
