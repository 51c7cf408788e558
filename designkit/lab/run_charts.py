"""The charts that every game gets, of one run or of several side by side."""

import math
from collections.abc import Callable, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from designkit import stats
from designkit.core.words import capital, counted, listed, number, percent, seat_name, spoken
from designkit.draw.palette import ACCENT, BASELINE, mix, seat_colour
from designkit.draw.plots import Chart, Plot, Series
from designkit.lab import factions
from designkit.lab.metrics import categories
from designkit.lab.result import gap, gap_span, span

if TYPE_CHECKING:
    from designkit.lab.runs import Runs

Sides = Mapping[str, "Runs"]
"""One run under the name "", or two under "a" and "b"."""
Names = Mapping[str, str]
_BINS = 32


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
    for metric in (metric for metric in runs.factions if all(metric in each.factions for each in sides.values())):
        charts[f"wins_by_{metric}"] = partial(
            factions.chart, {side: each.by(metric) for side, each in sides.items()}, names
        )
    charts["endings"] = partial(shares, sides, names, "ending")
    for metric in ["score", *runs.games.columns[4:], *runs.seats.columns[5:]]:
        if all(metric in run.measures for run in sides.values()):
            draw = shares if runs.measures[metric][1] else spread
            charts["scores" if metric == "score" else metric] = partial(draw, sides, names, metric)
        elif categories(runs.measures, metric):
            charts[metric] = partial(shares, sides, names, metric)
    return charts


def _colour(side: str) -> str:
    return BASELINE if side == "a" else ACCENT


def caption(sides: Sides) -> str:
    return max((runs.caption for runs in reversed(list(sides.values()))), key=len)


def _example(values: Any) -> int | None:
    return int(np.nanargmax(values)) if np.any(values > 0) else None


def _series(side: str, name: str, labels: list[str], columns: list[Any], colour: Any, runs: "Runs") -> Series:
    value, low, high, _ = zip(*(runs.average(column, True) for column in columns), strict=True)
    return Series(name, labels, value, low, high, [_example(column) for column in columns], colour, side=side)


def _values(runs: "Runs", metric: str) -> tuple[Any, Any]:
    """Every known value of a metric, and the game of each."""
    frame = runs.games if metric in runs.games else runs.seats
    values = frame[metric].astype(float).to_numpy()
    known = np.isfinite(values)
    return values[known], frame["game"].to_numpy()[known]


def spread(sides: Sides, names: Names, metric: str) -> Plot:
    samples = {side: _values(runs, metric) for side, runs in sides.items()}
    pooled = np.concatenate([values for values, _ in samples.values()])
    least, reach = (pooled.min(), np.ptp(pooled)) if len(pooled) else (0, 0)
    whole = bool((pooled % 1 == 0).all())
    width = max(1, math.ceil((reach + 1) / _BINS)) if whole else reach / _BINS or 1
    if metric == "turns" and width > 1:  # Bins of whole rounds, or a favoured seat shows as a comb.
        players = list(sides.values())[-1].game.players
        width = math.ceil(width / players) * players
    starts: Any = least + width * np.arange(int(reach / width) + 1)
    notes = [
        number(start) if whole and width == 1 else f"{number(start)} to {number(start + width - whole)}"
        for start in starts
    ]
    series = []
    for side, (values, games) in samples.items():
        bins = np.minimum(((values - least) / width).astype(int), len(starts) - 1)
        filled, first = np.unique(bins, return_index=True)
        example = dict(zip(filled.tolist(), games[first].tolist(), strict=True))
        heights: Any = np.bincount(bins, minlength=len(starts)) / max(1, len(values))
        centres, examples = starts + (width - whole) / 2, [example.get(at) for at in range(len(starts))]
        series.append(
            Series(names[side], centres, heights, games=examples, colour=_colour(side), notes=notes, side=side)
        )
    unit = "games" if metric in list(sides.values())[-1].games else "seats"
    title = _spread_finding(sides, metric, pooled)
    return Plot(title, caption(sides), "histogram", series, capital(spoken(metric)), f"Share of {unit}", percent=True)


def _spread_finding(sides: Sides, metric: str, values: Any) -> str:
    means = [runs.estimate(metric) for runs in sides.values()]
    name = capital(spoken(metric))
    if len(means) > 1:
        before, after = (number(mean.value) for mean in means)
        if metric == "turns":
            return f"A game takes {after} turns on average, against {before}"
        return f"{name}: {after} on average, against {before}"
    if not np.ptp(values):
        return (
            f"Every game takes {counted(values[0], 'turn')}"
            if metric == "turns"
            else f"{name}: always {number(values[0])}"
        )
    low, high = map(number, np.quantile(values, [0.05, 0.95], method="nearest"))
    if metric == "turns":
        return f"A game takes {number(means[0].value)} turns on average; nine in ten take {low} to {high}"
    return f"{name}: {number(means[0].value)} on average; nine in ten are from {low} to {high}"


def seat_edges(runs: "Runs") -> list[stats.Estimate]:
    """How far each seat's wins are above an equal share of the games that somebody won."""
    return [runs.difference(won - runs.won.mean(axis=1), True) for won in runs.won.T]


def wins_finding(runs: "Runs") -> str:
    if not runs.won.any():
        return "Nobody ever wins"
    if runs.is_together:
        return f"All win or lose together, and win {percent(runs.won.sum(axis=1).mean().round(9))} of games"
    if len(set(runs.bots)) > 1:
        if runs.job.match.rotate:
            return _bots_finding(runs)
        top = int(runs.won.mean(axis=0).argmax())
        return (
            f"{seat_name(top)} ({runs.bots[top]}) wins {percent(runs.won[:, top].mean())} of games; "
            "rotate=True would tell the bot from the seat"
        )
    edges = seat_edges(runs)
    clear = [seat for seat, stands in enumerate(stats.holm([edge.p for edge in edges])) if stands]
    if not clear:
        missed = max(max(-edge.low, edge.high) for edge in edges)
        return f"No seat is clearly favoured; an edge of up to {gap(missed, True)} could be missed"
    seat = max(clear, key=lambda seat: (round(abs(edges[seat].value), 9), edges[seat].value))
    return f"{seat_name(seat)} wins {percent(runs.won[:, seat].mean())} of games; a fair share is {percent(runs.won.mean())}"


def score_finding(runs: "Runs") -> str:
    """For a game that is judged by score: by bot if they rotate, and otherwise by seat."""
    if runs.game.players == 1 or not np.nanmax(np.ptp(runs.scores, axis=1)):
        return f"The score is {number((score := runs.estimate('score')).value)} on average ({span(score, False)})"
    is_by_bot = len(set(runs.bots)) > 1 and runs.job.match.rotate
    own = {seat_name(seat): scores for seat, scores in enumerate(runs.scores.T)}
    own = {bot: runs.scored_by(bot) for bot in runs.bots} if is_by_bot else own
    order = sorted(own, key=lambda name: -np.nanmean(own[name]))
    top, other = order[0], order[1 if is_by_bot else -1]
    lead = runs.difference(own[top] - own[other], False)
    figures = f"{top} scores {number(np.nanmean(own[top]))} a game, and {other} {number(np.nanmean(own[other]))}"
    if lead.p * math.comb(len(own), 2) <= stats.ALPHA:
        return f"{figures}: a gap of {number(lead.value)} ({gap_span(lead, False)})"
    nobody = "No bot is clearly best" if is_by_bot else "No seat is clearly favoured"
    return f"{nobody}: {figures}, and a gap of {number(lead.high)} could be missed"


def seat_scores(sides: Sides, names: Names) -> Plot:
    series = []
    for side, runs in sides.items():
        seats = range(runs.game.players)
        value, low, high, _ = zip(*(runs.average(scores, False) for scores in runs.scores.T), strict=True)
        games, labels = [int(np.nanargmax(scores)) for scores in runs.scores.T], list(map(seat_name, seats))
        series.append(Series(names[side], labels, value, low, high, games, _seat_colours(side, runs), side=side))
    return Plot(score_finding(runs), caption(sides), "bars", series, "", "Score a game")


def _seat_colours(side: str, runs: "Runs") -> list[str]:
    colours = map(seat_colour, range(runs.game.players))
    return [mix(colour, "#b9bec8", 0.75) if side == "a" else colour for colour in colours]


def _bots_finding(runs: "Runs") -> str:
    first, second = sorted(dict.fromkeys(runs.bots), key=lambda bot: -runs.won_by(bot).mean())[:2]
    lead = runs.difference(runs.won_by(first) - runs.won_by(second), True)
    pairs = math.comb(len(set(runs.bots)), 2)
    figures = (
        f"{percent(runs.won_by(first).mean())} of games against {percent(runs.won_by(second).mean())} for {second}"
    )
    if lead.p * pairs <= stats.ALPHA:
        return f"A seat with {first} wins {figures}"
    return f"No bot is clearly best: {first} wins {figures}, and a gap of {gap(lead.high, True)} could be missed"


def wins(sides: Sides, names: Names) -> Plot:
    series = []
    for side, runs in sides.items():
        seats, colours = range(runs.game.players), _seat_colours(side, runs)
        series.append(_series(side, names[side], [seat_name(seat) for seat in seats], list(runs.won.T), colours, runs))
    is_one_size = len({each.game.players for each in sides.values()}) == 1
    fair = (float(runs.won.mean()), "fair share") if runs.won.any() and is_one_size else None
    return Plot(wins_finding(runs), caption(sides), "bars", series, "", "Share of games won", True, fair)


def bots(sides: Sides, names: Names) -> Plot:
    series = []
    for side, runs in sides.items():
        playing = list(dict.fromkeys(runs.bots))
        series.append(_series(side, names[side], playing, [runs.won_by(bot) for bot in playing], _colour(side), runs))
    fair = (float(runs.won.mean()), "fair share")
    return Plot(wins_finding(runs), caption(sides), "bars", series, "", "Share of games won, a seat", True, fair)


def endings_finding(runs: "Runs") -> str:
    endings = runs.games["ending"].value_counts(normalize=True)
    if len(endings) == 1:
        return f'Every game ends "{endings.index[0]}"'
    return "Games end " + listed((f'"{ending}" ({percent(share)})' for ending, share in endings.items()), most=4)


def shares(sides: Sides, names: Names, metric: str) -> Plot:
    found = [each for runs in sides.values() for each in runs.measures]
    metrics = list(dict.fromkeys([*(each for each in found if each == metric), *categories(found, metric)]))
    labels = [capital(spoken(each.category if each.kind == "category" else each)) for each in metrics]
    series = []
    for side, runs in sides.items():
        columns = [runs.measures.get(name, (np.zeros(len(runs)),))[0] for name in metrics]
        series.append(_series(side, names[side], labels, columns, _colour(side), runs))
    top = int(np.argmax(series[-1].y))
    commonest = runs.estimate(metrics[top])
    title = f"{capital(spoken(metrics[top]))} in {percent(commonest.value)} of games ({span(commonest, True)})"
    title = endings_finding(runs) if metric == "ending" else title
    return Plot(title, caption(sides), "bars", series, "", "Share of games", percent=True)
