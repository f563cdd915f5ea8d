"""Multiplying a random term out into a polynomial, while noting what it needs in order to be defined."""

from dataclasses import replace
from fractions import Fraction
from functools import reduce

from boundcheck.algebra.products import (
    bare,
    cols,
    flipped,
    is_a,
    kind,
    product,
    projection_rank,
    rows,
    squared_vector,
)
from boundcheck.moments.atoms import as_atom, key_conditions
from boundcheck.moments.polynomials import (
    Monomial,
    Polynomial,
    added,
    collected,
    multiplied,
    scaled,
    single,
    traced,
    transpose,
    unused_indices,
)
from boundcheck.moments.randomness import ONE, ZERO, NoExactForm
from boundcheck.terms.guards import Range, for_all, is_defined, is_total, literal
from boundcheck.terms.parts import at
from boundcheck.terms.requirements import in_range, requirements
from boundcheck.terms.rewriting import substitute, unprovided
from boundcheck.terms.sorts import INTEGER, List, Matrix, Scalar
from boundcheck.terms.term import Term, is_random, number

_MAX_POWER = 12
_MAX_SIZE = 20_000
UNIT: Polynomial = {Monomial(): Fraction(1)}


class Expansion:
    """Whatever is not a polynomial stays as one factor, and so does whatever is not random."""

    def __init__(self) -> None:
        self.conditions: list[Term] = []  # the term is defined, almost surely, only where these hold
        self._ranges: tuple[Range, ...] = ()

    def __call__(self, term: Term) -> Polynomial:
        if not isinstance(term.sort, Scalar | Matrix) or term.size > _MAX_SIZE:
            raise NoExactForm
        if not is_random(term):
            return self._fixed(term)
        match term:
            case _ if as_atom(term):
                self._require(*key_conditions(term))
            case Term("add" | "sub", (left, right)):
                return added(self(left), scaled(self(right), 1 if term.op == "add" else -1))
            case Term("neg", (operand,)):
                return scaled(self(operand), -1)
            case Term("mul", (left, right)):
                both = multiplied(self(left), self(right))
                return traced(both, ONE) if isinstance(term.sort, Scalar) else both
            case Term("div", (top, bottom)):
                return multiplied(self(top), self._reciprocal(bottom))
            case Term("pow", (base, exponent)) if (power := literal(exponent)) is not None:
                return self._power(base, power) or _opaque(term)
            case Term("max" | "min", (left, right)) if is_random(left) and is_random(right):
                gap = abs(left - right)
                return self((left + right + (gap if term.op == "max" else -gap)) / 2)
            case Term("transpose", (operand,)):
                return transpose(self(operand))
            case Term("tr", (operand,)):
                return traced(self(operand), rows(operand))
            case Term("inner", (left, right)):
                return traced(multiplied(transpose(self(left)), self(right)), cols(left))
            case Term("norm"):
                return self._radius(term, Fraction(1)) or _opaque(term)
            case Term("inv", (operand,)):
                return self._inverse(operand) or _opaque(term)
            case Term("sum", (body, counter, start, stop)) if not is_random(stop - start):
                return self._sum(body, counter, start, stop)
            case Term("item" | "entry", (owner, *keys)) if not any(map(is_random, keys)):
                return self._part(owner, keys) or _opaque(term)
            case Term("stack", (Term("tabulate", (body, counter, start, stop)),)):
                row = body if isinstance(body.sort, Scalar) else body.T
                position = counter if start == ZERO else counter - start
                return self._sum(Term("basis", [position, rows(term)]) * row, counter, start, stop)
            case Term("stack", (entries,)) if isinstance(entries.sort, List):
                counter = next(unused_indices(term.free))
                table = [Term("item", [entries, counter]), counter, entries.sort.start, entries.sort.stop]
                return self(Term("stack", [Term("tabulate", table)]))
            case Term("diag", (vector,)) if cols(vector) == ONE:
                counter = next(unused_indices(term.free))
                unit = Term("basis", [counter, rows(vector)])
                return self._sum(Term("item", [vector, counter]) * unit * unit.T, counter, ZERO, rows(vector))
        return _opaque(term)

    def _require(self, *conditions: Term) -> None:
        self.conditions += for_all(list(conditions), self._ranges)

    def _fixed(self, term: Term) -> Polynomial:
        match term:
            case Term("number"):
                return scaled(UNIT, term.value or 0)
            case Term("I"):
                self._require(*requirements(term))
                return UNIT
            case Term("transpose", (operand,)):
                return transpose(self(operand))
            case Term("neg", (operand,)):
                return scaled(self(operand), -1)
            case Term("mul", (left, right)) if isinstance(term.sort, Matrix) and not projection_rank(term):
                return multiplied(self(left), self(right))
            case Term("div", (top, bottom)) if isinstance(term.sort, Matrix) or (top.value and bottom.value):
                return multiplied(self(top), self._reciprocal(bottom))
        if kind(term):
            self._require(*key_conditions(term))
        elif not is_total(term) and term.op != "basis":
            self._require(is_defined(term))
        return _opaque(term)

    def _reciprocal(self, term: Term) -> Polynomial:
        if term.value:
            return scaled(UNIT, 1 / term.value)
        if not is_random(term):
            self._require(is_defined(1 / term))
        return self._radius(term, Fraction(-1)) or _opaque(1 / term)

    def _power(self, base: Term, exponent: Fraction) -> Polynomial | None:
        if exponent.denominator == 1 and 0 < exponent <= _MAX_POWER:
            if base.op == "norm" and exponent % 2 == 0:
                return self(Term("inner", base.args * 2) ** (exponent / 2))
            if base.op == "abs" and exponent % 2 == 0:
                base = base.args[0]
            return reduce(multiplied, [self(base)] * int(exponent))
        if not isinstance(base.sort, Matrix):
            return self._radius(base, exponent)
        return self(Term("inv", [base]) ** -exponent) if exponent.denominator == 1 and exponent < 0 else None

    def _sum(self, body: Term, counter: Term, start: Term, stop: Term) -> Polynomial:
        outer = self._ranges
        if not is_total(stop - start) or (stop - start).sort != INTEGER:
            self._require(is_defined(Term("sum", [ZERO, counter, start, stop])))
            start, stop = unprovided(start), unprovided(stop)
        own = next(unused_indices(body.free.union(start.free, stop.free, (i for i, *_ in outer))))
        self._ranges = (*outer, (own, start, stop))
        inside = self(substitute(body, {counter: own}))
        self._ranges = outer
        entries = ((m.apart_from(start.free | stop.free | {own}), c) for m, c in inside.items())
        return collected((replace(m, ranges=((own, start, stop), *m.ranges)), c) for m, c in entries)

    def _part(self, owner: Term, keys: list[Term]) -> Polynomial | None:
        if isinstance(owner.sort, List) and owner.op != "tabulate":
            return None
        self._require(*(each for axis, key in enumerate(keys) for each in in_range(key, owner, axis)))
        if owner.op == "tabulate":
            return self(at(owner, keys[0]))
        picked = multiplied(_opaque(Term("basis", [keys[0], rows(owner)]).T), self(owner))
        if len(keys) == 2:
            picked = multiplied(picked, _opaque(Term("basis", [keys[1], cols(owner)])))
        return traced(picked, ONE)

    def _inverse(self, matrix: Term) -> Polynomial | None:
        """The inverse of c A XᵀX B, for a Gaussian X and square A and B that are not random."""
        (monomial, coefficient), *others = self(matrix).items()
        word = monomial.word
        places = [place for place, letter in enumerate(word) if is_random(letter)]
        is_one_product = not (others or monomial.ranges or monomial.loops)
        if not is_one_product or any(map(is_random, monomial.scalars)) or len(places) != 2:
            return None
        first, last = places
        before, gram, after = word[:first], word[first : last + 1], word[last + 1 :]
        tall = gram[-1]
        if gram != (flipped(tall), tall) or not is_a(tall, "normal") or not as_atom(bare(tall)):
            return None
        if cols(tall) != rows(matrix):
            return None
        self._require(rows(tall) >= cols(tall))
        left, right = (self(Term("inv", [product(side)])) if side else UNIT for side in (after, before))
        scale = map(self._reciprocal, (number(coefficient), *monomial.scalars))
        return reduce(multiplied, [*scale, left, _opaque(Term("inv", [product(gram)])), right])

    def _radius(self, base: Term, exponent: Fraction) -> Polynomial | None:
        """A power of the length of a Gaussian vector, always written as `norm(z)^m`."""
        match base:
            case Term("pow", (Term("norm") as length, power)) if power.value is not None:
                return self._radius(length, exponent * power.value)
            case Term("sqrt", (square,)):
                return self._radius(square, exponent / 2)
            case _ if left := squared_vector(base):
                return self._radius(Term("norm", [left]), 2 * exponent)
            case Term("norm", (vector,)) if (atom := as_atom(vector)) and atom.law.op == "normal":
                self._require(*key_conditions(vector))
                return _opaque(base**exponent) if cols(vector) == ONE else None
        return None


def _opaque(term: Term) -> Polynomial:
    return single(Monomial(scalars=(term,)) if isinstance(term.sort, Scalar) else Monomial(word=(term,)))
