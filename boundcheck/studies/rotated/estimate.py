"""The mean drop over many trials, beside the bound of Theorem 2.3."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from boundcheck.studies.arguments import check_count
from boundcheck.studies.rotated import literal, sampler
from boundcheck.studies.rotated.draws import MAX_P, Array, Draws, check_model, check_scale
from boundcheck.support.parallel import Workers, gather

MAX_TRIALS = 10**8
MAX_PARTS = 10**4


class Mean(NamedTuple):
    mean: float
    stderr: float


@dataclass(frozen=True, kw_only=True)
class DropEstimate:
    """The risk on task A after learning it (`risk_a`), and how much learning task B adds (`drop`).

    Where the theorem's hypotheses fail, `bound` is None and `bound_reason` says why. `violations` counts the
    trials whose drop exceeds the bound, and `warning` says when the standard errors cannot be trusted.
    """

    drop: Mean
    risk_a: Mean
    largest_drop: float
    bound: float | None
    bound_reason: str | None
    violations: int
    trials: int
    warning: str | None


@dataclass(frozen=True)
class Setting:
    """The sizes and scales of two tasks, named as for `estimate_drop`."""

    d: int
    n: int
    p: int
    gamma: float = 1
    theta2: float = 1
    permutation: bool = False

    def __post_init__(self) -> None:
        check_model(self.d, self.n, self.p, self.gamma)
        check_scale("theta2", self.theta2)
        for name, plain in {"d": int, "n": int, "p": int, "gamma": float, "theta2": float}.items():
            object.__setattr__(self, name, plain(getattr(self, name)))  # NumPy's scalars would overflow
        if self.permutation:
            literal.check_size(self.d, self.n, self.p, self.gamma, "permutation")

    def describe(self) -> str:
        """Everything but p, which a sweep varies."""
        kind = "Permuted" if self.permutation else "Rotated"
        return f"{kind} tasks: d = {self.d:,}, n = {self.n:,}, γ = {self.gamma:g}, ‖θ‖² = {self.theta2:g}"

    def draw(self, rng: np.random.Generator, count: int) -> Draws:
        """Trials at ‖θ‖ = 1."""
        model = self.d, self.n, self.p, self.gamma
        if self.permutation:
            return literal.simulate(rng, *model, count, transform="permutation")
        return sampler.draw(rng, *model, count)

    @property
    def bound(self) -> float | None:
        if self.bound_reason:
            return None
        return (66 * math.sqrt(self.n / self.p) + 12 / (self.p * self.gamma)) * self.theta2

    @property
    def bound_reason(self) -> str | None:
        hypotheses = {
            "a uniform rotation (not a permutation)": not self.permutation,
            f"n ≥ d = {self.d:,}": self.n >= self.d,
            f"p ≥ 17n = {17 * self.n:,}": self.p >= 17 * self.n,
            # The decimal that was typed, since the float nearest to 1e-6 is below 1/10⁶.
            f"p ≥ 1/γ = {1 / self.gamma:,.15g}": self.p * Fraction(str(self.gamma)) >= 1,
        }
        failed = [hypothesis for hypothesis, holds in hypotheses.items() if not holds]
        return f"the theorem needs {' and '.join(failed)}" if failed else None

    @property
    def warning(self) -> str | None:
        """The fit's squared norm has a χ² with p − n + 1 degrees of freedom in its denominator."""
        if self.p - self.n == 1:
            return "at p = n + 1 the mean risk is infinite, so these averages do not converge"
        if self.p - self.n <= 3:
            return "for p ≤ n + 3 the risk has infinite variance, so the standard errors cannot be trusted"
        return None

    @property
    def part_size(self) -> int:
        """The trials that take very roughly a second."""
        if self.permutation:
            return min(max(5 * 10**8 // (self.p * (self.n + self.d) ** 2), 1), 250)
        return min(max(3 * 10**6 // self.d, 256), 100_000)

    @property
    def default_trials(self) -> int:
        return 8 * self.part_size if self.permutation else self.part_size


class _Part(NamedTuple):
    """Trials that one worker runs. How they are split and seeded does not depend on the workers."""

    setting: Setting
    seed: tuple[int, int]
    size: int


class _Tally(NamedTuple):
    size: int
    means: Array  # of the drop and the risk
    variances: Array
    largest_drop: float
    violations: int


def estimate(
    setting: Setting,
    workers: Workers,
    *,
    trials: int | None = None,
    seed: int = 0,
    progress: Callable[[int, int], object] | None = None,
) -> DropEstimate:
    trials = setting.default_trials if trials is None else trials
    check_count("trials", trials, MAX_TRIALS, least=2)
    check_count("seed", seed, 2**128, least=0)
    size = max(setting.part_size, math.ceil(trials / MAX_PARTS))
    parts = [_Part(setting, (seed, done), min(size, trials - done)) for done in range(0, trials, size)]
    return _combine(setting, gather(_run, parts, workers, progress=progress))


def sweep(setting: Setting, workers: Workers, *, seed: int = 0) -> list[tuple[Setting, DropEstimate]]:
    """Quick estimates from just above the least p, to past both this p and where the bound gains meaning.

    A permutation's cost grows with p, so there the sweep ends at this p.
    """
    least = max(setting.n, setting.d)
    most = setting.p if setting.permutation else min(max(10 * setting.p, 10**6 * least), MAX_P)
    grid = np.geomspace(min(1.1 * least + 4, most), most, 10 if setting.permutation else 30)
    settings = [replace(setting, p=p) for p in sorted({min(round(float(p)), most) for p in grid})]
    parts = [_Part(each, (seed, each.p), max(each.default_trials // 32, 8)) for each in settings]
    tallies = gather(_run, parts, workers)
    return [(each, _combine(each, [tally])) for each, tally in zip(settings, tallies, strict=True)]


def _run(part: _Part) -> _Tally:
    setting = part.setting
    draws = setting.draw(np.random.default_rng(part.seed), part.size)
    drops = setting.theta2 * draws.drop
    values = setting.theta2 * np.stack([draws.mean_drop, draws.risk_a])
    violations = 0 if setting.bound is None else int(np.count_nonzero(drops > setting.bound))
    return _Tally(part.size, values.mean(axis=1), values.var(axis=1), float(drops.max()), violations)


def _combine(setting: Setting, tallies: Sequence[_Tally]) -> DropEstimate:
    sizes = [tally.size for tally in tallies]
    means = np.average([tally.means for tally in tallies], axis=0, weights=sizes)
    squares = [tally.variances + (tally.means - means) ** 2 for tally in tallies]
    errors = np.sqrt(np.average(squares, axis=0, weights=sizes) / (sum(sizes) - 1))
    drop, risk_a = map(Mean, means.tolist(), errors.tolist())
    return DropEstimate(
        drop=drop,
        risk_a=risk_a,
        largest_drop=max(tally.largest_drop for tally in tallies),
        bound=setting.bound,
        bound_reason=setting.bound_reason,
        violations=sum(tally.violations for tally in tallies),
        trials=sum(sizes),
        warning=setting.warning,
    )


def estimate_drop(
    *,
    d: int,
    n: int,
    p: int,
    gamma: float = 1,
    theta2: float = 1,
    trials: int | None = None,
    permutation: bool = False,
    seed: int = 0,
    jobs: int | None = 1,
    scheduler: str | None = None,
) -> DropEstimate:
    """How much the risk on task A rises once task B is learned, beside the paper's bound.

    Each task has `n` examples of `p` features, which carry `d` latent ones at the signal-to-noise ratio
    `gamma`; `theta2` is ‖θ‖². With `permutation`, task B permutes the features instead of rotating them.
    The result depends on `seed`, but not on `jobs` (None for one a core) or the Dask `scheduler`.
    """
    setting = Setting(d, n, p, gamma, theta2, permutation)
    with Workers(jobs, scheduler) as workers:
        return estimate(setting, workers, trials=trials, seed=seed)
