"""Recurrences whose form alone shows that each member has one clause and rests on earlier members only.

Such a family has one subscript, some first members, and at most one clause `f[t + c] for t in range(a, b)`.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from graphlib import CycleError, TopologicalSorter
from itertools import combinations

from boundcheck.terms.binders import FOLDS
from boundcheck.terms.families import Clause, clauses
from boundcheck.terms.logic import both, equal, within
from boundcheck.terms.parts import with_tidy_indices
from boundcheck.terms.rewriting import rewrite, substitute
from boundcheck.terms.sizes import tidy
from boundcheck.terms.sorts import INTEGER
from boundcheck.terms.term import MEANS, Term


@dataclass(frozen=True)
class Equation:
    """A clause as seen from outside its system."""

    clause: Clause
    value: Term  # with members in place of the system's references to itself

    def covers(self, key: Term) -> Term:
        (target,) = self.clause.target
        if not self.clause.ranges:
            return equal(key, target)
        ((index, start, stop),) = self.clause.ranges
        return both(within(tidy(key - target + index), start, stop))

    def value_at(self, key: Term) -> Term:
        if not self.clause.ranges:
            return self.value
        index = self.clause.ranges[0][0]
        return with_tidy_indices(substitute(self.value, {index: tidy(key - self.clause.target[0] + index)}))


def equations_for(member: Term) -> list[Equation]:
    """The clauses of a member's family, or none if its system is not of the simple form."""
    is_plain = len(member.args) == 2 and member.args[1].sort == INTEGER
    return [each for each in layout(member.args[0]) if is_plain and each.clause.name == member.name]


@lru_cache(maxsize=1000)
def layout(system: Term) -> tuple[Equation, ...]:
    every = list(clauses(system))
    is_simple = (
        all(symbol.op == "variable" for symbol in system.free)
        and all(map(_is_plain, every))
        and all(_are_disjoint(*pair) for pair in combinations(every, 2))
        and _is_well_founded(system, every)
    )
    if not is_simple:
        return ()

    def from_outside(part: Term) -> Term:
        is_own = part.op == "own" and part.args[0] in system.bound
        return Term("member", [system, *part.args[1:]], part.args[0].name) if is_own else part

    return tuple(Equation(clause, rewrite(clause.value, from_outside)) for clause in every)


def _is_plain(clause: Clause) -> bool:
    if len(clause.target) != 1 or len(clause.ranges) > 1:
        return False
    places = [*clause.target, *(end for ends in clause.ranges for end in ends)]
    is_shift = all(index not in tidy(clause.target[0] - index).free for index, _, _ in clause.ranges)
    is_nested = any(part.op == "system" and part.free & _families(clause) for part in clause.value.walk())
    return is_shift and not is_nested and all(place.sort == INTEGER for place in places)


def _families(clause: Clause) -> set[Term]:
    return {symbol for symbol in clause.value.free if symbol.op == "family"}


def _first(clause: Clause) -> Term:
    return substitute(clause.target[0], {index: start for index, start, _ in clause.ranges})


def _are_disjoint(one: Clause, other: Clause) -> bool:
    if one.name != other.name:
        return True
    gap = tidy(_first(other) - _first(one)).value
    return gap is not None and gap != 0 and not (one if gap > 0 else other).ranges


def _is_well_founded(system: Term, every: list[Clause]) -> bool:
    """Whether each reference is to a smaller subscript, or to the same one in a family that comes before."""
    order = TopologicalSorter[str]()
    for clause in every:
        for name, latest in _references(clause.value, system):
            lag: Fraction | None = None if latest is None else tidy(clause.target[0] - latest).value
            if lag is None or lag < 0:
                return False
            if lag == 0:
                order.add(clause.name, name)
    try:
        order.prepare()
    except CycleError:
        return False
    return True


def _references(term: Term, system: Term) -> Iterator[tuple[str, Term | None]]:
    """Each family that a value refers to, with the greatest subscript if that can be told."""
    if term.free.isdisjoint(system.bound):
        return
    if term.op == "own":
        is_plain = len(term.args) == 2 and term.args[1].free.isdisjoint(system.bound)
        yield term.args[0].name, term.args[1] if is_plain else None
    elif term.bound and term.op not in MEANS:
        body, index, *ends = term.args
        for name, latest in _references(body, system):
            if latest is not None and index in latest.free:
                is_shift = term.op in FOLDS and index not in tidy(latest - index).free
                latest = substitute(latest, {index: ends[1] - 1}) if is_shift else None
            yield name, latest
        for end in ends:
            yield from _references(end, system)
    else:
        for part in term.args:
            yield from _references(part, system)
