"""The literal meaning of a tree: loops are run, recurrences are unrolled, and every outcome is counted."""

from __future__ import annotations

import math
import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from functools import lru_cache
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from tests.generated.arithmetic import Listed, Undefined, Unknown, counted, extent, integer, require, trusted
from tests.generated.trees import Case, Node

_STEPS = 20_000  # at one point
_ALL_POINTS, _SOME_POINTS = 100, 12
_MISSING = object()  # an argument or a draw that is undefined


@dataclass
class _Work:
    steps_left: int
    means: dict = field(default_factory=dict)


class Place(NamedTuple):
    """The values of all that a tree may mention."""

    point: dict[str, Any]
    work: _Work
    local: dict[str, Any]
    draws: dict[str, Any]
    members: dict  # of recurrences, under these draws

    @classmethod
    def at(cls, point: dict[str, Any], steps: int = _STEPS) -> Place:
        return cls(point, _Work(steps), {}, {}, {})

    def __call__(self, node: Node) -> Any:
        self.work.steps_left -= 1
        if self.work.steps_left < 0:
            raise Unknown
        return trusted(node.form.meaning(self, *node.parts))

    def seeing(self, local: dict[str, Any]) -> Place:
        return Place(self.point, self.work, local, self.draws, self.members)


def present(value: Any) -> Any:
    require(value is not _MISSING)
    return value


def position(place: Place, sequence: Any, index: Node) -> Any:
    """Only a literal negative index counts from the end."""
    value = place(index)
    is_literal = index.form.name == "-a" and index.parts[0].form.name == "literal"
    return extent(sequence)[1] + value if is_literal and value < 0 else value


def each(place: Place, body: Node, name: str, over: Node, guard: Node | None = None) -> Iterator[Any]:
    """Lazily, so that `all` and `any` stop as soon as they can."""
    for value in place(over):
        inner = place.seeing(place.local | {name: value})
        if guard is None or inner(guard):
            yield inner(body)


def call(place: Place, function: Node, *arguments: Node) -> Any:
    """Arguments are passed by value, so no mean in the body can average them."""
    _, names, body = function.parts
    values = [_or_missing(place, argument) for argument in arguments]
    result = place.seeing(dict(zip(names.split(", "), values, strict=True)))(body)
    if any(value is _MISSING for value in values):
        raise Unknown  # the docs do not say whether an argument that is never read must be defined
    return result


def _or_missing(place: Place, node: Node) -> Any:
    try:
        return place(node)
    except Undefined:
        return _MISSING


@lru_cache(maxsize=4096)
def draws_in(node: Node) -> tuple[Node, ...]:
    """The random variables that are written in a tree and in its definitions, outside any mean."""
    if node.form.name == "random":
        return (node,)
    if node.form.name in ("E", "P"):
        return ()
    return tuple(dict.fromkeys(draw for child in node.children for draw in draws_in(child)))


def mean(place: Place, body: Node) -> Any:
    key = body, tuple((name, _hashable(value)) for name, value in place.local.items())
    if key not in place.work.means:
        place.work.means[key] = _averaged(place, body)
    return place.work.means[key]


def _hashable(value: Any) -> Any:
    return tuple(value.flat) if isinstance(value, np.ndarray) else value


def _averaged(place: Place, body: Node) -> Any:
    families = [place.local[node.parts[0]] for node in body.nodes if _is_own_member(place, node)]
    draws = dict.fromkeys(draw for part in (body, *families) for draw in draws_in(part))
    laws = {draw.parts[0]: _or_missing(place, draw.parts[1]) for draw in draws}
    total = 0
    for outcome in product(*([(law, 1)] if law is _MISSING else law for law in laws.values())):
        if chance := math.prod(chance for _, chance in outcome):
            drawn = {name: value for name, (value, _) in zip(laws, outcome, strict=True)}
            total = total + chance * place._replace(draws=drawn, members={})(body)
    if any(law is _MISSING for law in laws.values()):
        raise Unknown  # nor whether a law that is never drawn from must be
    return total


def _is_own_member(place: Place, node: Node) -> bool:
    return node.form.name == "previous" and node.parts[0] in place.local


def indices(place: Place, family: Node) -> Listed:
    _, _, _, start, length, _ = family.parts
    return counted(start, start + place(length) + 1)


def member(place: Place, family: Node, index: Any) -> Any:
    name, first, step, _, _, direction = family.parts
    if (name, index) not in place.members:
        order = indices(place, family).entries[::direction]
        require(integer(index) in order)
        inner = place.seeing({name: family, "t": int(index) - direction})
        place.members[name, index] = inner(first if index == order[0] else step)
    return place.members[name, index]


class Domain(NamedTuple):
    members: list  # all of them, or else a grid
    is_listed: bool
    read: Callable[[Any], Any]  # a number or nested lists as a member, or None if it is not one


class Outcome(StrEnum):
    TRUE = "true"
    FALSE = "false"
    UNDEFINED = "undefined"
    EXCLUDED = "not admissible"
    UNKNOWN = "unknown"


def outcome(case: Case, point: dict[str, Any], steps: int = _STEPS) -> Outcome:
    place = Place.at(point, steps)
    try:
        if not all(map(place, case.assume)):
            return Outcome.EXCLUDED
        return Outcome.TRUE if place(case.show) else Outcome.FALSE
    except Undefined:
        return Outcome.UNDEFINED
    except (Unknown, OverflowError):
        return Outcome.UNKNOWN


def outcome_of_witness(case: Case, witness: dict[str, Any]) -> Outcome:
    point: dict[str, Any] = {}
    for node in (*case.having("constant"), *case.having("variable")):
        name, domain = node.parts
        try:
            point[name] = Place.at(point)(domain).read(witness[name])
        except Unknown:
            return Outcome.UNKNOWN
        if point[name] is None:
            return Outcome.EXCLUDED
    return outcome(case, point)


def points(variables: list[Node], fixed: dict[str, Any]) -> tuple[list[dict[str, Any]], bool]:
    """Values for variables that are in order of dependence, and whether those are all that there are."""
    found, is_all = [fixed], True
    for variable in variables:
        name, domain = variable.parts
        domains = [(point, Place.at(point)(domain)) for point in found]
        found = [point | {name: value} for point, each in domains for value in each.members]
        is_all = is_all and len(found) <= _ALL_POINTS and all(each.is_listed for _, each in domains)
        if not is_all and len(found) > _SOME_POINTS:
            found = [found[0], *random.Random(0).sample(found[1:-1], _SOME_POINTS - 2), found[-1]]
    return found, is_all
