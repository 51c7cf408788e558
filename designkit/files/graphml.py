"""Any of our networkx graphs as GraphML, which holds only numbers, flags and text."""

import io
from collections.abc import Mapping
from numbers import Integral, Real
from pathlib import Path
from typing import Any

import networkx as nx

from designkit.base.files import PathLike, require_ending, write_atomically
from designkit.base.words import plain
from designkit.draw.svg import xml_safe
from designkit.rules.state import State


def _simple(value: Any) -> Any:
    if isinstance(value, bool):
        return value
    return (
        int(value)
        if isinstance(value, Integral)
        else float(value)
        if isinstance(value, Real)
        else xml_safe(plain(value))
    )


def _attributes(facts: Mapping[str, Any]) -> dict[str, Any]:
    """A position's fields become attributes of their own."""
    flat: dict[str, Any] = {}
    for name, value in facts.items():
        flat |= (
            {f"{name}.{field}": part for field, part in vars(value).items()}
            if isinstance(value, State)
            else {name: value}
        )
    return {xml_safe(name): _simple(value) for name, value in flat.items() if value is not None}


def save_graph(graph: Any, path: PathLike, overwrite: bool) -> Path:
    require_ending(path, "A graph", ".graphml", ".xml")
    kinds = (nx.MultiGraph, nx.MultiDiGraph) if graph.is_multigraph() else (nx.Graph, nx.DiGraph)
    simple = kinds[graph.is_directed()](**_attributes(graph.graph))
    simple.add_nodes_from((xml_safe(node), _attributes(facts)) for node, facts in graph.nodes(data=True))
    simple.add_edges_from((xml_safe(a), xml_safe(b), _attributes(facts)) for a, b, facts in graph.edges(data=True))
    content = io.BytesIO()
    nx.write_graphml(simple, content, infer_numeric_types=True)
    return write_atomically(path, content.getvalue(), overwrite)
