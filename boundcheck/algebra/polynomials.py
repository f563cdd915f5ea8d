"""A normal form for numbers: a polynomial in atoms, which are the parts that are not sums or products.

The form is exact if every undefined operation is given a fixed value, with 1/0 = 0. So `1/x` is an atom,
`x/x` is not cancelled, and a term that is defined keeps its value.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import ItemsView, Iterable
from fractions import Fraction
from functools import cached_property, lru_cache, reduce
from itertools import groupby
from operator import add, mul

from boundcheck.algebra.ratios import signed_sum
from boundcheck.numbers import polynomials
from boundcheck.numbers.polynomials import bit_length, of_powers
from boundcheck.support.signals import TooLarge
from boundcheck.terms.binders import FOLDS, index
from boundcheck.terms.parts import ONE, ZERO, at, is_scalar
from boundcheck.terms.rewriting import fresh
from boundcheck.terms.sizes import extent
from boundcheck.terms.sorts import INTEGER, ShapeError
from boundcheck.terms.term import SYMBOLS, Term, number

Monomial = tuple[tuple[Term, int], ...]
_MAX_PRODUCTS = 5000
_MAX_MONOMIALS = 250
_MAX_DEGREE = 1000
_MAX_EXPONENT = 12  # a higher power stays an atom
_MAX_ROOT = 6
_MAX_UNROLLED = 16
_MAX_BITS = 4000


def _order(atom: Term) -> tuple[bool, str, int, bytes]:
    return atom.op not in SYMBOLS, atom.name if atom.op in SYMBOLS else atom.op, atom.size, atom.digest


class Polynomial:
    """A polynomial in terms, of limited size. It shows a monomial as (atom, power) pairs, sorted by name."""

    def __init__(
        self, summands: polynomials.Polynomial[Term] | Iterable[tuple[Monomial, Fraction]] = ()
    ) -> None:
        if not isinstance(summands, polynomials.Polynomial):
            summands = polynomials.Polynomial.total((of_powers(powers), c) for powers, c in summands)
        if len(summands) > _MAX_MONOMIALS or summands.bits > 2 * _MAX_BITS:
            raise TooLarge("a polynomial with too many terms or digits")
        self.bare: polynomials.Polynomial[Term] = summands

    @staticmethod
    def of(value: Term | Monomial | Fraction | int) -> Polynomial:
        """An atom, a monomial or a number."""
        if isinstance(value, Term):
            return Polynomial(polynomials.Polynomial.of(value))
        if isinstance(value, tuple):
            return Polynomial([(value, Fraction(1))])
        return Polynomial(polynomials.Polynomial.of(times=value))

    def items(self) -> ItemsView[Monomial, Fraction]:
        return self._sorted.items()

    @cached_property
    def _sorted(self) -> dict[Monomial, Fraction]:
        summands = [(_powers(atoms), c) for atoms, c in self.bare.items()]
        summands.sort(key=lambda each: (not each[0], [(_order(atom), -power) for atom, power in each[0]]))
        return dict(summands)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Polynomial) and self.bare == other.bare

    def __hash__(self) -> int:
        return hash(frozenset(self.bare))

    def __add__(self, other: Polynomial) -> Polynomial:
        return Polynomial(self.bare + other.bare)

    def __sub__(self, other: Polynomial) -> Polynomial:
        return Polynomial(self.bare - other.bare)

    def __mul__(self, other: Polynomial) -> Polynomial:
        left, right = self.bare, other.bare
        if len(left) * len(right) > _MAX_PRODUCTS or left.degree + right.degree > _MAX_DEGREE:
            raise TooLarge("a product with too many terms or factors")
        return Polynomial(left * right)

    def __pow__(self, exponent: int) -> Polynomial:
        return reduce(mul, [self] * exponent, Polynomial.of(1))

    def scaled(self, factor: Fraction | int) -> Polynomial:
        return Polynomial(self.bare.scaled(factor))

    @property
    def constant(self) -> Fraction | None:
        return self.bare.constant

    @cached_property
    def atoms(self) -> tuple[Term, ...]:
        return tuple(dict.fromkeys(atom for monomial in self._sorted for atom, _ in monomial))

    @cached_property
    def affine(self) -> tuple[Fraction, Polynomial, Fraction]:
        """(a, p, b) with this = a*p + b, where p is monic and has no constant term."""
        scale = next((value for monomial, value in self.items() if monomial), Fraction(1))
        offset = self.bare.get((), Fraction(0))
        rest = self.bare + polynomials.Polynomial.of(times=-offset)
        return scale, Polynomial(rest if scale == 1 else rest.scaled(1 / scale)), offset

    def by_powers(self, atom: Term) -> dict[int, Polynomial]:
        """The coefficient of each power of one atom."""
        groups = defaultdict(list)
        for monomial, value in self.items():
            rest = tuple(factor for factor in monomial if factor[0] != atom)
            groups[dict(monomial).get(atom, 0)].append((rest, value))
        return {power: Polynomial(summands) for power, summands in groups.items()}

    def as_term(self) -> Term:
        return self._term

    @cached_property
    def _term(self) -> Term:
        if self.constant is not None:
            return number(self.constant)
        return signed_sum((value < 0, _product(monomial, abs(value))) for monomial, value in self.items())


def _powers(atoms: tuple[Term, ...]) -> Monomial:
    return tuple((atom, len(list(run))) for atom, run in groupby(sorted(atoms, key=_order)))


def _product(monomial: Monomial, coefficient: Fraction) -> Term:
    above, below = ([] if n == 1 else [number(n)] for n in coefficient.as_integer_ratio())
    for atom, power in monomial:
        side, base = (below, denominator(atom)) if is_reciprocal(atom) else (above, atom)
        side += [base**power] if 2 <= power <= _MAX_EXPONENT else [base] * power
    top: Term = reduce(mul, above) if above else ONE
    return top / reduce(mul, below) if below else top


@lru_cache(maxsize=100_000)
def normal(term: Term) -> Polynomial:
    """Raises `TooLarge` if multiplying out would take too many terms."""
    match term:
        case Term("number"):
            return Polynomial.of(term.value or 0)
        case Term("add" | "sub", (left, right)):
            return normal(left) + normal(right) if term.op == "add" else normal(left) - normal(right)
        case Term("neg", (operand,)):
            return normal(operand).scaled(-1)
        case Term("mul", (left, right)) if is_scalar(left):
            return normal(left) * normal(right)
        case Term("div", (top, bottom)):
            return normal(top) * _reciprocal(bottom)
        case Term("pow", (base, exponent)):
            return _power(base, normal(exponent))
        case Term("sqrt", (radicand,)):
            return _power(radicand, Polynomial.of(Fraction(1, 2)))
        case Term("e"):
            return Polynomial.of(Term("exp", [ONE]))
        case Term("exp", (operand,)):
            return _exp(simplified(operand))
        case Term("log", (operand,)):
            return _log(simplified(operand))
        case Term("item", (owner, key)) if (entry := _entry(owner, simplified(key))) is not None:
            return normal(entry)
        case Term("sum" | "prod" | "minimum" | "maximum", (_, _, start, stop)) if (
            start.sort == stop.sort == INTEGER
        ):
            return _fold(term)
    return Polynomial.of(canonical(term))


def simplified(term: Term) -> Term:
    return normal(term).as_term()


def is_reciprocal(atom: Term) -> bool:
    return atom.op == "div"


def denominator(reciprocal: Term) -> Term:
    _, bottom = reciprocal.args
    return bottom


@lru_cache(maxsize=100_000)
def canonical(term: Term) -> Term:
    """The same operation, on arguments in normal form and with a standard name for its index."""
    if term.op in (*SYMBOLS, "system", "P", "E", "map", "forall") or not term.args:
        return term
    renamed = _with_standard_index(term) if term.bound else term
    try:
        return renamed.rebuilt(
            *(simplified(arg) if is_scalar(arg) else canonical(arg) for arg in renamed.args)
        )
    except ShapeError:  # a size was respelled
        return term


def _with_standard_index(binder: Term) -> Term:
    body, _, *ends = binder.args
    standard = fresh(index("ijkl"[min(_nesting(body), 3)]), binder.free)
    return binder.rebuilt(at(binder, standard), standard, *ends)


@lru_cache(maxsize=100_000)
def _nesting(term: Term) -> int:
    return 0 if term.op == "system" else max(map(_nesting, term.args), default=0) + (term.op in FOLDS)


def _reciprocal(term: Term) -> Polynomial:
    match term:
        case Term("mul", (left, right)) if is_scalar(left):
            return _reciprocal(left) * _reciprocal(right)
        case Term("div", (top, bottom)):
            return _reciprocal(top) * normal(bottom)
        case Term("pow", (base, exponent)) if exponent.value in range(2, _MAX_EXPONENT + 1):
            return _reciprocal(base) ** int(exponent.value or 0)
    return _inverse(normal(term))


def _inverse(polynomial: Polynomial) -> Polynomial:
    if polynomial.constant is not None:
        return Polynomial.of(1 / polynomial.constant if polynomial.constant else 0)
    (first, leading), *_ = polynomial.items()
    shared = {atom: min(atoms.count(atom) for atoms in polynomial.bare) for atom, _ in first}
    rest = Polynomial(
        (tuple((atom, power - shared.get(atom, 0)) for atom, power in monomial), value / leading)
        for monomial, value in polynomial.items()
    )
    total = Polynomial.of(1 if rest.constant else ONE / rest.as_term()).scaled(1 / leading)
    for atom, power in shared.items():
        total *= (normal(denominator(atom)) if is_reciprocal(atom) else Polynomial.of(ONE / atom)) ** power
    return total


def _power(base: Term, exponent: Polynomial) -> Polynomial:
    inner, value = normal(base), exponent.constant
    if inner.constant == 1 or value == 0:
        return Polynomial.of(1)
    if base.op == "e":
        return _exp(exponent.as_term())
    if value is not None and value.denominator == 1 and inner.constant:
        if abs(value) * bit_length(inner.constant) <= _MAX_BITS:
            return Polynomial.of(inner.constant ** int(value))
    elif value is not None and abs(value.numerator) <= _MAX_EXPONENT and value.denominator <= _MAX_ROOT:
        if value.denominator == 2:
            inner = Polynomial.of(Term("sqrt", [inner.as_term()]))
        elif value.denominator > 2:
            inner = Polynomial.of(inner.as_term() ** Fraction(1, value.denominator))
        return (inner if value > 0 else _inverse(inner)) ** abs(value.numerator)
    return Polynomial.of(inner.as_term() ** exponent.as_term())


def _exp(operand: Term) -> Polynomial:
    return Polynomial.of(1 if operand == ZERO else Term("exp", [operand]))


def _log(operand: Term) -> Polynomial:
    if operand.op == "exp":
        return normal(*operand.args)
    return Polynomial.of(0 if operand == ONE else Term("log", [operand]))


def _entry(owner: Term, key: Term) -> Term | None:
    """One entry of a list or a vector, in terms of the entries of its parts."""

    def of(part: Term) -> Term:
        return part if is_scalar(part) else Term("item", [part, key])

    match owner:
        case Term("tabulate") if key.sort == INTEGER:  # or an entry of a list of integers might be none
            return at(owner, key)
        case Term("stack", (entries,)):
            return Term("item", [entries, key + extent(entries)[0]])
        case Term("listed", entries) if key.value in range(len(entries)):
            return entries[int(key.value or 0)]
        case Term("add" | "sub" | "neg" | "div", parts):
            return owner.rebuilt(*map(of, parts))
        case Term("mul", parts) if any(map(is_scalar, parts)):
            return owner.rebuilt(*map(of, parts))
    return None


def _written_out(op: str, parts: list[Term]) -> Term:
    if op == "sum":
        return reduce(add, parts, ZERO)
    if op == "prod":
        return reduce(mul, parts, ONE)
    if len(parts) > 1:
        return Term("min" if op == "minimum" else "max", parts)
    return parts[0] if parts else ZERO


def _fold(term: Term) -> Polynomial:
    """A short range is written out, and a long sum is split by linearity."""
    _, _, start, stop = term.args
    length = normal(stop - start)
    if length.constant is not None and length.constant <= _MAX_UNROLLED:
        return normal(_written_out(term.op, [at(term, start + k) for k in range(int(length.constant))]))
    atom = canonical(term)
    body, counter, start, stop = atom.args
    if term.op != "sum":
        return Polynomial.of(atom)
    total = Polynomial()
    for monomial, value in normal(body).items():
        inside = tuple(factor for factor in monomial if counter in factor[0].free)
        outside = Polynomial([(tuple(factor for factor in monomial if factor not in inside), value)])
        summed = Term("sum", [Polynomial.of(inside).as_term(), counter, start, stop])
        if not inside:
            total += outside * normal(Term("max", [stop - start, ZERO]))
        else:
            total += outside * (Polynomial.of(atom) if summed == atom else normal(summed))
    return total


@lru_cache(maxsize=20_000)
def cleared(polynomial: Polynomial) -> tuple[Polynomial, tuple[tuple[Term, int], ...]]:
    """The polynomial times the powers of its denominators, which come with it. None may be zero."""
    denominators = []
    while reciprocals := [atom for atom in polynomial.atoms if is_reciprocal(atom)]:
        atom = max(reciprocals, key=lambda each: each.size)
        by_power, bottom = polynomial.by_powers(atom), normal(denominator(atom))
        highest = max(by_power)
        denominators.append((denominator(atom), highest))
        polynomial = sum(
            (part * bottom ** (highest - power) for power, part in by_power.items()), Polynomial()
        )
    return polynomial, tuple(denominators)
