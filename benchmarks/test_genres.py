"""The games of strength.py are sound, and their references are worth measuring against."""

import sys
from pathlib import Path
from random import Random

import pytest

import designkit as dk

sys.path.append(str(Path(__file__).parent))
from genres import GENRES  # noqa: E402


@pytest.fixture(params=GENRES)
def genre(request):
    return GENRES[request.param]


def test_the_game_passes_a_short_check(genre):
    assert dk.check(genre.GAME, games=2)


def test_the_reference_beats_random_play(genre):
    game = genre.GAME
    if game.judged_by == "score":
        ours, theirs = (dk.simulate(game, 12, bot, workers=1).scores.mean() for bot in (genre.reference, "random"))
        assert ours > 2 * theirs
    else:
        runs = dk.simulate(game, 24, [genre.reference] + ["random"] * (game.players - 1), rotate=True, workers=1)
        assert runs.won_by("reference").mean() > 0.7


def test_the_reference_reads_no_secret(genre):
    game, play, rng = genre.GAME, dk.Playthrough(genre.GAME, 1), Random(1)
    while play.outcome is None:
        guess = dk.bots.as_seen(game, play.state, play.state.seat, rng)
        move = genre.reference(game, play.state, list(play.moves), Random(1))
        assert genre.reference(game, guess, list(play.moves), Random(1)) == move
        play.step(move)
