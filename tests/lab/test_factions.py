import pytest
from markets import Fete, Raffle

import designkit as dk

WEAK = {"clans.Otters.start": 0}


def passes(game, state, moves, rng):
    return moves[-1]


def beats(lead):
    """The chance that one die and a lead beat another die, with a coin for ties."""
    return sum((a + lead > b) + (a + lead == b) / 2 for a in range(6) for b in range(6)) / 36


def test_the_weak_faction_among_five_is_named_unasked():
    runs = dk.simulate(Fete(**WEAK), 3000, passes, workers=1)
    otters = runs.by("clan").table.loc["Otters"]
    assert otters.low < beats(-3) < otters.high and runs.by("clan").table.index[-1] == "Otters"
    assert runs.factions == ["clan"] and "Otters wins" in runs.verdict and "wins_by_clan" in runs.charts()
    table = runs.matchups("clan").table
    assert table.loc["Bears", "Otters"] == pytest.approx(beats(3), abs=0.06) == 1 - table.loc["Otters", "Bears"]


def test_the_seats_own_advantage_is_taken_out():
    class Lopsided(Fete):
        def setup(self, dealer):
            state = super().setup(dealer)
            state.clans = dealer.choose([["Bears", "Crows"], ["Crows", "Bears"]], [4, 1])
            return state

    runs = dk.simulate(Lopsided(head_start=3), 3000, passes, workers=1)
    assert runs.seats.groupby("clan").won.mean()["Bears"] > 0.7
    by, matchups = runs.by("clan"), runs.matchups("clan")
    assert by.table.low["Bears"] < 0.5 < by.table.high["Bears"] and not by.outliers()
    assert matchups.low.loc["Bears", "Crows"] < 0.5 < matchups.high.loc["Bears", "Crows"]


def test_a_faction_that_never_changes_seat_is_not_blamed():
    class Fixed(Fete):
        def seat_metrics(self, state, seat):
            return {"role": ["Hunter", "Hare"][seat]}

    runs = dk.simulate(Fixed(head_start=3), 300, passes, workers=1)
    assert not runs.factions and "cannot be taken out" in runs.by("role").verdict


def test_what_comes_of_playing_is_no_faction():
    class Ranked(Fete):
        def seat_metrics(self, state, seat):
            return {"rank": "ahead" if self.standing(state)[seat] == max(self.standing(state)) else "behind"}

    runs = dk.simulate(Ranked(), 200, workers=1)
    assert not runs.factions and "not a cause" in runs.by("rank").verdict
    with pytest.raises(dk.SettingError, match='Did you mean "rank"'):
        runs.by("ranks")


@pytest.mark.slow
@pytest.mark.parametrize("players", [2, 4])
def test_intervals_hold_the_fair_share_19_times_in_20(players):
    tables = [dk.simulate(Fete(players=players), 150, passes, seed, workers=1).by("clan").table for seed in range(60)]
    held = sum(((table.low < 1 / players) & (1 / players < table.high)).sum() for table in tables)
    assert 0.91 < held / 300 < 0.99


@pytest.mark.slow
def test_a_diagnosis_names_the_weak_faction_and_the_cell_that_mends_it():
    diagnosis = dk.diagnose(Raffle(**{"clans.Otters.start": 1}), 800, budget=3000, workers=1)
    assert "Otters is too weak" in diagnosis.findings.set_index("kind").message["unfair faction"]
    assert diagnosis.mended("unfair faction") == Raffle()
    assert "Otters" in diagnosis.replay("unfair faction").state.clans


def test_tune_levels_factions_by_the_smallest_change():
    def gap(runs):
        return runs.by("clan").table.won.max() - runs.by("clan").table.won.min()

    game = Fete(clans=[{"name": "Bears", "start": 4}, {"name": "Otters", "start": 3}])
    tuned = dk.tune(game, {"clans.Bears.start": (0, 4), "clans.Otters.start": (0, 4)}, {gap: (None, 0.15)}, 200, passes)
    assert [row["start"] for row in tuned.best.clans] in ([3, 3], [4, 4])
