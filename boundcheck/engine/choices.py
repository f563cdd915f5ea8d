"""Values worth trying for a claim's constants, and for those of its premises."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import reduce
from itertools import islice, product
from operator import add, mul

from boundcheck.certify.examination import examine
from boundcheck.certify.outcomes import Holds
from boundcheck.claims.points import Point
from boundcheck.claims.statement import Statement
from boundcheck.search.constants import BestConstants, Values
from boundcheck.search.rounding import simple_near
from boundcheck.support.meter import Meter
from boundcheck.terms.term import Term, number

Choice = Mapping[Term, Term]  # for each constant, a number or a formula in the statement's `given`
_TRIAL_VALUES = tuple(map(Fraction, ("1", "20", "1/20", "1/2", "2", "0", "1000", "-1")))
_FAR = Fraction(2000)  # its square is still within the reach of the search for constants


def formulas(statement: Statement) -> Iterator[Choice]:
    """Ways in which the constants may follow those of the premises, the simplest first."""
    given, constants = statement.expanded.given, statement.expanded.constants
    total, least = reduce(add, given), given[0] if len(given) == 1 else Term("min", given)
    greatest = given[0] if len(given) == 1 else Term("max", given)
    if len(given) ** len(constants) <= 9:
        yield from (dict(zip(constants, each, strict=True)) for each in product(given, repeat=len(constants)))
    growing = [total, reduce(mul, given), 2 * total, total**2, 16 * (1 + total), 16 * (1 + total) ** 2]
    shrinking = [least, least / 2, 1 / total, least / (16 * (1 + total)), 1 / (16 * (1 + total))]
    for formula in dict.fromkeys([greatest, *growing, *shrinking, number(1)]):
        if formula not in given:
            yield dict.fromkeys(constants, formula)


def near_best(best: BestConstants) -> list[Values]:
    """The best values take the place of the next best, if they look like simple fractions."""
    simple = {constant: simple_near(value, 1e-5) for constant, value in best.values.items()}
    if len(best.safe) > 1 and all(value.denominator <= 20 for value in simple.values()):
        return [simple, *best.safe[1:]]
    return best.safe


def _ends(symbol: Term) -> list[Fraction]:
    return [end.value for end in symbol.args[0].args if end.value is not None]


def corners(statement: Statement) -> list[Values]:
    """The constants at ends of their domains, which the search for them only approaches."""
    constants = statement.expanded.constants
    ends = islice(product(*map(_ends, constants)), 4)
    return [dict(zip(constants, corner, strict=True)) for corner in ends]


def _is_possible(point: Point) -> bool:
    return isinstance(examine(Statement(tuple(point), (), number(0) <= 0), point, Meter()), Holds)


def edge_values(statement: Statement, usual: Point) -> Iterator[Point]:
    """One premise's constant at a time: at a closed end, where its sign changes, and far out."""
    for symbol in statement.given:
        for value in dict.fromkeys((*_ends(symbol), Fraction(0), Fraction(-1), _FAR, 1 / _FAR, -_FAR)):
            if _is_possible(point := usual | {symbol: value}):
                yield point


def usual_values(statement: Statement) -> Iterator[Point]:
    """Some values for the variables on which the constants depend."""
    alike = ((value,) * len(statement.given) for value in _TRIAL_VALUES)
    mixed = islice(product(_TRIAL_VALUES, repeat=len(statement.given)), 512)
    for values in dict.fromkeys((*alike, *mixed)):
        point = dict(zip(statement.given, values, strict=True))
        if _is_possible(point):
            yield point
