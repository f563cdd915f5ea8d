"""Goals at small exact points, judged by the evaluator that certifies counterexamples."""

from fractions import Fraction
from itertools import count

import numpy as np

from boundcheck.certify.examination import examine, frame_at
from boundcheck.certify.outcomes import Holds, NotDefined
from boundcheck.claims.evidence import Violation
from boundcheck.claims.statement import Statement
from boundcheck.evaluate.rigorous.balls import Balls
from boundcheck.support.meter import Meter
from boundcheck.support.signals import NoValue
from boundcheck.terms.domains import unbounded
from boundcheck.terms.logic import TRUE
from boundcheck.terms.rewriting import substitute
from boundcheck.terms.term import Term

REALS = [
    Fraction(text) for text in ["0", "1", "-1", "2", "1/2", "-2", "3", "-1/2", "1/3", "3/2", "1/10", "5"]
]
INTEGERS = [Fraction(k) for k in (0, 1, 2, 3, 1, 2, -1, 4)]


def outcome(symbols, facts, conclusion, point):
    variables = {s: Term("variable", [unbounded("int")], s.name) if s.op == "index" else s for s in symbols}
    renaming = {symbol: variable for symbol, variable in variables.items() if symbol.op == "index"}
    variables = {symbol: substitute(variable, renaming) for symbol, variable in variables.items()}
    *facts, conclusion = (substitute(each, renaming) for each in (*facts, conclusion))
    statement = Statement(tuple(variables.values()), tuple(facts), conclusion)
    values = {variable: point[symbol] for symbol, variable in variables.items()}
    return examine(statement, values, Meter(allowance=2e6), precisions=(128,))


def meets_facts(goal, point):
    return isinstance(outcome(goal.symbols, goal.facts, TRUE, point), Holds)


def fails_at(goal, point):
    """Whether the facts certainly hold there, and the conclusion is certainly false or undefined."""
    is_false = isinstance(outcome(goal.symbols, goal.facts, goal.conclusion, point), Violation | NotDefined)
    return is_false and meets_facts(goal, point)


def may_fail_at(goal, point):
    """As `fails_at`, but a tie that balls cannot decide may go either way."""
    found = outcome(goal.symbols, goal.facts, goal.conclusion, point)
    return isinstance(found, Violation | NotDefined) or getattr(found, "tied", False)


def extended(point, symbols, rng):
    """The point, with random values for those symbols that have none. None if a size has no value."""
    point = dict(point)
    for symbol in symbols:
        if symbol.op == "index":
            point.setdefault(symbol, rng.choice(INTEGERS))
        elif symbol not in point:
            try:
                with (numbers := Balls(128)).active():
                    shape = frame_at(numbers, point).declared_shape(symbol)
            except NoValue:
                return None
            point[symbol] = _in_domain(symbol, shape, point, rng)
    return point


def _in_domain(symbol, shape, point, rng):
    (domain,) = symbol.args
    ends = [point.get(end, end.value) for end in domain.args]
    if domain.op == "real" and domain.free and None not in ends:  # they may be too close for any of REALS
        low, high = ends
        return low + (high - low) * Fraction(rng.randrange(1, 12), 12)
    for attempt in count():
        value = _draw(symbol.args[0], shape, rng)
        symbols = sorted(symbol.free, key=lambda each: each.depth)
        if attempt > 8 or isinstance(outcome(symbols, (), TRUE, {**point, symbol: value}), Holds):
            return value
    return None


def _draw(domain, shape, rng):
    if domain.op in ("real", "int"):
        low, high = (end.value for end in domain.args)
        choices = REALS if domain.op == "real" else INTEGERS
        inside = [x for x in choices if (low is None or x >= low) and (high is None or x <= high)]
        return rng.choice(inside or [low or high])
    array = np.empty(shape, dtype=object)
    if domain.op == "list":
        for place in range(shape[0]):
            array[place] = _draw(domain.args[0], shape[1:], rng)
        return array
    array.flat = [Fraction(rng.choice((0, 1, -1, 2, 1, 0))) for _ in range(array.size)]
    identity = np.eye(shape[0], dtype=int) * Fraction(1)
    match domain.op:
        case "sym":
            return array + array.T
        case "psd" | "pd":
            return array @ array.T + identity * int(domain.op == "pd")
        case "simplex":
            return (abs(array) + 1) / (abs(array) + 1).sum()
        case "unit" | "orthogonal" | "projection":
            normal = array[:, :1]
            mirror = (
                identity - 2 * normal @ normal.T / (normal.T @ normal).item() if normal.any() else identity
            )
            return {"unit": mirror[:, :1], "orthogonal": mirror, "projection": (identity + mirror) / 2}[
                domain.op
            ]
    return array
