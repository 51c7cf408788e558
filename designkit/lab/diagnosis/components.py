"""The flaws that only good players show: a component that is too strong or of no use, and one way to win."""

from designkit import stats
from designkit.base.words import listed
from designkit.lab.balance.appraisal import OUT_OF_REACH, STRONG, UNDECIDED, UNMEASURED, WEAK
from designkit.lab.balance.bench import AS_IT_IS
from designkit.lab.balance.names import Names
from designkit.lab.balance.orders import Trial
from designkit.lab.balance.report import PAIR, Balance
from designkit.lab.diagnosis.evidence import Evidence
from designkit.lab.diagnosis.findings import ALPHA, TOO_FEW, TOO_WEAK, Answer, Flaw, Undecided
from designkit.results.figures import gain_in_words

RECIPE, _MOST_REPORTED = "the fixed list", 5
_NO_CHOICES = Undecided("there are no choices", False)
_WEIGHED = Undecided("the worth of each component says more", False)


def side_of(rule: str, name: str) -> str:
    return f"{rule}: {name}"


def _flaw(kind: str, balance: Balance, name: str) -> Flaw:
    """It is a grade worse at twice the mark."""
    worth, subject = balance.worth_of(name), (balance.rule, name)
    is_large = worth.value > 2 * balance.band.high or worth.value < 2 * balance.band.low
    level = ("low", "medium", "high")[is_large + (worth.value > 0)]
    found = Flaw(kind, level, balance.account_of(name), balance.example(name), worth, balance.games, side_of(*subject))
    return found._replace(headline=balance.headline(name), subject=subject)


def _unless_open(evidence: Evidence, findings: list[Flaw], way: int) -> Answer:
    """Clear only if every row is surely short of the mark, on the strong side or, with a `way` of -1, the weak."""
    if findings:
        return findings
    for balance in evidence.balances.values():
        if balance is None:
            return TOO_FEW
        if len(balance.named(UNMEASURED)) > len(balance.appraisals) / 2:
            return Undecided("most components could not be weighed", False)
        if balance.has_weak_bots:
            return TOO_WEAK
        for each in (each for each in balance.appraisals.values() if each.finding == UNDECIDED):
            if not (each.worth.high <= balance.band.high if way > 0 else each.worth.low >= balance.band.low):
                return TOO_FEW
    return []


def unless_weighed(evidence: Evidence, answer: Answer) -> Answer:
    """Taking a component is judged better by its worth, over whole games, than by a look a few moves ahead."""
    if isinstance(answer, Undecided) or not answer:
        return answer
    found = [each for balance in filter(None, evidence.balances.values()) for each in balance.appraisals.items()]
    weighed = Names([name for name, each in found if each.finding not in (UNDECIDED, UNMEASURED)])
    return [each for each in answer if not weighed.in_text(each.subject)] or _WEIGHED


def overpowered(evidence: Evidence) -> Answer:
    findings = []
    for balance in filter(None, evidence.balances.values()):
        names = [name for name, finding in balance.flaws.items() if finding in (STRONG, PAIR)]
        findings += [_flaw("overpowered component", balance, name) for name in names[:_MOST_REPORTED]]
    return _unless_open(evidence, findings, 1)


def useless(evidence: Evidence) -> Answer:
    findings = []
    for balance in filter(None, evidence.balances.values()):
        for finding in (WEAK, OUT_OF_REACH):
            if names := [name for name, each in balance.flaws.items() if each == finding]:
                found = _flaw("useless component", balance, names[0])
                others = f" {listed(names[1:], most=30)} {'is' if len(names) == 2 else 'are'} {finding} as well."
                findings.append(found._replace(message=found.message + others * (len(names) > 1)))
    return _unless_open(evidence, findings, -1)


def one_strategy(evidence: Evidence, has_a_dominant_move: bool) -> Answer:
    recipe = evidence.recipe
    if not evidence.has_choices:
        return _NO_CHOICES
    if has_a_dominant_move:
        return Undecided("one move is nearly always right", False)
    if evidence.is_a_bluffing_game:
        return Undecided("seats have secrets, and a fixed list might give them away", False)
    if recipe is None or not recipe.bench.played(Trial(recipe.rote)):
        return TOO_WEAK if "learned" in evidence.duels and not evidence.is_skilled("learned") else TOO_FEW
    if not recipe.is_the_only_way(stats.strict_z(1, ALPHA)):
        return [] if recipe.is_ruled_out else TOO_FEW
    bench, rote, other = recipe.bench, recipe.against_the_best(), recipe.of_another_way()
    staple = recipe.labels[recipe.rote.moves.index(recipe.shunning.move)]
    message = (
        f"One fixed list of moves is enough: “{'”, else “'.join(recipe.labels)}”. It takes no notice of the position, and does as well "
        "as the best play found. A player who avoids "
        f"“{staple}” {gain_in_words(-abs(other.value), bench.is_share)}."
    )
    gains = bench.differences(Trial(recipe.rote), AS_IT_IS)
    found = Flaw("one strategy", "medium", message, int(gains[:, 0].argmax()), rote, gains.size, RECIPE)
    note = "Seat 1 follows the list blindly. Play on, and see whether it ever has cause to think."
    return [found._replace(headline="One fixed list of moves is enough", note=note, turn=1)]
