"""Runs a notebook in a fresh kernel, and puts plain data where its widgets were."""

import atexit
import json
import os
import re
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from typing import Any

import nbclient
import nbformat
from jupyter_client.kernelspec import find_kernel_specs
from nbclient.exceptions import CellExecutionError, DeadKernelError

from designkit.base.cautions import caution
from designkit.base.errors import FileError, NotebookError
from designkit.base.files import MOST_MEGABYTES, SHARING, decode, read_bytes
from designkit.web.document import PARTS, PLOTLY, TOLD, WIDGET
from designkit.web.notebook_cells import is_removed


def read_notebook(path: Path) -> Any:
    text = decode(read_bytes(path, MOST_MEGABYTES), str(path))
    try:
        json.loads(text)
    except json.JSONDecodeError as error:
        raise FileError(f"{path} is not a whole notebook: it stops being JSON at line {error.lineno}.") from None
    except RecursionError:
        raise FileError(f"{path} is nested too deeply to be a notebook.") from None
    try:
        notebook = nbformat.reads(text, 4)
        for cell in notebook.cells:
            if cell.cell_type == "code":
                cell.update(source=str(cell.source), outputs=[], execution_count=None)
    except Exception as error:  # nbformat raises whatever it trips over
        raise FileError(f"{path} is not a notebook that can be read: {error!s:.200}") from None
    notebook.metadata.pop("widgets", None)
    return notebook


def _failure(path: Path, notebook: Any, number: int, reason: str) -> NotebookError:
    if not 1 <= number <= len(notebook.cells):
        return NotebookError(f"{path} cannot be shared: its kernel could not run designkit. {reason}")
    first = next((line for line in notebook.cells[number - 1].source.splitlines() if line.strip()), "")
    return NotebookError(f"Cell {number} of {path} failed, so nothing was written. It begins: {first:.80}\n{reason}")


def _is_run(cell: Any) -> bool:
    return (
        cell.cell_type == "code" and bool(cell.source.strip()) and "skip-execution" not in cell.metadata.get("tags", ())
    )


def _unpacked(output: Any, widgets: list[Any], told: list[str]) -> Iterator[Any]:
    """With a widget's parts in its place, and what an Output widget holds as outputs of their own."""
    data = output.get("data", {})
    if TOLD in data:
        told.append(data[TOLD]["words"])
        return
    if WIDGET not in data and PLOTLY not in data:
        yield from [output] * (output.get("data") != {})
        return
    for kind, content in widgets[data[WIDGET]] if WIDGET in data else [("figure", data[PLOTLY])]:
        if kind == "told":
            told.append(content)
        elif kind == "output":
            yield from _unpacked(nbformat.from_dict(content), widgets, told)
        else:
            yield nbformat.v4.new_output("display_data", {PARTS: [[kind, content]]})


def _execute(client: Any) -> None:
    """On a thread, since on the main one nbclient takes over Ctrl-C, and then trips over its own tidying up."""
    with ThreadPoolExecutor(1) as thread:
        running = thread.submit(client.execute, env=os.environ | {SHARING: "1"})
        try:
            while not wait([running], 0.2).done:  # Windows does not interrupt a wait that has no end.
                pass
        finally:
            while not running.done():
                if kernel := getattr(getattr(client.km, "provisioner", None), "process", None):
                    kernel.kill()
                wait([running], 0.1)
            atexit.unregister(client._cleanup_kernel)  # A kernel that dies as it starts leaves this, which then fails.
    running.result()


def run_notebook(path: Path, live: bool, play: bool = False) -> Any:
    """Afterwards, a widget's or a plotly figure's output has its parts under PARTS."""
    notebook, reached = read_notebook(path), [0]
    ids = [cell.get("id", "") for cell in notebook.cells if _is_run(cell)]
    first, last = (
        nbformat.v4.new_code_cell(f"__import__('importlib').import_module('designkit.ui.widget_parts').{call}")
        for call in (f"begin({path.name!r}, {ids!r})", f"finish({live}, {play})")
    )
    kernel = notebook.metadata.get("kernelspec", {}).get("name")
    client = nbclient.NotebookClient(
        nbformat.NotebookNode(notebook, cells=[first, *notebook.cells, last], metadata=nbformat.NotebookNode()),
        kernel_name=kernel if kernel in find_kernel_specs() else "python3",
        resources={"metadata": {"path": path.resolve().parent}},
        timeout=None,
        record_timing=False,
        coalesce_streams=True,
        on_cell_execute=lambda cell, cell_index: reached.append(cell_index),
        extra_arguments=["--log-level=ERROR"],
    )
    try:
        _execute(client)
    except CellExecutionError as error:
        raise _failure(
            path, notebook, reached[-1], re.sub(r"\x1b\[[\d;]*m", "", f"{error.ename}: {error.evalue}")
        ) from None
    except DeadKernelError:
        raise _failure(path, notebook, reached[-1], "Python stopped without a word, perhaps out of memory.") from None
    notebook.cells = client.nb.cells[1:-1]
    widgets = [output.data[PARTS] for output in client.nb.cells[-1].outputs if PARTS in output.get("data", {})]
    for number, cell in enumerate(notebook.cells, 1):
        if cell.get("execution_count"):
            cell.execution_count -= 1
        told: list[str] = []
        if "outputs" in cell:
            shown = [
                output
                for output in cell.outputs
                if not is_removed(cell, "output") and not is_removed(cell, output.get("name", "output"))
            ]
            cell.outputs = [each for output in shown for each in _unpacked(output, widgets, told)]
        for output in cell.get("outputs", ()):
            if output.get("execution_count"):
                output.execution_count -= 1
            for reason in (reason for kind, reason in output.get("data", {}).get(PARTS, ()) if kind == "failure"):
                raise _failure(path, notebook, number, reason)
        for words in dict.fromkeys(told):
            caution(f"Cell {number}: {words}")
    return notebook


def parts_in(notebook: Any) -> list[Any]:
    outputs = (output for cell in notebook.cells for output in cell.get("outputs", ()))
    return [part for output in outputs for part in output.get("data", {}).get(PARTS, ())]
