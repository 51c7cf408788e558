"""The charts that every game gets, of one run or of several side by side."""

import math
from bisect import bisect
from collections.abc import Callable, Container, Mapping
from functools import partial
from itertools import accumulate
from typing import Any

from designkit import stats
from designkit.base import arrays
from designkit.base.words import capital, counted, listed, number, percent, seat_name, spoken
from designkit.draw.palette import ACCENT, BASELINE, mix, seat_colour
from designkit.draw.plots import Chart, Plot, Series
from designkit.results.figures import gap, gap_span, span
from designkit.results.metrics import categories
from designkit.results.records import Records

Sides = Mapping[str, Records]
"""One run under the name "", or two under "a" and "b"."""
Names = Mapping[str, str]
_BINS, _MOST_BUTTONS = 32, 9


def standard(sides: Sides, names: Names | None = None) -> dict[str, Callable[[], Chart]]:
    names = names or {"": ""}
    runs = list(sides.values())[-1]
    charts: dict[str, Callable[[], Chart]] = {"turns": partial(spread, sides, names, "turns")}
    if runs.game.players > 1 and all(each.is_by_score for each in sides.values()):
        charts["score_by_seat"] = partial(seat_scores, sides, names)
    if runs.game.players > 1:
        charts["wins"] = partial(wins, sides, names)
    if len(set(runs.bots)) > 1:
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
            return f"A game takes {after} turns on average, against {before}"
        return f"{name}: {after} on average, against {before}"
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


def seat_edges(runs: Records) -> list[stats.Estimate]:
    """How far each seat's wins are above an equal share of the games that somebody won."""
    fair = arrays.row_means(runs.shares, runs.game.players)
    return [runs.difference(arrays.minus(won, fair), True) for won in runs.by_seat(runs.shares)]


def wins_finding(runs: Records) -> str:
    won, fair = list(map(arrays.mean, runs.by_seat(runs.shares))), arrays.mean(runs.shares)
    if not fair:
        return "Nobody ever wins"
    if runs.is_together:
        return f"All win or lose together, and win {percent(round(sum(won), 9))} of games"
    if len(set(runs.bots)) > 1:
        if runs.match.rotate:
            return _bots_finding(runs)
        top = won.index(max(won))
        return (
            f"{seat_name(top)} ({runs.bots[top]}) wins {percent(won[top])} of games; "
            "rotate=True would tell the bot from the seat"
        )
    edges = seat_edges(runs)
    clear = [seat for seat, stands in enumerate(stats.holm([edge.p for edge in edges])) if stands]
    if not clear:
        missed = max(max(-edge.low, edge.high) for edge in edges)
        return f"No seat is clearly favoured; an edge of up to {gap(missed, True)} could be missed"
    seat = max(clear, key=lambda seat: (round(abs(edges[seat].value), 9), edges[seat].value))
    return f"{seat_name(seat)} wins {percent(won[seat])} of games; a fair share is {percent(fair)}"


def score_finding(runs: Records) -> str:
    """For a game that is judged by score: by bot if they rotate, and otherwise by seat."""
    by_seat = runs.by_seat(runs.points)
    if not any(arrays.squares(arrays.minus(scores, by_seat[0])) for scores in by_seat):
        return f"The score is {number((score := runs.estimate('score')).value)} on average ({span(score, False)})"
    is_by_bot = len(set(runs.bots)) > 1 and runs.match.rotate
    own = {seat_name(seat): scores for seat, scores in enumerate(by_seat)}
    own = {bot: runs.scored_by(bot) for bot in runs.bots} if is_by_bot else own
    order = sorted(own, key=lambda name: -arrays.mean(own[name]))
    top, other = order[0], order[1 if is_by_bot else -1]
    lead = runs.difference(arrays.minus(own[top], own[other]), False)
    figures = f"{top} scores {number(arrays.mean(own[top]))} a game, and {other} {number(arrays.mean(own[other]))}"
    if lead.p * math.comb(len(own), 2) <= stats.ALPHA:
        return f"{figures}: a gap of {number(lead.value)} ({gap_span(lead, False)})"
    nobody = "No bot is clearly best" if is_by_bot else "No seat is clearly favoured"
    return f"{nobody}: {figures}, and a gap of {number(lead.high)} could be missed"


def seat_scores(sides: Sides, names: Names) -> Plot:
    series = []
    for side, runs in sides.items():
        seats = range(runs.game.players)
        value, low, high, _ = zip(*(runs.average(scores, False) for scores in runs.by_seat(runs.points)), strict=True)
        games, labels = [arrays.largest_at(scores) for scores in runs.by_seat(runs.points)], list(map(seat_name, seats))
        series.append(Series(names[side], labels, value, low, high, games, _seat_colours(side, runs), side=side))
    return Plot(score_finding(runs), caption(sides), "bars", series, "", "Score a game")


def _seat_colours(side: str, runs: Records) -> list[str]:
    colours = map(seat_colour, range(runs.game.players))
    return [mix(colour, "#b9bec8", 0.75) if side == "a" else colour for colour in colours]


def _bots_finding(runs: Records) -> str:
    first, second = sorted(dict.fromkeys(runs.bots), key=lambda bot: -arrays.mean(runs.won_by(bot)))[:2]
    lead = runs.difference(arrays.minus(runs.won_by(first), runs.won_by(second)), True)
    pairs = math.comb(len(set(runs.bots)), 2)
    figures = f"{percent(arrays.mean(runs.won_by(first)))} of games against {percent(arrays.mean(runs.won_by(second)))} for {second}"
    if lead.p * pairs <= stats.ALPHA:
        return f"A seat with {first} wins {figures}"
    return f"No bot is clearly best: {first} wins {figures}, and a gap of {gap(lead.high, True)} could be missed"


def wins(sides: Sides, names: Names) -> Plot:
    series = []
    for side, runs in sides.items():
        seats, colours = range(runs.game.players), _seat_colours(side, runs)
        series.append(
            _series(side, names[side], [seat_name(seat) for seat in seats], runs.by_seat(runs.shares), colours, runs)
        )
    is_one_size = len({each.game.players for each in sides.values()}) == 1
    fair = (arrays.mean(runs.shares), "fair share") if arrays.total(runs.shares) and is_one_size else None
    return Plot(wins_finding(runs), caption(sides), "bars", series, "", "Share of games won", True, fair)


def bots(sides: Sides, names: Names) -> Plot:
    series = []
    for side, runs in sides.items():
        playing = list(dict.fromkeys(runs.bots))
        series.append(_series(side, names[side], playing, [runs.won_by(bot) for bot in playing], _colour(side), runs))
    fair = (arrays.mean(runs.shares), "fair share")
    return Plot(wins_finding(runs), caption(sides), "bars", series, "", "Share of games won, a seat", True, fair)


def endings_finding(runs: Records) -> str:
    shares = {metric.category: arrays.mean(runs.measures[metric][0]) for metric in categories(runs.measures, "ending")}
    endings = sorted(shares, key=lambda ending: -shares[ending])
    if len(endings) == 1:
        return f'Every game ends "{endings[0]}"'
    return "Games end " + listed((f'"{ending}" ({percent(shares[ending])})' for ending in endings), most=4)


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
    title = f"{capital(spoken(metrics[top]))} in {percent(commonest.value)} of games ({span(commonest, True)})"
    title = endings_finding(runs) if metric == "ending" else title
    return Plot(title, caption(sides), "bars", series, "", "Share of games", percent=True)
