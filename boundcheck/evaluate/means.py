"""What the number systems share in computing P and E without a sample."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from boundcheck.evaluate.frame import Frame
from boundcheck.evaluate.numbers import Value
from boundcheck.moments.exact import exact_form
from boundcheck.operations.laws import Outcomes, law_conditions, record_of
from boundcheck.support.signals import NoValue, Unsupported
from boundcheck.terms.binders import index
from boundcheck.terms.domains import element_domain
from boundcheck.terms.means import frozen
from boundcheck.terms.sorts import INTEGER
from boundcheck.terms.term import Term, as_term, number, randoms
from boundcheck.terms.text import Place

MAX_OUTCOMES = 2**14
DIGIT = index("outcome'")


class FormDoesNotApply(Unsupported):
    """The exact form says nothing at this point."""


def conditions_of_laws(mean: Term) -> list[Term]:
    return [each for symbol in mean.bound for each in law_conditions(symbol.args[0])]


def at_given_draws(mean: Term, frame: Frame) -> Value:
    """Of a mean that holds some draws fixed."""
    closed, draws = frozen(mean, randoms(mean))
    return frame.bind({variable: frame(symbol) for variable, symbol in draws.items()})(closed)


def by_exact_form(mean: Term, frame: Frame) -> Value | None:
    if (form := exact_form(mean)) is None:
        return None
    try:
        return frame(form)
    except FormDoesNotApply:
        return None
    except NoValue as failure:
        # A reader knows the term as it was written, and not the parts of its exact form.
        if failure.place not in set(map(Place, mean.walk())):
            failure.place = Place(mean)
        raise


def support_of(symbol: Term) -> tuple[Term | None, Term | None]:
    """The ends of a random number, with None for an infinite one. The lower end itself has no mass."""
    (law,) = symbol.args
    low, high = record_of(law).ends(*law.args)
    if symbol.sort == INTEGER and low is not None:
        low = -number(1) if low == 0 else low - 1
    return None if low is None else as_term(low), None if high is None else as_term(high)


def uniform_tails(x: Value, low: Value, high: Value) -> tuple[Value, Value]:
    return (x - low) / (high - low), (high - x) / (high - low)


@dataclass(frozen=True)
class Source:
    """A random variable as independent entries, each of which is decided by a `DIGIT` below `base`."""

    symbol: Term
    shape: tuple[int, ...]
    base: int
    outcomes: Outcomes


def all_outcomes(mean: Term, frame: Frame, greatest: Callable[[Term], int]) -> dict[Source, Value] | None:
    """Each source's digits, with a row for each joint outcome. None unless those are few."""
    laws = {symbol: element_domain(symbol.args[0]) for symbol in mean.bound}
    listed = {s: at(DIGIT, *law.args) for s, law in laws.items() if (at := record_of(law).outcomes)}
    if len(listed) < len(laws):
        return None
    sources = [Source(s, frame.shape(s.sort), greatest(each.last) + 1, each) for s, each in listed.items()]
    counts = [math.prod(source.shape) for source in sources]
    bits = sum(count * math.log2(max(each.base, 1.1)) for each, count in zip(sources, counts, strict=True))
    if bits > math.log2(MAX_OUTCOMES):
        return None
    bases = np.repeat([source.base for source in sources], counts)
    places = np.cumprod([1, *bases])
    digits = np.arange(places[-1])[:, None] // places[:-1] % bases
    return dict(zip(sources, np.split(digits, np.cumsum(counts)[:-1], axis=1), strict=True))
