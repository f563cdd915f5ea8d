"""Statements that follow from definitions alone, each built from the terms that it is about.

They are true wherever the goal's facts hold, even of terms that are undefined there: those are read with
fixed values, as in `algebra.polynomials`. A range is half-open, and empty if reversed, hence the premises.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import add, mul

from boundcheck.algebra.polynomials import denominator, is_reciprocal, normal, simplified
from boundcheck.algebra.ranges import Ranges, entry_domain
from boundcheck.kernel.recurrences import equations_for
from boundcheck.kernel.rule import Rejected, require
from boundcheck.support.registry import enter
from boundcheck.terms.binders import index
from boundcheck.terms.build import joined
from boundcheck.terms.logic import both, bounds, equal, implies, negation, within
from boundcheck.terms.parts import ONE, ZERO, at, is_scalar
from boundcheck.terms.sorts import INTEGER
from boundcheck.terms.term import Term, number

Schema = Callable[..., Term]  # of what intervals know, and then some terms
SCHEMAS: dict[str, Schema] = {}
EXTREMES = ("minimum", "maximum")
MAX_SHIFT = 3
_MAX_ROOT = 6
_ANY = index("#any")  # no goal and no certificate holds this name


@dataclass(frozen=True)
class SchemaAt:
    schema: str
    terms: tuple[Term, ...]

    def statement(self, ranges: Ranges) -> Term:
        """Raises `Rejected` unless the schema applies. See also `witnesses`."""
        require(self.schema in SCHEMAS, f"there is no schema {self.schema!r}")
        return SCHEMAS[self.schema](ranges, *self.terms)


def _schema(name: str) -> Callable[[Schema], Callable[..., SchemaAt]]:
    """Register a schema, and leave in its place the function that cites it at some terms."""

    def register(schema: Schema) -> Callable[..., SchemaAt]:
        enter(SCHEMAS, [name], schema)
        return lambda *terms: SchemaAt(name, terms)

    return register


# One number by itself.


@_schema("definition")
def definition(ranges: Ranges, atom: Term) -> Term:
    require(is_scalar(atom), "it is no number")
    match atom:
        case Term("sqrt", (radicand,)):
            return implies([radicand >= 0], equal(atom * atom, radicand))
        case Term("pow", (radicand, exponent)) if is_root(atom):
            return implies([radicand >= 0], equal(atom ** (1 / exponent), radicand) & (atom >= 0))
        case Term("abs", (operand,)):
            return (operand >= 0) & equal(atom, operand) | (operand < 0) & equal(atom, -operand)
        case Term("min" | "max", parts):
            beyond = [atom <= part if atom.op == "min" else atom >= part for part in parts]
            return both([*beyond, joined("or", [equal(atom, part) for part in parts])])
        case Term("floor", (operand,)):
            return (atom <= operand) & (operand < atom + 1)
        case Term("ceil", (operand,)):
            return (atom - 1 < operand) & (operand <= atom)
        case Term("mod", (top, bottom)):
            return equal(bottom, ZERO) | equal(atom, top - bottom * Term("floor", [top / bottom]))
        case Term("if", (test, then, otherwise)):
            return test & equal(atom, then) | negation(test) & equal(atom, otherwise)
    raise Rejected("it has no algebraic definition")


def is_root(power: Term) -> bool:
    _, exponent = power.args
    return (
        exponent.value is not None and exponent.value.numerator == 1 < exponent.value.denominator <= _MAX_ROOT
    )


@_schema("root-of-product")
def root_of_product(ranges: Ranges, root: Term) -> Term:
    """As a product of roots, which leaves the solver far fewer algebraic numbers."""
    require(root.op == "sqrt" and len(normal(*root.args).items()) == 1, "it is no root of a product")
    ((monomial, coefficient),) = normal(*root.args).items()
    require(coefficient > 0, "a factor is negative")
    product = Term("sqrt", [number(coefficient)])
    for factor, power in monomial:
        radicand = denominator(factor) if is_reciprocal(factor) else factor
        require(ranges(radicand).nonnegative, "a factor may be negative")
        part = Term("sqrt", [radicand]) ** power
        product = product / part if is_reciprocal(factor) else product * part
    return equal(root, product)


@_schema("interval")
def interval(ranges: Ranges, comparison: Term) -> Term:
    """Such as one end of an enclosure of an atom."""
    require(ranges.decides(comparison) is True, "intervals do not show it")
    return comparison


@_schema("integer")
def integer(ranges: Ranges, whole: Term, low: Term) -> Term:
    require(whole.sort == low.sort == INTEGER, "it is no integer")
    return (whole <= low) | (whole >= low + 1)


# Variables, entries and recurrences.


@_schema("domain")
def domain(ranges: Ranges, entry: Term) -> Term:
    """Of a variable, or of an entry of one that is a list."""
    declared, in_range = entry_domain(entry)
    if declared is None or not (ends := bounds(entry, declared)):
        raise Rejected("no domain bounds it")
    return implies(in_range, both(ends))


@_schema("unit-total")
def unit_total(ranges: Ranges, vector: Term) -> Term:
    """The equation of the simplex or of the sphere."""
    match vector:
        case Term("variable", (Term("simplex" | "unit" as kind, (size,)),)):
            entry = Term("item", [vector, _ANY])
            total = Term("sum", [entry if kind == "simplex" else entry**2, _ANY, ZERO, size])
            return equal(simplified(total), ONE)
    raise Rejected("it is on no simplex and no sphere")


@_schema("equal-subscripts")
def equal_subscripts(ranges: Ranges, one: Term, other: Term) -> Term:
    require(one.op in ("item", "member", "factorial"), "it has no subscript")
    (*owner, key), other_key = one.args, other.args[-1]
    require(one.rebuilt(*owner, other_key) == other, "they differ in more than a subscript")
    return implies([equal(key, other_key)], equal(one, other))


@_schema("clause")
def clause(ranges: Ranges, member: Term, covered: Term) -> Term:
    """The clause of a recurrence is named by the condition under which it gives this member."""
    require(member.op == "member", "it is no member of a recurrence")
    _, *keys = member.args
    for equation in equations_for(member):
        if equation.covers(*keys) == covered:
            return implies([covered], equal(member, equation.value_at(*keys)))
    raise Rejected("the recurrence has no such clause")


# One fold by itself.


def is_fold(term: Term, ops: Sequence[str] = ("sum", "prod", *EXTREMES, "all")) -> bool:
    """Over a range whose ends are certain to be integers."""
    return term.op in ops and all(end.sort == INTEGER for end in term.args[2:])


def _ends(fold: Term, *ops: str) -> tuple[Term, Term]:
    require(is_fold(fold, ops) and (fold.op == "all" or is_scalar(fold)), "it is not that kind of fold")
    _, _, start, stop = fold.args
    return start, stop


@_schema("empty")
def empty(ranges: Ranges, fold: Term) -> Term:
    start, stop = _ends(fold, "sum", "prod")
    return (start < stop) | equal(fold, ZERO if fold.op == "sum" else ONE)


@_schema("equal-factors")
def equal_factors(ranges: Ranges, product: Term) -> Term:
    start, stop = _ends(product, "prod")
    factor, counter, _, _ = product.args
    require(counter not in factor.free, "the factors differ")
    return implies([start <= stop], equal(product, factor ** (stop - start)))


@_schema("one-term")
def one_term(ranges: Ranges, fold: Term, key: Term) -> Term:
    start, stop = _ends(fold, "all", "sum", *EXTREMES)
    require(key.sort == INTEGER, "an index must be an integer")
    term = at(fold, key)
    said = ~fold | term if fold.op == "all" else _part_of(ranges, term, fold)
    return implies(within(key, start, stop), said)


def _part_of(ranges: Ranges, part: Term, whole: Term) -> Term:
    """How a sum or an extreme compares with that of some of its terms."""
    if whole.op == "sum":
        inner, term = ranges.inside(whole)
        require(inner(term).nonnegative, "a term may be negative")
    return whole <= part if whole.op == "minimum" else part <= whole


@_schema("witness")
def witness(ranges: Ranges, fold: Term, key: Term) -> Term:
    """An extreme is attained, and an `all` that fails does so somewhere. This holds of some `key` only."""
    start, stop = _ends(fold, "all", *EXTREMES)
    in_range = both(within(key, start, stop))
    if fold.op == "all":
        return fold | in_range & negation(at(fold, key))
    return implies([start < stop], in_range & equal(fold, at(fold, key)))


def witnesses(instances: Sequence[SchemaAt]) -> tuple[Term, ...]:
    """The keys that must be new indices. They can be chosen in turn: each serves one fold, which may mention
    only those before it."""
    keys: list[Term] = []
    for fold, key in (each.terms for each in reversed(instances) if each.schema == "witness"):
        require(key not in keys, "a witness serves two folds")
        keys.append(key)
        require(fold.free.isdisjoint(keys), "a witness is used before it is chosen")
    return tuple(keys)


# Folds of the same terms.


def is_shifted(fold: Term, other: Term, shift: Term) -> bool:
    """Whether the first one's term at k is the other's at k + shift."""
    return shift.sort == INTEGER and normal(at(fold, _ANY)) == normal(at(other, _ANY + shift))


def _shifted_ends(fold: Term, other: Term, shift: Term, *ops: str) -> tuple[Term, Term]:
    """Where the first one's terms start and stop among the other's."""
    start, stop = _ends(fold, *ops)
    require(is_shifted(fold, other, shift), "their terms differ")
    return start + shift, stop + shift


@_schema("nearby-ranges")
def nearby_ranges(ranges: Ranges, fold: Term, other: Term, shift: Term) -> Term:
    """Two sums or products are equal once each is given the few terms that only the other has."""
    low, high = _ends(other, "sum", "prod")
    start, stop = _shifted_ends(fold, other, shift, other.op)

    def keys(first: Term, end: Term) -> list[Term]:
        count = normal(end - first).constant
        if count is None or abs(count) > MAX_SHIFT:
            raise Rejected("the ranges are not near each other")
        return [first + k for k in range(int(count))]

    def extended(total: Term, more: list[Term]) -> Term:
        return reduce(add if fold.op == "sum" else mul, [at(other, key) for key in more], total)

    left = extended(other, keys(start, low) + keys(high, stop))
    right = extended(fold, keys(low, start) + keys(stop, high))
    return implies([low <= high, start <= stop], equal(left, right))


@_schema("nested-ranges")
def nested_ranges(ranges: Ranges, part: Term, whole: Term, shift: Term) -> Term:
    low, high = _ends(whole, "sum", *EXTREMES)
    start, stop = _shifted_ends(part, whole, shift, whole.op)
    nonempty = [] if whole.op == "sum" else [start < stop]
    return implies([*nonempty, low <= start, stop <= high], _part_of(ranges, part, whole))


@_schema("adjacent-ranges")
def adjacent_ranges(ranges: Ranges, whole: Term, head: Term, tail: Term) -> Term:
    (start, stop), (_, middle) = _ends(whole, "sum"), _ends(head, "sum")
    require((_ends(head, "sum"), _ends(tail, "sum")) == ((start, middle), (middle, stop)), "they do not meet")
    require(is_shifted(head, whole, ZERO) and is_shifted(tail, whole, ZERO), "their terms differ")
    return implies([start <= middle, middle <= stop], equal(whole, head + tail))


@_schema("mean")
def mean(ranges: Ranges, total: Term, extreme: Term) -> Term:
    """It lies between the least term and the greatest."""
    start, stop = _ends(total, "sum")
    require(_ends(extreme, *EXTREMES) == (start, stop), "their ranges differ")
    require(is_shifted(total, extreme, ZERO), "their terms differ")
    bound = (stop - start) * extreme
    return implies([start < stop], bound <= total if extreme.op == "minimum" else total <= bound)
