"""The exact form of a probability or an expectation."""

from collections.abc import Iterator
from functools import lru_cache

from boundcheck.moments.events import exact_chance
from boundcheck.moments.expectations import exact_mean
from boundcheck.moments.randomness import NoExactForm, random_parts
from boundcheck.operations.laws import law_conditions
from boundcheck.terms.guards import guarded
from boundcheck.terms.means import frozen
from boundcheck.terms.requirements import requirements
from boundcheck.terms.rewriting import conjuncts, substitute
from boundcheck.terms.sorts import Scalar, sizes
from boundcheck.terms.term import MEANS, Term, is_random, randoms


@lru_cache(maxsize=2_000)
def exact_form(average: Term) -> Term | None:
    """For an expanded P or E whose laws exist: an equal term that needs no sample, or None.

    Any P that is left is of an event in one number. The form is undefined wherever the original is,
    except where a `known_if` in it says that it does not apply.
    """
    if is_random(average):
        return _given_its_arguments(average)
    try:
        needed = _not_reversed(average)
        body = _without_inner_means(average.args[0], average.free, needed)
        form = guarded("known_if", (exact_chance if average.op == "P" else exact_mean)(body), needed)
    except NoExactForm:
        return None
    # A condition on a draw, such as that a random subscript is in range, means nothing outside the P or E.
    return None if form == average or is_random(form) else form


def _given_its_arguments(average: Term) -> Term | None:
    """A value that is held fixed stays whole, so that `risk(sum(X)/n)` is a function of that one number."""
    values = list(dict.fromkeys(_held_values(average.args[0], average.free)))
    whole, held = frozen(average, values)
    closed, draws = frozen(whole, randoms(whole))
    if (form := exact_form(closed)) is None:
        return None
    needed = [condition for value in values for condition in requirements(value)]
    return guarded("known_if", substitute(form, held | draws), needed)


def _held_values(term: Term, outside: frozenset[Term]) -> Iterator[Term]:
    """The largest random numbers that depend on nothing bound inside, and are defined whatever is drawn."""
    if term.free <= outside and isinstance(term.sort, Scalar):
        if is_random(term) and not any(map(is_random, requirements(term))):
            yield term
    elif not outside.isdisjoint(randoms(term)) and term.op != "random":
        for arg in term.args:
            yield from _held_values(arg, outside.difference(term.bound))


def _not_reversed(average: Term) -> list[Term]:
    """A mean of a slice is written with `zeros` and `I`, which unlike a slice need a size of at least 0."""
    has_slice = any(part.op == "stack" for part in average.walk())
    return [size >= 0 for size in sizes(average.sort)] if has_slice else []


def _without_inner_means(term: Term, fixed: frozenset[Term], needed: list[Term]) -> Term:
    """With exact forms for the means that depend on the outer draws, whose conditions go to `needed`."""
    if not any(part.op in MEANS for part in random_parts(term)):
        return term
    if term.op not in MEANS:
        return term.rebuilt(
            *(_without_inner_means(arg, fixed - set(term.bound), needed) for arg in term.args)
        )
    form = exact_form(term)
    if form is None or any(part.op in MEANS for part in random_parts(form)):
        raise NoExactForm
    conditions = [each for symbol in term.bound for each in law_conditions(symbol.args[0])]
    while form.op in ("provided", "known_if"):
        value, guard = form.args
        if not guard.free <= fixed:
            break
        form, conditions = value, conditions + conjuncts(guard)
    needed += conditions
    return form
