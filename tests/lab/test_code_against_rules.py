"""Slips planted in a sound game, and what `check`, `coverage` and kept examples make of them."""

import importlib.util
import sys
import tempfile
from pathlib import Path

import pytest
import quay
from quay import Quay
from typer.testing import CliRunner

import designkit as dk
from designkit.cli import app
from designkit.engine.rules_code import code_digest
from designkit.play.code_check import Rehearsal
from designkit.play.leaks import LeakFinder
from designkit.play.leaks.events import leaks_in_events
from designkit.table.frames import frame_for
from designkit.table.history import log_entry
from designkit.table.host import Host

SOURCE = Path(quay.__file__).read_text(encoding="utf-8")


@pytest.fixture
def edited(tmp_path, monkeypatch):
    def make(old, new):
        assert old in SOURCE
        (file := Path(tempfile.mkdtemp(dir=tmp_path), "slipped.py")).write_text(
            SOURCE.replace(old, new), encoding="utf-8"
        )
        module = importlib.util.module_from_spec(spec := importlib.util.spec_from_file_location("slipped", file))
        monkeypatch.setitem(sys.modules, "slipped", module)
        spec.loader.exec_module(module)
        return module.Quay

    return make


def rehearsed(game):
    rehearsal = Rehearsal(game, 1)
    rehearsal.leaks = LeakFinder(game, rehearsal.note)
    for number in range(4):
        rehearsal.play(number)
    return {kind: message for kind, (message, _) in rehearsal.problems.items()}


def line_of(code):
    return next(at for at, line in enumerate(SOURCE.splitlines(), 1) if code in line)


def test_the_sound_game_raises_no_alarm_and_has_five_rounds():
    assert dk.check(Quay(), games=4)
    runs = dk.simulate(Quay(), 5, workers=1)
    assert "That is 5 rounds." in runs.verdict and "(rounds)" not in runs.counts


@pytest.mark.parametrize(
    ("old", "new", "kind", "said"),
    [
        (
            'self.discard(state, "watchdog")',
            'state.discards.append("watchdog")',
            "piece made",
            '"Watchdog" makes 1 × watchdog out of nothing. 36 cards become 37',
        ),
        ("self.discard(state, move[0])", "state.hands[state.seat].remove(move[0])", "piece lost", "36 cards become 35"),
        (
            'dk.shown("pile", of="cards",',
            'dk.shown("pile",',
            "piece lost",
            'If state.discards holds cards too, declare it with of="cards"',
        ),
        (
            'self.discard(state, "watchdog")',
            'self.discard(state, "dog")',
            "error",
            f"In discard(), line {line_of('*cards)  # b')} of slipped.py",
        ),
        (
            "def play_dusk(self, state, move, dealer)",
            "def play_dusk(self, state, move)",
            "error",
            f"line {line_of('def play_dusk')} of slipped.py",
        ),
    ],
)
def test_check_names_the_move_or_the_line_that_slips(edited, old, new, kind, said):
    assert said in rehearsed(edited(old, new)())[kind]


def test_a_game_may_say_that_it_makes_or_destroys_a_piece(edited):
    kind = edited("self.discard(state, move[0])", "state.hands[state.seat].remove(move[0])")
    assert not rehearsed(type("Burns", (kind,), {"destroys": ["spyglass", "pickpocket"]})())
    assert (
        "spyglass"
        in rehearsed(type("Burns", (kind,), {"destroys": ["pickpocket"], "makes": ["cards"]})())["piece lost"]
    )


class Laps(dk.State):
    pass


class Leapfrog(dk.Game):
    players = 4

    def setup(self, dealer):
        return Laps()

    def moves(self, state):
        return ["go"]

    def play(self, state, move, dealer):
        state.seat, state.turn = (state.seat + 2) % 4, state.turn + 1
        state.outcome = dk.Outcome("home", [0]) if state.turn > 20 else None


def test_a_seat_that_never_moves_is_found_and_such_turns_make_no_rounds():
    assert "No move ever falls to Seat 2 and Seat 4" in dk.check(Leapfrog(), games=2).verdict
    runs = dk.simulate(Leapfrog(), 2, workers=1)
    assert "round" not in runs.verdict
    with pytest.raises(dk.SettingError, match="no count of rounds"):
        runs.estimate("rounds")


def test_coverage_tells_of_a_turn_that_is_ended_twice():
    class Twice(Leapfrog):
        def play(self, state, move, dealer):
            super().play(state, move, dealer)
            self.end_turn(state)

    assert 'turn is skipped after "go"' in dk.coverage(Twice(), games=2).verdict
    assert "skipped" not in dk.coverage(Leapfrog(), games=2).verdict


def test_an_event_that_tells_a_rivals_whole_hand_is_a_leak(edited):
    look = 'dk.reveal(state, "hands", state.seat, to=schemer)'
    game = edited(look, 'dealer.announce("look", seat=schemer, hand=sorted(hand))')()
    assert [kind for kind, _ in leaks_in_events(game)] == ["leak in an event"]


def test_a_method_that_lacks_an_argument_is_blamed_at_its_own_line():
    class Short(Leapfrog):
        def play(self, state, move):
            pass

    line = Short.play.__code__.co_firstlineno
    with pytest.raises(
        dk.BrokenGameError,
        match=rf"line {line} of {Path(__file__).name}, must be written def play\(self, state, move, dealer\)",
    ):
        dk.simulate(Short(), 1)


def test_coverage_finds_the_ending_that_cannot_happen():
    # There are eight of each good, so nine cannot be sold. With two seats, a hand of 13 needs 7 cards of a rival's 6.
    found = dk.coverage(Quay(players=2), games=40, bots="random")
    assert list(found.never_ran.line) == [line_of("-= self.duty"), line_of('"corner"')]
    assert list(found.never_ran.columns) == ["file", "line", "code"] and set(found.never_ran.file) == {"quay.py"}
    assert found.endings.to_numpy().tolist() == [["last tide", 40], ["corner", 0]]
    assert found.unused.empty and 'No game had the ending "corner"' in found.verdict


def test_coverage_finds_a_card_that_can_never_be_played_and_a_rule_that_is_never_called(edited):
    kind = edited('"watchdog"] * 4\n', '"watchdog"] * 4 + ["lantern"]\n')

    class Hoards(kind):
        def dusk_moves(self, state):
            return [move for move in super().dusk_moves(state) if move[1] != "lantern"]

        def pay_the_harbour(self, state):
            state.score[0] -= 1

        def prompt(self, state):
            return self.wording()

        def wording(self):
            return "Choose."

    found = dk.coverage(Hoards(), games=40, bots="random")
    assert found.unused.to_numpy().tolist() == [["cards", "lantern", "could never be chosen"]]
    assert list(found.never_ran.code[found.never_ran.file != "slipped.py"]) == ["state.score[0] -= 1"]


def test_examples_show_the_first_position_that_an_edit_changes(tmp_path, edited):
    play = dk.Playthrough(Quay(players=2), seed=1).poke(hands=[["rum", "rum"], ["tea"]]).step("pass").step("pass")
    play.step("pass").undo().step(("sell", "rum")).save(tmp_path / "two rum.json")
    dk.Playthrough(Quay(), seed=2).play_on(steps=2).save(tmp_path / "opening.json")
    assert dk.check_examples(tmp_path, Quay)
    assert dk.check_examples(tmp_path, edited("    score: list", "    tides: int = 0\n    score: list"))
    found = dk.check_examples(tmp_path, edited("count * (count + 1) // 2", "count * count"))
    assert not found and [each.file for each in found.differing] == ["two rum.json"]
    assert "at \"Seat 1: Sell rum\" on turn 3: today's rules change Seat 1's score to 4." in found.verdict
    assert (found.differing[0].then.state.score, found.differing[0].now.state.score) == ([3, 0], [4, 0])


def test_one_damaged_example_does_not_stop_the_rest(tmp_path):
    dk.Playthrough(Quay(), seed=2).save(tmp_path / "sound.json")
    (tmp_path / "cut.json").write_text('{"format": "designkit playthrough", ')
    assert (
        "1 of 2 examples" in (verdict := dk.check_examples(tmp_path, Quay).verdict)
        and "cut.json is cut short" in verdict
    )


def test_the_guide_is_the_manuals_page_in_under_300_lines():
    printed = CliRunner().invoke(app, ["guide"]).output
    assert printed.startswith("# Writing a game") and "dk.PhasedGame" in printed and ".md)" not in printed
    assert len(printed.splitlines()) < 300


def test_a_table_names_the_seat_that_a_move_gives_by_number():
    play = dk.Playthrough(Quay(), seed=1).poke(hands=[["spyglass"], [], []])
    host = Host(play, None, ["human"] * 3)
    assert frame_for(host, 0)["moves"] == ["Pass", "Spyglass 1 (Seat 2)", "Spyglass 2 (Seat 3)"]
    assert log_entry(play.step(("spyglass", 1)).here, 2)["text"] == "Seat 1: Spyglass 1 (Seat 2)"


def test_an_edit_to_a_phase_is_other_code_to_a_playtest(edited):
    same = code_digest(edited("Seats", "Chairs")())
    assert same == code_digest(Quay()) != code_digest(edited("count >= 9", "count >= 8")())


class Screens(dk.State):
    bids: list = [None, None]


class DeclaredScreens(dk.State):
    bids: list = dk.private(among=(2, 3, 4), default=[None, None])


@pytest.mark.parametrize("is_declared", [False, True])
@pytest.mark.parametrize(("wording", "leaks"), [("Bid {}", True), ("Puts {} behind the screen", True), ("Bids", False)])
def test_a_public_label_may_not_name_a_bid_that_is_kept_secret(is_declared, wording, leaks):
    class Auction(dk.Game):
        def setup(self, dealer):
            return DeclaredScreens() if is_declared else Screens()

        def moves(self, state):
            return [("bid", amount) for amount in (2, 3, 4)]

        def play(self, state, move, dealer):
            state.bids[state.seat] = move[1]
            state.outcome = dk.Outcome.highest("sold", state.bids) if state.seat else None
            self.end_turn(state)

        def public_label(self, state, move):
            return wording.format(move[1])

    class Redealt(Auction):
        def redeal(self, state, seat, dealer):
            state.bids[1 - seat] = state.bids[1 - seat] and dealer.choose((2, 3, 4))

    assert ("leak in the log" in rehearsed(Auction() if is_declared else Redealt())) == leaks
