"""Derivatives, and the cancelling of fractions that keeps them short."""

from collections import Counter, defaultdict
from fractions import Fraction
from functools import lru_cache, reduce
from operator import add, mul

from boundcheck.algebra.polynomials import Monomial, Polynomial, cleared, normal
from boundcheck.operations.functions import SMOOTH_FUNCTIONS
from boundcheck.terms.parts import ONE, ZERO, is_scalar, parts_of
from boundcheck.terms.term import Term, number

TRANSCENDENTAL = ("pow", *SMOOTH_FUNCTIONS)
SMOOTH = ("add", "sub", "neg", "mul", "div", "sqrt", *TRANSCENDENTAL)


def mentions(term: Term, part: Term) -> bool:
    return part.free <= term.free and part in parts_of(term)


def is_smooth_in(term: Term, variable: Term) -> bool:
    """Whether every path to the variable is through an operation that `derivative` knows."""
    if term == variable or not mentions(term, variable):
        return True
    return term.op in SMOOTH and all(is_scalar(arg) and is_smooth_in(arg, variable) for arg in term.args)


@lru_cache(maxsize=10_000)
def derivative(term: Term, x: Term) -> Term:
    """Valid where the term is defined, and the bases of its roots and symbolic powers are positive."""
    if term == x or not mentions(term, x):
        return ONE if term == x else ZERO
    u, du = term.args[0], derivative(term.args[0], x)
    v, dv = term.args[-1], derivative(term.args[-1], x)
    match term.op:
        case "add" | "sub" | "neg":
            return term.rebuilt(*(derivative(arg, x) for arg in term.args))
        case "mul":
            return du * v + u * dv
        case "div":
            return du / v - u * dv / v**2
        case "pow" if v.value is not None and v.value.denominator == 1:
            return v * u ** number(v.value - 1) * du
        case "pow":
            return term * v * du / u + (ZERO if dv == ZERO else term * dv * Term("log", [u]))
        case "sqrt":
            return ONE / (2 * term) * du
    return SMOOTH_FUNCTIONS[term.op].derivative(u) * du


def smoothness(term: Term, x: Term) -> list[Term]:
    """What `derivative` needs beyond the term being defined."""
    powers = (part for part in parts_of(term) if part.op in ("sqrt", "pow") and mentions(part, x))
    return [p.args[0] > 0 for p in powers if p.op == "sqrt" or p.args[1].value is None or p.args[1].value % 1]


@lru_cache(maxsize=10_000)
def factored(term: Term) -> Term:
    """One fraction in lowest terms. It has the same value wherever no denominator is zero."""
    top, denominators = cleared(normal(term))
    scale, powers = _factors(top)
    for denominator, power in denominators:
        inner, nested = cleared(normal(denominator))
        for polynomial, exponent in [(inner, -power), *((normal(d), k * power) for d, k in nested)]:
            unit, factors = _factors(polynomial)
            scale *= (unit or Fraction(1)) ** exponent
            for factor, count in factors.items():
                powers[factor] += count * exponent
    above, below = (
        [f if abs(k) == 1 else f ** abs(k) for f, k in powers.items() if k * side > 0] for side in (1, -1)
    )
    product: Term = reduce(mul, above if scale == 1 and above else [number(scale), *above])
    return ZERO if not scale else product / reduce(mul, below) if below else product


@lru_cache(maxsize=10_000)
def cancelled(term: Term) -> Term:
    """Like `factored`, but with a fraction for each logarithm, exponential and so on."""
    groups: dict[Monomial, list[tuple[Monomial, Fraction]]] = defaultdict(list)
    for monomial, value in normal(term).items():
        special = tuple(factor for factor in monomial if factor[0].op in TRANSCENDENTAL)
        groups[special].append((monomial, value))
    parts = [part for group in groups.values() if (part := factored(Polynomial(group).as_term())) != ZERO]
    return reduce(add, parts) if parts else ZERO


def _factors(polynomial: Polynomial) -> tuple[Fraction, Counter[Term]]:
    unit, factors = polynomial.bare.factors(polynomial.atoms)
    return unit, Counter({Polynomial(factor).as_term(): count for factor, count in factors})


def balanced(op: str, gap: Term) -> Term:
    """The comparison of 0 with a gap, with the negative terms moved to the left."""
    summands = normal(gap).items()
    left, right = (
        Polynomial((m, abs(value)) for m, value in summands if value * side > 0) for side in (-1, 1)
    )
    return Term(op, [left.as_term(), right.as_term()])
