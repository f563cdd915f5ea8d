"""A value inside P or E that is known only as a wide ball, as a sampled mean is.

The body is evaluated at the ball's centre, beside a term for how far the rest of the ball could move it.
"""

from dataclasses import dataclass
from functools import reduce

import numpy as np
from flint import arb

from boundcheck.algebra.products import rows
from boundcheck.evaluate.draws import NoTailBound, fixed_parts
from boundcheck.evaluate.floats.magnitude import size_of
from boundcheck.evaluate.frame import Frame
from boundcheck.evaluate.numbers import Value
from boundcheck.evaluate.rigorous.rationals import midpoint
from boundcheck.moments.randomness import HALF, ONE, ZERO
from boundcheck.operations.functions import REAL_FUNCTIONS
from boundcheck.operations.symmetry import is_symmetric
from boundcheck.support.signals import Undefined
from boundcheck.terms.build import build
from boundcheck.terms.domains import everything
from boundcheck.terms.guards import literal
from boundcheck.terms.rewriting import substitute
from boundcheck.terms.sorts import REAL, Matrix, Scalar, Sort
from boundcheck.terms.term import Term, number

# These move no further than their first operand does.
_CONTRACTIONS = {
    *("neg", "norm", "opnorm", "transpose", "diag", "stack", "item", "entry"),
    *(name for name, function in REAL_FUNCTIONS.items() if function.is_contraction),
}


def is_rough(value: Value) -> bool:
    """Whether rationals or balls are known less well than floats would hold them."""
    balls = [arb(entry) for entry in np.ravel(value)]
    largest = max((abs(float(ball)) for ball in balls), default=0)
    return not all(float(ball.rad()) <= 1e-15 * largest + 1e-30 for ball in balls)


@dataclass(frozen=True)
class Centred:
    """A body with a variable for the centre of each rough part, and a frame that gives them their values."""

    body: Term
    frame: Frame
    radii: dict[Term, Term]  # by centre

    def surely(self, event: Term) -> Term:
        """An event that implies this one, wherever in their balls the true values are."""
        return self._shifted(event, 1)

    def possibly(self, event: Term) -> Term:
        """An event that this one implies."""
        return self._shifted(event, -1)

    def _shifted(self, event: Term, sign: int) -> Term:
        match event:
            case _ if not self._moves(event):
                return event
            case Term("not", (opposite,)):
                return ~self._shifted(opposite, -sign)
            case Term("and" | "or", parts):
                return event.rebuilt(*(self._shifted(part, sign) for part in parts))
            case Term("all" | "any", (body, *span)) if not self._moves(*span):
                return event.rebuilt(self._shifted(body, sign), *span)
            case Term("le" | "lt", (left, right)):
                shift = sign * self.radius(left - right)
                unit = ONE if isinstance(left.sort, Scalar) else Term("I", [rows(left)])
                return event.rebuilt(left + shift * unit, right)
            case Term("eq", (left, right)):
                return self._shifted(size_of(left - right) <= 0, sign)
            case Term("ne", (left, right)):
                return self._shifted(size_of(left - right) > 0, sign)
        raise _no_rule(event)

    def radius(self, term: Term) -> Term:
        """How far the term can be from its value at the centres, in the Frobenius norm."""
        radius = self.radius
        match term:
            case _ if not self._moves(term):
                return ZERO
            case Term("variable"):
                return self.radii[term]
            case Term(op, (operand, *keys)) if op in _CONTRACTIONS and not self._moves(*keys):
                return radius(operand)
            case Term("eigmin" | "eigmax", (matrix,)) if is_symmetric(matrix):
                return radius(matrix)
            case Term("tr", (matrix,)):
                return rows(matrix) * radius(matrix)
            case Term("add" | "sub" | "min" | "max" | "listed", parts):
                return reduce(Term.__add__, (radius(part) for part in parts if self._moves(part)))
            case Term("sum" | "tabulate" | "minimum" | "maximum", (body, *span)) if not self._moves(*span):
                return Term("sum" if term.op in ("sum", "tabulate") else "maximum", [radius(body), *span])
            case Term("mul" | "inner", (a, b)) if isinstance(term.sort, Scalar | Matrix):
                return size_of(a) * radius(b) + radius(a) * (size_of(b) + radius(b))
            case Term("div", (top, bottom)) if isinstance(term.sort, Scalar | Matrix):
                return (radius(top) + size_of(term) * radius(bottom)) / self._least(abs(bottom))
            case Term("exp", (exponent,)):
                return Term("exp", [exponent + radius(exponent)]) * radius(exponent)
            case Term("log", (operand,)):
                return radius(operand) / self._least(operand)
            case Term("sqrt", (operand,)):
                return self._of_power(operand, HALF)
            case Term("pow", (base, exponent)) if isinstance(base.sort, Scalar) and not self._moves(exponent):
                return self._of_power(base, exponent)
            case Term("if", (event, then, otherwise)):
                either = size_of(then - otherwise) + radius(then) + radius(otherwise)
                unless_sure = build("if", self.possibly(event), either, radius(otherwise))
                return build("if", self.surely(event), radius(then), unless_sure)
        raise _no_rule(term)

    def _of_power(self, base: Term, exponent: Term) -> Term:
        radius, power = self.radius(base), literal(exponent)
        if power is not None and 0 < power <= 1:
            return radius**exponent
        # The slope is greatest at one end of the ball, or the other.
        slope = (abs(base) + radius) ** (exponent - 1 if power is None else number(power - 1))
        if power is None or power <= 0:
            slope = build("if", exponent >= 1, slope, self._least(abs(base)) ** (exponent - 1))
        return abs(exponent) * slope * radius

    def _least(self, positive: Term) -> Term:
        """It is 0 if the ball reaches that far, and dividing by it is then undefined."""
        return Term("max", [positive - self.radius(positive), ZERO]) if self._moves(positive) else positive

    def _moves(self, *terms: Term) -> bool:
        return any(not term.free.isdisjoint(self.radii) for term in terms)


def centred(body: Term, frame: Frame) -> Centred | None:
    """None if the body has no rough part. The frame is of balls."""
    centres, radii, values = {}, {}, {}
    for part in fixed_parts(body):
        if part.sort != REAL and not isinstance(part.sort, Matrix):
            continue
        try:
            ball = frame(part)
        except Undefined:
            continue
        if is_rough(ball) and all(arb(entry).is_finite() for entry in np.ravel(ball)):
            centre = centres[part] = _variable("centre", part, part.sort)
            radius = radii[centre] = _variable("radius", part, REAL)
            values[centre] = np.frompyfunc(midpoint, 1, 1)(ball)
            values[radius] = sum(midpoint(arb(entry).rad()) for entry in np.ravel(ball))
    return Centred(substitute(body, centres), frame.bind(values), radii) if centres else None


def _variable(role: str, part: Term, sort: Sort) -> Term:
    return Term("variable", [everything(sort)], f"{role}#{part.digest.hex()[:8]}")


def _no_rule(term: Term) -> NoTailBound:
    return NoTailBound(f"a sampled value inside `{term.op}`")
