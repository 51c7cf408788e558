"""Formulas as MathML, which a browser shows with no script."""

from html import escape

from latex2mathml.converter import convert
from nbconvert.filters.markdown_mistune import IPythonRenderer


def formula(latex: str, display: str = "block") -> str:
    """One that cannot be read shows as it was typed."""
    try:
        return convert(latex.strip().strip("$"), display=display)
    except Exception:  # latex2mathml's errors have no common base.
        return f"<code>{escape(latex)}</code>"


class Prose(IPythonRenderer):
    def inline_math(self, body: str) -> str:
        return formula(body, "inline")

    def block_math(self, body: str) -> str:
        return formula(body)

    def latex_environment(self, name: str, body: str) -> str:
        return formula(body if name.startswith("equation") else f"\\begin{{{name}}}{body}\\end{{{name}}}")
