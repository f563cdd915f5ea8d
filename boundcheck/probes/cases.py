"""Whole scenarios and rotated settings as Hypothesis strategies.

Numbers come from short lists whose first entries are the plainest, so that a shrunk case reads well. A
vector is drawn as a short pattern that is repeated to length d: lowering d then changes nothing else, and a
large d costs no more draws.
"""

from collections.abc import Sequence
from decimal import ROUND_FLOOR, Context
from typing import get_args

import numpy as np
from hypothesis import strategies as st

from boundcheck.models.rotated.draws import MAX_D, MAX_P, check_count
from boundcheck.models.rotated.estimate import Setting
from boundcheck.models.sgd.eigenpairs import Array
from boundcheck.models.sgd.scenario import MAX_TASKS, Scenario
from boundcheck.models.sgd.task import MAX_DENSE_DIMENSION, Law, Task
from boundcheck.models.sgd.training import MAX_STEPS
from boundcheck.support.errors import InputError, suggestion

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

# Theorem 2.3's bound falls below the null risk past p = 4356n.
_OVERPARAMETERISATIONS = st.sampled_from([17, 20, 50, 100, 1000, *(10**k for k in range(4, 11))])
_GAMMAS = st.sampled_from([1, 0.1, 10, 0.01, 100, 1e-3, 1e-6])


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
    dimensions = _sizes("d", min_d, max_d, MAX_DENSE_DIMENSION)
    _sizes("tasks", min_tasks, max_tasks, MAX_TASKS)
    # A short run has close bounds and a precise simulation, so half of the draws are short.
    steps = _sizes("N", min_N, max_N, MAX_STEPS) | st.integers(min_N, min(min_N + 3, max_N))
    names = st.sampled_from(_usable_laws(laws, aligned=aligned))

    @st.composite
    def scenario(draw: st.DrawFn) -> Scenario:
        d, N, sigma = draw(dimensions), draw(steps), draw(_SIGMAS)
        share, scale = draw(_STEP_SHARES), draw(_SCALES)
        w_star = draw(_vectors(_ENTRIES, d))
        w0 = draw(st.none() | _vectors(_ENTRIES, d))
        tasks = draw(st.lists(_tasks(d, names, scale, aligned), min_size=min_tasks, max_size=max_tasks))
        eta = _two_digits(share / max(task.alpha * task.trace for task in tasks))
        return Scenario(tasks, eta=eta, N=N, sigma=sigma, w_star=w_star, w0=w0)

    return scenario()


def rotated_settings(
    *,
    min_d: int = 1,
    max_d: int = 40,
    min_n: int = 1,
    max_n: int = 10**4,
    min_p: int = 1,
    max_p: int = 10**12,
) -> st.SearchStrategy[Setting]:
    """Settings that meet Theorem 2.3's hypotheses: n ≥ d and p ≥ max(17n, 1/γ). About half have p > 4356n."""
    _sizes("d", min_d, max_d, MAX_D)
    _sizes("n", min_n, max_n, MAX_P)
    _sizes("p", min_p, max_p, MAX_P)
    most_n = min(max_n, max_p // 17)
    if most_n < max(min_d, min_n):
        raise InputError(
            f"no setting has n ≥ d and p ≥ 17n with min_d={min_d}, min_n={min_n}, max_n={max_n} "
            f"and max_p={max_p}"
        )

    @st.composite
    def setting(draw: st.DrawFn) -> Setting:
        d = draw(st.integers(min_d, min(max_d, most_n)))
        least_n = max(d, min_n)
        n = draw(st.integers(least_n, min(10 * least_n, most_n)) | st.integers(least_n, most_n))
        p = min(max(n * draw(_OVERPARAMETERISATIONS), min_p), max_p)
        gamma = draw(_GAMMAS.filter(lambda gamma: p >= round(1 / gamma)))
        return Setting(d, n, p, gamma, theta2=draw(st.sampled_from([1, 4, 0.01])))

    return setting()


def _sizes(name: str, least: int, most: int, limit: int) -> st.SearchStrategy[int]:
    check_count(f"min_{name}", least, limit)
    check_count(f"max_{name}", most, limit)
    if least > most:
        raise InputError(f"min_{name}={least} is above max_{name}={most}")
    return st.integers(least, most)


def _usable_laws(laws: Sequence[str], *, aligned: bool) -> list[str]:
    if isinstance(laws, str) or not laws:
        raise InputError(f"laws must be a list of one or more names, not {laws!r}")
    for law in laws:
        if law not in _LAWS:
            hint = suggestion(str(law), _LAWS) or f"; the laws are {', '.join(_LAWS)}"
            raise InputError(f"laws has the unknown law {law!r}{hint}")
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
