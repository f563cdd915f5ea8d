"""A proof drawn in rows, premises above what uses them, no wider than the page however many steps it has."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations, pairwise
from statistics import fmean

import numpy as np
from rich.cells import cell_len
from scipy.cluster.hierarchy import DisjointSet
from scipy.optimize import isotonic_regression

from boundcheck.claims.graph import ProofGraph
from boundcheck.support.errors import printable

HEIGHT, ROW = 26, 62
_ROW_WIDTH = 820  # of its boxes; the lines that pass between them get the rest of the page
_LETTER, _PADDING, _GAP, _LANE, _MARGIN, _ARROW = 7.25, 34, 14, 9, 8, 5
_MAX_LABEL = 26
_SWEEPS = 12


@dataclass(eq=False)
class Node:
    """A step's box, or with no label a place where the lines from that step cross a row."""

    id: str
    row: int
    label: str = ""
    x: float = 0
    above: list["Node"] = field(default_factory=list, repr=False)
    below: list["Node"] = field(default_factory=list, repr=False)

    @property
    def width(self) -> float:
        return round(_PADDING + _LETTER * cell_len(self.label)) if self.label else 0

    @property
    def room(self) -> float:
        return self.width + _GAP if self.label else _LANE

    @property
    def top(self) -> float:
        return _MARGIN + self.row * ROW


@dataclass(frozen=True)
class Edge:
    premise: str
    user: str
    path: str


@dataclass(frozen=True)
class Drawing:
    width: int
    height: int
    boxes: Sequence[Node]
    edges: Sequence[Edge]


def panels(graph: ProofGraph) -> Iterator[tuple[str | None, Drawing]]:
    """The proof of each theorem, by its id, then each connected group of the steps that those leave out."""
    drawn: set[str] = set()
    marked = [name for name in graph.theorems if graph.steps[name].claim.theorem and graph.premises(name)]
    for name in marked:
        if not any(name in graph.proof(other)[:-1] for other in marked):
            drawn.update(graph.proof(name))
            yield name, draw({step: graph.premises(step) for step in graph.proof(name)})
    rest = [name for name in graph.order if name not in drawn and graph.premises(name)]
    connected = DisjointSet(step for name in rest for step in (name, *graph.premises(name)))
    for name in rest:
        for premise in graph.premises(name):
            connected.merge(name, premise)
    groups = [sorted(group, key=graph.order.__getitem__) for group in connected.subsets()]
    for steps in sorted(groups, key=lambda steps: graph.order[steps[-1]]):
        yield None, draw({name: graph.premises(name) if name in rest else [] for name in steps})


def draw(premises: Mapping[str, Sequence[str]]) -> Drawing:
    """Lay out steps that are given with their premises, and after them."""
    boxes = _boxes(premises)
    places = {(box.id, box.row): box for box in boxes.values()}
    routes = []
    for user, premise in [(name, each) for name in premises for each in premises[name]]:
        # The lines from one step share their way down, which keeps a much used lemma from filling the page.
        passed = range(boxes[premise].row, boxes[user].row)
        route = [*(places.setdefault((premise, row), Node(premise, row)) for row in passed), boxes[user]]
        for upper, lower in pairwise(route):
            if lower not in upper.below:
                upper.below.append(lower)
                lower.above.append(upper)
        routes.append(route)
    depth = 1 + max(box.row for box in boxes.values())
    width = _arrange([[node for node in places.values() if node.row == row] for row in range(depth)])
    edges = [Edge(route[0].id, route[-1].id, _path(route)) for route in routes]
    return Drawing(round(width), (depth - 1) * ROW + HEIGHT + 2 * _MARGIN, list(boxes.values()), edges)


def _boxes(premises: Mapping[str, Sequence[str]]) -> dict[str, Node]:
    """Each step goes in the lowest row that is above all its users and still has room."""
    boxes: dict[str, Node] = {}
    floors, filled = dict.fromkeys(premises, 0), dict[int, float]()
    for name in reversed(list(premises)):
        box = Node(name, floors[name], _label(printable(name)))
        while filled.get(box.row, 0) + box.room > _ROW_WIDTH:
            box.row += 1
        filled[box.row] = filled.get(box.row, 0) + box.room
        floors.update((premise, max(floors[premise], box.row + 1)) for premise in premises[name])
        boxes[name] = box
    for box in boxes.values():
        box.row = max(filled) - box.row
    return {name: boxes[name] for name in premises}


def _label(name: str) -> str:
    return name if len(name) <= _MAX_LABEL else f"{name[: _MAX_LABEL - 9]}…{name[-8:]}"


def _arrange(rows: list[list[Node]]) -> float:
    """Move each node towards its neighbours, down the rows and up again, and keep the clearest outcome."""
    width = max(sum(node.room for node in row) for row in rows) + 2 * _MARGIN
    width = max(width, min(1.25 * width, _ROW_WIDTH))
    for row in rows:
        _place(row, dict.fromkeys(row, width / 2), width)
    outcomes = []
    for sweep in range(_SWEEPS):
        for row in rows if sweep % 2 else reversed(rows):
            sides = {n: (n.above if sweep % 2 else n.below) or n.above + n.below for n in row}
            _place(row, {node: fmean(other.x for other in sides[node] or [node]) for node in row}, width)
        outcomes.append((_clutter(rows), {node: node.x for row in rows for node in row}))
    for node, x in min(outcomes, key=lambda outcome: outcome[0])[1].items():
        node.x = round(x)
    return width


def _place(row: list[Node], wanted: Mapping[Node, float], width: float) -> None:
    """The positions nearest to those wanted at which nothing overlaps.

    Nodes do not overlap just if their shifts from a row packed to the left do not decrease.
    """
    row.sort(key=wanted.__getitem__)
    rooms = np.array([node.room for node in row])
    packed = rooms.cumsum() - rooms / 2
    shifts = isotonic_regression(np.array([wanted[node] for node in row]) - packed).x
    for node, x in zip(row, packed + shifts.clip(_MARGIN, width - _MARGIN - rooms.sum()), strict=True):
        node.x = float(x)


def _clutter(rows: list[list[Node]]) -> float:
    """Crossings, and sideways travel at a page's width for each three of them."""
    gaps = [[(node.x, lower.x) for node in row for lower in node.below] for row in rows]
    crossings = sum((a - c) * (b - d) < 0 for lines in gaps for (a, b), (c, d) in combinations(lines[:80], 2))
    return crossings + 3 * sum(abs(a - b) for lines in gaps for a, b in lines) / _ROW_WIDTH


def _path(route: Sequence[Node]) -> str:
    path = f"M{route[0].x:g} {route[0].top + HEIGHT:g}"
    for upper, lower in pairwise(route):
        x, top, straight = lower.x, lower.top, HEIGHT
        middle = top - (ROW - HEIGHT) / 2
        if lower.label:  # lines arrive spread along the box, in the order of where they come from
            arrivals = sorted(lower.above, key=lambda node: node.x)
            spacing = min(12, (lower.width - 14) / len(arrivals))
            x += round((arrivals.index(upper) - (len(arrivals) - 1) / 2) * spacing)
            top, straight = top - _ARROW, 1
        path += f"C{upper.x:g} {middle:g} {x:g} {middle:g} {x:g} {top:g}v{straight}"
    return path
