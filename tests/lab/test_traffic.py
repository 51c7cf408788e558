from collections import Counter

import pytest
from declared_games import Roads

import designkit as dk
from designkit.games import Candyland, HotAndFresh, Pig
from designkit.games.candyland.board import _landing
from designkit.lab.traffic.report import Traffic


class StrideState(dk.State):
    pawns: list = dk.per_seat(looks="track")


class Stride(dk.Game):
    """Each pawn moves three times, by one or two spaces, or by a die's roll."""

    long: int = dk.rule(2)

    def setup(self, dealer):
        return StrideState(pawns=[0, 0])

    def moves(self, state):
        return [1, self.long, "roll"]

    def play(self, state, move, dealer):
        state.pawns[state.seat] += dealer.roll(2) if move == "roll" else move
        if state.turn == 6:
            state.outcome = dk.Outcome.highest("time", state.pawns)
        self.end_turn(state)


def short(game, state, moves, rng):
    return 1


def long(game, state, moves, rng):
    return game.long


def times(traffic):
    return {where: amount for (_, where), amount in traffic.table.times.items() if amount}


def test_landings_are_counted_by_bot_by_seat_and_by_part_of_the_game():
    traffic = dk.traffic(dk.simulate(Stride(), 10, [short, long], rotate=True))
    assert times(traffic) == {"space 2": 2, "space 1": 1, "space 3": 1, "space 4": 1, "space 6": 1}
    assert times(traffic.only(bot="long")) == {"space 2": 1, "space 4": 1, "space 6": 1}
    assert times(traffic.only(seat=0, part="late")) == {"space 3": 0.5, "space 6": 0.5}
    assert traffic.verdict.startswith("Pawns land most often at space 2: 2 times a game.")


def test_a_change_of_rule_shows_what_gained_and_lost_and_no_change_shows_nothing():
    result = dk.compare(Stride(), Stride(long=3), 30, long)
    table = dk.traffic(result).table.loc["Landed"]
    moved = (table.after - table.before)[table.clear].to_dict()
    assert moved == {"space 2": -2, "space 4": -2, "space 3": 2, "space 9": 2}
    one, other = (dk.simulate(Stride(), 200, seed=seed) for seed in (1, 2))
    assert not Traffic(one, other, "other deals").table.clear.any()


def test_a_route_counts_once_for_the_seat_that_claimed_it_and_survives_saving(tmp_path):
    runs = dk.simulate(Roads(), 6, lambda game, state, moves, rng: moves[0])
    assert times(dk.traffic(runs, seat=1)) == {"Low road": 1, "Long way": 1}
    assert "2 routes were never claimed: High road and Ferry." in dk.traffic(runs, seat=1).verdict
    runs = dk.simulate(Roads(), 6)
    assert (
        Traffic(dk.load(runs.save(tmp_path / "r.parquet"))).only(seat=0).table.equals(Traffic(runs).only(seat=0).table)
    )


def test_a_game_with_no_map_is_told_what_to_declare():
    with pytest.raises(dk.SettingError, match='looks="track"'):
        dk.traffic(dk.simulate(Pig(), 2))


def test_the_towns_traffic_is_what_its_games_did_and_a_click_opens_the_turn():
    runs, seen = dk.simulate(HotAndFresh(rounds=4), 3, ["reckless", "lawful"] * 2, rotate=True), Counter()
    for number in range(3):
        history, offences = runs.replay(number).history, 0
        for before, after in zip(history, history[1:], strict=False):
            seat, old, new = before.state.seat, before.state, after.state
            offends = new.infractions[seat] > old.infractions[seat]
            seen["Driven"] += old.cars != new.cars
            seen["Waited"] += old.cars != new.cars and not offends and old.points_left - new.points_left > 1
            offences += offends
            if after.move == ("end",):
                fate = "was caught" if new.demerits[seat] > old.demerits[seat] else "got away"
                seen[f"Broke the law and {fate}"], offences = seen[f"Broke the law and {fate}"] + offences, 0
    traffic = Traffic(runs)
    assert (3 * traffic.table.times.groupby("what").sum()).to_dict() == pytest.approx(dict(+seen)) and len(+seen) > 2

    scene, (_, street) = traffic.only(seat=1).chart().scene, next(iter(traffic.only(seat=1).amounts()))
    scene.act("open", ["", repr(street), "b"])
    play = scene.wanted
    cars = [each.state.cars[1] for each in play.timeline if each.state.turn == play.state.turn]
    assert play.state.seat == 1 and set(street) in [set(pair) for pair in zip(cars, cars[1:], strict=False)]


def test_candylands_fights_are_counted_at_their_rulers():
    runs = dk.simulate(game := Candyland.recommended(players=2), 8, "planner")
    fought, battles = Traffic(runs).table.times["Fought"], runs.events("battle").ruler.value_counts()
    for ruler in game.land.gates:
        assert 8 * fought.get(f"space {ruler.space} ({ruler.name})", 0) == battles.get(ruler.name, 0)


def test_a_cards_preview_names_the_space_where_the_pawn_then_stands():
    game, stopped = Candyland.recommended(), 0
    for seed in range(12):
        play = dk.Playthrough(game, seed)
        for move in play.moves:
            seat, words = play.state.seat, _landing(game, play.state, move[1])[1]
            end = play.step(move).state.pawns[seat]
            assert [word for word in words.replace(",", " ").replace(":", " ").split() if word.isdecimal()][-1] == str(
                end
            )
            stopped += "shortcut, but" in words
            play.undo()
    assert stopped


def test_the_workbench_follows_a_change_and_keeps_its_filter():
    bench = dk.Workbench(Stride(), games=20, bots=long)
    look = bench.looks["Traffic"]
    bench.show_tab("Look inside")
    for game, lead in (
        (Stride(), "Pawns land most often at space 2"),
        (Stride(long=3), "rises at 1 place and falls at 1 place"),
    ):
        bench.game = game
        bench.wait()
        look.work.wait()
        look.receive({"do": "scene", "name": "part", "value": "early"}) if game == Stride() else None
        assert lead in look.frame["verdict"][0]["text"] and "first third" in str(look.frame["verdict"])
    assert eval(bench.python).verdict.splitlines() == [line["text"] for line in look.frame["verdict"]]
    look.receive({"do": "scene", "name": "open", "value": ["Landed", "3", "b"]})
    assert bench.tabs.screen == "Table" and bench.table.game == Stride(long=3) and not look.error
