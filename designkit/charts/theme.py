"""The dark theme, for a figure that JupyterLab or VS Code draws without our widgets."""

import os
from typing import Any

from plotly.graph_objects import Figure

from designkit.charts.style import DARK
from designkit.draw.palette import CARD


def _rgb(colour: str) -> str:
    return f"rgb{tuple(int(colour[at : at + 2], 16) for at in (1, 3, 5))}"


def stylesheet() -> str:
    """plotly writes its colours into each element, so ours are known by their paper and swapped one by one."""
    ours = f':is([data-jp-theme-light="false"], .vscode-dark) .svg-container:has(> [style*="background: {_rgb(CARD)}"])'
    swaps = [
        f'{ours} [style*="{part}: {written}"] {{ {part}: {dark} !important; }}'
        for light, dark in DARK.items()
        for part in ("background", "fill", "stroke")
        for written in (_rgb(light), light)
    ]
    return f"<style>{''.join(swaps)}</style>"


class HouseFigure(Figure):
    def _ipython_display_(self) -> Any:
        from IPython.display import display

        if "DESIGNKIT_SHARING" not in os.environ:
            display({"text/html": stylesheet(), "text/plain": ""}, raw=True)
        return super()._ipython_display_()
