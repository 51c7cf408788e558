import dataclasses
import functools
from pathlib import Path

import pytest
from learnable import Signs

import designkit as dk
from designkit.bots.learned import LearnedBot, Training
from designkit.learning import bot_cache


def trained(games):
    return LearnedBot({}, training=Training("Signs()", games))


@functools.cache
def prize(name):
    return Path(f"{name}.txt").read_text()


class ReadsOnce(Signs):
    def play(self, state, move, dealer):
        prize("prize")
        super().play(state, move, dealer)


class ReadsSeldom(Signs):
    def play(self, state, move, dealer):
        if state.turn > 900:
            Path("prize.txt").read_text()
        with open("log.txt", "a") as log:
            log.write(move)
        super().play(state, move, dealer)


@pytest.mark.parametrize("game", [ReadsOnce(), ReadsSeldom()], ids=str)
def test_a_bot_is_kept_for_what_the_rules_files_held(game, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("prize.txt").write_text("1")
    dk.Playthrough(game, 1).play_on()
    bot_cache.keep(game, bot := trained(10))
    Path("prize.txt").write_text("2")
    assert bot_cache.nearest(game) is None
    Path("prize.txt").write_text("1")
    assert bot_cache.kept(game) is bot


def test_a_bot_is_not_replaced_by_one_with_less_training_even_from_another_kernel():
    bot_cache.keep(game := Signs(), trained(100))
    bot_cache._in_memory[bot_cache._file(game)] = trained(10)
    learned = dk.learn(game, games=40, workers=1)
    assert bot_cache.kept(game).training.games == 100 and "more training: 100 games" in learned.verdict


@pytest.mark.parametrize(("seconds", "is_kept"), [(100, True), (48, True), (10, False)])
def test_timed_bots_are_compared_by_their_time_and_not_their_games(seconds, is_kept):
    bot_cache.keep(game := Signs(), LearnedBot({}, training=Training(games=40_000, seconds=50)))
    bot_cache.keep(game, later := LearnedBot({}, training=Training(games=2_000, seconds=seconds)), (told := []).append)
    assert (bot_cache.kept(game) is later) == is_kept == (not told)


def test_a_bot_that_cannot_be_written_says_so_in_its_verdict(tmp_path, monkeypatch):
    (tmp_path / "cache").touch()
    monkeypatch.setenv("DESIGNKIT_CACHE", str(tmp_path / "cache"))
    assert "kept only until Python stops" in dk.learn(Signs(), games=20, workers=1).verdict


def test_after_a_restart_strategies_carries_on_from_the_kept_bot(monkeypatch):
    bot = dk.learn(Signs(), games=20, workers=1).bot
    bot_cache.keep(Signs(), dataclasses.replace(bot, training=bot.training._replace(games=5000)))
    bot_cache._in_memory.clear()
    stream = dk.learn.stream
    monkeypatch.setattr(dk.learn, "stream", lambda game, *_, **more: stream(game, games=20, workers=1, **more))
    bench = dk.Workbench(Signs(), games=10, bots="random")
    tab = bench.tools["Strategies"]
    assert "in 5,000 games" in tab.view.frame["empty"]
    tab.carry_on()
    tab.view.work.wait()
    bench.close()
    assert bot_cache.kept(Signs()).training.games > 5000
