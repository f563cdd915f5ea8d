"""Polynomials back to terms."""

from collections import Counter
from dataclasses import replace
from fractions import Fraction
from functools import partial, reduce

from boundcheck.algebra.products import Word, bare, cols, product, rows, transposed
from boundcheck.algebra.ratios import signed_sum
from boundcheck.moments.polynomials import Monomial, Polynomial, collected
from boundcheck.moments.randomness import ONE, ZERO
from boundcheck.terms.build import build
from boundcheck.terms.guards import is_evident, is_total
from boundcheck.terms.parts import is_scalar
from boundcheck.terms.rewriting import substitute
from boundcheck.terms.sizes import polynomial as as_sum
from boundcheck.terms.sizes import tidy
from boundcheck.terms.sorts import Matrix, Sort
from boundcheck.terms.term import Term, number


def delta(first: Term, second: Term) -> Term:
    """1 where two keys are equal, and 0 elsewhere."""
    gap = tidy(first - second)
    if gap.value is None:
        return Term("if", [build("eq", first, second), ONE, ZERO])
    return ONE if gap == ZERO else ZERO


def tidied(polynomial: Polynomial) -> Polynomial:
    """Without terms that vanish, and with each sum over a delta carried out where it can be."""
    entries = ((_without_deltas(monomial), weight) for monomial, weight in polynomial.items() if weight)
    total = collected((monomial, weight) for monomial, weight in entries if ZERO not in monomial.scalars)
    return {monomial: weight for monomial, weight in total.items() if weight}


def _without_deltas(monomial: Monomial) -> Monomial:
    scalars, loops = list(monomial.scalars), []
    for loop in monomial.loops:
        match [bare(letter) for letter in loop]:
            case [Term("basis", (first, _)), Term("basis", (second, _))]:
                scalars.append(delta(first, second))
            case _:
                loops.append(loop)
    monomial = replace(monomial, scalars=tuple(scalars), loops=tuple(loops))
    spans = {counter: ends for counter, *ends in monomial.ranges}
    for at, scalar in enumerate(scalars):
        if (gap := _gap_of_delta(scalar)) is None:
            continue
        rest = replace(monomial, scalars=(*scalars[:at], *scalars[at + 1 :]))
        if not gap:
            return _without_deltas(rest)
        match [counter for counter in spans if abs(gap.get((counter,), 0)) == 1]:
            case [kept, dropped] if len(gap) == 2 and not sum(gap.values()) and spans[kept] == spans[dropped]:
                rest = replace(rest, ranges=tuple(each for each in rest.ranges if each[0] != dropped))
                return _without_deltas(rest.mapped(partial(substitute, replacements={dropped: kept})))
    return monomial


def _gap_of_delta(scalar: Term) -> dict[tuple[Term, ...], Fraction] | None:
    match scalar:
        case Term("if", (Term("eq", (left, right)), Term(value=1), Term(value=0))) if is_scalar(left):
            return as_sum(left - right)
    return None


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
        scalar, weight = scalars[0] if len(scalars) == 1 else (_total(scalars), Fraction(1))
        parts.append((times(scalar, matrix), weight))
    return _total(parts) if parts else Term("zeros", [sort.rows, sort.cols])


def plus(left: Term, right: Term) -> Term:
    if ZERO in (left, right):
        return right if left == ZERO else left
    return left + right


def times(*factors: Term) -> Term:
    needed = [factor for factor in factors if factor != ONE]
    return reduce(Term.__mul__, needed) if needed else ONE


def _total(parts: list[tuple[Term, Fraction]]) -> Term:
    """Long sums are added in halves, to keep the term shallow."""
    if len(parts) > 16:
        return _total(parts[: len(parts) // 2]) + _total(parts[len(parts) // 2 :])
    if not parts:
        return ZERO
    (first, weight), *rest = sorted(parts, key=lambda part: part[1] < 0)
    others = [(c < 0, times(number(abs(c)), term)) for term, c in rest]
    return signed_sum([(False, times(number(weight), first)), *others])


def _term(monomial: Monomial) -> Term:
    above, below = [], []
    for factor, power in Counter([*monomial.scalars, *map(_trace, monomial.loops)]).items():
        match factor:
            case Term("div", (Term(value=1), bottom)):
                below.append(_raised(bottom, power))
            case _:
                above.append(_raised(factor, power))
    top, bottom = times(*above), times(*below)
    term = top if bottom == ONE else top / bottom
    if monomial.word:
        term = times(term, product(monomial.word))
    for counter, start, stop in reversed(monomial.ranges):
        term = summed(term, counter, start, stop)
    return term


def _raised(base: Term, exponent: int) -> Term:
    match base:
        case Term("sqrt", (radicand,)) if exponent % 2 == 0:
            return _raised(radicand, exponent // 2)
        case Term("pow", (Term("norm") as norm, Term(value=2))):
            return norm ** (2 * exponent)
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
    match bare(loop[0]), *loop[1:]:
        case Term("basis", (row, _)), *middle, Term("basis", (column, _)) if middle:
            return Term("entry", [product(middle), row, column])
        case Term("basis", (key, _)), *rest if rest:
            return Term("item", [product(rest), key])
        case *_, Term("basis", (key, _)):
            return Term("item", [product(transposed(loop[:-1])), key])
    half = loop[len(loop) // 2 :]
    return Term("norm", [product(half)]) ** 2 if transposed(half) + half == loop else product(loop)
