"""Small changes to a true statement, of the kinds that authors make by mistake."""

from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from boundcheck import check
from boundcheck.claims.claim import AS_WRITTEN, Claim, Verdict
from boundcheck.terms.domains import is_infinite
from boundcheck.terms.rewriting import substitute
from boundcheck.terms.sorts import Matrix, Scalar, ShapeError
from boundcheck.terms.term import SYMBOLS, Term, number

WIDER = {"pd": "psd", "psd": "sym", "projection": "psd", "unit": "vector", "simplex": "vector"}
OPPOSITE = {
    "add": "sub",
    "sub": "add",
    "min": "max",
    "max": "min",
    "minimum": "maximum",
    "maximum": "minimum",
}
NUDGE = Fraction(1, 50)


def changes(term):
    """Changes to the outermost operation, each with its kind."""
    if term.value is not None:
        steps = (1, -1) if term.value.denominator == 1 else (term.value * NUDGE, -term.value * NUDGE)
        yield from (("constant", number(term.value + step)) for step in steps)
    if term.op in OPPOSITE:
        yield "sign", Term(OPPOSITE[term.op], term.args)
    if term.op == "div" or (term.op == "mul" and all(isinstance(arg.sort, Matrix) for arg in term.args)):
        with suppress(ShapeError):
            yield "swap", term.rebuilt(*term.args[::-1])
    if term.op in ("le", "lt", "eq"):
        left, right = term.args
        yield from (("constant", term.rebuilt(left * factor, right)) for factor in (1 + NUDGE, 1 - NUDGE))
        if isinstance(left.sort, Scalar):
            yield "constant", term.rebuilt(left + NUDGE / 20, right)
        if term.op == "le":
            yield "strict", Term("lt", term.args, term.data)


def mutations(term):
    yield from changes(term)
    for position, arg in enumerate(() if term.op in (*SYMBOLS, "system") else term.args):
        for kind, changed in mutations(arg):
            with suppress(ShapeError):
                yield kind, term.rebuilt(*term.args[:position], changed, *term.args[position + 1 :])


def widenings(domain):
    if domain.op in WIDER:
        yield Term(WIDER[domain.op], domain.args[:1])
    elif domain.op in ("sym", "orthogonal"):
        yield Term("matrix", domain.args * 2)
    elif domain.op == "list":
        yield from (domain.rebuilt(each, *domain.args[1:]) for each in widenings(domain.args[0]))
    elif domain.op in ("real", "int"):
        (low, high), (opening, closing) = domain.args, domain.data
        if not is_infinite(low):
            yield Term(domain.op, [low - 1, high], domain.data)
            yield Term(domain.op, [low, high], "[" + closing)
        if not is_infinite(high):
            yield Term(domain.op, [low, high + 1], domain.data)
            yield Term(domain.op, [low, high], opening + "]")
        yield Term("real", domain.args, domain.data)


def variants(statement):
    """Each variant of an expanded statement once, with the kind of its change. Some are still true."""
    found = {}
    for kind, conclusion in mutations(statement.conclusion):
        found[replace(statement, conclusion=conclusion)] = kind
    for position, assumption in enumerate(statement.assumptions):
        before, after = statement.assumptions[:position], statement.assumptions[position + 1 :]
        found[replace(statement, assumptions=before + after)] = "hypothesis"
        for _, changed in mutations(assumption):
            found[replace(statement, assumptions=(*before, changed, *after))] = "hypothesis"
    for variable in statement.variables:
        for domain in widenings(variable.args[0]):
            wider = {variable: variable.rebuilt(domain)}
            with suppress(ShapeError):
                found[statement.mapped(lambda term, wider=wider: substitute(term, wider))] = "domain"
    return [(kind, variant) for variant, kind in found.items() if variant != statement]


def is_certainly_false(statement):
    """Whether a short search finds a witness that exact or ball arithmetic certifies."""
    result = check(Claim("variant", {AS_WRITTEN: statement}), prove=False, effort=0.03, timeout=600)
    finding = result.findings[AS_WRITTEN]
    return finding.verdict == Verdict.REFUTED and finding.violation.method != "statistical"
