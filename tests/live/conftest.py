import pytest
from phones import LOOPBACK, Phone
from vault import Vault

import designkit as dk


@pytest.fixture
def invite(tmp_path, monkeypatch):
    """Gives a table, its live table, and a phone for each person's seat."""
    monkeypatch.chdir(tmp_path)
    opened = []

    def invited(game=None, seats="human", seed=1, **options):
        table = dk.Table(game or Vault(), seed, seats)
        live = table.invite(LOOPBACK, **options)
        live.pace = 0
        opened.append((live, phones := [] if "tunnel" in options else list(map(Phone, live.links.values()))))
        return table, live, phones

    yield invited
    for live, phones in opened:
        live.close()
        for phone in phones:
            phone.drop()
