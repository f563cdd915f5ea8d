"""Whole scenarios as a Hypothesis strategy.

Numbers come from short lists whose first entries are the plainest, so that a shrunk case reads well. A
vector is drawn as a short pattern that is repeated to length d: lowering d then changes nothing else, and a
large d costs no more draws.
"""

from collections.abc import Sequence
from decimal import ROUND_FLOOR, Context
from typing import get_args

import numpy as np
from hypothesis import strategies as st

from boundcheck.studies.arguments import advice, check_range
from boundcheck.studies.sgd.numerics.eigenpairs import Array
from boundcheck.studies.sgd.numerics.scenario import MAX_TASKS, Scenario
from boundcheck.studies.sgd.numerics.task import MAX_DENSE_DIMENSION, Law, Task
from boundcheck.studies.sgd.numerics.training import MAX_STEPS
from boundcheck.support.errors import InputError

_LAWS: tuple[str, ...] = get_args(Law)
_PATTERN = 6  # entries at most

_ENTRIES = st.sampled_from([1, 0, -1, 2, -2, 0.5, 3])
_EIGENVALUES = st.sampled_from([1, 0.5, 2, 0.25, 0.1, 0.01, 0])
_SCALES = st.sampled_from([1, 0.1, 0.01, 10])
_SIGMAS = st.sampled_from([0, 1, 0.1, 3])
# Of the largest step that the paper allows. Bounds tend to break at large ones, and are close at small ones.
_STEP_SHARES = st.sampled_from([0.3, 0.9, 0.99, 0.6, 0.1, 0.03, 0.003])
# Rotations whose cosine and sine are short decimals.
_TURNS = st.sampled_from([(0.6, 0.8), (0.8, -0.6), (0.28, 0.96), (0.96, 0.28)])


def scenarios(
    *,
    min_d: int = 1,
    max_d: int = 4,
    min_tasks: int = 1,
    max_tasks: int = 3,
    min_N: int = 1,
    max_N: int = 50,
    laws: Sequence[str] = _LAWS,
    aligned: bool = False,
) -> st.SearchStrategy[Scenario]:
    """Scenarios that meet the paper's assumptions, with η < 1/R².

    With `aligned`, every covariance is diagonal and decreasing, as the printed bounds need.
    """
    check_range("d", min_d, max_d, MAX_DENSE_DIMENSION)
    check_range("tasks", min_tasks, max_tasks, MAX_TASKS)
    check_range("N", min_N, max_N, MAX_STEPS)
    # A short run has close bounds and a precise simulation, so half of the draws are short.
    steps = st.integers(min_N, max_N) | st.integers(min_N, min(min_N + 3, max_N))
    names = st.sampled_from(_usable_laws(laws, aligned=aligned))

    @st.composite
    def scenario(draw: st.DrawFn) -> Scenario:
        d, N, sigma = draw(st.integers(min_d, max_d)), draw(steps), draw(_SIGMAS)
        share, scale = draw(_STEP_SHARES), draw(_SCALES)
        w_star = draw(_vectors(_ENTRIES, d))
        w0 = draw(st.none() | _vectors(_ENTRIES, d))
        tasks = draw(st.lists(_tasks(d, names, scale, aligned), min_size=min_tasks, max_size=max_tasks))
        eta = _two_digits(share / max(task.alpha * task.trace for task in tasks))
        return Scenario(tasks, eta=eta, N=N, sigma=sigma, w_star=w_star, w0=w0)

    return scenario()


def _usable_laws(laws: Sequence[str], *, aligned: bool) -> list[str]:
    if isinstance(laws, str) or not laws:
        raise InputError(f"laws must be a list of one or more names, not {laws!r}")
    for law in laws:
        if law not in _LAWS:
            raise InputError(f"laws has the unknown law {law!r}{advice(law, _LAWS, 'laws')}")
    usable = [law for law in laws if not (aligned and law == "data")]
    if not usable:
        raise InputError("aligned=True needs a law other than 'data'")
    return usable


def _vectors(entries: st.SearchStrategy[float], d: int) -> st.SearchStrategy[Array]:
    patterns = st.lists(entries, min_size=1, max_size=_PATTERN)
    return patterns.map(lambda pattern: np.resize(np.array(pattern, dtype=float), d))


@st.composite
def _tasks(draw: st.DrawFn, d: int, laws: st.SearchStrategy[str], scale: float, aligned: bool) -> Task:
    law = draw(laws)
    if law == "data":
        rows = np.array(draw(st.lists(_vectors(_ENTRIES, d), min_size=1, max_size=_PATTERN)))
        if not rows.any():
            rows[0, 0] = 1
        return Task(data=rows)
    spectrum = draw(_vectors(_EIGENVALUES, d)) / np.arange(1, d + 1) ** draw(st.integers(0, 2))
    if not spectrum.any():
        spectrum[0] = 1
    eigenvalues = [_two_digits(scale * value) for value in spectrum]
    if aligned:
        return Task(eigenvalues=sorted(eigenvalues, reverse=True), law=law)
    return Task(eigenvalues=eigenvalues, basis=draw(_bases(d)), law=law)


@st.composite
def _bases(draw: st.DrawFn, d: int) -> Array | None:
    """A few rotations, each of one axis and the next."""
    turns = draw(st.lists(st.tuples(st.integers(0, _PATTERN - 1), _TURNS), max_size=3))
    if d == 1 or not turns:
        return None
    basis = np.eye(d)
    for position, (cosine, sine) in turns:
        axis = position % (d - 1)
        basis[axis : axis + 2] = np.array([[cosine, -sine], [sine, cosine]]) @ basis[axis : axis + 2]
    return basis.round(12)


def _two_digits(value: float) -> float:
    """Rounded down, but for the float's own rounding."""
    return float(Context(2, ROUND_FLOOR).create_decimal(f"{value:.12g}"))
