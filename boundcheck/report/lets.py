"""The values of a statement's `let` names at a witness. They are for reading, and decide nothing."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from math import prod

from boundcheck.certify.examination import frame_at
from boundcheck.certify.sides import shown
from boundcheck.claims.points import Witness, as_point
from boundcheck.claims.statement import Statement
from boundcheck.evaluate.frame import Frame
from boundcheck.evaluate.rigorous.balls import Balls
from boundcheck.report.facts import formula
from boundcheck.report.spans import Formula, Value
from boundcheck.support.meter import Meter
from boundcheck.support.signals import NoValue
from boundcheck.terms.binders import index
from boundcheck.terms.families import clauses, family_extent
from boundcheck.terms.latex_names import latex_name
from boundcheck.terms.layout import ends_in_column
from boundcheck.terms.rewriting import expand
from boundcheck.terms.sorts import List, Matrix, Scalar
from boundcheck.terms.term import Term

_MAX_VALUES = 16
_MAX_ENTRIES = 2000
_MAX_NAME = 40
_WORK = 100_000  # for each value


def let_values(statement: Statement, witness: Witness, indices: Mapping[str, int]) -> list[Value]:
    """Those that have one, or the last of many. `indices` are those at which the statement fails."""
    symbols = (*statement.expanded.constants, *statement.expanded.variables)
    point = as_point(witness, (symbol for symbol in symbols if symbol.name in witness))
    point |= as_point(indices, map(index, indices))
    numbers, values = Balls(256, exact_bits=4096, meter=Meter()), dict[str, Value]()
    with numbers.active():
        frame = frame_at(numbers, point)
        for name, term in reversed(list(_named(statement))):
            is_new = name.text not in witness and name.text not in values
            if is_new and len(values) < _MAX_VALUES and term.free <= point.keys():
                with suppress(NoValue), numbers.meter.at_most(_WORK):
                    if prod(frame.shape(term.sort)) <= _MAX_ENTRIES:
                        values[name.text] = _value(name, term, frame)
    return list(reversed(values.values()))


def _value(name: Formula, term: Term, frame: Frame) -> Value:
    value = frame(term)
    return Value(name, shown(value[..., 0] if ends_in_column(term.sort) else value))


def _named(statement: Statement) -> Iterator[tuple[Formula, Term]]:
    """Each name, each use of a function, and each recurrence over one index, after those that it uses."""
    for term in statement.walk():
        if term.op == "call" and isinstance(term.sort, Scalar | Matrix | List):
            name = formula(term)
            if name.latex and len(name.text) <= _MAX_NAME:
                yield name, expand(term)
        elif term.op == "system":
            for family in dict.fromkeys(clause.name for clause in clauses(term) if len(clause.target) == 1):
                yield _sequence(expand(term), family)


def _sequence(system: Term, family: str) -> tuple[Formula, Term]:
    start, stop = family_extent(system, family)
    position = index("#")
    members = Term("tabulate", [Term("member", [system, position], family), position, start, stop])
    if start.value == 0:
        return Formula(family, latex_name(family)), members
    first = formula(start)
    typeset = rf"({latex_name(family, subscripts=('k',))})_{{k \ge {first.latex}}}"
    return Formula(f"{family}[{first.text}:]", typeset), members
