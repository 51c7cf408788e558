"""Each order of play, against the seats that its rule gives."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import designkit as dk
from designkit.rules.flow import whereabouts


class Notes(dk.PhasedState):
    said: list = []
    picks: dict = dk.sealed(reveal=True)


class Talk(dk.PhasedGame):
    players: int = dk.rule(3, "Seats", between=(2, 5))
    order: str = dk.rule("once", "Who speaks when")
    rounds: int = dk.rule(2, "Rounds", between=(1, 5))
    first_moves_round: bool = dk.rule(False, "The start player moves round")

    @property
    def phases(self):
        return [dk.Phase("talk", self.order), "tally"]

    def setup(self, dealer):
        return self.start(Notes(), dealer)

    def talk_moves(self, state):
        return ["speak", "pass"]

    def play_talk(self, state, move, dealer):
        state.said.append(move)

    def play_tally(self, state, dealer):
        if state.round == self.rounds:
            state.outcome = dk.Outcome("over", self.still_in(state))


def seats_of(game, moves):
    play, seats = dk.Playthrough(game, seed=1), []
    for move in moves.split():
        seats.append(play.state.seat)
        play.step(move)
    assert play.outcome
    return seats, play


@pytest.mark.parametrize(
    ("rules", "moves", "seats"),
    [
        ({}, "speak " * 6, [0, 1, 2, 0, 1, 2]),
        ({"first_moves_round": True}, "speak " * 6, [0, 1, 2, 1, 2, 0]),
        ({"order": "snake", "rounds": 1}, "speak " * 6, [0, 1, 2, 2, 1, 0]),
        ({"order": "until all pass", "rounds": 1}, "pass speak speak speak pass speak pass", [0, 1, 2, 1, 2, 1, 1]),
        ({"order": "until all pass in a row", "rounds": 1}, "pass speak pass pass pass", [0, 1, 2, 0, 1]),
        ({"order": "until one is left", "rounds": 1}, "speak pass speak pass", [0, 1, 2, 0]),
    ],
)
def test_seats_take_their_turns_in_the_order_declared(rules, moves, seats):
    taken, play = seats_of(Talk(**rules), moves)
    assert taken == seats
    assert [position.state.turn for position in play.history[:-1]] == list(range(1, len(seats) + 1))


def test_the_last_bidder_is_the_one_still_in():
    assert seats_of(Talk(order="until one is left", rounds=1), "speak pass speak pass")[1].outcome.winners == (2,)


def test_choices_made_at_once_arrive_together_and_are_one_turn():
    _, play = seats_of(Talk(order="at once", rounds=1), "speak pass speak")
    assert play.state.said == [{0: "speak", 1: "pass", 2: "speak"}]
    assert play.log(2)[1] == "Seat 1: Chooses in secret" and play.history[-2].state.turn == 1
    assert dk.check(Talk(order="at once"), games=2)


class Chairs(Talk):
    def play_talk(self, state, move, dealer):
        if move == "pass":
            state.out.append(state.seat)


def test_a_seat_that_is_out_has_no_turn_and_never_starts():
    game = Chairs(first_moves_round=True, rounds=3)
    assert seats_of(game, "speak pass speak " + "speak " * 4)[0] == [0, 1, 2, 2, 0, 0, 2]


class Heckle(Talk):
    def play_talk(self, state, move, dealer):
        if move == "speak":
            for rival in (state.seat + 1, state.seat + 2):
                state.ask("object", rival % 3, state.seat)
            state.ask("be heard")

    def object_moves(self, state, speaker):
        return ["allow", "object"]

    def play_object(self, state, move, dealer, speaker):
        if move == "object" and any(name == "be heard" for name, _, _ in state.steps):
            state.cancel("be heard")

    def play_be_heard(self, state, dealer):
        state.said.append(state.seat)


def test_a_reaction_breaks_into_a_turn_and_can_cancel_it(tmp_path):
    seats, play = seats_of(Heckle(rounds=1), "speak allow allow speak object allow pass")
    assert seats == [0, 1, 2, 1, 2, 0, 2] and play.state.said == [0]
    play.undo(3)
    assert (whereabouts(play.state), play.state.turn) == ("Round 1, talk: object", 2)
    loaded = dk.load(play.save(tmp_path / "heckle.json"), Heckle)
    assert loaded.step("allow").step("allow").state.said == [0, 1]


class Tricks(Talk):
    def talk_order(self, state):
        return [state.first, (state.first - 1) % 3]

    def play_tally(self, state, dealer):
        state.first = 2
        if len(state.said) < 4:
            state.end_phase(then="talk")
        else:
            state.outcome = dk.Outcome("over")


def test_a_phase_can_be_played_again_within_the_round_in_an_order_of_its_own():
    seats, play = seats_of(Tricks(), "speak " * 4)
    assert seats == [0, 2, 2, 1] and play.state.round == 1


def test_the_start_player_moves_round_from_whoever_began_the_round():
    class Led(Talk):
        def play_tally(self, state, dealer):
            state.first = 2
            super().play_tally(state, dealer)

    assert seats_of(Led(first_moves_round=True), "speak " * 6)[0] == [0, 1, 2, 1, 2, 0]


def test_check_names_a_phase_that_never_ends_and_a_misspelt_field():
    class Endless(Talk):
        def talk_moves(self, state):
            return ["Pass"]

        def play_talk(self, state, move, dealer):
            state.saidd = move

    verdict = dk.check(Endless(order="until all pass"), games=1).verdict
    assert 'The phase "talk" goes on and on' in verdict and "Did you mean state.said?" in verdict


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.sampled_from(dk.rules.flow.ORDERS), st.integers(2, 5), st.integers(1, 5))
def test_rounds_are_counted_as_the_game_counts_them(order, players, rounds):
    runs = dk.simulate(Talk(order=order, players=players, rounds=rounds), 3, workers=1)
    assert runs.estimate("rounds").value == rounds


@pytest.mark.parametrize(
    ("members", "said"),
    [
        (
            {"phases": ["talk", "vote"]},
            r'no step "vote". It needs play_vote\(self, state, move, dealer\) and vote_moves',
        ),
        ({"play_tally": lambda self, state, dealer: setattr(state, "round", 9)}, "counts its own rounds"),
        ({"talk_moves": None}, "needs a method talk_moves"),
        ({"phases": ["talk", "talk"]}, "twice"),
        ({"setup": lambda self, dealer: Notes()}, r"must end with: return self.start"),
        (
            {"talk_moves": lambda self, state: [], "play_tally": lambda self, state, dealer: None},
            "no seat having a move",
        ),
        ({"play_talk": lambda self, state, move, dealer: state.end_phase(then="taly")}, 'Did you mean "tally"'),
    ],
)
def test_a_mistake_in_the_flow_is_explained(members, said):
    with pytest.raises(dk.BrokenGameError, match=said):
        dk.Playthrough(type("Slip", (Talk,), members)(), seed=1).play_on()
