from collections import Counter
from fractions import Fraction
from itertools import permutations, product
from random import Random

import invented
import pytest
from hypothesis import given
from hypothesis import strategies as st
from invented import Auction, AuctionState
from twins import Duel

import designkit as dk
from designkit.games import KuhnPoker, RockPaperScissors
from designkit.games.classics.kuhn_poker import KuhnState

THROWS = ("rock", "paper", "scissors")


@given(st.lists(st.integers(0, 3), min_size=1, unique=True), st.integers(0, 3))
def test_each_seat_is_asked_once_in_order_from_the_one_deciding(seats, start):
    start %= len(seats)
    game, state, asked = Auction(players=4), AuctionState(coins=[], lots=[], seat=seats[start]), []
    while True:
        asked.append(state.seat)
        assert state.turn == 1
        if (picks := dk.seal(game, state, 10 * state.seat, seats=seats)) is not None:
            break
    assert asked == seats[start:] + seats[:start]
    assert list(picks.items()) == [(seat, 10 * seat) for seat in sorted(seats)]
    assert (state.seat, state.turn, state.bids) == (seats[start], 2, {})


def test_its_misuse_is_explained():
    with pytest.raises(dk.BrokenGameError, match=r"picks: dict = dk.sealed\(\)"):
        dk.seal(Auction(), dk.State(), 1)
    with pytest.raises(dk.BrokenGameError, match="state.seat must be one of them"):
        dk.seal(Auction(), AuctionState(coins=[], lots=[]), 1, seats=[1])


def test_acting_on_a_pick_before_it_is_sealed_is_refused():
    class Hasty(Duel):
        def play(self, state, move, dealer):
            state.hands[state.seat].remove(move)
            if dk.seal(self, state, move) and not state.hands[0]:
                state.outcome = dk.Outcome("over")

    with pytest.raises(dk.BrokenGameError, match="changes state.hands before all have chosen"):
        dk.Playthrough(Hasty(), 1).advice()


def test_a_pick_is_in_no_log_or_board_until_all_have_chosen():
    plays = [dk.Playthrough(RockPaperScissors(), 1).step(throw) for throw in THROWS]
    assert {tuple(play.log(1)) for play in plays} == {("Set-up", "Seat 1: Chooses in secret")}
    assert len({play.picture(1) for play in plays}) == 1 and len({play.picture(0) for play in plays}) == 3
    assert plays[0].log(0)[-1] == "Seat 1: Rock"
    assert plays[0].step("paper").log(1)[-1] == "Revealed: Rock by Seat 1 and Paper by Seat 2."


def test_a_card_that_is_drafted_or_buried_is_never_named():
    draft = dk.Playthrough(invented.Draft(), 1).play_on(steps=6)
    assert all("Play" not in line for line in draft.log(-1))
    buried = dk.Playthrough(invented.FaceDown(), 1).play_on(steps=4)
    face_up = f"Seat 1: Play {buried.state.played[0]}"
    assert buried.log(-1)[1:] == [*(f"Seat {seat}: Play, in secret" for seat in (1, 2, 3)), face_up]


@pytest.mark.parametrize("bot", ["greedy", "search:30"])
@pytest.mark.parametrize("game", [RockPaperScissors(), Auction()], ids=str)
def test_a_bot_replies_alike_whatever_was_sealed(game, bot):
    for seed in range(4):
        start = dk.Playthrough(game, seed)
        assert len({start.copy().step(move).advice(bot) for move in start.moves}) == 1


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "bots"),
    [(RockPaperScissors(goal=1), ["random", "search:15"]), (Auction(), "search:15"), (Auction(), "greedy")],
    ids=str,
)
def test_the_second_seat_has_no_edge(game, bots):
    wins = dk.simulate(game, 400, bots, workers=1).won[:, 1]
    assert abs(wins.mean() - 0.5) < 3 * 0.5 / 400**0.5


@pytest.mark.slow
def test_a_search_does_not_fear_that_its_own_pick_is_seen():
    class Hide(Auction):
        """Hiding in one of five places wins four times in five. Giving up shares the win."""

        def moves(self, state):
            return [1, 2, 3, 4, 5] + ["give up"] * (state.seat == 0)

        def sell(self, state, bids, dealer):
            state.outcome = dk.Outcome("over", [0, 1] if bids[0] == "give up" else [int(bids[0] == bids[1])])

    assert sum(dk.Playthrough(Hide(), seed).advice("search:1500") == "give up" for seed in range(10)) <= 1


def test_the_odds_do_not_depend_on_what_was_sealed():
    plays = [dk.Playthrough(RockPaperScissors(goal=1), 1).step(throw) for throw in THROWS]
    tables = [dk.odds(play, 150, "random", workers=1).table for play in plays]
    assert tables[0].equals(tables[1]) and tables[0].equals(tables[2])
    assert tables[0].chance.between(0.35, 0.65).all()


@pytest.mark.parametrize("bots", ["random", "greedy"])
def test_exact_solves_a_sealed_game(bots):
    """A throw is a tie one time in three, so one win takes 3/2 throws."""
    chain = dk.exact(RockPaperScissors(goal=1), bots)
    assert chain.mean_turns == pytest.approx(1.5) and list(chain.wins[:2]) == pytest.approx([0.5, 0.5])


@pytest.mark.parametrize("game", [Duel(), *invented.GAMES], ids=str)
def test_a_game_is_saved_in_mid_round_and_plays_on_alike(game, tmp_path):
    play = dk.Playthrough(game, 1).play_on(steps=1)
    again = dk.load(play.save(tmp_path / "game.json"))
    assert again.state == play.state
    assert again.play_on("greedy").log(0) == play.play_on("greedy").log(0) and play.outcome


@pytest.mark.slow
def test_workers_and_the_diagnosis_take_a_sealed_game():
    one, two = (dk.simulate(Duel(), 60, "greedy", workers=workers).games for workers in (1, 2))
    assert one.equals(two) and set(one.turns) == {6}
    checks = dk.diagnose(RockPaperScissors(goal=1), games=100).checks
    assert "found" not in (checks["seat advantage"], checks["dominant move"], checks["dead move"])


@pytest.mark.parametrize(("one", "other"), list(product(THROWS, repeat=2)))
def test_each_throw_beats_the_one_before_it(one, other):
    gap = (THROWS.index(one) - THROWS.index(other)) % 3
    assert dk.Playthrough(RockPaperScissors(), 1).step(one).step(other).state.wins == [gap == 1, gap == 2]


@pytest.mark.parametrize("bluff", [Fraction(0), Fraction(1, 6), Fraction(1, 3)])
def test_kuhn_poker_is_worth_minus_an_eighteenth_to_the_first_player(bluff):
    """Kuhn's equilibria: the chance of putting a chip in with a Jack, Queen and King, after each history."""
    game, third = KuhnPoker(), Fraction(1, 3)
    stakes = {
        (): (bluff, 0, 3 * bluff),
        ("check",): (third, 0, 1),
        ("bet",): (0, third, 1),
        ("check", "bet"): (0, bluff + third, 1),
    }

    def value(state, history):
        if state.outcome:
            assert sum(state.outcome.scores) == 0
            return state.outcome.scores[0]
        total, bold = 0, stakes[history][("Jack", "Queen", "King").index(state.cards[state.seat])]
        for move in game.moves(state):
            game.play(after := state.copy(), move, dk.bots.simple.scratch_dealer(Random(1)))
            total += (bold if move in ("bet", "call") else 1 - bold) * value(after, (*history, move))
        return total

    deals = [KuhnState(cards=[a, b], deck=[c], stakes=[1, 1]) for a, b, c in permutations(("Jack", "Queen", "King"))]
    assert Fraction(sum(value(state, ()) for state in deals), 6) == Fraction(-1, 18)
    graph = dk.move_graph(game, 0)
    assert Counter(round(chance, 9) for *_, chance in graph.edges(data="probability")) == {round(1 / 6, 9): 6}
