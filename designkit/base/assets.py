"""Finds the files that ship with designkit, whether it runs from a checkout or a wheel."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent.parent
INSTALLED = (_PACKAGE / "_assets").is_dir()


def asset(*parts: str) -> Path:
    """A path under widgets/, data/ or notebooks/, or the guide in docs/."""
    return (_PACKAGE / "_assets" if INSTALLED else _PACKAGE.parent).joinpath(*parts)
