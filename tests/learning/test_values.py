"""Bots that play by the worth of positions. What they should do follows from the rules, or from weights that are set by hand."""

import dataclasses
import functools
import itertools
import subprocess
import sys
from collections import Counter
from pathlib import Path
from random import Random

import invented
import numpy as np
import pytest
from descents import Descents
from hypothesis import given, settings
from hypothesis import strategies as st
from pawns import Pawns, Sideways
from pig import Pig

import designkit as dk
from designkit.base import clock
from designkit.bots import as_seen
from designkit.bots.learned import LearnedBot, Training
from designkit.bots.packed_rows import packed
from designkit.bots.reading import Reader
from designkit.bots.second_thoughts import Checks, after_playouts
from designkit.bots.values.foresight import Foresight
from designkit.bots.values.judge import Ending, Units
from designkit.bots.values.network import GAIN, VALUE_UNIT, WEIGHT_UNIT
from designkit.bots.values.stepping import Stepper
from designkit.bots.values.thinking import thought
from designkit.engine.session import Session
from designkit.games import Allotment, KuhnPoker
from designkit.learning.aim import aim_of
from designkit.learning.league import League
from designkit.learning.lesson import Learner, teach
from designkit.learning.move_traits import MoveTraits
from designkit.learning.network import Network
from designkit.learning.practice import Effort, Practice, duel
from designkit.learning.strength import Meeting, with_strength
from designkit.learning.values.fitting import Fitter, Weights
from designkit.learning.values.survey import outline_of
from designkit.play.match import Match
from designkit.rules.sampling import sample_dealer, sample_positions
from designkit.rules.state import frozen

SAMPLES = Path(__file__).parent.parent / "samples"
LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]


class Marks(dk.State):
    cells: list


class Noughts(dk.Game):
    def setup(self, dealer):
        return Marks(cells=["."] * 9)

    def moves(self, state):
        return [at for at in range(9) if state.cells[at] == "."]

    def play(self, state, move, dealer):
        state.cells[move] = mark = "XO"[state.seat]
        if any(all(state.cells[at] == mark for at in line) for line in LINES):
            state.outcome = dk.Outcome("a line", [state.seat])
        elif "." not in state.cells:
            state.outcome = dk.Outcome("full")
        else:
            self.end_turn(state)


class InAnArray(Noughts):
    def setup(self, dealer):
        return Marks(cells=np.array(["."] * 9))


class Stacks(dk.Game):
    def setup(self, dealer):
        return Marks(cells=[[], [], [], []])

    def moves(self, state):
        return [at for at, stack in enumerate(state.cells) if len(stack) < 4]

    def play(self, state, move, dealer):
        state.cells[move].append(state.seat)
        self.end_turn(state)
        if not self.moves(state):
            state.outcome = dk.Outcome("full", [state.cells[0][-1]])


class Hands(dk.State):
    deck: list = dk.hidden()
    hands: list = dk.private(dealt_from="deck")
    piles: dict


class Suits(dk.Game):
    """Lay a card on its suit, and draw. Only the last card of each pile counts."""

    def setup(self, dealer):
        deck = [rank + suit for suit in "♣♠♥" for rank in "789JQKA"]
        hands = [dk.piles.deal(dealer, deck, 4) for _ in range(2)]
        return Hands(deck=deck, hands=hands, piles={suit: [] for suit in "♣♠♥"})

    def moves(self, state):
        tops = [pile[-1][0] for pile in state.piles.values() if pile]
        return [card for card in state.hands[state.seat] if card[0] not in tops] or ["pass"]

    def play(self, state, move, dealer):
        if move == "pass" or not state.deck:
            state.outcome = dk.Outcome("stuck", [1 - state.seat])
            return
        dk.piles.move(state.hands[state.seat], state.piles[move[-1]], move)
        state.hands[state.seat].append(dealer.draw(state.deck))
        self.end_turn(state)


class Cup(dk.State):
    dice: list
    wanted: list
    rolls: int = 1
    points: int = 0


class Matching(dk.Game):
    """Roll three dice, and roll any again once. Then cross off a number, for a point a die that shows it. Dice are kept by place."""

    players, judged_by = 1, "score"

    def setup(self, dealer):
        return Cup(dice=[dealer.roll(4) for _ in range(3)], wanted=[1, 2, 3, 4])

    def moves(self, state):
        again = [("roll", places) for size in (1, 2, 3) for places in itertools.combinations(range(3), size)]
        return [("cross", number) for number in state.wanted] + again * state.rolls

    def play(self, state, move, dealer):
        if move[0] == "cross":
            state.wanted.remove(move[1])
            state.points += state.dice.count(move[1])
            self.end_turn(state)
        for place in move[1] if move[0] == "roll" else range(3):
            state.dice[place] = dealer.roll(4)
        state.rolls = int(move[0] == "cross")
        if not state.wanted:
            state.outcome = dk.Outcome("all crossed", [], [state.points])

    def standing(self, state):
        return [state.points]


class TrickState(dk.State):
    hands: list = dk.private()
    trick: list
    taken: list = dk.per_seat()


class Tricks(dk.Game):
    players = 3

    def setup(self, dealer):
        deck = [rank + suit for suit in "♣♠♥" for rank in "789JQKA"]
        return TrickState(hands=[dk.piles.deal(dealer, deck, 7) for _ in range(3)], trick=[], taken=[0, 0, 0])

    def moves(self, state):
        hand = state.hands[state.seat]
        return [card for card in hand if state.trick and card[1] == state.trick[0][1]] or list(hand)

    def play(self, state, move, dealer):
        dk.piles.move(state.hands[state.seat], state.trick, move)
        self.end_turn(state)
        if len(state.trick) == 3:
            best = max(state.trick, key=lambda card: (card[1] == state.trick[0][1], "789JQKA".index(card[0])))
            state.seat, state.trick = (state.seat + state.trick.index(best)) % 3, []
            state.taken[state.seat] += 1
            state.outcome = None if state.hands[0] else dk.Outcome.highest("last trick", state.taken)


class Unaided(KuhnPoker):
    def bots(self):
        return {}


GAMES = [
    *(Noughts(), InAnArray(), Stacks(), Suits(), Tricks(), Pig(), Allotment(rounds=4)),
    *(invented.HandsInADict(), invented.TupleCards(), invented.NamedCards(), invented.DataclassCards()),
    *(invented.SetsForHands(), invented.TuplesForHands(), invented.Counts(), invented.FromTheTop()),
    *(invented.OnlyRedeal(), invented.Draft(), invented.LiarsDice(), invented.Traitor(), invented.Auction()),
    *(Matching(), Descents(), Descents(players=3), Pawns(), Sideways()),
]


@functools.cache
def at_random(game, looks=0):
    """A bot with a random weight for every feature that a few games meet. Fewer `looks` than none are playouts."""
    foresight = Foresight(outline_of(game), Units(5.0), max(0, looks))
    judge = foresight.judge(game, {})
    for state in sample_positions(game, 4, 30):
        for move in list(game.moves(state))[:3] if state.outcome is None else ():
            judge.glimpse(state, move, state.seat)
    names = judge.sight.network.names
    rows = np.random.default_rng(1).normal(0, 0.05, (len(names), 32)).astype(np.float32)
    return LearnedBot(
        Weights(*foresight[:2], names, rows).packed(),
        temperature=0.25,
        foresight=foresight,
        playouts=Checks(*[max(0, -looks)] * 2),
    )


def position(game, steps):
    return [state.copy() for state in sample_positions(game, 2, 12) if state.outcome is None][:steps][-1]


@pytest.mark.parametrize("game", GAMES, ids=str)
def test_judging_a_move_by_what_it_changes_agrees_with_training_on_the_whole_position(game):
    bot = at_random(game)
    judge = bot.foresight.judge(game, bot.weights)
    fitter = Fitter(judge.sight.network, None)
    fitter.take(Weights.unpacked(*bot.foresight[:2], bot.weights))
    compared = []
    for state in sample_positions(game, 2, 12):
        if state.outcome is None:
            world = judge.world(state, sample_dealer())
            moves, before = list(game.moves(world)), frozen(vars(world))
            worths = judge.in_a_world(world, moves, sample_dealer())[0]
            assert frozen(vars(world)) == before
            for move, worth in zip(moves, worths, strict=True):
                if not world._sealed_field and (glimpse := judge.glimpse(world, move, world.seat)):
                    line = fitter.line([glimpse.codes], [glimpse.lead], [0], Ending(0, 0))
                    rows, leads = fitter._stacked([line])
                    fitter.rows[~fitter._is_met] = 0
                    compared.append((worth, fitter._forward(rows, leads)[0][0]))
    assert bool(compared) == (not state._sealed_field)
    assert [worth for worth, _ in compared] == pytest.approx([worth for _, worth in compared], abs=0.02)


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.sampled_from(GAMES[3:5] + GAMES[7:]), st.integers(1, 14), st.integers(0, 99), st.sampled_from([0, 40, -40]))
def test_it_chooses_alike_in_positions_that_its_seat_cannot_tell_apart(game, steps, seed, looks):
    state = position(game, steps)
    twin, moves, bot = as_seen(game, state, state.seat, Random(seed)), list(game.moves(state)), at_random(game, looks)
    assert bot(game, state, moves, Random(seed)) == bot(game, twin, moves, Random(seed))


def test_what_it_has_met_before_does_not_change_how_it_reads_a_position():
    class Flags(dk.State):
        is_open: bool = False
        count: int = 0

    outline = outline_of(Pig())._replace(fields={"is_open": [2], "count": [2]})
    fresh, used = (Foresight(outline, Units()).judge(Pig(), {}).sight for _ in range(2))
    used.codes(vars(Flags(is_open=True, count=0)), 0)

    def names(sight):
        codes, network = sight.codes(vars(Flags(is_open=False, count=1)), 0), sight.network
        return sorted(network.names[at] for code in codes for _, ids, _ in network.meanings[code] for at in ids)

    assert names(used) == names(fresh)


def test_the_outline_finds_whose_marks_are_whose_and_that_they_stack():
    assert outline_of(Noughts()).grids["cells"]["marks"] == {"X": [0, 0], "O": [1, 0]}
    assert outline_of(Noughts()).grids["cells"]["rests_on"] is None
    assert outline_of(Stacks()).grids["cells"]["rests_on"] == [0, -1]


def test_the_outline_finds_suits_ranks_secrets_and_which_piles_have_an_order():
    outline = outline_of(Suits())
    assert [sorted(labels) for labels in outline.families.values()] == [sorted("♣♠♥")]
    assert [outline.traits[f"{rank}♠"]["start"] for rank in "789JQKA"] == [1, 2, 3, 4, 5, 6, 7]
    assert (outline.fields["deck"], outline.fields["hands"]) == ([0], [2, 0])
    assert {path.partition("/")[0] for path in outline.ordered} == {"piles"}


def facts_read(game, state):
    """With their values, by what each is told to."""
    sight = Foresight(outline_of(game), Units()).judge(game, {}).sight
    sight.codes(vars(state), state.seat)
    return {
        (suit.label if isinstance(suit, tuple) else suit, *rest)
        for suit, *rest in sight.relations[state.seat][0]._facts
    }


def test_a_hand_is_read_beside_the_unseen_cards_and_the_top_of_a_trick():
    game = Tricks()
    hands = [["8♠", "K♠", "9♥"], ["7♠", "A♠"], ["Q♠", "7♥"]]
    facts = facts_read(game, TrickState(hands=hands, trick=["J♠", "A♥"], taken=[0, 0, 0]))
    assert {("♠", "unseen", "below low card 1", 1), ("♠", "unseen", "above high card 1", 1)} <= facts
    assert {
        ("*", "top of trick, 1 cards ago,", f"unseen {side}", n) for side, n in (("above", 2), ("below", 1))
    } <= facts


def test_a_habit_in_a_game_of_tricks_is_told_in_its_terms():
    game = Tricks()
    state = TrickState(hands=[["8♠", "9♠", "K♠"], ["7♠", "A♠"], ["Q♠", "7♥"]], trick=["J♠", "A♥"], taken=[0, 0, 0])
    traits = MoveTraits(game, outline_of(game)).of(state, moves := game.moves(state))
    advised = {
        trait.most: max(zip((each.get(trait, 0) for each in traits), moves, strict=True))[1] for trait in traits[0]
    }
    assert advised["play your highest card that does not beat the best card in the trick"] == "9♠"
    assert advised["beat the best card in the trick if you can"] == "K♠"


def test_playouts_overrule_a_favourite_that_loses_and_leave_one_that_is_as_good(tmp_path):
    game, state = Noughts(), Marks(cells=list("XX.OO...."), turn=5)
    assert after_playouts(game, state, {8: 0, 7: -1, 2: -2}, Random(1), 90) == 2
    both_win = Marks(cells=list("XX.XOO.O."), turn=7)
    assert after_playouts(game, both_win, {6: 0, 2: -1}, Random(1), 90) == 6
    bot = dk.load(LearnedBot({}, playouts=Checks(0, 200)).save(tmp_path / "bot.json")).thinking()
    assert {bot(game, state, game.moves(state), Random(seed)) for seed in range(4)} == {2}


def test_playouts_join_the_race_and_are_kept_where_they_beat_a_bot_that_knows_nothing(monkeypatch):
    plays, play = [], Noughts.play
    monkeypatch.setattr(Noughts, "play", lambda *arguments: plays.append(1) or play(*arguments))
    monkeypatch.setattr(clock, "now", lambda: 1e-4 * len(plays))
    league = League(Session(1).within(3), Noughts(), 1, None)
    league.best, league._done = LearnedBot({}), 0.96
    list(league._try_thinking())
    assert league.best.playouts.thinking >= league.best.playouts.quick > 0


def test_values_join_the_race_in_a_short_game_of_tricks_but_not_in_one_of_bets():
    def has_values(game):
        return any(learner.by_values for learner in League(Session(1), game, 1, 100).learners)

    assert has_values(Tricks()) and not has_values(Unaided())


class HighRoll(dk.Game):
    players = 3

    def setup(self, dealer):
        return Marks(cells=[dealer.roll(1000) for _ in range(3)])

    def moves(self, state):
        return ["show"]

    def play(self, state, move, dealer):
        state.outcome = dk.Outcome.highest("shown", state.cells)


def test_the_luck_of_the_deal_cancels_out_of_a_league():
    league = League(Session(1), HighRoll(), 1, 30)
    tally = duel(league.aim, 5, False, (0, 0, Effort(30, False)), league.match)
    assert sum(tally.wins) == 10 and len(set(tally.leads)) > 20
    assert league._gap({(0, 1): tally}, 0, 1) == pytest.approx((0, 1 / 30))


def test_with_no_weights_at_all_thinking_finds_the_only_defence_to_a_fork():
    game = Noughts()
    bot = LearnedBot({}, temperature=0.25, foresight=Foresight(outline_of(game), Units(0.0))).thinking()
    state = Marks(cells=list("X...O...X"), seat=1, turn=4)
    assert {bot(game, state, game.moves(state), Random(seed)) for seed in range(5)} <= {1, 3, 5, 7}


@given(st.lists(st.integers(1, 4), min_size=3, max_size=3), st.sets(st.integers(0, 2), min_size=1))
@settings(max_examples=30, deadline=None, derandomize=True)
def test_a_move_that_rolls_some_dice_again_leads_to_the_dice_that_were_kept(dice, places):
    game, before = Matching(), Cup(dice=dice, wanted=[1])
    Stepper(game, outline_of(game)).step(after := before.copy(), ("roll", tuple(sorted(places))), before)
    assert sorted(after.dice) == sorted(die for place, die in enumerate(dice) if place not in places)
    assert after.rolls == 0


def test_kept_dice_are_read_by_what_each_open_use_would_gain_from_them():
    game = Matching()
    sight = Foresight(outline_of(game), Units()).judge(game, {}).sight
    (keeping,), network = sight.relations[0], sight.network
    codes = keeping.codes(vars(Cup(dice=[3, 3], wanted=[1, 3])))
    gains = {network.names[ids[0]]: values[0] for code in codes for _, ids, values in network.meanings[code]}
    # A whole roll shows a number 3/4 of a time, which is the unit. The die to come adds a quarter to the two that are kept.
    assert {name.partition("by ")[2]: gain / VALUE_UNIT for name, gain in gains.items()} == pytest.approx(
        {"('cross', 1)": 0.25 / 0.75, "('cross', 3)": 2.25 / 0.75}, abs=0.05
    )


def test_it_learns_to_keep_the_dice_that_it_has_a_use_for():
    game = Matching()
    practice = Practice(Match(game, [dk.bots.random], 1, game.max_turns), aim_of(game), 1, Reader(game))
    bot = teach(practice, Learner("values", Network(1), by_values=True), [None], Effort(2500, False), (0, 1)).bot(False)
    for number in 1, 2, 3, 4:
        state = Cup(dice=[number % 4 + 1, number, number % 4 + 1], wanted=[number], turn=4, points=4)
        assert bot(game, state, game.moves(state), Random(0)) == ("roll", (0, 2))


@pytest.mark.parametrize("looks", [0, 60])
def test_with_no_chance_in_the_game_it_does_not_always_open_alike(looks):
    """The middle is worth a fifteenth of a win more than any other opening, which is too little to insist on."""
    game, weight = Noughts(), round(1 / 15 / GAIN / 0.15 * WEIGHT_UNIT)
    rows = {"main: cells cell (1, 1) to (1, 1) +0.0 +0.0": packed([weight])}
    bot = LearnedBot(rows, temperature=0.25, foresight=Foresight(outline_of(game), Units(0.0), looks))
    state = game.setup(None)
    openings = Counter(bot(game, state, game.moves(state), Random(seed)) for seed in range(100))
    assert openings.most_common(1)[0][0] == 4
    assert openings[4] < 60


@pytest.fixture(scope="module")
def noughts():
    return dk.learn(Noughts(), games=1200, workers=1, progress=False)


def test_it_learns_noughts_and_crosses_by_values_and_then_seldom_loses_to_random_play(noughts):
    """Random play wins 44% against itself."""
    runs = dk.simulate(Noughts(), 60, [noughts.bot.thinking(), "random"], rotate=True, workers=1)
    assert noughts.bot.foresight
    assert runs.won_by("random").mean() < 0.05


def test_a_habit_is_counted_and_its_example_shows_it(noughts):
    habits = noughts.habits
    row = habits.index[habits.advice.str.contains("leave your rival a move that wins")][0]
    play = noughts.example(row)
    rivals = [at for at, mark in enumerate(play.state.cells) if mark == "OX"[play.state.seat]]
    threats = {at for line in LINES if len(set(line) - set(rivals)) == 1 for at in line if play.state.cells[at] == "."}
    assert threats == {play.redo().here.move}
    assert habits.followed[row] > habits.by_luck[row] * habits.chances[row]
    assert any(habits.advice[row][:-1] in str(each) for each in noughts.all_findings() if each.kind == "habit")


def test_its_strength_is_said_beside_what_it_plays_and_is_saved_with_it(noughts, tmp_path):
    bot = dk.load(noughts.save(tmp_path / "bot.json"))
    line = dk.simulate(Noughts(), 4, bot, workers=1).all_findings()[-1].text
    assert line.startswith("The learned bot won ") and line in noughts.verdict
    assert all(words in line for words in ("against random play", " search", "a bot trained to beat it"))
    assert line in dk.load(dk.simulate(Noughts(), 4, bot, workers=1).save(tmp_path / "run.parquet")).verdict
    saved, own = (dk.simulate(Noughts(), 10, [each, "random"], workers=1) for each in (bot, noughts.bot))
    assert saved.games.equals(own.games)


def test_a_strength_that_was_measured_under_other_rules_says_so(noughts):
    class Shorter(Noughts):
        max_turns = 6

    assert "under other rules" in dk.simulate(Shorter(), 4, noughts.bot, workers=1).verdict
    assert "under other rules" not in dk.simulate(Noughts(), 4, noughts.bot, workers=1).verdict


def test_other_rules_are_marked_whichever_variant_of_a_study_has_them(noughts):
    class Shorter(Noughts):
        max_turns = 6

    for games in (Noughts(), Shorter()), (Shorter(), Noughts()):
        assert "under other rules" in dk.compare(*games, games=4, bots=noughts.bot, workers=1).verdict


def test_a_weak_bot_is_warned_of_first_from_any_seat(noughts):
    weak = dataclasses.replace(
        noughts.bot, training=noughts.bot.training._replace(strength="The learned bot is weak.", is_weak=True)
    )
    for bots, weaker, other in (
        ([noughts.bot, weak], "learned 2", "learned"),
        ([weak, noughts.bot], "learned", "learned 2"),
    ):
        verdict = dk.simulate(Noughts(), 4, bots, workers=1).verdict
        assert (
            verdict.startswith(f"The learned bot “{weaker}” is weak.") and f"The learned bot “{other}” won " in verdict
        )


def test_thinking_ends_within_its_looks_where_every_move_ends_the_game():
    game = Descents()
    state = next(each.copy() for each in sample_positions(game, 1, 99) if not each.deck)
    judge, moves, played = Foresight(outline_of(game), Units()).judge(game, {}), game.moves(state), []
    play, judge.stepper.play = judge.stepper.play, lambda *step: played.append(play(*step))
    thought(judge, state, moves, Random(0), 200)
    assert len(moves) < len(played) <= 200


def test_a_weak_bot_is_named_before_anything_else():
    bot = LearnedBot({}, training=Training("Pig()"))
    weak = with_strength(bot, aim_of(Pig()), {"search": Meeting([1] * 5 + [0] * 45, [1] * 5 + [-1] * 45)})
    answer = dk.simulate(Pig(), 4, weak, workers=1).all_findings()[0].text
    assert answer.startswith("Doubt these figures") and "won 10% against a search (50 games)" in answer
    even = with_strength(bot, aim_of(Pig()), {"search": Meeting([1, 0] * 25, [1, -1] * 25)})
    assert "Doubt" not in dk.simulate(Pig(), 4, even, workers=1).verdict


def test_after_a_rule_change_it_carries_on_by_values(noughts):
    league = League(Session(1), InAnArray(), 1, 20, start=noughts.bot)
    assert [learner.by_values for learner in league.learners] == [True]
    assert league.learners[0].bot(False).weights == noughts.bot.weights


def test_a_small_game_is_solved_and_that_is_saved_with_the_bot(tmp_path):
    league = League(Session(1).within(600), Unaided(), 1, None)
    next(league.train())
    bot = dk.load(league.result().save(tmp_path / "bot.json"))
    assert dk.exploitability(Unaided(), bot, workers=1).value == pytest.approx(0, abs=1e-6)
    assert dk.exploitability(Unaided(), dataclasses.replace(bot, solution=None), workers=1).value > 0.05


def test_a_version_2_file_opens_and_plays_with_the_standard_library_alone():
    """Its weights make a roll worth 1, less 2 as the pot goes from 18 to 22."""
    program = f"""
import sys
sys.modules["numpy"] = None
import designkit as dk
from designkit.games import Pig
play, bot = dk.Playthrough(Pig(), 1), dk.load({str(SAMPLES / "bot-2.json")!r})
print(*(play.poke(pot=pot).advice(bot) for pot in (5, 19, 21, 30)))
"""
    said = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout
    assert said.split() == ["roll", "roll", "hold", "hold"]
