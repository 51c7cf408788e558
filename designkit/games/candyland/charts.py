"""What happens at each ruler.

Libraries are imported where they are used, since playing needs none.
"""

from collections.abc import Sequence
from random import Random
from typing import Any

from designkit import stats
from designkit.base.errors import SettingError, suggest, whole_number
from designkit.base.words import counted, listed, number, percent
from designkit.bots.simple import scratch_dealer
from designkit.draw.palette import ACCENT, BASELINE, WARNING
from designkit.draw.plots import Chart, Drawing, Flow, Link, Plot, Series
from designkit.games.candyland.bots import planner
from designkit.games.candyland.land import Ruler
from designkit.games.candyland.state import Battle
from designkit.rules.game import View

_LONGEST_BATTLE = 100


def _battles(runs: Any) -> Any:
    """A row for each seat's dealings with each ruler that it fought: battles, turns in them, and victories."""
    kinds = {"battles": "battle", "turns": "battle turn", "won": "victory"}
    counts = {
        name: runs.events(kind, "ruler").groupby(["ruler", "game", "seat"]).size() for name, kind in kinds.items()
    }
    return (
        counts["battles"].to_frame("battles").assign(turns=counts["turns"], won=counts["won"]).fillna(0).reset_index()
    )


def encounters(runs: Any) -> Flow:
    import numpy as np

    land, battles, links = runs.game.land, _battles(runs), []
    for name in dict.fromkeys(ruler.name for ruler in [*land.gates, *land.licorice_levels]):
        stages = {"Allied": "ally", "Fought": "battle"} | (
            {"Yielded": "yield", "Waited": "wait"} if name not in [ruler.name for ruler in land.gates] else {}
        )
        for stage, kind in stages.items():
            events = runs.events(kind, "ruler")
            events = events if kind in ("yield", "wait") else events[events.ruler == name]
            if len(events):
                links.append(
                    Link(
                        f"Reached {name}",
                        f"Fought {name}" if kind == "battle" else stage,
                        len(events) / runs.charted,
                        game=int(events.game.iloc[0]),
                    )
                )
        fought = battles[battles.ruler == name]
        for stage, low, high in (
            ("Stuck 1 turn or less", -1, 1),
            ("Stuck 2 or 3 turns", 1, 3),
            ("Stuck 4 turns or more", 3, np.inf),
        ):
            if len(some := fought[(fought.turns / fought.battles).between(low, high, "right")]):
                links.append(
                    Link(f"Fought {name}", stage, some.battles.sum() / runs.charted, game=int(some.game.iloc[0]))
                )
    colours = {
        "Allied": ACCENT,
        "Stuck 1 turn or less": "#48b25a",
        "Stuck 2 or 3 turns": "#f0a020",
        "Stuck 4 turns or more": WARNING,
    }
    allied = len(runs.events("ally")) / max(1, len(runs.events("reach")))
    return Flow(
        f"{percent(allied)} of encounters end in an alliance",
        f"{runs.charted_caption} · widths are encounters a game",
        links,
        colours,
    )


def walls(runs: Any) -> Plot:
    rows = []
    for name, fought in _battles(runs).groupby("ruler"):
        by_game = fought.groupby("game")[["turns", "battles"]].sum()
        lengths = by_game.turns / by_game.battles
        rows.append((*stats.mean(lengths)[:3], name, int(lengths.idxmax())))
    value, low, high, names, games = zip(*sorted(rows, reverse=True), strict=True) if rows else ((),) * 5
    title = "No ruler is ever fought"
    if rows:  # A ruler who is seldom fought can top the chart by chance, so the title goes by the intervals.
        top = max(range(len(rows)), key=low.__getitem__)
        level = [
            f"{name} takes {number(value[at])}"
            for at, name in enumerate(names)
            if value[at] >= low[top] and high[at] - low[at] < value[top] / 2
        ]
        title = f"{names[top]} is the wall, at {number(value[top])} turns a battle"
        if len(level) > 1:
            title = f"No one wall: in turns a battle, {listed(level, most=3)}"
    return Plot(
        title, runs.charted_caption, "rows", [Series("", names, value, low, high, games)], "", "Turns in a battle"
    )


def battle_turns(
    game: Any,
    hand: Sequence[str],
    ruler: Ruler,
    standing: list[str],
    gained: int,
    battles: int,
    draws_first: bool = False,
) -> list[int]:
    """How long the planner takes in each. A seat that has just played a card `draws_first`."""
    rng, lengths = Random(1), []
    dealer = scratch_dealer(rng)
    start = game.setup(dealer)
    start.hands = [sorted(hand) if seat == start.seat else [] for seat in range(game.players)]
    start.slots_gained[start.seat], start.pawns[start.seat] = gained, ruler.space
    start.battles = [Battle(ruler.name, ruler.space, standing, [], [], [start.seat])]
    game.tidy(start)
    for fault in game.faults(start):
        raise SettingError(fault)
    for _ in range(battles):
        state = start.copy()
        if draws_first:
            game.draw_up(state, dealer)
        while state.battles and state.outcome is None and state.battle_turns[start.seat] < _LONGEST_BATTLE:
            game.play(state, planner(game, state, game.moves(state), rng), dealer)
            while state.seat != start.seat and state.battles and state.outcome is None:
                game.pass_the_turn(state, dealer)
        lengths.append(state.battle_turns[start.seat])
    return lengths


def _lengths(game: Any, hand: Sequence[str], ruler: Ruler, standing: list[str], gained: int, battles: int) -> Plot:
    import numpy as np

    lengths = battle_turns(game, hand, ruler, standing, gained, battles)
    counts = np.bincount(lengths)[1:]
    value, low, high, _ = zip(*(stats.wilson(count, battles) for count in counts), strict=True)
    title = (
        f"With {listed(hand) or 'no cards'}, {ruler.name} takes {counted(float(np.mean(lengths)), 'turn')} on average"
    )
    cut = f" · battles are cut at {_LONGEST_BATTLE} turns" * (max(lengths) == _LONGEST_BATTLE)
    series = Series("", range(1, len(counts) + 1), value, low, high)
    return Plot(
        title,
        f"{battles:,} battles, alone, from a full deck · planner bot{cut}",
        "histogram",
        [series],
        "Turns",
        "Share of battles",
        True,
    )


def battle_lengths(game: Any, hand: Sequence[str], ruler: str, slots_gained: int, battles: int) -> Plot:
    land = game.land
    known = {
        one.name: one
        for one in [
            *(level._replace(space=(land.licorice or [0])[0]) for level in land.licorice_levels[:1]),
            *land.gates,
        ]
    }
    if ruler not in known:
        raise SettingError(f'There is no ruler "{ruler}". {suggest(ruler, known)}')
    return _lengths(
        game, hand, known[ruler], game.slots_of(known[ruler]), slots_gained, whole_number("battles", battles)
    )


def next_battle(game: Any, state: Any, view: View) -> Chart:
    """One bar would say no more than its title, so a battle of a sure length is told in words alone."""
    plot = _next_battle(game, state, view)
    if sum(share > 0 for share in plot.series[0].y) > 1:
        return plot
    return Drawing(plot.title.replace("on average", "every time"), plot.subtitle)


def _next_battle(game: Any, state: Any, view: View) -> Plot:
    seat = state.seat if view.seat is None else view.seat
    if seat not in range(game.players):
        return Plot("Take a seat to see its next battle", series=[Series("", [], [], colour=BASELINE)])
    hand, gained = state.hands[seat], state.slots_gained[seat]
    if battle := game.battle_of(state, seat):
        return _lengths(game, hand, Ruler(battle.ruler, battle.space, ()), list(battle.standing), gained, 400)
    meeting = game.facing(state) if state.phase in ("ruler", "licorice") and seat == state.seat else None
    on_their_turn = state.copy()
    on_their_turn.seat = seat
    ruler = meeting or game.gate_before(on_their_turn, state.pawns[seat], game.land.castle, None)
    return (
        _lengths(game, hand, ruler, game.slots_of(ruler), gained, 400)
        if ruler
        else Plot("No ruler is left to fight", series=[Series("", [], [], colour=BASELINE)])
    )
