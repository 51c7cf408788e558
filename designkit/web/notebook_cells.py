"""The notebook that goes: a new one, of only those parts of each cell that a reader is meant to see."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import nbformat
from nbformat import v4

from designkit.base.folders import without_folders
from designkit.base.words import counted, listed

_CODE_OR_COMMENT = re.compile(
    r"(?P<code>^ {0,3}(?P<fence>`{3,}|~{3,})[^`\n]*\n.*?^ {0,3}(?P=fence)|(?P<ticks>`+)[^`\n]+(?P=ticks))"
    r"|<!--.*?(?:-->|\Z)",
    re.DOTALL | re.MULTILINE,
)
_COMMENT = re.compile(r"<!--.*?-->", re.DOTALL)
_LINK_TARGET = re.compile(
    r"""^ {0,3}(\[[^\]\n]+\]):[ \t]*\S+(?:[ \t]+(?:\([^)]*\)|"[^"]*"|'[^']*'|.*))?\n?""", re.MULTILINE
)
"""One that no link uses is Markdown's other way to write a comment, as in `[//]: # (a note)`."""
_TAGS_THAT_RUN = ("skip-execution", "raises-exception")


def is_removed(cell: Any, part: str) -> bool:
    """`part` is "input", "output", "stdout", "stderr" or "cell". The tags are Jupyter Book's, in any usual spelling."""
    tags = {re.sub(r"[\W_]|s$", "", str(tag).casefold()) for tag in cell.metadata.get("tags", ())}
    return bool({"removecell", f"remove{part}"} & tags)


def without_comments(markdown: str) -> str:
    text = _CODE_OR_COMMENT.sub(lambda found: found["code"] or "", markdown)
    prose = _LINK_TARGET.sub("", text).casefold()
    return _LINK_TARGET.sub(lambda found: found[0] * (found[1].casefold() in prose), text)


def _output(output: Any, folder: Path) -> Any:
    if output.output_type == "stream":
        return v4.new_output("stream", name=output.name, text=without_folders(output.text, [folder]))
    if output.output_type == "error":  # Its traceback quotes code, and names files.
        words = without_folders(output.evalue, [folder])
        return v4.new_output("error", ename=output.ename, evalue=words, traceback=[f"{output.ename}: {words}"])
    uncommented = {"text/markdown": without_comments, "text/html": lambda html: _COMMENT.sub("", html)}
    data = {
        kind: content if kind in ("image/png", "image/jpeg", "image/gif") else without_folders(content, [folder])
        for kind, whole in output.data.items()
        for content in [uncommented[kind](whole) if kind in uncommented else whole]
    }
    sizes = {kind: size for kind, size in output.get("metadata", {}).items() if kind.startswith("image/")}
    count = {"execution_count": output.execution_count} if output.output_type == "execute_result" else {}
    return nbformat.from_dict({"output_type": output.output_type, "data": data, "metadata": sizes} | count)


def _cells(notebook: Any, folder: Path) -> Iterator[Any]:
    for cell in notebook.cells:
        source = "" if is_removed(cell, "input") else cell.source
        if cell.cell_type == "code":
            outputs = [_output(output, folder) for output in cell.outputs]
            new = v4.new_code_cell(without_folders(source, [folder]), execution_count=cell.execution_count)
            new.outputs = outputs
        elif cell.cell_type == "markdown":
            new = v4.new_markdown_cell(without_comments(source))
            shown = {
                name: picture
                for name, picture in cell.get("attachments", {}).items()
                if f"attachment:{name}" in unquote(new.source) or f"attachment:{name}" in new.source
            }
            new.update({"attachments": shown} if shown else {})
        else:
            new = v4.new_raw_cell(without_folders(source, [folder]))
        if tags := [tag for tag in cell.metadata.get("tags", ()) if tag in _TAGS_THAT_RUN]:
            new.metadata["tags"] = tags
        if cell.metadata.get("jupyter", {}).get("source_hidden"):
            new.metadata["jupyter"] = {"source_hidden": True}
        new.id = cell.get("id", new.id)
        if new.source.strip() or new.get("outputs"):
            yield new


def outgoing_notebook(notebook: Any, folder: Path) -> Any:
    """Of one that has been run in `folder`. Markdown keeps its paths, until the pictures that it names are taken in."""
    kernel = {"display_name": "Python 3", "language": "python", "name": "python3"}
    new = v4.new_notebook(metadata={"kernelspec": kernel, "language_info": {"name": "python"}})
    new.cells = list(_cells(notebook, folder))
    return new


def refreshed(notebook: Any, folder: Path) -> Any:
    """For a notebook that is written over itself, and so must lose nothing that was typed."""
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = [_output(output, folder) for output in cell.outputs]
    return notebook


def account_of(notebook: Any) -> str:
    """What goes and what does not, for the sender."""
    numbered = [(number, cell) for number, cell in enumerate(notebook.cells, 1) if cell.source.strip()]
    kept = [(number, cell) for number, cell in numbered if not is_removed(cell, "cell")]
    parts = {
        "": [number for number, cell in numbered if is_removed(cell, "cell")],
        "the input of ": [number for number, cell in kept if is_removed(cell, "input")],
        "the output of ": [number for number, cell in kept if is_removed(cell, "output")],
        "the comments in ": [
            number
            for number, cell in kept
            if cell.cell_type == "markdown" and without_comments(cell.source) != cell.source
        ],
    }
    left = [f"{part}cell{'s' * (len(numbers) > 1)} {listed(numbers)}" for part, numbers in parts.items() if numbers]
    return f"It holds {counted(len(kept), 'cell')}, code included." + f" Left out: {'; '.join(left)}." * bool(left)
