"""A theorem's steps, each with its goal and its sentence."""

from dataclasses import fields

from boundcheck.claims.evidence import Step
from boundcheck.kernel.goal import Goal
from boundcheck.kernel.theorem import Inference, Theorem
from boundcheck.report.proofs.sentences import cited, sentence
from boundcheck.support.meter import Meter
from boundcheck.terms.latex import latex
from boundcheck.terms.rewriting import conjuncts
from boundcheck.terms.term import Term
from boundcheck.terms.text import excerpt

_LENGTH = 1000
_MAX_TYPESET = 600  # parts


def worded(theorem: Theorem) -> Step:
    return _step(theorem.inference, theorem.inference.goal)


def _step(inference: Inference, parent: Goal) -> Step:
    """A goal is shown with the facts that its parent did not have, but not the earlier links of a chain."""
    goal, rule = inference.goal, inference.rule
    links = conjuncts(parent.conclusion) if parent.conclusion.op == "and" else ()
    new = [fact for fact in goal.facts if fact not in (*parent.facts, *links)]
    text, typeset = excerpt(goal.conclusion, _LENGTH), _typeset(goal.conclusion)
    if new:
        text = f"if {'; '.join(excerpt(fact, _LENGTH) for fact in new)}, then {text}"
        typeset = r",\quad ".join(map(_typeset, new)) + rf" \;\Longrightarrow\; {typeset}"
    steps = tuple(_step(step, goal) for step in inference.steps)
    certificate = {field.name: getattr(rule, field.name) for field in fields(rule)}
    if hasattr(rule, "reduction"):  # TRANSITIONAL
        found = rule.reduction(goal, Meter())
        return Step(rule.name, text, typeset, found.note, found.lemmas, certificate, steps)
    return Step(rule.name, text, typeset, sentence(rule, goal), cited(rule), certificate, steps)


def _typeset(statement: Term) -> str:
    return latex(statement) if _shown_size(statement) <= _MAX_TYPESET else r"\ldots"


def _shown_size(term: Term, budget: int = _MAX_TYPESET) -> int:
    """How many parts are printed, counted no further than just past the budget."""
    total = 1
    for part in () if term.op in ("variable", "random", "system") else term.parts:
        if total > budget:
            break
        total += _shown_size(part, budget - total)
    return total
