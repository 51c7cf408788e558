"""Phones at a live table, on loopback: bare WebSockets, and real pages."""

import contextlib
import http.client
import json
import socket
import time
from urllib.parse import urlsplit

import websocket

LOOPBACK, PATIENCE = "127.0.0.1", 30
PHONE = {"viewport": {"width": 390, "height": 760}, "has_touch": True, "is_mobile": True, "device_scale_factor": 1}


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.005)
    return found


def fetch(address):
    parts = urlsplit(address)
    assert parts.hostname == LOOPBACK
    with contextlib.closing(http.client.HTTPConnection(parts.netloc, timeout=PATIENCE)) as connection:
        connection.request("GET", parts.path or "/")
        response = connection.getresponse()
        return response.status, response.read()


class CutOff(Exception):
    """Its arguments are the code and the reason."""


class Phone:
    """`heard` has the text of every message, and `frame` the table as it now stands."""

    def __init__(self, link, origin=None):
        self.link, self.origin, self.heard = link, origin, []
        self.connect()

    def connect(self):
        parts, self.frame = urlsplit(self.link), {}
        assert parts.hostname == LOOPBACK
        line = socket.create_connection((LOOPBACK, parts.port), PATIENCE)
        line.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.socket = websocket.create_connection(
            f"ws://{parts.netloc}{parts.path}/socket",
            PATIENCE,
            socket=line,
            origin=self.origin,
            skip_utf8_validation=True,
        )
        return self.until(lambda frame: frame)

    def drop(self):
        """With no goodbye, as when a phone leaves the network."""
        self.socket.shutdown()

    def hear(self):
        kind, data = self.socket.recv_data()
        if kind == websocket.ABNF.OPCODE_CLOSE:
            raise CutOff(int.from_bytes(data[:2]), data[2:].decode())
        self.heard.append(data.decode())
        message = json.loads(data)
        self.frame |= message.get("frame", {})
        return message

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition(self.frame):
            assert time.monotonic() < deadline, {**self.frame, "board": ""}
            self.hear()
        return self.frame

    def say(self, text):
        """The error, if it is refused."""
        self.socket.send(text, websocket.ABNF.OPCODE_BINARY if isinstance(text, bytes) else websocket.ABNF.OPCODE_TEXT)
        while "reply" not in (message := self.hear()):
            pass
        return message["reply"].get("error")

    def do(self, action, **arguments):
        return self.say(json.dumps({"do": action, **arguments}))

    def look(self):
        """The frame, once the table has dealt with all that came before."""
        assert self.do("tab", tab=self.frame["tab"]) is None
        return self.frame

    def choose(self, move=0):
        """By its place or its label."""
        frame = self.until(lambda frame: frame["moves"])
        return self.do("choose", on=frame["drawn"], index=move if isinstance(move, int) else frame["moves"].index(move))

    def write(self, action, words, **about):
        return self.do(action, words=words, number=1, **about)

    def note(self, words):
        return self.write("note", words, game=self.look()["playtest"]["game"], position=self.frame["position"])


@contextlib.contextmanager
def phone_page(browser, link, dark=False):
    """A request for anything but the link, or an error in a script, fails the test. `page.heard` has every message."""
    assert urlsplit(link).hostname == LOOPBACK
    with browser.new_context(**PHONE, color_scheme="dark" if dark else "light") as context:
        page, trouble = context.new_page(), []
        page.heard = []
        page.set_default_timeout(PATIENCE * 1000)
        page.on("request", lambda request: request.url.startswith((link, "data:")) or trouble.append(request.url))
        page.on("pageerror", lambda error: trouble.append(error))
        page.on("websocket", lambda line: line.on("framereceived", lambda text: page.heard.append(text)))
        page.goto(link)
        page.wait_for_selector(".dk-board svg")
        yield page
        assert not trouble


def play_out(phones):
    """Each makes its first move whenever it has one."""

    def is_over():
        for phone in phones:
            if phone.look()["moves"]:
                assert phone.choose() is None
        return all(phone.frame["prompt"].startswith("The game is over.") for phone in phones) or time.sleep(0.03)

    until(is_over)
