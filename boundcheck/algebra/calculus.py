"""Derivatives, and the cancelling of fractions that keeps them short."""

from collections import Counter, defaultdict
from fractions import Fraction
from functools import lru_cache, reduce
from operator import add, mul

from boundcheck.algebra.polynomials import Monomial, Polynomial, cleared, normal
from boundcheck.operations.functions import SMOOTH_FUNCTIONS
from boundcheck.terms.parts import ONE, ZERO, is_scalar, parts_of
from boundcheck.terms.sizes import tidy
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
    if term == x:
        return ONE
    if not mentions(term, x):
        return ZERO
    slopes = [derivative(arg, x) for arg in term.args]
    match term.op, term.args, slopes:
        case "add" | "sub" | "neg", _, _:
            return term.rebuilt(*slopes)
        case "mul", (u, v), (du, dv):
            return du * v + u * dv
        case "div", (u, v), (du, dv):
            return du / v - u * dv / v**2
        case "pow", (u, v), (du, _) if _is_whole(v):
            return v * u ** tidy(v - 1) * du
        case "pow", (u, v), (du, dv):
            return term * v * du / u + (ZERO if dv == ZERO else term * dv * Term("log", [u]))
        case "sqrt", _, (du,):
            return ONE / (2 * term) * du
    (u,), (du,) = term.args, slopes
    return SMOOTH_FUNCTIONS[term.op].derivative(u) * du


def smoothness(term: Term, x: Term) -> list[Term]:
    """What `derivative` needs beyond the term being defined."""
    powers = [part.args for part in parts_of(term) if part.op in ("sqrt", "pow") and mentions(part, x)]
    return [base > 0 for base, *exponent in powers if not any(map(_is_whole, exponent))]


def _is_whole(exponent: Term) -> bool:
    return exponent.value is not None and exponent.value.denominator == 1


def bases_of_exponentials(term: Term, x: Term) -> list[Term]:
    """A smooth term is continuous in x wherever it is defined and these are positive: only 0^x jumps."""
    powers = (part.args for part in parts_of(term) if part.op == "pow")
    return [base for base, exponent in powers if mentions(exponent, x)]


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
    if not scale:
        return ZERO
    above = [factor if k == 1 else factor**k for factor, k in powers.items() if k > 0]
    below = [factor if k == -1 else factor**-k for factor, k in powers.items() if k < 0]
    product: Term = reduce(mul, above if scale == 1 and above else [number(scale), *above])
    return product / reduce(mul, below) if below else product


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
