"""What our widgets share: their browser half, one copy of plotly a page, and errors that show."""

import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import anywidget
import ipywidgets
import traitlets

from designkit.base.errors import explain
from designkit.base.files import SHARING
from designkit.web.sources import module_text as module_text
from designkit.web.sources import plotly_source
from designkit.web.sources import stylesheet as stylesheet

REPLACE = "“Replace a file of that name”"
"""The tick that does what `overwrite=True` does in code."""


def cell_being_run() -> str | None:
    """Its id, which outlives a restart; None outside a notebook, and in one that is being run for sharing."""
    kernel = getattr(sys.modules["IPython"].get_ipython(), "kernel", None)
    if kernel is None or SHARING in os.environ:
        return None
    return str(kernel.get_parent().get("metadata", {}).get("cellId", "any"))


class Panel(anywidget.AnyWidget):
    """Draws `frame` in the browser, which answers {"do": name, ...} to call `on_<name>`."""

    frame = traitlets.Dict().tag(sync=True)
    error = traitlets.Unicode().tag(sync=True)
    _plotly = traitlets.Bytes().tag(sync=True)
    _has_sent_plotly = False

    def __init__(self) -> None:
        super().__init__()
        # JupyterLab may serve a click on one thread while a cell runs on another.
        self.lock = threading.RLock()
        self.on_msg(lambda _, message, _buffers: self.receive(message))

    def bring_plotly(self) -> None:
        """Once a kernel, unasked, since a request would wait behind every cell of Run All. It is dropped when it has arrived."""
        if not Panel._has_sent_plotly and cell_being_run():
            Panel._has_sent_plotly, self._plotly = True, plotly_source()

    def answer_peek(self, scene: Any, message: dict[str, Any]) -> None:
        with self.lock:
            try:
                words, picture = scene.peek(message["value"]) if scene else ("", "")
            except (Exception, SystemExit) as error:
                words, picture = explain(error), ""
        self.send({"peeked": message["asked"], "words": words, "picture": str(picture)})

    def receive(self, message: dict[str, Any]) -> None:
        arguments = dict(message)
        action = arguments.pop("do", None)
        if action == "plotly":
            self.send({"plotly": True}, [plotly_source()])
        elif action == "has_plotly":
            self._plotly = b""
        elif action == "ping":
            self.send({"alive": True})
        elif action:
            with self.lock, self.hold_sync(), self.showing_errors():
                self.act(action, arguments)

    def act(self, action: str, arguments: dict[str, Any]) -> None:
        self.error = ""
        getattr(self, f"on_{action}")(**arguments)

    @contextmanager
    def showing_errors(self) -> Iterator[None]:
        try:
            yield
        except (Exception, SystemExit) as error:
            self.error = explain(error)


def close_within(widget: Any) -> None:
    """ipywidgets holds every widget until it is closed, and a box does not close what is in it."""
    waiting, seen = [widget], {id(widget)}
    while waiting:
        holder = waiting.pop()
        held = [*vars(holder).values(), *holder._trait_values.values()]
        for value in held:
            many = value.values() if isinstance(value, dict) else value if isinstance(value, list | tuple) else [value]
            found = [each for each in many if isinstance(each, ipywidgets.Widget) and id(each) not in seen]
            seen.update(map(id, found))
            waiting += found
        if holder is not widget:
            holder.close()
