"""Guessing what a sum is, or is bounded by. A guess becomes a subgoal, so none of this has to be right."""

from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from functools import reduce
from operator import add, mul
from typing import Any

import sympy
from sympy.concrete.gosper import gosper_term

from boundcheck.algebra.calculus import factored
from boundcheck.algebra.polynomials import normal, simplified
from boundcheck.kernel.goal import Goal
from boundcheck.kernel.rules.logic import Have
from boundcheck.prove.plans import Offer
from boundcheck.prove.tactics.adding import is_about_a_term, sums_in
from boundcheck.support.meter import Meter
from boundcheck.terms.logic import compares_numbers, equal, gap_of
from boundcheck.terms.parts import ONE, ZERO, at, is_scalar, parts_of, replaced
from boundcheck.terms.term import Term, number

_MAX_SUMMAND = 14  # parts, for Gosper's algorithm
_MAX_DEGREE = 4
_GOSPER_WORK = 80_000
_LEAVES = ("number", "variable", "index")
_TO_SYMPY: dict[str, Callable[..., Any]] = {
    "add": sympy.Add,
    "sub": lambda a, b: a - b,
    "neg": lambda a: -a,
    "mul": sympy.Mul,
    "div": lambda a, b: a / b,
    "pow": sympy.Pow,
}
_FROM_SYMPY: dict[type, Callable[[Term, Term], Term]] = {sympy.Add: add, sympy.Mul: mul, sympy.Pow: pow}


def estimate(goal: Goal, meter: Meter) -> Iterator[Offer]:
    if not compares_numbers(goal.conclusion) or is_about_a_term(goal):
        return
    gap = normal(gap_of(goal.conclusion))
    sums = [
        total for total in sums_in(gap.as_term()) if not any(_bounds_it(fact, total) for fact in goal.facts)
    ]
    for total in sums:
        for guess in (*_closed_forms(total, meter), *_integrals(total)):
            if normal(gap_of(guess)) not in (gap, gap.scaled(-1)):
                yield Offer(Have(guess), last_first=True)


def _bounds_it(fact: Term, total: Term) -> bool:
    return compares_numbers(fact) and any(simplified(side) == total for side in fact.args)


def _closed_forms(total: Term, meter: Meter) -> Iterator[Term]:
    """By Gosper's algorithm, for a rational function or a polynomial times a power."""
    body, k, start, stop = total.args
    parts = parts_of(body)
    is_small = len(parts) <= _MAX_SUMMAND and all(
        -_MAX_DEGREE <= (part.value or 0) <= _MAX_DEGREE for part in parts
    )
    has_lemma = body == k or (body.op == "pow" and k not in body.args[0].free)  # which arithmetic uses
    is_algebraic = all(is_scalar(part) and part.op in (*_TO_SYMPY, *_LEAVES) for part in parts)
    if has_lemma or not is_small or not is_algebraic:
        return
    if any(part.op == "pow" and part.args[1].value is None and k in part.args[0].free for part in parts):
        return
    meter.charge(_GOSPER_WORK)
    symbols = {
        part: sympy.Symbol(f"x{place}")
        for place, part in enumerate(parts)
        if part.op in ("variable", "index")
    }

    def convert(term: Term) -> Any:
        if term.op in _TO_SYMPY:
            return _TO_SYMPY[term.op](*map(convert, term.args))
        return symbols[term] if term.value is None else sympy.Rational(term.value)

    try:
        ratio = _from_sympy(gosper_term(convert(body), symbols[k]), {s: part for part, s in symbols.items()})
    except (TypeError, ValueError, NotImplementedError, sympy.polys.polyerrors.BasePolynomialError):
        return
    primitive = factored(ratio * body)
    yield equal(total, _change(primitive, k, start, stop))


def _from_sympy(expression: sympy.Expr, symbols: Mapping[sympy.Symbol, Term]) -> Term:
    """Raises `TypeError` unless it is a rational function of the symbols, or holds powers of them."""
    if expression in symbols:
        return symbols[expression]
    if isinstance(expression, sympy.Rational):
        return number(Fraction(expression.p, expression.q))
    if type(expression) not in _FROM_SYMPY:
        raise TypeError("there is no closed form")
    return reduce(_FROM_SYMPY[type(expression)], (_from_sympy(part, symbols) for part in expression.args))


def _change(function: Term, k: Term, low: Term, high: Term) -> Term:
    return replaced(function, {k: high}) - replaced(function, {k: low})


def _integrals(total: Term) -> Iterator[Term]:
    """For a sum of powers, in forms that induction can prove."""
    body, k, start, stop = total.args
    if (primitive := _primitive(body, k)) is not None:
        estimates = (
            at(total, start) + _change(primitive, k, start, stop - 1),
            _change(primitive, k, start, stop),
            at(total, start) + _change(primitive, k, start + ONE / 2, stop - ONE / 2),
            _change(primitive, k, start - 1, stop - 1),
        )
        for value in map(simplified, estimates):
            yield from (total <= value, total >= value)


def _primitive(body: Term, k: Term) -> Term | None:
    """Of a power of k + c."""
    base, exponent = _as_power(body)
    if k not in base.free or k in exponent.free or k in simplified(base - k).free:
        return None
    raised = simplified(exponent + 1)
    return Term("log", [base]) if raised == ZERO else base**raised / raised


def _as_power(term: Term) -> tuple[Term, Term]:
    match term:
        case Term("div", (top, bottom)) if top == ONE:
            inner, outer = bottom, -ONE
        case Term("pow", (base, exponent)):
            inner, outer = base, exponent
        case Term("sqrt", (base,)):
            inner, outer = base, ONE / 2
        case _:
            return term, ONE
    base, exponent = _as_power(inner)
    return base, exponent * outer
