"""Recurrences: families of values, each defined by clauses that may refer to earlier ones.

system(clauses(...), *families)       binds the family symbols inside its clauses
each(clause, index, start, stop)      a clause for every value of the index
clause(value, *target)                one member of the family named in its data
own(family, *indices)                 a member, seen from inside the system
member(system, *indices)              a member of the family named in its data, seen from outside
"""

from collections.abc import Iterator
from dataclasses import dataclass

from boundcheck.terms.algebra import scalars
from boundcheck.terms.binders import scaffolding
from boundcheck.terms.rewriting import substitute
from boundcheck.terms.sizes import polynomial, tidy
from boundcheck.terms.sorts import Sort
from boundcheck.terms.term import ANY_NUMBER, Term, operation

operation("clauses", "clause", arity=ANY_NUMBER)(scaffolding)
operation("each", binds=slice(1, 2), arity=[4])(scaffolding)
operation("system", binds=slice(1, None), arity=ANY_NUMBER)(scaffolding)


@operation("own", "member", arity=ANY_NUMBER)
def _member(term: Term) -> Sort:
    scalars(term, term.args[1:])
    return (term.args[0] if term.op == "own" else family_named(term.args[0], term.name)).sort


def family_named(system: Term, name: str) -> Term:
    return next(family for family in system.bound if family.name == name)


@dataclass(frozen=True)
class Clause:
    """`name[target] = value` for every index in its range, outermost first."""

    name: str
    target: tuple[Term, ...]
    value: Term
    ranges: tuple[tuple[Term, Term, Term], ...]

    def as_term(self) -> Term:
        term = Term("clause", [self.value, *self.target], self.name)
        for index_range in reversed(self.ranges):
            term = Term("each", [term, *index_range])
        return term


def clauses(system: Term) -> Iterator[Clause]:
    for term in system.args[0].args:
        ranges = []
        while term.op == "each":
            term, index, start, stop = term.args
            ranges.append((index, start, stop))
        yield Clause(term.name, term.args[1:], term.args[0], tuple(ranges))


def family_extent(system: Term, name: str, axis: int = 0) -> tuple[Term, Term]:
    """The least range that holds every subscript defined on one axis, as (start, stop)."""
    spans = [clause_span(clause, axis) for clause in clauses(system) if clause.name == name]
    starts, stops = ({span[end] for span in spans} for end in (0, 1))
    # Where one clause takes over from another, their meeting point is no end of the family.
    outer = (starts - stops or starts, stops - starts or stops)
    low, high = (sorted(ends, key=str) for ends in outer)
    return low[0] if len(low) == 1 else Term("min", low), high[0] if len(high) == 1 else Term("max", high)


def clause_span(clause: Clause, axis: int) -> tuple[Term, Term]:
    """The subscripts that one clause defines on one axis, as (start, stop)."""
    low = high = clause.target[axis]
    for index, start, stop in reversed(clause.ranges):
        first, last = {index: start}, {index: stop - 1}
        low = substitute(low, last if polynomial(low).get((index,), 0) < 0 else first)
        high = substitute(high, first if polynomial(high).get((index,), 0) < 0 else last)
    return tidy(low), tidy(high + 1)
