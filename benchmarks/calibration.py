"""`balance`, `diagnose` and `price` on generated games whose answers are known.

python calibration.py [findings] [prices] [--first SEED] [--games N] [--every N] [--seconds S]

A budget here is processor time in one process, so that a busy machine does not change the result.
"""

import argparse
import os
import sys
import tempfile
import time
from collections import Counter

import known_games as known
from measure import report

import designkit as dk
from designkit.base import clock

SECONDS, TO_DIAGNOSE = 10, 2.4
"""For a balance; and how many times that for a diagnosis, which has fourteen kinds of flaw to look for."""
HERE = {"workers": 1, "progress": False}
KINDS = {"seat": "seat advantage", "faction": "unfair faction"}
OF_CARDS = ("overpowered component", "useless component")
BROKEN = {"strong card": 0.2, "pair": 0.2, "weak card": -0.1, "seat": 0.06, "faction": 0.08}
"""The marks, in standard deviations. A flaw is large at twice its mark, and for a seat or a faction, at 10 points."""


def is_large(case):
    return case.size >= 0.2 if case.plant in KINDS else case.size / BROKEN[case.plant] >= 2


def note(case, counts, what, is_so, detail=""):
    counts[what, "of"] += 1
    counts[what] += bool(is_so)
    if is_so:
        print(
            f"{what}: seed {case.seed}, {case.family}, {case.plant}, {case.size:+.2f} {detail}",
            file=sys.stderr,
            flush=True,
        )


def by_balance(case, counts):
    """Returns its alarms."""
    game, result = case.game, dk.balance(case.game, budget=SECONDS, seed=case.seed, **HERE)
    for name, row in result.table.iterrows():
        told = f"{name} {row.worth:+.3f} ({row.low:+.3f} to {row.high:+.3f}) {row.finding} {row.note}"
        note(case, counts, "undecided", row.finding == "undecided", told)
        if (truth := known.worth(game, name)) is not None and row.worth == row.worth:
            truth *= known.spread(game)
            note(case, counts, "outside", not row.low - 1e-9 <= truth <= row.high + 1e-9, f"{told}; truth {truth:+.3f}")
    if case.subjects and case.size / BROKEN[case.plant] > 1:
        note(case, counts, "called fair", "fair" in set(result.table.finding[list(case.subjects)]))
        if is_large(case):
            first = " ".join(list(result.flaws)[:2])
            note(case, counts, "unnamed", not all(name in first for name in case.subjects), first)
    return list(map(result.account_of, result.flaws))


def by_diagnose(case, counts):
    result = dk.diagnose(case.game, budget=TO_DIAGNOSE * SECONDS, seed=case.seed, **HERE)
    for kind in KINDS.values():
        note(case, counts, "undecided", result.checks.get(kind) not in ("found", "clear"), kind)
    if case.subjects and case.size / BROKEN[case.plant] > 1:
        note(case, counts, "called fair", result.checks.get(KINDS[case.plant]) == "clear")
        if is_large(case):
            first = result.findings[:2]
            named = first.message[first.kind == KINDS[case.plant]].str.contains(case.subjects[0])
            note(case, counts, "unnamed", not named.any(), " ".join(first.kind))
    return list(result.findings.message[result.findings.kind.isin([*KINDS.values(), *OF_CARDS])])


def share(counts, what, title, most):
    figure = round(100 * counts[what] / max(1, counts[what, "of"]), 1)
    report(f"{title}, per cent", figure, most, f"{counts[what]} of {counts[what, 'of']}", at_most=True)


def findings(seeds):
    """Cards go to `balance`, seats and factions to `diagnose`, and a sound game to both."""
    counts = Counter()
    for case in map(known.case, seeds):
        tools = [by_balance] * (case.plant not in KINDS) + [by_diagnose] * (case.plant in (*KINDS, "nothing"))
        alarms = [alarm for tool in tools for alarm in tool(case, counts)]
        if case.plant == "nothing":
            note(case, counts, "alarm", alarms, " ".join(alarms))
    share(counts, "unnamed", "Large flaws not named first or second", 10)
    share(counts, "called fair", "Broken things called fair or clear", 2)
    share(counts, "alarm", "Sound games that raise an alarm", 5)
    share(counts, "outside", "Intervals that miss the truth", 10)
    share(counts, "undecided", "Findings that are undecided", 20)


def prices(seeds):
    """A market's card is priced by its cost, and any other by its points."""
    counts = Counter()
    for case in (case for case in map(known.case, seeds) if case.plant in ("strong card", "weak card")):
        name, column = case.subjects[0], "cost" if case.family in ("market", "savings") else "points"
        found = dk.price(case.game, f"cards.{name}.{column}", 1.5 * SECONDS, case.seed, **HERE)
        note(case, counts, "no price", not found.change, found.found()[0].text)
        if found.change:
            finding = dk.balance(found.best, budget=SECONDS, seed=case.seed + 1000, **HERE).table.finding[name]
            note(case, counts, "overturned", finding in ("too strong", "too weak"), f"{found.change} {finding}")
    share(counts, "overturned", "Prices that a fresh balance overturns", 10)
    share(counts, "no price", "Cards for which no price was found", 20)


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("parts", nargs="*", default=["findings", "prices"])
    parser.add_argument("--first", type=int, default=60_000)
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--every", type=int, default=1, help="take only every so many of the games")
    parser.add_argument("--seconds", type=float, default=SECONDS)
    options, clock.now = parser.parse_args(), time.process_time
    SECONDS = options.seconds
    with tempfile.TemporaryDirectory() as os.environ["DESIGNKIT_CACHE"]:
        for part in options.parts:
            globals()[part](range(options.first, options.first + options.games, options.every))
