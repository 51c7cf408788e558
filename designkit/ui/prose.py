"""Prose whose figures are computed."""

import inspect
import re

from IPython.display import Markdown, display

_DOLLAR = re.compile(r"(`+[^`]+`+|\\\$|\$\$.+?\$\$|\$[^\s$](?:[^$\n]*[^\s$])?\$(?!\d))|\$", re.DOTALL)
"""Code and formulas, told from prices by Pandoc's rule: a formula has no space just inside it, and no digit just after."""


def say(text: str) -> None:
    """Shows Markdown, so that an f-string can put a result into a sentence.

    `text` may be indented.
    """
    display(Markdown(_DOLLAR.sub(lambda found: found[1] or "<span>&#36;</span>", inspect.cleandoc(text))))
