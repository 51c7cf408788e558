"""Prose whose figures are computed."""

import inspect

from IPython.display import Markdown, display


def say(text: str) -> None:
    """Shows Markdown, so that an f-string can put a result into a sentence.

    `text` may be indented.
    """
    display(Markdown(inspect.cleandoc(text)))
