"""Polynomials back to terms."""

from collections import Counter
from dataclasses import replace
from fractions import Fraction
from functools import partial, reduce

from boundcheck.algebra.products import Word, bare, cols, product, rows, transposed
from boundcheck.moments.polynomials import Monomial, Polynomial, collected
from boundcheck.moments.randomness import ONE, ZERO
from boundcheck.terms.build import build
from boundcheck.terms.guards import is_evident, is_total
from boundcheck.terms.rewriting import substitute
from boundcheck.terms.sizes import polynomial as as_sum
from boundcheck.terms.sizes import tidy
from boundcheck.terms.sorts import Matrix, Scalar, Sort
from boundcheck.terms.term import Term, number


def delta(first: Term, second: Term) -> Term:
    """1 where two keys are equal, and 0 elsewhere."""
    gap = tidy(first - second)
    return Term("if", [build("eq", first, second), ONE, ZERO]) if gap.value is None else number(gap == ZERO)


def tidied(polynomial: Polynomial) -> Polynomial:
    """Without terms that vanish, and with each sum over a delta carried out where it can be."""
    entries = ((_without_deltas(monomial), weight) for monomial, weight in polynomial.items() if weight)
    total = collected((monomial, weight) for monomial, weight in entries if ZERO not in monomial.scalars)
    return {monomial: weight for monomial, weight in total.items() if weight}


def _without_deltas(monomial: Monomial) -> Monomial:
    of_units = [
        loop for loop in monomial.loops if len(loop) == 2 and all(bare(e).op == "basis" for e in loop)
    ]
    deltas = (delta(*(bare(letter).args[0] for letter in loop)) for loop in of_units)
    loops = tuple(loop for loop in monomial.loops if loop not in of_units)
    monomial = replace(monomial, scalars=(*monomial.scalars, *deltas), loops=loops)
    spans = {counter: ends for counter, *ends in monomial.ranges}
    for at, scalar in enumerate(monomial.scalars):
        if scalar.op != "if" or scalar.args[0].op != "eq" or scalar.args[1:] != (ONE, ZERO):
            continue
        left, right = scalar.args[0].args
        if not isinstance(left.sort, Scalar):
            continue
        gap = as_sum(left - right)
        tied = [counter for counter in spans if abs(gap.get((counter,), 0)) == 1]
        rest = replace(monomial, scalars=monomial.scalars[:at] + monomial.scalars[at + 1 :])
        if not gap:
            return _without_deltas(rest)
        if len(tied) == len(gap) == 2 and not sum(gap.values()) and spans[tied[0]] == spans[tied[1]]:
            rest = replace(rest, ranges=tuple(each for each in rest.ranges if each[0] != tied[1]))
            return _without_deltas(rest.mapped(partial(substitute, replacements={tied[1]: tied[0]})))
    return monomial


def rendered(polynomial: Polynomial, sort: Sort) -> Term:
    """Monomials with the same word share it, so that few matrices are formed."""
    by_word: dict[Word, list[tuple[Term, Fraction]]] = {}
    parts = []
    for monomial, weight in tidied(polynomial).items():
        if any(counter in letter.free for counter, *_ in monomial.ranges for letter in monomial.word):
            parts.append((_term(monomial), weight))
        else:
            by_word.setdefault(monomial.word, []).append((_term(replace(monomial, word=())), weight))
    if not isinstance(sort, Matrix):
        return _total(by_word.get((), []))
    for word, scalars in by_word.items():
        matrix = product(word) if word else Term("I", [sort.rows])
        if len(scalars) == 1:
            parts.append((times(scalars[0][0], matrix), scalars[0][1]))
        else:
            parts.append((_total(scalars) * matrix, Fraction(1)))
    return _total(parts) if parts else Term("zeros", [sort.rows, sort.cols])


def times(*factors: Term) -> Term:
    needed = [factor for factor in factors if factor != ONE]
    return reduce(Term.__mul__, needed) if needed else ONE


def _total(parts: list[tuple[Term, Fraction]]) -> Term:
    """Long sums are added in halves, to keep the term shallow."""
    if len(parts) > 16:
        return _total(parts[: len(parts) // 2]) + _total(parts[len(parts) // 2 :])
    total = None
    for term, weight in sorted(parts, key=lambda part: part[1] < 0):
        size = times(number(weight if total is None else abs(weight)), term)
        total = size if total is None else total + size if weight > 0 else total - size
    return total or ZERO


def _term(monomial: Monomial) -> Term:
    powers = Counter([*monomial.scalars, *map(_trace, monomial.loops)])
    below = [factor for factor in powers if factor.op == "div" and factor.args[0] == ONE]
    top, bottom = (
        times(*(_raised(factor.args[1] if is_below else factor, powers[factor]) for factor in group))
        for group, is_below in (([factor for factor in powers if factor not in below], False), (below, True))
    )
    term = times(top if bottom == ONE else top / bottom, *([product(monomial.word)] if monomial.word else []))
    for counter, start, stop in reversed(monomial.ranges):
        term = summed(term, counter, start, stop)
    return term


def _raised(base: Term, exponent: int) -> Term:
    if base.op == "sqrt" and exponent % 2 == 0:
        return _raised(base.args[0], exponent // 2)
    if base.op == "pow" and base.args[0].op == "norm" and base.args[1].value == 2:
        return base.args[0] ** (2 * exponent)
    return base if exponent == 1 else base**exponent


def length(start: Term, stop: Term) -> Term:
    count = stop if start == ZERO else tidy(stop - start)
    return count if is_evident(count >= 0) else Term("max", [count, ZERO])


def summed(body: Term, counter: Term, start: Term, stop: Term) -> Term:
    # An empty sum is defined even where its body is not.
    if counter not in body.free and (is_total(body) or is_evident(start < stop)):
        return times(length(start, stop), body)
    return Term("sum", [body, counter, start, stop])


def _trace(loop: Word) -> Term:
    if rows(loop[0]) != ONE or cols(loop[0]) == ONE:
        return build("tr", product(loop))
    first, last, middle = bare(loop[0]), loop[-1], loop[1:-1]
    if first.op == last.op == "basis" and middle:
        return Term("entry", [product(middle), first.args[0], last.args[0]])
    if first.op == "basis" and len(loop) > 1:
        return Term("item", [product(loop[1:]), first.args[0]])
    if last.op == "basis":
        return Term("item", [product(transposed(loop[:-1])), last.args[0]])
    half = loop[len(loop) // 2 :]
    return Term("norm", [product(half)]) ** 2 if transposed(half) + half == loop else product(loop)
