"""Seeded sequences of redefining, running, killing and interrupting, each compared with a run in one process.

python soak.py [how many seeds]
"""

import _thread
import contextlib
import os
import sys
from pathlib import Path
from random import Random
from unittest.mock import patch

import psutil

import designkit as dk
from designkit.engine import pool
from designkit.engine.job import Job

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))

DEFINITION = """
import os
from pig import Pig
class Mine(Pig):
    def setup(self, dealer):
        state = super().setup(dealer)
        state.banked[1] += HEAD_START + {bonus}
        return state
    def metrics(self, state):
        return {{"lead": state.banked[0] - state.banked[1] * {weight}, "process": os.getpid()}}
def bot(game, state, moves, rng):
    return "hold" if state.pot >= NERVE else rng.choice(moves)
"""
GAMES = 400


class Notebook:
    def __init__(self, rng):
        self.rng, self.names, self.classes, self.workers = rng, {"__name__": "__main__"}, [], set()
        self.set_constants()
        self.redefine()

    def set_constants(self):
        self.names.update(HEAD_START=self.rng.choice([0, 5]), NERVE=self.rng.choice([4, 8]))

    def redefine(self):
        exec(DEFINITION.format(bonus=self.rng.randrange(2), weight=self.rng.randrange(2)), self.names)
        self.classes.append(self.names["Mine"])

    def kill_a_worker(self):
        living = [child for child in psutil.Process().children() if child.pid in self.workers]
        with contextlib.suppress(psutil.NoSuchProcess, IndexError):
            self.rng.choice(living).kill()

    def check(self, runs):
        here = dk.simulate(runs.game, len(runs), self.names["bot"], workers=1)
        assert runs.games.drop(columns="process").equals(here.games.drop(columns="process"))
        assert runs.seats.equals(here.seats) and not runs.job.doubt and os.getpid() not in set(runs.games.process)
        self.workers |= set(runs.games.process)

    def run(self, meanwhile=int):
        """`meanwhile` happens as the run's third batch is kept."""
        game, keep, batches = self.rng.choice(self.classes)(goal=20), Job.add, iter(range(10**6))

        def keep_and_meddle(job, batch):
            keep(job, batch)
            if job.match.game is game and next(batches) == 2:
                meanwhile()

        with patch.object(Job, "add", keep_and_meddle):
            runs = dk.simulate(game, GAMES, self.names["bot"], workers=self.rng.choice([2, 3]))
        self.check(runs)
        return runs

    def run_whole(self):
        assert len(self.run()) == GAMES

    def run_and_kill(self):
        assert len(self.run(self.kill_a_worker)) == GAMES

    def run_and_interrupt(self):
        assert self.run(_thread.interrupt_main).interrupted

    def run_beside_a_workbench(self):
        bench = dk.Workbench(self.rng.choice(self.classes)(goal=20), GAMES, self.names["bot"])
        self.rng.choice([self.run_and_kill, self.run_and_interrupt])()
        self.check(bench.wait(60))
        assert len(bench.result) == GAMES and not bench.charts.error
        bench.close()


def soak(seed):
    book = Notebook(Random(seed))
    edits = [book.set_constants, book.redefine, book.kill_a_worker]
    runs = [book.run_whole, book.run_and_kill, book.run_and_interrupt, book.run_beside_a_workbench]
    for _ in range(12):
        book.rng.choice(edits)()
        book.rng.choice(runs)()
    assert len(pool._idle) <= max(3, pool.cores())


if __name__ == "__main__":
    for seed in range(int(sys.argv[1]) if sys.argv[1:] else 3):
        soak(seed)
        print(f"Seed {seed}: every run was the run of one process.")
