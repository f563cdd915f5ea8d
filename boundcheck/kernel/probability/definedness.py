"""When a probability or an expectation exists."""

import math
from functools import lru_cache
from itertools import takewhile

from boundcheck.kernel.definedness import Unprovable, conditions, defined_when, system_conditions
from boundcheck.kernel.probability.outcomes import existence, for_every_outcome, laws_in
from boundcheck.moments.exact import exact_form
from boundcheck.operations.functions import is_bounded
from boundcheck.operations.laws import record_of
from boundcheck.terms.guards import literal
from boundcheck.terms.logic import both
from boundcheck.terms.parts import ZERO
from boundcheck.terms.rewriting import conjuncts
from boundcheck.terms.sorts import Scalar
from boundcheck.terms.term import MEANS, Term, is_random, randoms

_NO_FASTER = (
    *("add", "sub", "neg", "abs", "min", "max", "floor", "ceil", "sum", "minimum", "maximum", "listed"),
    *("transpose", "tr", "norm", "opnorm", "eigmin", "eigmax", "diag", "item", "entry", "stack", "tabulate"),
)


@defined_when("P", "E", whole=True)
def _mean(mean: Term) -> list[Term]:
    """Its laws exist, and either its exact form applies or its body is defined and grows slowly enough."""
    body = mean.args[0]
    for part in mean.walk():
        if part.op in MEANS:
            _require_distinct_draws(part.args[0])
        if part.op == "basis":  # exact forms take it for one of their own, whose subscript is in range
            raise Unprovable("a basis vector inside a mean")
    needed = [each for law in laws_in(body) for each in existence(law)]
    pointwise = conditions(body) if mean.op == "P" or math.isfinite(_growth(body)) else None
    is_plain = pointwise is not None and not any(map(is_random, pointwise))
    if not is_plain and (by_form := _by_exact_form(mean)) is not None:
        return needed + by_form
    if pointwise is None:
        raise Unprovable("an expectation that may not exist")
    # From the first condition on the draws onwards they go together, since each may rely on those before.
    fixed = list(takewhile(lambda each: not is_random(each), pointwise))
    if rest := pointwise[len(fixed) :]:
        return [*needed, *fixed, for_every_outcome(both(rest), mark="°")]
    return needed + fixed


def _require_distinct_draws(body: Term) -> None:
    """Exact forms name their new random variables after the old, and would take two for one."""
    if len({symbol.name for symbol in randoms(body)}) < len(laws_in(body)):
        raise Unprovable("two random variables with one name")


def _by_exact_form(mean: Term) -> list[Term] | None:
    """No condition may bring a new recurrence into a goal, where its members would count as defined."""
    if (form := exact_form(mean)) is None or (needed := form_conditions(form, mean)) is None:
        return None
    return None if _new_systems(both(needed), mean) else needed


def form_conditions(form: Term, original: Term) -> list[Term] | None:
    """What makes an exact form apply, or None if it uses a function that proofs do not know."""
    try:
        needed = [each for system in _new_systems(form, original) for each in system_conditions(system)]
        return needed + conditions(form)
    except Unprovable:
        return None


def _new_systems(term: Term, original: Term) -> list[Term]:
    return [part for part in term.walk() if part.op == "system" and part not in original.walk()]


@defined_when("provided", "known_if", whole=True)
def _guarded(term: Term) -> list[Term]:
    value, guard = term.args
    needed = []
    for link in conjuncts(guard):
        needed += conditions(link) + ([] if _says_only_defined(link) else [link])
    return needed + conditions(value)


def _says_only_defined(condition: Term) -> bool:
    if condition.op in ("all", "or"):
        return _says_only_defined(condition.args[0 if condition.op == "all" else -1])
    return condition.op == "eq" and condition.args[0] == condition.args[1]


@defined_when("pole")
def _pole(term: Term) -> list[Term]:
    _, gap = term.args
    return [gap > ZERO]


@lru_cache(maxsize=10_000)
def _growth(term: Term) -> float:
    """A degree k such that the term is O(|x|^k) in Gaussian draws x. If it is finite, so is the mean."""
    if not is_random(term):
        return 0
    if term.op == "random":
        degree = record_of(term.args[0]).degree
        return math.inf if degree is None else degree
    if is_bounded(term.op):
        return 0
    first, *others = term.args
    match term.op:
        case "mul" | "inner":
            return _growth(first) + _growth(others[0])
        case "if":
            return max(map(_growth, others))
        case _ if (term.op in ("div", "pow") or term.bound) and any(map(is_random, others)):
            return math.inf
        case "div":
            return _growth(first)
        case "sqrt":
            return _growth(first) / 2
        case "pow" if (power := literal(others[0])) and power > 0 and isinstance(first.sort, Scalar):
            return _growth(first) * power
        case "exp" if _growth(first) <= 1 and not any(p.op == "exp" and is_random(p) for p in first.walk()):
            return _growth(first)  # no power bounds this, but a Gaussian has all of its moments
        case op if op in _NO_FASTER:
            return max(map(_growth, term.args))
    return math.inf
