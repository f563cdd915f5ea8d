"""What one trial of the two tasks gives, and the sizes at which it can be drawn."""

from collections.abc import Iterable
from numbers import Real
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from boundcheck.studies.arguments import check_count
from boundcheck.support.errors import InputError

Array = NDArray[np.float64]

MAX_D = 10**4
MAX_P = 10**15  # float64 holds every integer up to here
MAX_SCALE = 1e30


class Draws(NamedTuple):
    """One entry for each trial, with ‖θ‖ = 1. Risks grow as ‖θ‖² and norms as ‖θ‖."""

    drop: Array  # R(β̂_BA) − R(β̂_A)
    risk_a: Array  # R(β̂_A)
    mean_drop: Array  # E[drop | task A]; the literal simulator has only the drop itself to put here
    norm_a: Array  # ‖β̂_A‖, which is also ‖β̂_B‖
    norm_beta: Array  # ‖β‖
    norm_b_in_w: Array  # ‖P_W β̂_B‖
    norm_a_in_b: Array  # ‖P_B β̂_A‖


def join(parts: Iterable[Draws]) -> Draws:
    empty = [np.empty(0)] * len(Draws._fields)
    return Draws(*map(np.concatenate, zip(empty, *parts, strict=True)))


def check_model(d: int, n: int, p: int, gamma: float) -> None:
    check_count("d", d, MAX_D)
    check_count("n", n, MAX_P)
    check_count("p", p, MAX_P)
    if p <= max(n, d):
        raise InputError(f"p must be larger than both n = {n} and d = {d}, not {p}")
    check_scale("gamma", gamma)


def check_scale(name: str, value: object) -> None:
    if not isinstance(value, Real) or value < 1 / MAX_SCALE or not value <= MAX_SCALE:
        raise InputError(f"{name} must be a number from {1 / MAX_SCALE:g} to {MAX_SCALE:g}, not {value!r}")
