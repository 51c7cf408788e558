"""Charts as plain data, so that a game or a result can offer one without knowing how it is drawn."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple


@dataclass
class Series:
    """One set of bars, dots or points. `games` has, for each, the number of a real game behind it."""

    name: str
    x: Sequence[Any]
    y: Sequence[float]
    low: Sequence[float] | None = None
    high: Sequence[float] | None = None
    games: Sequence[int | None] | None = None
    colour: str | Sequence[str] | None = None
    notes: Sequence[str] | None = None
    side: str = ""
    """Which of several runs the games belong to."""
    sides: Sequence[str] | None = None
    """The same, point by point."""
    marks: bool = False
    """In a chart of lines: rings, with no line through them."""
    labels: Sequence[str] | None = None
    """In a chart of dots: a name to write beside each."""


@dataclass
class Chart:
    title: str
    """The finding, as a sentence."""
    subtitle: str = ""
    """How many games, and which bots."""


@dataclass
class Plot(Chart):
    """Values against a scale or categories. "rows" and "ranges" lie on their side, as bars and as dots."""

    kind: Literal["bars", "histogram", "lines", "dots", "rows", "ranges"] = "bars"
    series: Sequence[Series] = ()
    x_title: str = ""
    y_title: str = ""
    percent: bool = False
    reference: tuple[float, str] | None = None
    """A value to mark with a line, and what to call it."""
    band: tuple[float, float, str] | None = None
    """A range of values to shade, and what to call it."""


@dataclass
class Heat(Chart):
    values: Sequence[Sequence[float | None]] = ()
    columns: Sequence[Any] = ()
    rows: Sequence[Any] = ()
    x_title: str = ""
    y_title: str = ""
    percent: bool = False
    games: Sequence[Sequence[int | None]] | None = None
    sides: Sequence[Sequence[str]] | None = None


@dataclass
class Link:
    start: Any
    end: Any
    weight: float = 1
    colour: str | None = None
    note: str = ""
    kind: str = ""
    """Links of one kind share an entry in the legend."""
    game: int | None = None
    dashed: bool = False
    bend: float = 0
    arrow: bool = False
    amount: float | None = None
    """What its width stands for, from which a comparison draws the difference."""
    side: str = ""
    """Which of several runs its game belongs to."""


@dataclass
class Flow(Chart):
    """Amounts that flow from stage to stage."""

    links: Sequence[Link] = ()
    colours: dict[str, str] = field(default_factory=dict)


@dataclass
class Node:
    key: Any
    x: float
    y: float
    size: float = 8
    colour: str | None = None
    label: str = ""
    note: str = ""
    kind: str = ""
    shape: str = "circle"
    game: int | None = None
    side: str = "top center"
    """Where the label stands."""
    opens: Any = None
    """JSON data that a click hands to whoever shows the chart."""
    amount: float | None = None
    """What its size stands for."""


@dataclass
class Network(Chart):
    """A graph with its layout; y grows downwards. A link's weight is its width in pixels."""

    nodes: Sequence[Node] = ()
    links: Sequence[Link] = ()
    to_scale: bool = True
    height: int = 560


class Control(NamedTuple):
    """A row of buttons or a menu, whose choice goes to a scene's `on_<name>`. With no options, it is one button."""

    name: str
    label: str
    options: Sequence[tuple[Any, str]] = ()
    chosen: Any = None
    is_a_menu: bool = False


@dataclass
class Drawing(Chart):
    """A picture from `designkit.draw.picture`."""

    svg: str = ""
    frames: Sequence[tuple[str, str]] = ()
    """For a player to run through: the name of each, and what is then drawn over the picture."""
    controls: Sequence[Control] = ()
    is_a_diagram: bool = False
    """A diagram keeps its size, scrolls, and follows the theme. Any other is fitted, and brings its own paper."""
    scene: Any = field(default=None, compare=False, repr=False)
    """What answers clicks on it."""
