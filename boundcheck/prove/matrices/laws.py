"""Laws of norms and of sums, recognised by their shape. Other tactics decide which ones to ask for."""

from collections.abc import Iterator
from itertools import product

from boundcheck.algebra.products import rows
from boundcheck.kernel.goal import Goal
from boundcheck.kernel.lemma import Lemma
from boundcheck.kernel.lemmas.matrices import NORM_LAWS, ONE_TERM
from boundcheck.kernel.matrices.kinds import is_loewner, mentions
from boundcheck.kernel.rules.lemma import UseLemma
from boundcheck.prove.matrices.reading import concerns_matrices
from boundcheck.prove.matrices.sides import arrangements, by_way_of
from boundcheck.prove.plans import Offer
from boundcheck.support.meter import Meter
from boundcheck.terms.matching import matching_keys
from boundcheck.terms.parts import at, subscripted, with_tidy_indices
from boundcheck.terms.sorts import Matrix, sizes
from boundcheck.terms.term import Term


def norm_law(goal: Goal, meter: Meter) -> Iterator[Offer]:
    if concerns_matrices(goal, ("le",)):
        for order, lemma in product(arrangements(goal.conclusion), NORM_LAWS):
            if law := instance_of(lemma, lemma.conclusion, order):
                yield Offer(by_way_of(order, goal, law), cost=0)


def one_term(goal: Goal, meter: Meter) -> Iterator[Offer]:
    """A sum of PSD matrices is at least each of its terms."""
    if not is_loewner(goal.conclusion) or not mentions(goal.conclusion, "sum"):
        return
    for order in arrangements(goal.conclusion):
        term, total = order.args
        keys = keys_in_common(total, term) if total.op == "sum" else []
        if key := next(
            (key for key in keys if with_tidy_indices(at(total, key)) == with_tidy_indices(term)), None
        ):
            values = (rows(total), *total.args[2:], Term("tabulate", total.args), key)
            yield Offer(UseLemma(ONE_TERM.name, values), cost=0)


def keys_in_common(total: Term, source: Term) -> list[Term]:
    """Where the terms of a sum have an entry in common with some other term."""
    return matching_keys(total, (entry for entry in subscripted(source) if entry.free <= source.free))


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
