"""The charts that every game gets, of one run or of several side by side."""

import math
from bisect import bisect
from collections.abc import Callable, Container, Mapping
from functools import partial
from itertools import accumulate, compress
from operator import mul
from typing import Any

from designkit import stats
from designkit.base import arrays
from designkit.base.words import capital, counted, listed, number, percent, spoken
from designkit.draw.palette import ACCENT, BASELINE, mix, seat_colour
from designkit.draw.plots import Chart, Plot, Series
from designkit.results.figures import amount, probably, span
from designkit.results.metrics import categories
from designkit.results.records import Records
from designkit.rules.payoff import side_name, side_wins

Sides = Mapping[str, Records]
"""One run under the name "", or two under "a" and "b"."""
Names = Mapping[str, str]
_BINS, _MOST_BUTTONS = 32, 9


def standard(sides: Sides, names: Names | None = None) -> dict[str, Callable[[], Chart]]:
    names = names or {"": ""}
    runs = list(sides.values())[-1]
    charts: dict[str, Callable[[], Chart]] = {"turns": partial(spread, sides, names, "turns")}
    is_judged = runs.game.players > 1 and not any(each.contradiction for each in sides.values())
    if is_judged and all(each.is_by_score for each in sides.values()):
        charts["score_by_seat"] = partial(seat_scores, sides, names)
    if is_judged:
        charts["wins"] = partial(wins, sides, names)
    if is_judged and len(set(runs.bots)) > 1:
        charts["bots"] = partial(bots, sides, names)
    charts |= runs.faction_charts(sides, names)
    charts["endings"] = partial(shares, sides, names, "ending")
    for metric in ["score", *runs.own_metrics]:
        if all(metric in run.measures for run in sides.values()):
            draw = shares if runs.measures[metric][1] else spread
            charts["scores" if metric == "score" else metric] = partial(draw, sides, names, metric)
        elif categories(runs.measures, metric):
            charts[metric] = partial(shares, sides, names, metric)
    return charts


def minor_charts(names: list[str], metrics: Container[str]) -> list[str]:
    """Where there are too many for a button each, those of single metrics go in a menu."""
    return [name for name in names[1:] if len(names) > _MOST_BUTTONS and name != "turns" and name in metrics]


def _colour(side: str) -> str:
    return BASELINE if side == "a" else ACCENT


def caption(sides: Sides) -> str:
    if len({len(runs) for runs in sides.values()}) > 1 and len({runs.lineup for runs in sides.values()}) > 1:
        return ", and ".join(runs.caption.in_words(" of ") for runs in reversed(list(sides.values())))
    return max((runs.caption for runs in reversed(list(sides.values()))), key=len)


def _example(values: Any) -> int | None:
    return at if len(arrays.known(values)) and values[at := arrays.largest_at(values)] > 0 else None


def _series(side: str, name: str, labels: list[str], columns: list[Any], colour: Any, runs: Records) -> Series:
    value, low, high, _ = zip(*(runs.average(column, True) for column in columns), strict=True)
    return Series(name, labels, value, low, high, [_example(column) for column in columns], colour, side=side)


def spread(sides: Sides, names: Names, metric: str) -> Plot:
    samples = {side: runs.spread_of(metric) for side, runs in sides.items()}
    tallies = {side: arrays.tallied(values) for side, (values, _) in samples.items()}
    pooled = [value for tally in tallies.values() for value, _, _ in tally]
    least, reach = (min(pooled), max(pooled) - min(pooled)) if pooled else (0, 0)
    whole = all(value % 1 == 0 for value in pooled)
    width = max(1, math.ceil((reach + 1) / _BINS)) if whole else reach / _BINS or 1
    if metric == "turns" and width > 1:  # Bins of whole rounds, or a favoured seat shows as a comb.
        players = list(sides.values())[-1].game.players
        width = math.ceil(width / players) * players
    starts = [least + width * at for at in range(int(reach / width) + 1)]
    notes = [
        number(start) if whole and width == 1 else f"{number(start)} to {number(start + width - whole)}"
        for start in starts
    ]
    series = []
    centres = [start + (width - whole) / 2 for start in starts]
    for side, tally in tallies.items():
        bins: list[list[tuple[int, int]]] = [[] for _ in starts]
        for value, count, first in tally:
            bins[min(int((value - least) / width), len(starts) - 1)].append((count, first // samples[side][1]))
        size = max(1, sum(count for _, count, _ in tally))
        heights = [sum(count for count, _ in held) / size for held in bins]
        examples = [min((game for _, game in held), default=None) for held in bins]
        series.append(
            Series(names[side], centres, heights, games=examples, colour=_colour(side), notes=notes, side=side)
        )
    unit = "games" if samples[side][1] == 1 else "seats"
    title = _spread_finding(sides, metric, tally)
    return Plot(title, caption(sides), "histogram", series, capital(spoken(metric)), f"Share of {unit}", percent=True)


def _spread_finding(sides: Sides, metric: str, tally: list[tuple[float, int, int]]) -> str:
    means = [runs.estimate(metric) for runs in sides.values()]
    name = capital(spoken(metric))
    if len(means) > 1:
        before, after = (number(mean.value) for mean in means)
        if metric == "turns":
            return f"A game takes {after} turns on average, where it took {before}"
        return f"{name}: {after} on average, where it was {before}"
    values, reached = [value for value, _, _ in tally], list(accumulate(count for _, count, _ in tally))
    if len(values) == 1:
        return (
            f"Every game takes {counted(values[0], 'turn')}"
            if metric == "turns"
            else f"{name}: always {number(values[0])}"
        )
    low, high = (number(values[bisect(reached, round(share * (reached[-1] - 1)))]) for share in (0.05, 0.95))
    if metric == "turns":
        return f"A game takes {number(means[0].value)} turns on average; nine in ten take {low} to {high}"
    return f"{name}: {number(means[0].value)} on average; nine in ten are from {low} to {high}"


def _level(runs: Records, figures: Any) -> Any:
    """In each game, the mean over the sides, so that a large team counts no more than a small one."""
    return arrays.each(lambda *each: sum(each) / len(each), *runs.by_side(figures).values())


def side_edges(runs: Records, figures: Any) -> dict[tuple[int, ...], Any]:
    """In each game, how far each side's figure is above the level."""
    level = _level(runs, figures)
    return {side: arrays.minus(own, level) for side, own in runs.by_side(figures).items()}


def _by_team_size(runs: Records) -> str:
    """Where uneven teams are dealt, the seats may be alike and the teams far from it."""
    players = runs.game.players
    shares = [
        runs.shares[game * players + min(teams, key=len)[0]]
        if len(teams) == 2 and len(teams[0]) != len(teams[1])
        else None
        for game, teams in enumerate(runs.teams if runs.game._has_teams and len(runs.sides) == players else ())
    ]
    if not shares or None in shares:
        return ""
    won = runs.average(arrays.floats(shares), True)
    return f"The smaller team wins {percent(won.value)} of games (probably {span(won, True)}). "


def _win_edges(runs: Records) -> dict[tuple[int, ...], stats.Estimate]:
    return {side: runs.difference(edge, True) for side, edge in side_edges(runs, runs.shares).items()}


def favoured_sides(runs: Records) -> list[tuple[int, ...]]:
    """Those that clearly win more or less than their share."""
    edges = _win_edges(runs)
    return list(compress(edges, stats.holm([edge.p for edge in edges.values()])))


def wins_finding(runs: Records) -> str:
    won = {side: arrays.mean(shares) for side, shares in runs.by_side(runs.shares).items()}
    if not (fair := sum(won.values()) / len(won)):
        return "Nobody won any of these games"
    if runs.is_together:
        return f"All win or lose together, and win {percent(round(fair, 9))} of games"
    if len(set(runs.bots)) > 1:
        if runs.match.rotate:
            return _bots_finding(runs)
        top = max(won, key=won.__getitem__)
        bots = listed(dict.fromkeys(runs.bots[seat] for seat in top))
        return (
            f"{side_name(top)} ({bots}) {'wins' if len(top) == 1 else 'win'} {percent(won[top])} of games; "
            "the bots did not swap seats, so that may be due to either"
        )
    edges, clear = _win_edges(runs), favoured_sides(runs)
    if not clear:
        missed = max(max(-edge.low, edge.high) for edge in edges.values())
        if missed > min(fair, 1 - fair) / 2:
            return f"{_by_team_size(runs)}There are too few games to tell whether any {_unit(runs)} is favoured"
        return f"{_by_team_size(runs)}No {_unit(runs)} is clearly favoured: each is within about {amount(missed, True)} of its fair share"
    side = max(clear, key=lambda side: (round(abs(edges[side].value), 9), edges[side].value))
    return f"{_by_team_size(runs)}{side_wins(side)} {percent(won[side])} of games; a fair share is {percent(fair)}"


def _unit(runs: Records) -> str:
    return "seat" if len(runs.sides) == runs.game.players else "team"


def score_finding(runs: Records) -> str:
    """For a game that is judged by score: by bot if they rotate, and otherwise by side."""
    own = {side_name(side): payoffs for side, payoffs in runs.by_side(runs.payoffs).items()}
    if not any(arrays.squares(arrays.minus(payoffs, next(iter(own.values())))) for payoffs in own.values()):
        return (
            f"The score is {number((score := runs.estimate('score')).value)} on average (probably {span(score, False)})"
        )
    is_by_bot = len(set(runs.bots)) > 1 and runs.match.rotate
    own = {bot: runs.paid_to(bot) for bot in runs.bots} if is_by_bot else own
    order = sorted(own, key=lambda name: -arrays.mean(own[name]))
    top, other = order[0], order[1 if is_by_bot else -1]
    lead = runs.difference(arrays.minus(own[top], own[other]), False)
    best, worse = (number(runs.sign * arrays.mean(own[name])) for name in (top, other))
    if is_by_bot or _unit(runs) == "seat":
        figures = f"{top} scores {best} a game, and {other} {worse}"
    else:
        figures = f"A seat scores {best} a game in the team of {top}, and {worse} in that of {other}"
    figures += ", where lower is better" * (runs.sign < 0)
    if lead.p * math.comb(len(own), 2) <= stats.ALPHA:
        return f"{figures}: a gap of {number(lead.value)} ({probably(lead, False)})"
    nobody = "No bot is clearly best" if is_by_bot else f"No {_unit(runs)} is clearly favoured"
    return f"{nobody}: {figures}, which could be chance"


def seat_scores(sides: Sides, names: Names) -> Plot:
    series = []
    for side, runs in sides.items():
        paid = runs.by_side(runs.payoffs)
        scores = [arrays.each(partial(mul, runs.sign), payoffs) for payoffs in paid.values()]
        value, low, high, _ = zip(*(runs.average(each, False) for each in scores), strict=True)
        games, labels = list(map(arrays.largest_at, paid.values())), list(map(side_name, paid))
        series.append(Series(names[side], labels, value, low, high, games, _seat_colours(side, runs), side=side))
    return Plot(score_finding(runs), caption(sides), "bars", series, "", "Score a game")


def _seat_colours(side: str, runs: Records) -> list[str]:
    colours = (seat_colour(seats[0]) for seats in runs.sides)
    return [mix(colour, "#b9bec8", 0.75) if side == "a" else colour for colour in colours]


def _bots_finding(runs: Records) -> str:
    first, second = sorted(dict.fromkeys(runs.bots), key=lambda bot: -arrays.mean(runs.won_by(bot)))[:2]
    lead = runs.difference(arrays.minus(runs.won_by(first), runs.won_by(second)), True)
    pairs = math.comb(len(set(runs.bots)), 2)
    figures = f"{percent(arrays.mean(runs.won_by(first)))} of games against {percent(arrays.mean(runs.won_by(second)))} for {second}"
    if lead.p * pairs <= stats.ALPHA:
        return f"A seat with {first} wins {figures}"
    return f"No bot is clearly best: {first} wins {figures}, which could be chance"


def wins(sides: Sides, names: Names) -> Plot:
    series = []
    for side, runs in sides.items():
        won = runs.by_side(runs.shares)
        series.append(
            _series(side, names[side], list(map(side_name, won)), [*won.values()], _seat_colours(side, runs), runs)
        )
    is_one_size = len({len(each.sides) for each in sides.values()}) == 1 and not runs.is_together
    fair = (arrays.mean(_level(runs, runs.shares)), "fair share") if arrays.total(runs.shares) and is_one_size else None
    return Plot(wins_finding(runs), caption(sides), "bars", series, "", "Share of games won", True, fair)


def bots(sides: Sides, names: Names) -> Plot:
    series = []
    for side, runs in sides.items():
        playing = list(dict.fromkeys(runs.bots))
        series.append(_series(side, names[side], playing, [runs.won_by(bot) for bot in playing], _colour(side), runs))
    fair = (arrays.mean(_level(runs, runs.shares)), "fair share")
    return Plot(wins_finding(runs), caption(sides), "bars", series, "", "Share of games won, a seat", True, fair)


def endings_finding(runs: Records) -> str:
    shares = {metric.category: arrays.mean(runs.measures[metric][0]) for metric in categories(runs.measures, "ending")}
    endings = sorted(shares, key=lambda ending: -shares[ending])
    if len(endings) == 1:
        return f'Every game ends "{endings[0]}"'
    first, *rest = endings
    others = (f'{percent(shares[ending])} end "{ending}"' for ending in rest)
    return listed([f'{percent(shares[first])} of games end "{first}"', *others], most=4)


def shares(sides: Sides, names: Names, metric: str) -> Plot:
    found = [each for runs in sides.values() for each in runs.measures]
    metrics = list(dict.fromkeys([*(each for each in found if each == metric), *categories(found, metric)]))
    labels = [capital(spoken(each.category if each.kind == "category" else each)) for each in metrics]
    series = []
    for side, runs in sides.items():
        columns = [runs.measures.get(name, (arrays.floats([0.0] * len(runs)),))[0] for name in metrics]
        series.append(_series(side, names[side], labels, columns, _colour(side), runs))
    top = arrays.largest_at(series[-1].y)
    commonest = runs.estimate(metrics[top])
    title = f"{capital(spoken(metrics[top]))} in {percent(commonest.value)} of games (probably {span(commonest, True)})"
    title = endings_finding(runs) if metric == "ending" else title
    return Plot(title, caption(sides), "bars", series, "", "Share of games", percent=True)
