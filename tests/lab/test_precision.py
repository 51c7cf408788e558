import pytest
from tiny_games import Wait

import designkit as dk
from designkit import stats


@pytest.mark.slow
def test_a_run_stops_when_the_interval_is_narrow_enough():
    runs = dk.simulate(Wait(), precision=0.1)
    assert runs.estimate("turns").margin <= 0.1
    assert len(runs) == pytest.approx(1.96**2 * 12 / 0.1**2, rel=0.25)  # The variance is sides * (sides - 1).
    assert runs.games.equals(dk.simulate(Wait(), precision=0.1, workers=2).games)


def test_precision_for_shares_and_for_differences():
    assert dk.simulate(Wait(), precision={"wins": 0.02}).estimate("Seat 2 wins").margin <= 0.02
    turns = dk.compare(Wait(), Wait(sides=5), precision=0.2).table.loc["turns"]
    assert turns.high - turns.low <= 0.4 and turns.low < 1 < turns.high


def test_a_precision_out_of_reach_is_owned_up_to():
    runs = dk.simulate(Wait(), 300, precision=0.01)
    assert len(runs) == 300 and "was not reached in 300 games" in runs.verdict


@pytest.mark.parametrize("precision", [0, -1, "fine", {}, {"turn": 1}, float("nan")])
def test_a_bad_precision_is_refused(precision):
    with pytest.raises(dk.SettingError, match="precision"):
        dk.simulate(Wait(), precision=precision)


def test_an_interrupted_run_gets_the_wider_interval():
    class Stopped(Wait):
        dealt = []

        def setup(self, dealer):
            self.dealt.append(1)
            if len(self.dealt) == 500:
                raise KeyboardInterrupt
            return super().setup(dealer)

    stopped = dk.simulate(Stopped(), 9000, workers=1)
    whole = dk.simulate(Wait(), len(stopped), workers=1)
    assert stopped.interrupted
    assert stopped.estimate("turns").margin / whole.estimate("turns").margin == pytest.approx(
        stats.anytime_z(len(stopped)) / stats.Z
    )
