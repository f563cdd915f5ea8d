"""How probabilities and expectations without an exact law are sampled."""

from collections.abc import Iterator
from dataclasses import dataclass

from boundcheck.support.signals import Unsupported
from boundcheck.terms.term import MEANS, Term, randoms


class NoTailBound(Unsupported):
    """Nothing bounds the tails of what is averaged, so no sample can bound its mean."""


@dataclass
class Draws:
    """Settings for one evaluation's samples, and what the evaluators saw while taking them.

    Floats give the sample mean. Balls give an enclosure: over all the P and E of one evaluation, the
    chance that any misses its true value is at most `error`.
    """

    seed: int = 0
    count: int = 500  # for each point and each P or E
    error: float = 0.0
    trust_standard_errors: bool = False  # enclose any E by many standard errors, which bounds nothing

    used: bool = False  # set by the evaluators
    looks: int = 0  # in balls: how many P and E have taken their share of the error
    event_ratio: float | None = None  # in floats: the greatest small side / large side inside a P
    looks_infinite: bool = False  # in floats: a sample of what a mean averages had a clearly heavy tail
    refusal: str = ""  # in floats: what a sample met that left a point without an estimate


def fixed_parts(term: Term) -> Iterator[Term]:
    """The largest parts of a random term that depend on no draw and on no index bound inside it."""
    outside = term.free.difference(randoms(term))
    seen, stack = {term}, [term]
    while stack:
        part = stack.pop()
        if part.free <= outside and part.op not in ("clauses", "clause", "each", "system"):
            yield part
            continue
        inside = [] if part.op in ("random", "family", "variable", *MEANS) else list(part.args)
        outside -= set(part.bound)
        stack += [arg for arg in inside if arg not in seen]
        seen.update(inside)
