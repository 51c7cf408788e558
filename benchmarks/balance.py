"""Planted flaws, and how many of them are named. No game here has bots of its own.

python balance.py [planted] [twin] [faction] [alarms] [first]; all of them by default.
"""

import os
import sys
import tempfile
import time
from pathlib import Path

from dominion import Dominion
from measure import report

import designkit as dk
from designkit.games import Allotment

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))
from markets import Fete  # noqa: E402

ROWS = {row["name"]: dict(row) for row in Allotment().cards if row["name"] != "Dandelion"}


class Weeded(Allotment):
    """Without the Dandelion, which is too strong already, and keeps every seat too poor for the dearer cards."""

    cards = list(ROWS.values())


STRONG = [
    (Weeded, "Hen", {"coins": 8}),
    (Weeded, "Radish", {"points": 7}),
    (Weeded, "Wheelbarrow", {"draws": 7}),
    (Weeded, "Greenhouse", {"coins": 7}),
    (Weeded, "Beehive", {"coins": 9}),
    (Weeded, "Compost heap", {"coins": 6}),
    (Weeded, "Marrow", {"points": 12}),
    (Dominion, "Woodcutter", {"coins": 8}),
    (Dominion, "Village", {"cards": 4}),
    (Dominion, "Estate", {"points": 6}),
]
USELESS = [
    (Dominion, "Silver", {"coins": 0}),
    (Weeded, "Compost heap", {"coins": 0, "compost": 0}),
    (Weeded, "Greenhouse", {"coins": 0, "draws": 0}),
    (Weeded, "Orchard", {"coins": 0, "points": 0}),
    (Weeded, "Giant pumpkin", {"points": 0}),
    (Weeded, "Marrow", {"points": 0}),
    (Weeded, "Wheelbarrow", {"draws": 0}),
    (Dominion, "Gold", {"coins": 0}),
    (Dominion, "Laboratory", {"cards": 0, "actions": 0}),
    (Dominion, "Smithy", {"cards": 0}),
]


def planted() -> None:
    """`diagnose` as it comes; and where that leaves the card unnamed, `balance` for the rest of two minutes."""
    at_once = named = cleared = 0
    for cases, kind, finding in (
        (STRONG, "overpowered component", "too strong"),
        (USELESS, "useless component", "too weak"),
    ):
        for kind_of_game, card, cells in cases:
            game, began = (
                kind_of_game(**{f"cards.{card}.{name}": value for name, value in cells.items()}),
                time.perf_counter(),
            )
            diagnosis = dk.diagnose(game, progress=False)
            found = diagnosis.findings
            is_named = any(card in message for message in found.message[found.kind == kind])
            at_once, cleared = at_once + is_named, cleared + (diagnosis.checks[kind] == "clear")
            if not is_named:
                is_named = card in dk.balance(game, budget=115 - (time.perf_counter() - began), progress=False).named(
                    finding
                )
            named += is_named and (took := time.perf_counter() - began) <= 120
            print(f"{game}: {f'named in {took:.0f} s' if is_named else 'missed'}", file=sys.stderr, flush=True)
    report("Planted cards of 20 named within 120 s", named, 18, f"{at_once} by `diagnose` alone, in its 40 s")
    report("Broken games called clear", cleared, 0, at_most=True)


def twin() -> None:
    for name, wrong in (("Greenhouse", 8), ("Wheelbarrow", 1)):
        game = Allotment(cards=[*ROWS.values(), ROWS[name] | {"name": "Twin", "cost": wrong}])
        found = dk.price(game, "cards.Twin.cost", progress=False)
        gap = float("inf") if found.value is None else abs(found.value - ROWS[name]["cost"])
        note = f"{found.value} ({found.low} to {found.high}), from {wrong}; its twin costs {ROWS[name]['cost']}"
        report(f"Price of a twin of Allotment's {name}, error", gap, 0, note, at_most=True)


def faction() -> None:
    named = 0
    for seed, clan in enumerate(Fete().clans.names, 1):
        found = dk.diagnose(Fete(**{f"clans.{clan}.start": 1}), seed=seed, budget=8, progress=False).findings
        named += any(clan in message for message in found.message[found.kind == "unfair faction"])
    report("One weak faction among five, named of 5", named, 5, "each clan in turn, two points behind")


def alarms() -> None:
    raised = 0
    for seed in range(50):
        checks = dk.diagnose(Fete(), seed=seed, budget=5, progress=False).checks
        raised += (checks[["overpowered component", "useless component", "unfair faction"]] == "found").any()
    report("False alarms in 50 seeds, with equal cards and factions", raised, 5, "`diagnose`, 5 s each", at_most=True)


def first() -> None:
    began = time.perf_counter()
    for _, so_far in dk.diagnose.stream(Fete(head_start=2)):
        if len(so_far().findings):
            report("Seconds to a first finding", time.perf_counter() - began, 5, "a seat's head start", at_most=True)
            return


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as os.environ["DESIGNKIT_CACHE"]:
        for part in sys.argv[1:] or ["first", "planted", "twin", "faction", "alarms"]:
            globals()[part]()
