"""How far the mean of independent samples, none of them negative, can stray from their expectation.

Each margin is passed with a chance of at most `error`. That holds at every sample size, however heavy the
tails are, which a multiple of the standard error does not.
"""

import math

import numpy as np

from boundcheck.studies.sgd.numerics.eigenpairs import Array

_HALVINGS = np.arange(1, 200)


def margin_above(samples: Array, expectation: float, error: float) -> float:
    """Needs no moment, and is narrow where the samples are close together.

    For ξ ≥ −1 and 0 < λ < 1, exp(λξ − λ²ξ²/(2 − 2λ)) ≤ 1 + λξ (Fan, Grama and Liu, 2015). With
    ξ = sample/expectation − 1, the product of these has mean at most 1, so Markov's inequality applies.
    """
    rates = 0.5**_HALVINGS
    # The k-th rate gets the share 1/(k(k + 1)) of the error.
    levels = np.log(_HALVINGS * (_HALVINGS + 1)) - math.log(error)
    with np.errstate(over="ignore"):
        spread = np.mean((samples / expectation - 1) ** 2)
        by_rate = rates / (2 - 2 * rates) * spread + levels / (len(samples) * rates)
    # Markov's inequality for the mean itself takes the share that is left, and survives an overflow.
    return expectation * float(np.fmin(by_rate.min(), (len(_HALVINGS) + 1) / error))


def margin_below(count: int, expectation: float, variance: float, error: float) -> float:
    """Bernstein's inequality, since no sample falls short by more than the expectation.

    `variance` must be a bound that is known beforehand: samples that miss the rare large values have too
    low a mean and too low a variance alike.
    """
    level = -math.log(error) / count
    return math.sqrt(2 * variance * level) + 2 * expectation * level / 3
