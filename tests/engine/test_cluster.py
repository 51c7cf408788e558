import os

import joblib
import pytest
from distributed import Client, LocalCluster
from pig import Pig

import designkit as dk


@pytest.fixture(scope="module")
def client():
    options = {"host": "127.0.0.1", "dashboard_address": None, "worker_dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster, Client(cluster) as client:
        yield client


@pytest.mark.slow
def test_a_cluster_gives_the_same_games_though_a_worker_dies(client, tmp_path):
    home, deed = os.getpid(), tmp_path / "killed"

    class Fatal(Pig):
        def metrics(self, state):
            if os.getpid() != home and state.turn % 47 == 0 and not deed.exists():
                deed.write_text(str(os.getpid()))
                os._exit(1)
            return {"process": os.getpid()}

    there, here = dk.simulate(Fatal(), 1000, workers=client).games, dk.simulate(Fatal(), 1000, workers=1).games
    assert int(deed.read_text()) != home and home not in set(there.process)
    assert there.drop(columns="process").equals(here.drop(columns="process"))


@pytest.mark.slow
def test_joblibs_own_way_of_choosing_dask_works_too(client):
    class Located(Pig):
        def metrics(self, state):
            return {"process": os.getpid()}

    client.wait_for_workers(2)
    with joblib.parallel_config("dask"):
        runs = dk.compare(Located(), Located(goal=50), 50)
    assert set(runs.b.games.process) <= set(client.run(os.getpid).values())


@pytest.mark.slow
def test_a_cluster_plays_a_constant_as_it_stands(client):
    names = {"__name__": "__main__", "Pig": Pig}
    exec("class Mine(Pig):\n    def metrics(self, state): return {'word': WORD}", names)
    for names["WORD"] in ("one", "two", "one"):
        assert set(dk.simulate(names["Mine"](goal=10), 20, workers=client).games.word) == {names["WORD"]}


@pytest.mark.slow
def test_a_cluster_learns_the_same_bot(client):
    there, here = (dk.learn(Pig(goal=10), games=40, workers=workers).bot for workers in (client, 1))
    assert there.weights == here.weights
