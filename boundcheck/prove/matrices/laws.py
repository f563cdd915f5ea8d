"""Instances of the laws of norms, recognised by their shape. Other tactics decide which ones to ask for."""

from collections.abc import Iterator

from boundcheck.kernel.goal import Goal
from boundcheck.kernel.lemma import Lemma
from boundcheck.kernel.lemmas.matrices import NORM_LAWS
from boundcheck.kernel.rules.lemma import UseLemma
from boundcheck.prove.matrices.reading import concerns_matrices
from boundcheck.prove.matrices.sides import arrangements, by_way_of
from boundcheck.prove.plans import Offer
from boundcheck.support.meter import Meter
from boundcheck.terms.sorts import Matrix, sizes
from boundcheck.terms.term import Term


def norm_law(goal: Goal, meter: Meter) -> Iterator[Offer]:
    if concerns_matrices(goal, ("le",)):
        for order in arrangements(goal.conclusion):
            if law := law_for(order):
                yield Offer(by_way_of(order, goal, law), cost=0)


def law_for(order: Term) -> UseLemma | None:
    return next(filter(None, (instance_of(lemma, lemma.conclusion, order) for lemma in NORM_LAWS)), None)


def instance_of(lemma: Lemma, pattern: Term, term: Term) -> UseLemma | None:
    """The use of a lemma that turns a part of it, which holds all its variables, into a term."""
    values: dict[Term, Term] = {}
    if not _matches(pattern, term, values):
        return None
    return UseLemma(lemma.name, tuple(values[variable] for variable in lemma.variables))


def _matches(pattern: Term, term: Term, values: dict[Term, Term]) -> bool:
    """Adds to the values of the pattern's variables, sizes included."""
    if pattern.op == "variable":
        pairs = [(pattern, term), *zip(sizes(pattern.sort), sizes(term.sort), strict=False)]
        is_alike = isinstance(term.sort, Matrix) == isinstance(pattern.sort, Matrix)
        return is_alike and all(
            values.setdefault(own, own if own.value else value) == value for own, value in pairs
        )
    is_alike = (pattern.op, pattern.value) == (term.op, term.value)
    return is_alike and all(_matches(*pair, values) for pair in zip(pattern.args, term.args, strict=True))
