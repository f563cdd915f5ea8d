import numpy as np
import pytest

from boundcheck.rotated import estimate_drop
from boundcheck.studies.rotated.estimate import Setting
from boundcheck.studies.rotated.sampler import draw


def test_parts_combine_as_one_sample_whatever_the_jobs():
    model = {"d": 1, "n": 3, "p": 60, "theta2": 4, "trials": 100_500, "seed": 9}
    parts = [
        draw(np.random.default_rng((9, at)), 1, 3, 60, 1, size) for at, size in [(0, 10**5), (10**5, 500)]
    ]
    risks = 4 * np.concatenate([part.risk_a for part in parts])
    result = estimate_drop(**model)
    assert result.risk_a == pytest.approx((risks.mean(), risks.std(ddof=1) / np.sqrt(100_500)), rel=1e-10)
    assert result.largest_drop == 4 * max(part.drop.max() for part in parts)
    assert estimate_drop(**model, jobs=2) == result


@pytest.mark.parametrize("p", [170, 43_561, 10**8, 10**12])
def test_the_bound_holds(p):
    result = estimate_drop(d=8, n=10, p=p, trials=5000)
    assert 0 < result.drop.mean < result.largest_drop < result.bound
    assert result.violations == 0


def test_a_bound_that_is_too_small_is_violated(monkeypatch):
    monkeypatch.setattr(Setting, "bound", 0.0)
    # At huge p the drop is mostly noise around zero, though its mean is known to be positive.
    assert 400 < estimate_drop(d=8, n=10, p=10**12, trials=1000).violations < 600


@pytest.mark.parametrize(
    ("model", "reason"),
    [
        ((4, 4, 68, 1), None),
        ((4, 4, 10**6, 1e-6), None),
        ((4, 4, 10**6 - 1, 1e-6), "the theorem needs p ≥ 1/γ = 1,000,000"),
        ((5, 4, 67, 1), "the theorem needs n ≥ d = 5 and p ≥ 17n = 68"),
    ],
)
def test_hypotheses_are_checked_to_their_edges(model, reason):
    setting = Setting(*model)
    assert setting.bound_reason == reason
    assert (setting.bound is None) == (reason is not None)


def test_numpy_scalars_are_numbers_too():
    result = estimate_drop(
        d=np.int8(127), n=np.int16(30_000), p=np.int32(10**9), gamma=np.float32(0.5), trials=9
    )
    assert result == estimate_drop(d=127, n=30_000, p=10**9, gamma=0.5, trials=9)
