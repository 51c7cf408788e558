import json
import socket
from types import SimpleNamespace

import psutil
import pytest
import websocket
from phones import LOOPBACK, CutOff, Phone, fetch
from vault import Vault

import designkit as dk
from designkit.games import TicTacToe
from designkit.live import addresses
from designkit.live.messages import MOST_AT_ONCE


def listening():
    return {each.laddr for each in psutil.Process().net_connections() if each.status == psutil.CONN_LISTEN}


def test_nothing_listens_before_the_invitation_or_after_the_close():
    before, table = listening(), dk.Table(TicTacToe())
    assert listening() == before
    live = table.invite(LOOPBACK)
    phone, ((host, port),) = Phone(live.links[0]), listening() - before
    assert host == LOOPBACK and f"Only this computer can reach this table, at {host}:{port}" in live.reach
    live.close()
    assert listening() == before and not table.frame["live"]
    with pytest.raises(CutOff, match="The designer has closed the table"):
        phone.until(lambda _: False)


def test_without_a_token_nothing_is_served(invite):
    _, live, _ = invite()
    origin, _, token = live.links[0].rpartition("/")
    status, page = fetch(live.links[0])
    assert status == 200 and len(page) < 150_000
    for path in ("", token[:-1], token[::-1], f"{token}/other", f"{token[::-1]}/socket", "favicon.ico"):
        assert fetch(f"{origin}/{path}") == (403, b"This link does not open a table. Ask the designer for a new one.")
    with pytest.raises(websocket.WebSocketBadStatusException, match="403"):
        Phone(f"{origin}/{token[::-1]}")


def test_another_sites_page_is_refused_and_a_tunnels_is_not(invite):
    _, live, _ = invite(tunnel="https://Table.example:443/")
    assert live.links[0].startswith("https://table.example/") and "https://table.example can reach" in live.reach
    own = f"http://{live.reach.rpartition(' ')[2][:-1]}/{live.links[0].rpartition('/')[2]}"
    with pytest.raises(websocket.WebSocketBadStatusException, match="403"):
        Phone(own, origin="https://other.example")
    assert Phone(own, origin="https://table.example").frame["you"] == "Seat 1"


def test_a_replaced_link_stops_working_at_once(invite):
    _, live, phones = invite()
    old, new = live.links[1], live.replace_link(1)
    with pytest.raises(CutOff, match="replaced"):
        phones[1].until(lambda _: False)
    assert fetch(old)[0] == 403 and Phone(new).frame["you"] == "Seat 2" and phones[0].choose() is None


def test_choosing_another_address_stops_listening_on_the_first(invite, monkeypatch):
    _, live, phones = invite()
    before, other = listening(), addresses.address_of(LOOPBACK)._replace(interface="another")
    monkeypatch.setattr(addresses, "address_of", lambda _: other)
    live.listen_on(LOOPBACK)
    with pytest.raises(CutOff, match="moved to another address"):
        phones[0].until(lambda _: False)
    assert len(listening() - before) == len(before - listening()) == 1 and Phone(live.links[0]).choose() is None


BAD_MESSAGES = {
    "{": "not a JSON object",
    "[1]": "not a JSON object",
    "[" * 10_000: "not a JSON object",
    b"\xff": "not a JSON object",
    '{"do": "undo"}': "A phone cannot do that",
    '{"do": ["choose"]}': "A phone cannot do that",
    '{"do": "set", "fields": {"seat": 1}}': "A phone cannot do that",
    '{"do": "choose", "index": 0}': '"choose" takes on and index',
    '{"do": "choose", "on": 1, "index": true}': "must be a whole number",
    '{"do": "choose", "on": 1, "index": 0}': "The table had moved on",
    '{"do": "tab", "tab": "Poke"}': "only the tabs Log and Rules",
    '{"do": "overlay", "overlay": "hands"}': "no such overlay",
    '{"do": "answer", "game": "", "question": "Mine?", "words": "", "number": 1}': "did not ask that",
    '{"do": "note", "game": "", "position": 0, "words": "", "number": 1}': "no longer at this table",
    json.dumps({"do": "name", "words": "n" * 41, "number": 1}): "The most is 40 letters",
}


def test_each_bad_message_is_refused_and_the_game_goes_on(invite):
    table, live, (first, second) = invite(TicTacToe())
    for text, refusal in BAD_MESSAGES.items():
        assert refusal in first.say(text)
    for index in (-1, 9):
        assert first.do("choose", on=first.frame["drawn"], index=index) == "That move is not on offer."
    assert second.do("choose", on=second.frame["drawn"], index=0) == "It is not your turn."
    watcher = Phone(live.watch_link)
    assert watcher.do("choose", on=watcher.frame["drawn"], index=0) == "A watcher's link only watches."
    with pytest.raises(CutOff, match="1009.*too big"):
        first.say("x" * 17_000)
    assert len(table.play.positions) == 1 and not live.status()["warnings"]
    first.connect()
    assert [first.choose(), second.choose()] == [None, None] and len(table.play.positions) == 3


def test_a_flood_cuts_off_that_link_alone(invite):
    _, _, (first, second) = invite(TicTacToe())
    second.socket.sock.sendall(websocket.ABNF.create_frame('{"do": "earlier"}', 1).format() * 3 * MOST_AT_ONCE)
    with pytest.raises(CutOff, match="too many messages"):
        second.until(lambda _: False)
    assert first.choose() is None


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"host": "my laptop"}, "not one address of this computer. Choose from"),
        ({"port": 70_000}, "65,535 at most"),
        ({"port": "80"}, "port must be a whole number"),
        ({"tunnel": "table.example/x"}, "the address that your tunnel gave you"),
    ],
)
def test_a_bad_address_is_explained(options, said):
    with pytest.raises(dk.SettingError, match=said):
        dk.Table(Vault()).invite(**{"host": LOOPBACK} | options)


def test_a_port_that_is_taken_is_named():
    with socket.create_server((LOOPBACK, 0)) as taken, pytest.raises(dk.SettingError, match="Choose another port"):
        dk.Table(Vault()).invite(LOOPBACK, taken.getsockname()[1])


def test_the_local_network_comes_first_and_no_vpn_or_public_address_before_loopback(monkeypatch):
    """The interfaces are made up, and nothing listens on them."""
    hosts = {"utun3": "10.8.0.2", "docker0": "172.17.0.1", "eth1": "8.8.8.8", "lo": LOOPBACK, "en0": "10.0.0.7"}
    hosts |= {"ts": "100.64.0.3", "unplugged": "192.168.0.9", "en5": "169.254.1.1"}
    own = {name: [SimpleNamespace(family=socket.AF_INET, address=host)] for name, host in hosts.items()}
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: own)
    monkeypatch.setattr(psutil, "net_if_stats", lambda: {"unplugged": SimpleNamespace(isup=False)})
    assert [each.interface for each in addresses.addresses()] == ["en0", "lo", "utun3", "docker0", "ts", "eth1"]
