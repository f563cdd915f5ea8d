"""Recurrences whose form alone shows that each member has one clause, and that none rests on itself.

Each subscript of a clause is fixed, or runs up or down with an index of its own, so a clause defines a box.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import combinations, product

from boundcheck.terms.binders import FOLDS
from boundcheck.terms.families import Clause, clause_span, clauses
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

    def covers(self, *keys: Term) -> Term:
        indices = self._indices(keys)
        pairs = zip(keys, self.clause.target, strict=True)
        fixed = [equal(key, target) for key, target in pairs if target.free.isdisjoint(indices)]
        ranged = (link for index, *ends in self.clause.ranges for link in within(indices[index], *ends))
        return both([*fixed, *ranged])

    def value_at(self, *keys: Term) -> Term:
        indices = self._indices(keys)
        return with_tidy_indices(substitute(self.value, indices)) if indices else self.value

    def _indices(self, keys: tuple[Term, ...]) -> dict[Term, Term]:
        """The values of the clause's indices at which it has these subscripts."""
        return {
            index: tidy(_slope(target, index) * (key - target) + index)
            for key, target in zip(keys, self.clause.target, strict=True)
            for index, _, _ in self.clause.ranges
            if index in target.free
        }


def equations_for(member: Term) -> list[Equation]:
    """The clauses of a member's family, or none if its system is not of the simple form."""
    system, *keys = member.args
    if any(key.sort != INTEGER for key in keys):
        return []
    own = (each for each in layout(system) if each.clause.name == member.name)
    return [each for each in own if len(each.clause.target) == len(keys)]


@lru_cache(maxsize=1000)
def layout(system: Term) -> tuple[Equation, ...]:
    every = list(clauses(system))
    is_simple = (
        all(symbol.op == "variable" for symbol in system.free)
        and all(map(_is_plain, every))
        and all(_are_disjoint(*pair) for pair in combinations(every, 2))
        and _is_well_founded([each for clause in every for each in _references(clause, system)])
    )
    if not is_simple:
        return ()

    def from_outside(part: Term) -> Term:
        is_own = part.op == "own" and part.args[0] in system.bound
        return Term("member", [system, *part.args[1:]], part.args[0].name) if is_own else part

    return tuple(Equation(clause, rewrite(clause.value, from_outside)) for clause in every)


def _slope(key: Term, index: Term) -> int:
    """1 or -1 if a subscript is a constant plus or minus the index, and otherwise 0."""
    return next((sign for sign in (1, -1) if index not in tidy(key - sign * index).free), 0)


def _is_plain(clause: Clause) -> bool:
    indices = [index for index, _, _ in clause.ranges]
    ends = [end for _, *pair in clause.ranges for end in pair]
    moving = [(key, index) for key in clause.target for index in indices if index in key.free]
    is_box = (
        all(index.op == "index" for index in indices)
        and len(indices) == len(moving) == len(dict(moving)) == len({index for _, index in moving})
        and all(_slope(key, index) for key, index in moving)
        and all(end.free.isdisjoint(indices) for end in ends)
    )
    places = (*clause.target, *ends)
    is_nested = any(part.op == "system" and _families(part) for part in clause.value.walk())
    return is_box and not is_nested and all(key.sort == INTEGER and not _families(key) for key in places)


def _families(term: Term) -> set[Term]:
    return {symbol for symbol in term.free if symbol.op == "family"}


def _are_disjoint(one: Clause, other: Clause) -> bool:
    """Whether along some axis one stops before the other starts."""
    if one.name != other.name:
        return True
    axes = range(len(one.target) if len(one.target) == len(other.target) else 0)
    gaps = (
        tidy(clause_span(later, axis)[0] - clause_span(earlier, axis)[1]).value
        for axis, (earlier, later) in product(axes, [(one, other), (other, one)])
    )
    return any(gap is not None and gap >= 0 for gap in gaps)


@dataclass(frozen=True)
class _Reference:
    """A clause of one family uses a member of another, or of the same."""

    user: str
    used: str
    lags: dict[tuple[int, int], Fraction]  # by axis and direction: how far back it is at least, where known


def _is_well_founded(references: list[_Reference]) -> bool:
    """The members are finitely many, so it is enough that no chain of references comes back to its start.

    If none in such a chain goes forward along some axis, then none goes back along it either.
    """
    reaches = {(each.user, each.used) for each in references}
    for middle in {each.user for each in references}:
        reaches |= {(a, d) for (a, b), (c, d) in product(reaches, repeat=2) if b == middle == c}
    circular = [each for each in references if (each.used, each.user) in reaches]
    if not circular:
        return True
    for way in circular[0].lags:
        lags = [each.lags.get(way, -1) for each in circular]
        if min(lags) >= 0 and max(lags) > 0:
            return _is_well_founded([each for each in circular if each.lags[way] == 0])
    return False


def _references(clause: Clause, system: Term) -> Iterator[_Reference]:
    for own, binders in _uses(clause.value, system, ()):
        family, *keys = own.args
        lags = {}
        for (axis, (target, key)), sign in product(
            enumerate(zip(clause.target, keys, strict=False)), (1, -1)
        ):
            latest = None if _families(key) else _greatest(sign * key, binders)
            if latest is not None and (lag := tidy(sign * target - latest).value) is not None:
                lags[axis, sign] = lag
        yield _Reference(clause.name, family.name, lags)


def _uses(term: Term, system: Term, binders: tuple[Term, ...]) -> Iterator[tuple[Term, tuple[Term, ...]]]:
    """Each reference of a system to itself, with the binders that it stands under, innermost first."""
    if term.free.isdisjoint(system.bound):
        return
    if term.op == "own":
        yield term, binders
    for position, part in enumerate(term.args):
        is_inside = position == 0 and term.bound and term.op not in MEANS
        yield from _uses(part, system, (term, *binders) if is_inside else binders)


def _greatest(key: Term, binders: tuple[Term, ...]) -> Term | None:
    for binder in binders:
        if key.free.isdisjoint(binder.bound):
            continue
        if binder.op not in FOLDS or not (slope := _slope(key, binder.args[1])):
            return None
        _, index, start, stop = binder.args
        key = substitute(key, {index: stop - 1 if slope > 0 else start})
    return key
