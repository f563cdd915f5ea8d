"""How probabilities and expectations without an exact law are sampled."""

from dataclasses import dataclass

from boundcheck.support.signals import Unsupported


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
