"""What a seat has seen stays known for as long as a careful player could be sure of it, and no longer."""

import pickle
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import designkit as dk
from designkit.bots.layout import layout_of
from designkit.rules.sampling import sample_dealer


class Den(dk.State):
    deck: list = dk.hidden(of="cards")
    hands: list = dk.private(dealt_from="deck", of="cards")
    buried: list = dk.hidden(default=[], dealt_from="hands", of="cards")
    table: list = dk.shown("pile", default=[], of="cards")


class Spies(dk.Game):
    players = 3
    max_turns = 12

    def setup(self, dealer):
        deck = list("AABBCCDDEEFFGH")
        return Den(hands=[dk.piles.deal(dealer, deck, 3) for _ in range(3)], deck=deck)

    def moves(self, state):
        hand = sorted(set(state.hands[state.seat]))
        verbs = ("play", "bury", "swap") if state.deck else ("play", "bury")
        return [
            "look",
            "pass on",
            "redraw",
            *["draw"] * bool(state.deck),
            *((verb, card) for verb in verbs for card in hand),
        ]

    def play(self, state, move, dealer):
        hand, rival = state.hands[state.seat], (state.seat + 1) % 3
        if move == "look":
            dk.reveal(state, "hands", rival, to=state.seat)
        elif move == "pass on":
            dk.piles.pass_on(state, "hands")
        elif move == "redraw":
            state.deck += hand
            hand[:] = dk.piles.deal(dealer, state.deck, len(hand))
        elif move != "draw":
            dk.piles.move(hand, state.buried if move[0] == "bury" else state.table, move[1])
        if move == "draw" or move[0] == "swap":
            hand.append(dealer.draw(state.deck))
        self.end_turn(state)


def after_a_look():
    hands = [list("GHF"), list("ABC"), list("DDE")]
    return dk.Playthrough(Spies(), seed=1).poke(hands=hands, deck=list("ABCEF")).step("look")


def known(play, seat=0, whose=1):
    seen = dk.seen_by(play.game, play.state, seat)["hands"][whose]
    return (
        "".join(sorted(seen.known)) + "?" * (seen.size - len(seen.known))
        if isinstance(seen, dk.Hidden)
        else "".join(seen)
    )


def guesses(play, seat=0, whose=1):
    found = Counter()
    for luck in range(300):
        play.game.redeal(guess := play.state, seat, sample_dealer(luck))
        found["".join(sorted(guess.hands[whose]))] += 1
    return found


def test_only_the_seat_that_looked_sees_the_hand_and_imagines_it_as_it_is():
    play = after_a_look()
    assert (known(play), known(play, seat=2)) == ("ABC", "???")
    assert list(guesses(play)) == ["ABC"] and len(guesses(play, seat=2)) > 5
    assert "_memory" not in dk.seen_by(play.game, play.state, 2)
    assert known(play.undo()) == "???"


def test_a_card_that_is_drawn_later_is_not_known_and_one_that_is_played_is_gone():
    assert known(after_a_look().step("draw")) == "ABC?"
    assert known(after_a_look().step(("play", "B"))) == "AC"
    assert {
        hand.replace("A", "", 1).replace("B", "", 1).replace("C", "", 1)
        for hand in guesses(after_a_look().step("draw"))
    } == set("ABCDEF")


@pytest.mark.parametrize("drawn", "BE")
def test_drawing_the_like_of_the_card_just_played_tells_nothing(drawn):
    assert known(after_a_look().force(drawn).step(("swap", "B"))) == "AC?"


@pytest.mark.parametrize("deck", ["ACEFB", "ACBFE"])
def test_nor_does_taking_its_like_from_the_top_of_a_deck(deck):
    class FromTheTop(Spies):
        def play(self, state, move, dealer):
            super().play(state, ("play", move[1]) if move[0] == "swap" else move, dealer)
            state.hands[1] += [state.deck.pop()] if move[0] == "swap" else []

    play = after_a_look().change_rules(FromTheTop()).poke(deck=list(deck))
    assert known(play.step(("swap", "B"))) == "AC?"


@pytest.mark.parametrize("drawn", ["ABC", "EFA"])
def test_a_hand_that_is_dealt_afresh_is_forgotten_even_if_it_comes_out_the_same(drawn):
    assert known(after_a_look().force(*drawn).step("redraw")) == "???"


@pytest.mark.parametrize("card", "ABC")
def test_which_card_was_buried_unseen_is_not_given_away(card):
    play = after_a_look().step(("bury", card))
    assert known(play) == "??"
    assert set(guesses(play)) == {"AB", "AC", "BC"} and min(guesses(play).values()) > 70


def test_a_hand_is_followed_as_it_is_passed_round():
    play = after_a_look().step("pass on")
    assert (known(play, whose=1), known(play, whose=2)) == ("GHF", "ABC")


def test_memory_is_saved_and_goes_to_workers(tmp_path):
    play = dk.load(after_a_look().save(tmp_path / "look.json"), Spies)
    assert known(play.step("draw")) == "ABC?"
    game, state = pickle.loads(pickle.dumps((Spies(), after_a_look().state)))
    game.play(state, ("bury", "A"), sample_dealer())
    assert dk.seen_by(game, state, 0)["hands"][1] == dk.Hidden(2)


@settings(max_examples=30, deadline=None, derandomize=True)
@given(st.integers(0, 10_000), st.integers(1, 11), st.integers(0, 2))
def test_an_imagined_deal_has_the_same_cards_and_looks_the_same_to_its_seat(seed, steps, seat):
    play = dk.Playthrough(Spies(), seed=seed).step("look").play_on(steps=steps)
    real, guess = play.state, play.state
    play.game.redeal(guess, seat, sample_dealer(seed))
    assert dk.seen_by(play.game, guess, seat) == dk.seen_by(play.game, real, seat)
    assert Counter(sum(guess.hands, guess.deck + guess.buried + guess.table)) == Counter("AABBCCDDEEFFGH")


def test_one_card_can_be_shown_to_all():
    state = after_a_look().state
    dk.reveal(state, "hands", 2, only=["D"])
    assert {dk.seen_by(Spies(), state, seat)["hands"][2] for seat in (0, 1)} == {dk.Hidden(3, ("D",))}
    with pytest.raises(dk.BrokenGameError, match="cannot show 'A'"):
        dk.reveal(state, "hands", 2, only=["A"])
    with pytest.raises(dk.BrokenGameError, match='Did you mean "hands"'):
        dk.reveal(state, "hand", 2)


class Racks(dk.State):
    deck: list = dk.hidden()
    racks: list = dk.private(dealt_from="deck", seen_by="others")


class Outward(dk.Game):
    def setup(self, dealer):
        deck = list(range(9))
        return Racks(racks=[dk.piles.deal(dealer, deck, 2) for _ in range(2)], deck=deck)

    def moves(self, state):
        return [0, 1]

    def play(self, state, move, dealer):
        rack = state.racks[state.seat]
        state.outcome = dk.Outcome("guessed", [0, 1] * (rack[move] == max(rack)))


def test_a_rack_that_faces_outward_is_seen_by_all_but_its_holder():
    state = dk.Playthrough(Outward(), seed=1).state
    assert dk.seen_by(Outward(), state, 0)["racks"] == [dk.Hidden(2), state.racks[1]]
    assert dk.seen_by(Outward(), state, -1)["racks"] == [dk.Hidden(2)] * 2
    for bot in ("greedy", "search:20"):
        won = dk.simulate(Outward(), 200, bot, workers=1).won.mean()
        assert 0.38 < won < 0.62  # A blind guess is right half the time; a peek always.


class Packs(dk.PhasedState):
    packs: list = dk.private(of="cards")
    taken: list = dk.private(dealt_from="packs", of="cards")
    laid: list = dk.per_seat(of="cards")
    picks: dict = dk.sealed()


class Draft(dk.PhasedGame):
    players = 3
    phases = (dk.Phase("draft", "at once"),)
    face_up: bool = dk.rule(False, "Picks are laid face up")

    def setup(self, dealer):
        deck = list("ABCD" * 3)
        packs = [dk.piles.deal(dealer, deck, 4) for _ in range(3)]
        return self.start(Packs(packs=packs, taken=[[], [], []], laid=[[], [], []]), dealer)

    def draft_moves(self, state):
        return sorted(set(state.packs[state.seat]))

    def play_draft(self, state, picks, dealer):
        for seat, card in picks.items():
            dk.piles.move(state.packs[seat], (state.laid if self.face_up else state.taken)[seat], card)
        dk.piles.pass_on(state, "packs")
        state.outcome = None if state.packs[0] else dk.Outcome("drafted")


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.integers(0, 10_000), st.booleans())
def test_a_pack_that_was_passed_on_stays_known_only_if_the_picks_are_seen(seed, face_up):
    play = dk.Playthrough(Draft(face_up=face_up), seed=seed).play_on(steps=5)
    views = []
    for pick in play.moves:  # Seat 3 picks from the pack that Seat 2 passed, and it goes on to Seat 1.
        state = play.step(pick).state
        views.append(dk.seen_by(play.game, state, 1)["packs"][0])
        assert not face_up or views[-1] == state.packs[0]
        play.undo()
    assert face_up or all(view == views[0] for view in views)


def test_two_named_piles_are_not_taken_for_the_two_seats():
    class Drawers(dk.State):
        drawers: dict = dk.hidden(default={"top": [1, 2], "bottom": [3]})

    class Desk(Outward):
        def setup(self, dealer):
            return Drawers()

    assert [(field.by_seat, field.is_own_pile) for field in layout_of(Desk()).fields] == [(False, False)]
