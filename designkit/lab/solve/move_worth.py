"""What each move is worth at a table, by best play; and whether the last one was a mistake."""

import numpy as np

from designkit.base.words import listed, number, percent, quoted, seat_name
from designkit.bots.recall import Step
from designkit.draw.palette import WARNING, seat_colour
from designkit.draw.plots import Chart, Drawing, Plot, Series
from designkit.lab.solve.situations import Option, how_often, options_of
from designkit.play.playthrough import HUMAN, Playthrough
from designkit.results.findings import Caption
from designkit.rules.game import View
from designkit.rules.payoff import is_judged_by_score, score_sign
from designkit.rules.referee import legal_moves
from designkit.solving.solution import Solution
from designkit.solving.summary import kind_of_play

_MOST_BARS = 24


def _options(solution: Solution, steps: list[Step]) -> list[Option]:
    """None in a position that was not solved. After a poke, it goes by what the seat sees now."""
    model, game, bot, state = solution.model, solution.game, solution.bot, steps[-1].after
    alike = np.flatnonzero(model.view == np.uint64(bot.view_of(game, state, legal_moves(game, state))))
    if len(alike) > 1 and model.recall is not None:
        same = alike[model.recall[alike] == np.uint64(bot.recall_of(game, steps))]
        alike = same if len(same) else alike[np.argsort(-solution.visits[0][alike])]
    return options_of(solution, int(alike[0]), state) if len(alike) else []


def _worded(solution: Solution, worth: float) -> str:
    return (
        number(round(score_sign(solution.game) * worth, 5) + 0.0)
        if is_judged_by_score(solution.game)
        else percent(min(1, max(0, round(worth, 7))))
    )


def last_mistake(solution: Solution, play: Playthrough, view: View) -> str:
    """Of the latest move that the viewer made, or where all is shown, that any person made."""
    steps, made = play.steps(), [each for each in play.history if each.kind in ("start", "move")]
    for at in range(len(steps) - 1, 0, -1):
        before, seats = steps[at].before, made[at].seats
        if before and view.sees(before.seat) and (not seats or seats[before.seat] == HUMAN):
            options = _options(solution, [*steps[: at - 1], steps[at - 1]._replace(after=before)])
            taken = next((each for each in options if each.move == steps[at].move and each.cost), None)
            if not taken:
                return ""
            best = max(options, key=lambda each: each.worth)
            slip = "made a mistake with" if solution.is_guaranteed else "gave something up with"
            return (
                f"{seat_name(before.seat)} {slip} {quoted(taken.label)}, which is worth {_worded(solution, taken.worth)} "
                f"where {quoted(best.label)} is worth {_worded(solution, best.worth)}"
            )
    return ""


def chart(solution: Solution | None, play: Playthrough, view: View) -> Chart:
    """It uses nothing that the viewer may not know."""
    if solution is None:
        return Drawing("These rules have not been solved", "Run dk.solve on them, as in dk.solve(table.game).")
    state, game, mistake = play.state, solution.game, last_mistake(solution, play, view)
    if state.outcome is not None or not (view.sees(state.seat) or not solution.bot.has_secrets):
        waiting = "The game is over" if state.outcome else f"It is for {seat_name(state.seat)} to choose"
        return Drawing(mistake or waiting, "" if mistake else "No mistake was found in your last move.")
    steps = play.steps()
    if not (options := _options(solution, [*steps[:-1], steps[-1]._replace(after=state)])):
        return Drawing(
            mistake or "This position was not solved",
            "Play from set-up does not come to it, or it follows a win that was passed up.",
        )
    by_score, offered = is_judged_by_score(game), legal_moves(game, state)
    options = sorted(options, key=lambda each: (-round(each.worth, 7), -each.chance))[:_MOST_BARS]
    sound = [quoted(each.label) for each in options if not each.cost]
    best = (
        "No move is a mistake here"
        if len(sound) == len(offered)
        else f"{listed(sound, most=5)} {'is' if len(sound) == 1 else 'are'} best"
    )
    if not any(round(each.worth, 5) for each in options):
        return Drawing(mistake or best, "Every move scores 0." if by_score else "Every move loses against best play.")
    series = Series(
        "",
        [f"{each.label}{' (a mistake)' * bool(each.cost and solution.is_guaranteed)}" for each in options],
        [(score_sign(game) if by_score else 1) * each.worth for each in options],
        colour=[WARNING if each.cost else seat_colour(state.seat) for each in options],
        notes=[
            f"Best play makes it {how_often(each.chance)}" if each.chance >= 0.005 else "Best play does not make it"
            for each in options
        ],
        sides=[str(offered.index(each.move)) for each in options],
    )
    about = Caption(
        f"Now: {best}" * bool(mistake),
        f"What each move is worth to {seat_name(state.seat)}, with {kind_of_play(solution)} afterwards",
    )
    axis = "Average score" if by_score else "Chance of winning, a draw being a shared win"
    return Plot(mistake or best, about, "rows", [series], "", axis, not by_score)
