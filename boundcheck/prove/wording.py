"""A step of a proof as the reader sees it."""

from boundcheck.claims.evidence import Step
from boundcheck.kernel.goal import Goal
from boundcheck.prove.method import Reduction
from boundcheck.terms.latex import latex
from boundcheck.terms.rewriting import conjuncts
from boundcheck.terms.term import Term
from boundcheck.terms.text import excerpt

_LENGTH = 1000
_MAX_TYPESET = 600  # parts


def worded(goal: Goal, parent: Goal, name: str, reduction: Reduction, steps: tuple[Step, ...] = ()) -> Step:
    """A goal is shown with the facts that its parent did not have, but not the earlier links of a chain."""
    links = conjuncts(parent.conclusion) if parent.conclusion.op == "and" else ()
    new = [fact for fact in goal.facts if fact not in (*parent.facts, *links)]
    text, typeset = excerpt(goal.conclusion, _LENGTH), _typeset(goal.conclusion)
    if new:
        text = f"if {'; '.join(excerpt(fact, _LENGTH) for fact in new)}, then {text}"
        typeset = r",\quad ".join(map(_typeset, new)) + rf" \;\Longrightarrow\; {typeset}"
    return Step(name, text, typeset, reduction.note, reduction.lemmas, reduction.certificate, steps)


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
