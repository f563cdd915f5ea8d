"""The values of one random number at which an event can change.

Between two neighbouring crossings the event is true throughout, false throughout or undefined
throughout. Spare crossings do no harm, and one that is undefined is simply not there, so no rule
needs to know a sign.
"""

from functools import lru_cache
from itertools import zip_longest

from boundcheck.moments.randomness import HALF, ONE, ZERO, NoExactForm
from boundcheck.moments.rendering import plus, times
from boundcheck.operations.functions import REAL_FUNCTIONS, Increasing
from boundcheck.terms.sorts import Scalar
from boundcheck.terms.term import Term, is_random, number

_MAX_CROSSINGS = 40


@lru_cache(maxsize=2_000)
def crossings(event: Term) -> tuple[Term, ...] | None:
    """For an event in one random number: its crossings, or None if they cannot be solved for."""
    try:
        found = tuple(dict.fromkeys(_of_event(event)))
    except NoExactForm:
        return None
    return found if len(found) <= _MAX_CROSSINGS else None


def _of_event(event: Term) -> list[Term]:
    match event:
        case _ if not is_random(event):
            return []
        case Term("and" | "or" | "not" | "if", parts):
            return [point for part in parts for point in _of_event(part)]
        case Term("le" | "lt" | "eq" | "ne", (left, right)) if isinstance(left.sort, Scalar):
            if is_random(left) and is_random(right):
                return _solve(left - right, ZERO)
            return _solve(left, right) if is_random(left) else _solve(right, left)
    raise NoExactForm


def _solve(term: Term, level: Term) -> list[Term]:
    """Where the term may meet or leave the level, jump, or stop being defined."""
    if term.op == "random":
        return [level]
    varying = [arg for arg in term.args if is_random(arg)]
    if not all(isinstance(arg.sort, Scalar) for arg in term.args) or term.depth > 60:
        raise NoExactForm
    if len(varying) == 1:
        inner, levels = varying[0], _inverse(term, level)
    else:
        inner, levels = _roots(term, level)
    points = [point for each in dict.fromkeys(levels) for point in _solve(inner, each)]
    if len(points) > 10 * _MAX_CROSSINGS:
        raise NoExactForm
    return points


def _inverse(term: Term, level: Term) -> list[Term]:
    """The values that matter of the one argument that varies."""
    on_left = is_random(term.args[0])
    other = term.args[-1 if on_left else 0]
    match term.op:
        case "add":
            return [level - other]
        case "sub":
            return [level + other if on_left else other - level]
        case "neg":
            return [-level]
        case "mul":
            return [level / other]
        case "div":
            return [level * other] if on_left else [other / level, ZERO]
        case "abs":
            return [level, -level]
        case op if op in REAL_FUNCTIONS:
            function = REAL_FUNCTIONS[op]
            if isinstance(function.shape, Increasing) and function.shape.inverse is not None:
                return [function.shape.inverse(level), *(number(e.value) for e in function.defined_on.ends)]
        case "min" | "max":
            return [level, *(arg for arg in term.args if not is_random(arg))]
        case "pow" if on_left:
            root = abs(level) ** (1 / other)
            return [root, -root, ZERO]
        case "pow" if other.op == "e" or (other.value or 0) > 0:
            return [Term("log", [level]) / Term("log", [other])]
    raise NoExactForm


def _roots(term: Term, level: Term) -> tuple[Term, list[Term]]:
    """For a term that is at most quadratic in one of its parts: that part, and its values that matter."""
    if term.op not in ("add", "sub", "mul"):
        raise NoExactForm
    unknowns: set[Term] = set()
    c, b, *higher = coefficients(term, unknowns)
    if len(unknowns) != 1:
        raise NoExactForm
    c = c - level
    if not higher:
        return unknowns.pop(), [-c / b]
    root = (b**2 - 4 * higher[0] * c) ** HALF
    return unknowns.pop(), [-c / b, (root - b) / (2 * higher[0]), -(root + b) / (2 * higher[0])]


def coefficients(term: Term, unknowns: set[Term]) -> list[Term]:
    """Lowest degree first. Whatever varies and is no polynomial is added to the unknowns."""
    match term:
        case _ if not is_random(term):
            return [term]
        case Term("add" | "sub", parts):
            pairs = zip_longest(*(coefficients(part, unknowns) for part in parts), fillvalue=ZERO)
            return [plus(*pair) if term.op == "add" else _minus(*pair) for pair in pairs]
        case Term("neg" | "div", (top, *bottom)) if not any(map(is_random, bottom)):
            inside = coefficients(top, unknowns)
            return [each if each == ZERO else term.rebuilt(each, *bottom) for each in inside]
        case Term("pow", (base, exponent)) if exponent.value == 2:
            return coefficients(base * base, unknowns)
        case Term("mul", (left, right)) if isinstance(left.sort, Scalar):
            lefts, rights = coefficients(left, unknowns), coefficients(right, unknowns)
            if len(lefts) + len(rights) > 4:
                raise NoExactForm
            product = [ZERO] * (len(lefts) + len(rights) - 1)
            for i, a in enumerate(lefts):
                for j, b in enumerate(rights):
                    # No factor beside a 0 is lost: it also multiplies the leading coefficient.
                    if ZERO not in (a, b):
                        product[i + j] = plus(product[i + j], times(a, b))
            return product
    unknowns.add(term)
    return [ZERO, ONE]


def _minus(left: Term, right: Term) -> Term:
    if right == ZERO:
        return left
    return -right if left == ZERO else left - right
