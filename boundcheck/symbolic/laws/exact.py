"""The exact form of a probability or an expectation."""

from functools import lru_cache

from boundcheck.symbolic.laws.events import exact_chance
from boundcheck.symbolic.laws.expectations import exact_mean
from boundcheck.symbolic.laws.randomness import NoExactForm, guarded, law_conditions, random_parts
from boundcheck.symbolic.means import frozen
from boundcheck.symbolic.rewriting import conjuncts, substitute
from boundcheck.symbolic.sorts import sizes
from boundcheck.symbolic.term import MEANS, Term, is_random


@lru_cache(maxsize=2_000)
def exact_form(average: Term) -> Term | None:
    """For an expanded P or E whose laws exist: an equal term that needs no sample, or None.

    Any P that is left is of an event in one number. The form is undefined wherever the original is,
    except where a `known_if` in it says that it does not apply.
    """
    if is_random(average):
        closed, draws = frozen(average)
        form = exact_form(closed)
        return form and substitute(form, draws)
    try:
        needed = _not_reversed(average)
        body = _without_inner_means(average.args[0], average.free, needed)
        form = guarded("known_if", (exact_chance if average.op == "P" else exact_mean)(body), needed)
    except NoExactForm:
        return None
    # A condition on a draw, such as that a random subscript is in range, means nothing outside the P or E.
    return None if form == average or is_random(form) else form


def _not_reversed(average: Term) -> list[Term]:
    """A mean of a slice is written with `zeros` and `I`, which unlike a slice need a size of at least 0."""
    has_slice = any(part.op == "stack" for part in average.walk())
    return [size >= 0 for size in sizes(average.sort)] if has_slice else []


def _without_inner_means(term: Term, fixed: frozenset[Term], needed: list[Term]) -> Term:
    """With exact forms for the means that depend on the outer draws, whose conditions go to `needed`."""
    if not any(part.op in MEANS for part in random_parts(term)):
        return term
    if term.op not in MEANS:
        return term.rebuilt(*(_without_inner_means(arg, fixed, needed) for arg in term.args))
    form = exact_form(term)
    if form is None or any(part.op in MEANS for part in random_parts(form)):
        raise NoExactForm
    conditions = [each for symbol in term.bound for each in law_conditions(symbol.args[0])]
    while form.op in ("provided", "known_if") and form.args[1].free <= fixed:
        form, conditions = form.args[0], conditions + conjuncts(form.args[1])
    needed += conditions
    return form
