"""What best play comes to, in a designer's words."""

from fractions import Fraction

import numpy as np

from designkit.base.words import counted, listed, number, seat_name
from designkit.rules.naming import game_in_words
from designkit.rules.payoff import is_judged_by_score, score_sign, side_name, side_wins
from designkit.solving.solution import Solution

_SURE = 1e-7


def exactly(share: float) -> str:
    return f"{share:.2%}".replace(".00%", "%") if _SURE < share < 1 - _SURE else f"{share:.0%}"


def in_points(points: float) -> str:
    """As in "1 point in 18 games", where that is what it comes to."""
    simple = Fraction(points).limit_denominator(60)
    if simple.denominator > 1 and points < 1 and abs(simple - points) < 1e-7:
        return f"{counted(simple.numerator, 'point')} in {simple.denominator} games"
    return f"{counted(round(points, 9), 'point')} a game"


def _by_score(solution: Solution) -> str:
    sides, scores = solution.graph.sides, solution.values * score_sign(solution.game)
    if solution.graph.is_a_duel and abs(scores[sides[0][0]] + scores[sides[1][0]]) < _SURE * solution.graph.spread:
        if abs(gain := solution.values[sides[0][0]]) <= _SURE * solution.graph.spread + 2 * solution.exploitability:
            return "neither side gains on the other"
        verb = ("gain" if gain > 0 else "lose") + "s" * (len(sides[0]) == 1)
        return f"{side_name(sides[0])} {verb} {in_points(abs(gain))} on average"
    if len(sides) == 1:
        return f"the score is {number(scores[0])} on average"
    return (
        listed(f"{side_name(side)} score{'s' * (len(side) == 1)} {number(scores[side[0]])}" for side in sides)
        + " on average"
    )


def _by_wins(solution: Solution) -> str:
    graph, sides = solution.graph, solution.graph.sides
    if len(sides) == 1:
        return f"{exactly(solution.values[0])} of games are won"
    is_drawn = np.ptp(graph.payoffs, axis=1) == 0
    drawn = max(0.0, 1 - solution.visits[1][~is_drawn].sum())
    won = [solution.values[side[0]] - drawn * graph.endless[side[0]] for side in sides]
    if drawn > 1 - _SURE:
        return "the game is always a draw"
    if max(won) > 1 - _SURE:
        return f"{side_wins(sides[int(np.argmax(won))])} every game"
    parts = [f"{side_wins(side)} {exactly(share)}" for side, share in zip(sides, won, strict=True)]
    return listed([f"{parts[0]} of games", *parts[1:], *[f"{exactly(drawn)} are drawn"] * bool(drawn > _SURE)])


def kind_of_play(solution: Solution) -> str:
    if solution.is_settled and solution.is_guaranteed:
        return "best play"
    return "stable play" if solution.is_settled and len(solution.graph.sides) > 1 else "the best play that was found"


def outcome_of(solution: Solution) -> str:
    """To follow "With best play,"."""
    return _by_score(solution) if is_judged_by_score(solution.game) else _by_wins(solution)


def amount(solution: Solution, payoff: float) -> str:
    """A gain or a loss of that size."""
    return in_points(payoff) if is_judged_by_score(solution.game) else f"{counted(100 * payoff, 'win')} in 100 games"


def on_bluffing(solution: Solution) -> str:
    if (losses := solution.worth_of_bluffing) is None:
        return ""
    if not any(losses):
        return "There is no reason to bluff: a seat that never bluffs does just as well."
    costs = (
        f"{seat_name(seat)} would be {amount(solution, lost) if lost else 'no'} worse off"
        for seat, lost in enumerate(losses)
    )
    return f"Bluffing pays. By never bluffing, {listed(costs)}."


def guarantee(solution: Solution) -> str:
    """What the answer does not promise; nothing, for a game of one side or of two that are opposed."""
    if solution.is_guaranteed:
        return ""
    if len(sides := solution.graph.sides) == 1:
        return (
            "Partners who cannot see the same things must agree on what their moves mean. This is the best agreement that was "
            "found, and there may be a better one. Players who have made none may do much worse."
        )
    if len(sides) > 2:
        why, risk = (
            "With three or more sides, no way of playing is best whatever the others do.",
            "gang up, or break ties another way",
        )
    elif len(sides) == 2 and not solution.graph.is_a_duel:
        why, risk = (
            "Here one side's gain is not always the other's loss, so no way of playing is best against all.",
            "play to hurt it, or break ties another way",
        )
    else:
        why, risk = (
            "Partners who cannot see the same things may do better with signals that they agree on.",
            "change their play together",
        )
    gain = (
        "gains nothing"
        if not solution.exploitability
        else f"gains {amount(solution, solution.exploitability)}, on average,"
    )
    return (
        f"{why} In the way that was found, a seat {gain} by changing its play alone. There may be stable ways with other results, "
        f"and a seat is not sure of its figure if the rest {risk}."
    )


def meaning(solution: Solution) -> str:
    """What the figures of a game that is solved for good tell its designer."""
    sides = solution.graph.sides
    if len(sides) == 1:
        return "No way of playing does better in the long run." * solution.is_settled
    lead = solution.values[sides[0][0]] - solution.values[sides[1][0]]
    doubt = _SURE * solution.graph.spread + 2 * solution.exploitability
    is_like_for_like = len(sides[0]) == len(sides[1]) or not is_judged_by_score(solution.game)
    if not (solution.graph.is_a_duel and is_like_for_like) or abs(lead) <= 2 * doubt:
        return ""
    return f"So the rules favour {side_name(sides[int(lead < 0)])}. If that is too much, give the others some help, and solve it again."


def account_of(solution: Solution) -> str:
    """For a study that seats the solved bot."""
    lead = f"With {kind_of_play(solution)} at {game_in_words(solution.game)}, {outcome_of(solution)}."
    return " ".join(filter(None, [lead, on_bluffing(solution), guarantee(solution)]))
