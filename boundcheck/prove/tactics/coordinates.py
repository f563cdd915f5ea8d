"""Norms and inner products of vectors as sums, in a goal that speaks of entries."""

from collections.abc import Iterator

from boundcheck.kernel.goal import Goal
from boundcheck.kernel.lemmas.sums import (
    IN_COORDINATES,
)
from boundcheck.kernel.rules.equality import Rewrite
from boundcheck.kernel.rules.lemma import UseLemma
from boundcheck.prove.plans import Offer, then
from boundcheck.support.meter import Meter
from boundcheck.terms.entrywise import is_vector
from boundcheck.terms.logic import compares_numbers
from boundcheck.terms.parts import subscripted
from boundcheck.terms.sorts import Matrix, sizes
from boundcheck.terms.term import Term


def coordinates(goal: Goal, meter: Meter) -> Iterator[Offer]:
    owners = [entry.args[0] for entry in subscripted(goal.conclusion, *goal.facts)]
    if not compares_numbers(goal.conclusion) or not any(isinstance(owner.sort, Matrix) for owner in owners):
        return
    equations = dict(
        filter(None, (_in_coordinates(part) for part in goal.parts if part.free <= {*goal.symbols}))
    )
    if equations:
        rewrite = Rewrite(tuple((each.args[0], each.args[1]) for each in equations), in_facts=True)
        yield Offer(then(rewrite, *equations.values(), None), cost=0)


def _in_coordinates(part: Term) -> tuple[Term, UseLemma] | None:
    """The equation that writes a part as a sum, and the lemma that gives it."""
    match part:
        case Term("pow", (Term("norm", vectors), _)) | Term("norm" | "inner", vectors):
            pass
        case Term("mul", (Term("transpose", (first,)), second)):
            vectors = first, second
        case _:
            return None
    if not all(map(is_vector, vectors)):
        return None
    values = (sizes(vectors[0].sort)[0], *vectors)
    for lemma in IN_COORDINATES:
        if len(lemma.variables) == len(values) and (equation := lemma.at(values).conclusion).args[0] == part:
            return equation, UseLemma(lemma.name, values)
    return None
