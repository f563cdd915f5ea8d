"""Upper bounds on the moments of a random value, from its form.

Each is the logarithm of a bound on E|x|^r or on E exp(rx), for every entry x and any real r, and is infinite
where no rule applies. Rules are Minkowski's and Hölder's inequalities, down to the exact moments of the laws.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial, reduce

import numpy as np

from boundcheck.algebra.products import rows
from boundcheck.evaluate.numbers import Value
from boundcheck.evaluate.probability.intervals import FloatInterval, point
from boundcheck.evaluate.probability.ranges import REARRANGING, RandomRanges
from boundcheck.support.signals import TooLarge
from boundcheck.terms.domains import element_domain
from boundcheck.terms.sorts import Matrix, Operator, Scalar
from boundcheck.terms.term import Term, is_random, randoms

Bound = Callable[[Value], Value]  # of one value, by r
Kind = Callable[["Moments", Term, Value], Value]
_HOLDER_WEIGHTS = (1 / 2, 1 / 16, 15 / 16)
_ROUNDING = 1e-9
_MOST_WORK = 100_000


def log_moments(term: Term, ranges: RandomRanges, orders: Value) -> Value:
    """At least log E|x|^r for each order r. Infinite if no bound is found with a little work."""
    try:
        with ranges.frame.numbers.meter.at_most(_MOST_WORK), np.errstate(all="ignore"):
            return Moments(ranges).power(term, orders)
    except TooLarge:
        return np.full(np.shape(orders), np.inf)


class Moments:
    """Orders may be batches, as the frame's values may. Draws at which a value is undefined count as 0."""

    def __init__(self, ranges: RandomRanges) -> None:
        self.ranges = ranges
        self._found: dict[tuple[Term, bytes], Value] = {}
        self._inner: dict[Term, Moments] = {}

    def power(self, term: Term, r: Value) -> Value:
        """For E|x|^r."""
        key = term, np.asarray(r, dtype=float).tobytes() + bytes(np.ndim(r))
        if key not in self._found:
            self.ranges.frame.numbers.meter.charge(25)
            bound = self._greatest_power(term, r)
            if is_random(term):
                bound = np.fmin(bound, _padded(self._power_by_form(term, r)))
            self._found[key] = bound
        return self._found[key]

    def exponential(self, term: Term, r: Value) -> Value:
        """For E exp(rx)."""
        self.ranges.frame.numbers.meter.charge(25)
        bound = (FloatInterval(r, r) * self.ranges(term)).high
        return np.fmin(bound, _padded(self._exponential_by_form(term, r))) if is_random(term) else bound

    def _greatest_power(self, term: Term, r: Value) -> Value:
        return (FloatInterval(r, r) * abs(self.ranges(term)).log()).high

    def _inside(self, binder: Term) -> Moments:
        if binder not in self._inner:
            self._inner[binder] = Moments(self.ranges.inside(binder))
        return self._inner[binder]

    def _of_choice(self, kind: Kind, term: Term, r: Value) -> Value:
        """A value that is always one of several has at most the sum of their moments."""
        match term:
            case Term(op, (array, *keys)) if op in REARRANGING:
                is_picked = any(map(is_random, keys))
                return kind(self, array, r) + (np.log(self.ranges.entries(array).high) if is_picked else 0)
            case Term("tabulate", (body, _, start, stop)) if not is_random(stop - start):
                return kind(self._inside(term), body, r)
            case Term("minimum" | "maximum", (body, _, start, stop)):
                return kind(self._inside(term), body, r) + np.log(self.ranges.length(start, stop).high)
            case Term("min" | "max" | "listed", parts):
                return reduce(np.logaddexp, (kind(self, part, r) for part in parts))
            case Term("if"):
                branches = self.ranges.branches(term)
                return np.logaddexp(*(kind(Moments(ranges), branch, r) for ranges, branch in branches))
        return np.inf

    def _power_by_form(self, term: Term, r: Value) -> Value:
        if any(isinstance(part.sort, Operator) for part in (term, *term.args)):
            return np.inf
        ranges = self.ranges
        match term:
            case Term("random", (law,)):
                return self._power_of_law(element_domain(law), r)
            case Term("neg" | "abs", (operand,)):
                return self.power(operand, r)
            case Term("sqrt", (operand,)):
                return self.power(operand, r / 2)
            case Term("pow", (base, exponent)) if isinstance(base.sort, Scalar) and not is_random(exponent):
                return _at_ends(partial(self.power, base), r, ranges(exponent))
            case Term("pow", (base, exponent)) if isinstance(base.sort, Scalar) and not is_random(base):
                return _at_ends(partial(self.exponential, exponent), r, abs(ranges(base)).log())
            case Term("exp", (exponent,)):
                return self.exponential(exponent, r)
            case Term("log", (operand,)):
                # |log x| <= (x^s or x^-s)/(es) for any s > 0, and here s = 1/(16r).
                both = np.logaddexp(self.power(operand, 1 / 16), self.power(operand, -1 / 16))
                return np.where(r > 0, both + r * (np.log(16 * r) - 1), np.inf)
            case Term("mul" | "div", (left, right)) if any(isinstance(a.sort, Scalar) for a in term.args):
                return self._of_product(left, r, right, r if term.op == "mul" else -r)
            case Term("mul" | "inner", (left, right)):
                return _of_sum(lambda q: self._of_product(left, q, right, q), r, ranges.addends(term).high)
            case Term("add" | "sub", (left, right)):
                return self._of_two(term.op, left, right, r)
            case Term("sum"):
                return self._of_fold(term, r)
            case Term("tr", (matrix,)):
                return _of_sum(partial(self.power, matrix), r, ranges.addends(term).high)
            case Term("norm", (matrix,)) if is_gaussian(matrix):
                return _of_chi2(ranges.entries(matrix), r / 2)
            case Term("norm" | "opnorm" | "eigmin" | "eigmax", (matrix,)):
                return _of_sum(lambda q: self.power(matrix, 2 * q), r / 2, ranges.entries(matrix).high)
            case Term("diag", (array,)):
                return np.where(r > 0, self.power(array, r), np.inf)
            case Term("floor" | "ceil", (operand,)):
                return _minkowski(r, partial(self.power, operand), np.zeros_like)
            case Term("E", (body, *_)):
                return _of_sum(partial(self._inside(term).power, body), r, 1)  # Jensen
            case Term("pow", (matrix, exponent), sort=Matrix()) if not is_random(exponent):
                return self._by_norm(matrix, r, ranges(exponent))
            case Term("sqrtm", (matrix,)):
                return self._by_norm(matrix, r, point(1 / 2))
            case Term("det", (matrix,)):
                return self._by_norm(matrix, r, ranges(rows(matrix)))
        return self._of_choice(Moments.power, term, r)

    def _by_norm(self, matrix: Term, r: Value, degree: FloatInterval) -> Value:
        """For what is no larger than a power of the matrix's norm."""
        bound = _at_ends(partial(self.power, Term("norm", [matrix])), r, degree)
        return np.where((r > 0) & (degree.low >= 0), bound, np.inf)

    def _power_of_law(self, law: Term, r: Value) -> Value:
        match law:
            case Term("normal"):
                return _of_chi2(point(1), r / 2)
            case Term("chi2", (degrees,)):
                return _of_chi2(self.ranges(degrees), r)
            case Term("uniform", (low, high)):
                # A negative power is greatest if the range is centred on 0.
                radius = (self.ranges(high) - self.ranges(low)).low / 2
                return np.where((r > 1e-6 - 1) & (r < 0), r * np.log(radius) - np.log1p(r), np.inf)
        return np.inf

    def _of_product(self, left: Term, p: Value, right: Term, q: Value) -> Value:
        """For E |left|^p |right|^q."""
        if are_independent(left, right):
            return self.power(left, p) + self.power(right, q)
        bound = np.fmin(
            self._greatest_power(left, p) + self.power(right, q),
            self.power(left, p) + self._greatest_power(right, q),
        )
        return np.fmin(bound, _holder(lambda k: self.power(left, k * p), lambda k: self.power(right, k * q)))

    def _of_two(self, op: str, left: Term, right: Term, r: Value) -> Value:
        if np.all(r > 0):
            return _minkowski(r, partial(self.power, left), partial(self.power, right))
        # A sum of positive numbers is at least each of them, and at least their geometric mean.
        are_positive = (op == "add") & (self.ranges(left).low >= 0) & (self.ranges(right).low >= 0)
        bounds = self.power(left, r), self.power(right, r), self._of_product(left, r / 2, right, r / 2)
        negative = np.where(are_positive & (r < 0), reduce(np.fmin, bounds), np.inf)
        if not np.any(r > 0):
            return negative
        return np.where(r > 0, self._of_two(op, left, right, np.where(r > 0, r, 1)), negative)

    def _of_fold(self, total: Term, r: Value) -> Value:
        body, _, start, stop = total.args
        inside, count = self._inside(total), self.ranges.length(start, stop)
        bound = _of_sum(partial(inside.power, body), r, count.high)
        # Positive terms add up to at least the first.
        by_one = (r < 0) & (inside.ranges(body).low >= 0) & (count.low >= 1) & (not is_random(start))
        return np.where(by_one, inside.power(body, r), bound) if np.any(by_one) else bound

    def _exponential_by_form(self, term: Term, r: Value) -> Value:
        ranges = self.ranges
        match term:
            case Term("random", (law,)) if (law := element_domain(law)).op in ("normal", "chi2"):
                return r * r / 2 if law.op == "normal" else _of_tilted_chi2(ranges(law.args[0]), r)
            case Term("pow", (base, Term(value=2))) if isinstance(base.sort, Scalar) and is_gaussian(base):
                return _of_tilted_chi2(point(1), r)
            case Term("pow", (Term("norm", (matrix,)), Term(value=2))) if is_gaussian(matrix):
                return _of_tilted_chi2(ranges.entries(matrix), r)
            case Term("neg", (operand,)):
                return self.exponential(operand, -r)
            case Term("abs", (operand,)):
                return self._of_size(operand, r)
            case Term("add" | "sub", (left, right)):
                s = r if term.op == "add" else -r
                if are_independent(left, right):
                    return self.exponential(left, r) + self.exponential(right, s)
                return (self.exponential(left, 2 * r) + self.exponential(right, 2 * s)) / 2
            case Term("div", (top, bottom)) if not is_random(bottom):
                return _at_ends(partial(self.exponential, top), r, ranges(bottom).reciprocal())
            case Term("mul" | "inner", parts) if not any(isinstance(part.sort, Operator) for part in parts):
                return reduce(np.fmin, self._of_bounded_multiples(term, r), np.inf)
            case Term("sum", (body, _, start, stop)) if not is_random(stop - start):
                # By Jensen, n times one term is worse than a sum of n.
                return _at_ends(partial(self._inside(term).exponential, body), r, ranges.length(start, stop))
            case Term("norm" | "opnorm", (matrix,)):
                count = np.maximum(ranges.entries(matrix).high, 1)
                return self._of_size(matrix, np.maximum(r, 0) * np.sqrt(count)) + np.log(count)
        return self._of_choice(Moments.exponential, term, r)

    def _of_size(self, term: Term, r: Value) -> Value:
        """For E exp(r|x|)."""
        return np.logaddexp(self.exponential(term, r), self.exponential(term, -r))

    def _of_bounded_multiples(self, product: Term, r: Value) -> Iterator[Value]:
        count = self.ranges.addends(product)
        for factor, other in (product.args, product.args[::-1]):
            scale = count * self.ranges(factor)
            if not is_random(factor):
                yield _at_ends(partial(self.exponential, other), r, scale)
            elif np.any(scale.is_bounded):
                yield self._of_size(other, abs(r) * abs(scale).high)


def _padded(bound: Value) -> Value:
    """Past the rounding errors of one rule. What comes to minus infinity has underflowed."""
    return np.maximum(bound, -1e300) * (1 + _ROUNDING * np.sign(bound)) + _ROUNDING


def are_independent(left: Term, right: Term) -> bool:
    return set(randoms(left)).isdisjoint(randoms(right))


def is_gaussian(term: Term) -> bool:
    """Whether its entries are independent standard Gaussians."""
    while term.op in ("item", "entry") and not any(map(is_random, term.args[1:])):
        term = term.args[0]
    return term.op == "random" and element_domain(term.args[0]).op == "normal"


def _at_ends(bound: Bound, r: Value, scale: FloatInterval) -> Value:
    """At r times a scale that is known to lie in an interval. A moment is convex in its order."""
    if not np.any(scale.is_bounded):
        return np.inf
    low, high = (r * np.where(scale.is_bounded, end, 1) for end in (scale.low, scale.high))
    worst = bound(low) if np.all(low == high) else np.maximum(bound(low), bound(high))
    return np.where(scale.is_bounded, worst, np.inf)


def _holder(first: Bound, second: Bound) -> Value:
    """For a product, given the bounds for a power of each factor."""
    bound = np.inf
    for weight in _HOLDER_WEIGHTS:
        bound = np.fmin(bound, weight * first(1 / weight) + (1 - weight) * second(1 / (1 - weight)))
        if np.all(bound < np.inf):
            break
    return bound


def _minkowski(r: Value, first: Bound, second: Bound) -> Value:
    root = np.maximum(r, 1)  # below 1, |a + b|^r <= |a|^r + |b|^r
    return np.where(r > 0, root * np.logaddexp(first(r) / root, second(r) / root), np.inf)


def _of_sum(each: Bound, r: Value, count: Value) -> Value:
    """Minkowski's inequality for terms with one bound. An order below 1 is bounded by the order 1."""
    if not np.any(r > 0):
        return np.inf
    order = np.maximum(r, 1)
    return np.where(r > 0, r * (np.log(count) + each(order) / order), np.inf)


def _of_chi2(degrees: FloatInterval, r: Value) -> Value:
    from scipy.special import gammaln

    half: Value = np.where(r > 0, degrees.high / 2, degrees.low / 2)
    top, bottom = gammaln(half + r), gammaln(half)
    exists = (half + r > 1e-6) & (half > 0)  # nearer to the pole, rounding of the order would matter
    return np.where(exists, r * np.log(2) + top - bottom + 1e-14 * (abs(top) + abs(bottom)), np.inf)


def _of_tilted_chi2(degrees: FloatInterval, r: Value) -> Value:
    half: Value = np.where(r > 0, degrees.high / 2, degrees.low / 2)
    return np.where(2 * r < 1 - 1e-6, -half * np.log1p(-2 * r), np.inf)
