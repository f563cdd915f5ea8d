"""The exact form of a probability or an expectation."""

from functools import lru_cache

from boundcheck.symbolic.laws.events import exact_chance
from boundcheck.symbolic.laws.expectations import exact_mean
from boundcheck.symbolic.laws.randomness import NoExactForm, is_random
from boundcheck.symbolic.term import Term


@lru_cache(maxsize=2_000)
def exact_form(average: Term) -> Term | None:
    """For an expanded P or E whose laws exist: an equal term that needs no sample, or None.

    Any P that is left is of an event in one number. The form is undefined wherever the original is,
    except where a `known_if` in it says that it does not apply.
    """
    try:
        form = (exact_chance if average.op == "P" else exact_mean)(average.args[0])
    except NoExactForm:
        return None
    # A condition on a draw, such as that a random subscript is in range, means nothing outside the P or E.
    return None if form == average or is_random(form) else form
