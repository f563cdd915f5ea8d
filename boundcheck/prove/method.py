"""TRANSITIONAL, to be deleted: a method that is checked by running it again, as a tactic and a rule."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from boundcheck.kernel.goal import Goal
from boundcheck.kernel.rule import Rejected, Rule
from boundcheck.prove.plans import Offer
from boundcheck.support.meter import Meter

Certificate = Mapping[str, Any]


@dataclass(frozen=True)
class Reduction:
    note: str
    subgoals: tuple[Goal, ...] = ()
    lemmas: tuple[str, ...] = ()
    certificate: Certificate = field(default_factory=dict)
    cost: int = 1
    final: bool = False


Reductions = Callable[[Goal, Meter], Iterable[Reduction]]
Recheck = Callable[[Goal, Certificate, Meter], Reduction | None]
METHODS: dict[str, "Method"] = {}
_FOUND: dict[tuple[Goal, "Legacy"], Reduction] = {}


@dataclass(frozen=True)
class Legacy(Rule, name="legacy"):
    method: str
    certificate: str

    def reduction(self, goal: Goal, meter: Meter) -> Reduction:
        if (goal, self) in _FOUND:
            return _FOUND[goal, self]
        method, certificate = METHODS[self.method], json.loads(self.certificate)
        if method.recheck is not None:
            found = method.recheck(goal, certificate, meter)
        else:
            found = next((r for r in method.reductions(goal, meter) if r.certificate == certificate), None)
        if found is None:
            raise Rejected(self.method)
        return found

    def subgoals(self, goal: Goal, meter: Meter) -> tuple[Goal, ...]:
        return self.reduction(goal, meter).subgoals


@dataclass(frozen=True)
class Method:
    name: str
    rank: int
    reductions: Reductions
    recheck: Recheck | None = None

    def __post_init__(self) -> None:
        METHODS[self.name] = self

    def __call__(self, goal: Goal, meter: Meter) -> Iterator[Offer]:
        for reduction in self.reductions(goal, meter):
            rule = Legacy(self.name, json.dumps(reduction.certificate))
            _FOUND[goal, rule] = reduction
            yield Offer(rule, reduction.cost, reduction.final)


def method(name: str, *, rank: int, recheck: Recheck | None = None) -> Callable[[Reductions], Method]:
    return lambda reductions: Method(name, rank, reductions, recheck)
