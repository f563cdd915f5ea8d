"""When a probability or an expectation exists."""

import math
from functools import lru_cache
from itertools import takewhile

from boundcheck.kernel.definedness import Unprovable, conditions, defined_when, system_conditions
from boundcheck.moments.exact import exact_form
from boundcheck.operations.functions import is_bounded
from boundcheck.operations.laws import law_conditions, record_of
from boundcheck.prove.probability.outcomes import for_every_outcome
from boundcheck.terms.guards import is_evident, literal
from boundcheck.terms.logic import both
from boundcheck.terms.parts import ZERO
from boundcheck.terms.rewriting import conjuncts
from boundcheck.terms.sorts import Scalar
from boundcheck.terms.term import Term, is_random, randoms

_NO_FASTER = (
    *("add", "sub", "neg", "abs", "min", "max", "floor", "ceil", "sum", "minimum", "maximum", "listed"),
    *("transpose", "tr", "norm", "opnorm", "eigmin", "eigmax", "diag", "item", "entry", "stack", "tabulate"),
)


@defined_when("random", whole=True)
def _draw(term: Term) -> list[Term]:
    return []


@defined_when("P", "E", whole=True)
def _average(term: Term) -> list[Term]:
    body = term.args[0]
    laws = [symbol.args[0] for symbol in randoms(body)]
    if any(record_of(law).degree is None for law in laws):
        raise Unprovable("a law that proofs do not know")
    valid = [each for law in laws for each in law_conditions(law)]
    needed = [*conditions(*valid), *(each for each in valid if not is_evident(each))]
    is_tame = term.op == "P" or math.isfinite(_growth(body))
    pointwise = conditions(body) if is_tame else None
    form = exact_form(term) if pointwise is None or any(map(is_random, pointwise)) else None
    if form is not None and (by_form := form_conditions(form)) is not None:
        return needed + by_form
    if pointwise is None:
        raise Unprovable("an expectation that may not exist")
    # From the first condition on the draws onwards they go together, since each may rely on those before.
    fixed = list(takewhile(lambda each: not is_random(each), pointwise))
    if not (rest := pointwise[len(fixed) :]):
        return needed + fixed
    # An inner P or E has fewer marks, so nothing that is supposed of these outcomes restricts its own.
    marks = "°" * sum(part.op in ("P", "E") for part in term.walk())
    return [
        *needed,
        *fixed,
        for_every_outcome(both(rest), lambda name, domain: Term("variable", [domain], name + marks)),
    ]


def form_conditions(form: Term) -> list[Term] | None:
    """What makes an exact form apply, or None if it uses a function that proofs do not know."""
    try:
        systems = [part for part in form.walk() if part.op == "system"]
        return [*(each for system in systems for each in system_conditions(system)), *conditions(form)]
    except Unprovable:
        return None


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
    return [term.args[1] > ZERO]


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
