"""Sentences for the rules on probabilities and expectations."""

from boundcheck.kernel.goal import Goal
from boundcheck.kernel.rules.exact_forms import ExactForms, unguarded, with_exact_forms
from boundcheck.kernel.rules.probability import (
    Complement,
    Coupling,
    IdenticalTerms,
    Jensen,
    Pointwise,
    UnionBound,
)
from boundcheck.kernel.rules.sub_gaussian import SubGaussian
from boundcheck.report.proofs.sentences import sentence
from boundcheck.terms.parts import parts_of
from boundcheck.terms.term import MEANS, Term, is_random

_MAX_SHOWN = 160


@sentence.register
def _exact_forms(rule: ExactForms, goal: Goal) -> str:
    means = [part for part in parts_of(goal.conclusion) if part.op in MEANS and not is_random(part)]
    forms = {mean: unguarded(form) for mean in means if (form := with_exact_forms(mean)) != mean}
    if any(mean.op == "E" for mean in forms):
        how = "Take the expectation term by term, from the moments of each draw"
    else:
        how = "Write the probability by the laws of the numbers that the event depends on"
    shown = "; ".join(f"{mean} = {form}" for mean, form in forms.items())
    laws = _laws(*forms.values())
    text = f"{how}: {shown}" if len(shown) <= _MAX_SHOWN else how
    return f"{text}, with {laws}." if laws else f"{text}."


def _laws(*terms: Term) -> str:
    draws = (part for part in parts_of(*terms) if part.op == "random")
    return ", ".join(sorted(f"{draw} ~ {draw.args[0]}" for draw in draws))


@sentence.register
def _pointwise(rule: Pointwise, goal: Goal) -> str:
    match goal.conclusion:
        case Term("le", (Term("P"), Term("div", (Term("E"), _)))):
            text = "Markov's inequality: the event's indicator is at most the quotient, at every outcome."
        case _:
            text = "It holds at every outcome, and so on average."
    return text + _coupled(rule.coupling)


@sentence.register
def _union_bound(rule: UnionBound, goal: Goal) -> str:
    _, total = goal.conclusion.args
    if total.op == "P":
        return "The first event implies the second." + _coupled(rule.coupling)
    return "By the union bound: the first event implies one of the others." + _coupled(rule.coupling)


def _coupled(coupling: Coupling) -> str:
    return "".join(f" Take {old} to be {new}, which has the same law." for old, new in coupling)


@sentence.register
def _complement(rule: Complement, goal: Goal) -> str:
    return "Pass to the opposite event."


@sentence.register
def _identical_terms(rule: IdenticalTerms, goal: Goal) -> str:
    _, multiple = goal.conclusion.args
    return f"Every term is the same, since its draws have the same laws: {_laws(multiple)}."


@sentence.register
def _jensen(rule: Jensen, goal: Goal) -> str:
    return "By Jensen's inequality."


@sentence.register
def _sub_gaussian(rule: SubGaussian, goal: Goal) -> str:
    mean, _ = goal.conclusion.args
    fact = "A weighted sum of independent sub-Gaussian draws is sub-Gaussian, and their variance proxies add."
    if mean.op == "P":
        return f"{fact} Bound its tail by Chernoff's method."
    if mean.args[0].op == "maximum":
        return f"{fact} Bound exp of the maximum by the sum of exponentials, and use Jensen's inequality."
    return fact
