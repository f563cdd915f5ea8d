"""Fresh proofs by many rules, as they are stored, and the ways of changing one part of such a proof."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cache

from boundcheck import check, claim
from boundcheck.claims.documents import audits_from_json, read_document
from boundcheck.claims.result import Result
from boundcheck.claims.steps import Step
from boundcheck.engine.proving import find_theorem
from boundcheck.engine.verdict import proved
from boundcheck.kernel.rule import RULES
from boundcheck.support.meter import Meter
from boundcheck.terms.logic import negation
from boundcheck.terms.sorts import TRUTH, Matrix, Scalar
from boundcheck.terms.term import Term, number
from tests.known import DATA

_LEAF = Step("intervals", "0 <= 0", rule="intervals")
# These need the rules that the released proofs do not. Every constant is taken as 3.
MORE = [
    claim(
        "reversed",
        "sum(a[k]*(n - k) for k in range(n)) == sum(a[n - 1 - k]*(k + 1) for k in range(n))",
        vars={"n": "int[1, inf)", "a": "list(real, n)"},
    ),
    claim(
        "inverse-wishart",
        "P(det(G*G.T) == 0 or g.T*inv(G*G.T)*g > 1) <= P(X/Y > 1)",
        vars={"n": "int[1, inf)"},
        random={"G": "normal(n, 3*n)", "g": "normal(n)", "X": "chi2(n)", "Y": "chi2(n)"},
    ),
    claim(
        "good-events",
        "P(x*y <= 4) >= 1 - 2*t",
        vars={"t": "real"},
        random={"x": "chi2(1)", "y": "chi2(2)"},
        assume=["P(x <= 2) >= 1 - t", "P(y > 2) <= t"],
    ),
    claim(
        "first-factor",
        "prod(A[k] for k in range(n + 1)) == A[0]*prod(A[k + 1] for k in range(n))",
        vars={"n": "int[0, inf)", "A": "list(matrix(2, 2), n + 1)"},
    ),
    claim("constant", "3*x <= C", vars={"x": "real[0, 1]"}, exists={"C": "real(0, inf)"}),
    claim("any-size", "tr(A) <= tr(B)", vars={"A": "psd(64)", "B": "psd(64)"}, assume=["A <= B"]),
    claim("lipschitz", "abs(tanh(x) - tanh(y)) <= abs(x - y)", vars={"x": "real", "y": "real"}),
]
_LEMMA = claim("lemma", "z <= exp(z)", vars={"z": "real"})
WITH_LEMMA = claim(
    "with-lemma",
    "2*tr(A*B*A + 3*B) < 2*exp(tr(A*B*A + 3*B)) + 1",
    vars={"A": "sym(2)", "B": "sym(2)"},
    by=[_LEMMA],
)


@cache
def fresh_results():
    (released,) = audits_from_json(read_document(DATA / "released/schema-1-methods.json"))
    results = []
    for each in (*(result.claim for result in released.results), *MORE):
        name, statement = next(iter(each.readings.items()))
        theorem = find_theorem(statement, dict.fromkeys(statement.expanded.constants, number(3)), Meter())
        assert theorem is not None, each.id
        results.append(Result(replace(each, readings={name: statement}), {name: proved(theorem)}))
    return [*results, check(WITH_LEMMA, search=False)]


def rules_in(step):
    return {step.rule}.union(*map(rules_in, step.steps))


def mutants(step):
    """Each proof that differs in one part, with the kind of that part and where it is."""
    names = sorted(RULES)
    yield "rule", step.rule, replace(step, rule=names[names.index(step.rule) - 1])
    for kind, place, certificate in _changed(step.certificate, step.rule):
        yield kind, place, replace(step, certificate=certificate)
    yield "child", f"{step.rule}: one more", replace(step, steps=(*step.steps, _LEAF))
    for position, child in enumerate(step.steps):
        before, after = step.steps[:position], step.steps[position + 1 :]
        yield "child", f"{step.rule}: one fewer", replace(step, steps=(*before, *after))
        if child.steps:
            yield "child", f"{child.rule}: skipped", replace(step, steps=(*before, child.steps[-1], *after))
        for kind, place, other in mutants(child):
            yield kind, place, replace(step, steps=(*before, other, *after))


def _changed(value, place):
    if isinstance(value, Term):
        yield "term", place, _another(value)
    elif isinstance(value, Mapping):
        for key, entry in value.items():
            for kind, inner, other in _changed(entry, f"{place}.{key}"):
                yield kind, inner, {**value, key: other}
    elif isinstance(value, tuple):
        for position, entry in enumerate(value):
            before, after = value[:position], value[position + 1 :]
            yield "entry", place, (*before, *after)
            for kind, inner, other in _changed(entry, place):
                yield kind, inner, (*before, other, *after)
    elif isinstance(value, bool):
        yield "integer", place, not value
    elif isinstance(value, int):
        yield "integer", place, value + 1
    elif isinstance(value, str):
        yield "name", place, value + "x"


def _another(term):
    """Of the same sort if that can be, so that a mere check of sorts does not catch it."""
    if term.sort == TRUTH:
        return negation(term)
    if isinstance(term.sort, Scalar):
        return term + 1 if term.value is None else number(term.value + 1)
    return term + term if isinstance(term.sort, Matrix) else number(1)
