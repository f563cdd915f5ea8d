import json
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

from boundcheck.studies.rotated.literal import simulate
from boundcheck.studies.rotated.sampler import draw
from boundcheck.support.errors import InputError

REFERENCE = json.loads((Path(__file__).parents[2] / "data" / "rotated-tasks.json").read_text())

MODELS = [
    (1, 1, 2, 1.0),
    (1, 2, 3, 1.0),
    (2, 1, 3, 0.5),
    (2, 2, 3, 3.0),
    (1, 4, 20, 0.1),
    (2, 3, 9, 1.0),
    (3, 3, 12, 1e12),
    (6, 2, 7, 1.0),
    (6, 3, 25, 1e8),
    (4, 8, 9, 1.0),
    (5, 6, 8, 0.2),
    (4, 7, 30, 1e-12),
]


def features(draws):
    """Each quantity, and ratios that would show a wrong dependence between them."""
    return [
        draws.drop,
        draws.risk_a,
        draws.norm_a,
        draws.norm_b_in_w,
        draws.norm_a_in_b,
        draws.drop / draws.norm_a**2,
        draws.drop / draws.norm_b_in_w**2,
        draws.drop / draws.norm_a_in_b**2,
        draws.norm_b_in_w / draws.norm_a_in_b,
        draws.risk_a / draws.norm_a**2,
    ]


def least_p_value(first, second):
    pairs = zip(features(first), features(second), strict=True)
    return min(stats.ks_2samp(*pair, method="asymp").pvalue for pair in pairs)


def stderr(values):
    return values.std(ddof=1) / np.sqrt(len(values))


@pytest.mark.parametrize("count", [700, pytest.param(40_000, marks=pytest.mark.acceptance)])
@pytest.mark.parametrize("model", MODELS, ids=str)
def test_sampler_has_the_law_of_the_literal_simulator(model, count):
    rng = np.random.default_rng(1)
    sampled, literal = draw(rng, *model, 10 * count), simulate(rng, *model, count)
    assert least_p_value(sampled, literal) > 1e-4
    assert sampled.norm_beta[0] == pytest.approx(literal.norm_beta[0], rel=1e-12, abs=0)


def test_thin_rotation_has_the_same_law_and_a_neighbouring_model_does_not():
    rng = np.random.default_rng(2)
    literal = simulate(rng, 3, 5, 12, 1.0, 1200, transform="thin")
    assert least_p_value(draw(rng, 3, 5, 12, 1.0, 12_000), literal) > 1e-4
    assert least_p_value(draw(rng, 3, 5, 13, 1.0, 12_000), literal) < 1e-4


@pytest.mark.parametrize("case", REFERENCE["cases"], ids=lambda case: str(case["p"]))
def test_sampler_matches_the_reference(case):
    model = REFERENCE["d"], REFERENCE["n"], case["p"], REFERENCE["gamma"]
    draws = draw(np.random.default_rng(3), *model, 40_000)
    for values, (mean, error) in [(draws.risk_a, case["risk_a"]), (draws.mean_drop, case["drop"])]:
        scaled = REFERENCE["theta2"] * values
        assert stderr(scaled) < 0.01 * mean
        assert abs(scaled.mean() - mean) < 4 * np.hypot(stderr(scaled), error)


@pytest.mark.parametrize("p", [150, *(pytest.param(p, marks=pytest.mark.acceptance) for p in (200, 500))])
def test_permutations_match_the_reference(p):
    mean, error = next(case["drop_permutation"] for case in REFERENCE["cases"] if case["p"] == p)
    drops = 20 * simulate(np.random.default_rng(4), 20, 100, p, 1.0, 1400, transform="permutation").drop
    assert stderr(drops) < 0.01 * mean
    assert abs(drops.mean() - mean) < 4 * np.hypot(stderr(drops), error)


def test_half_the_permutations_of_two_features_change_nothing():
    drops = simulate(np.random.default_rng(5), 1, 1, 2, 1.0, 400, transform="permutation").drop
    assert np.mean(abs(drops) < 1e-12) == pytest.approx(0.5, abs=0.1)


@pytest.mark.parametrize("model", [*MODELS, (20, 100, 2000, 1.0), (3, 10**11, 10**12, 1.0)], ids=str)
def test_the_drop_scatters_around_its_exact_mean(model):
    draws = draw(np.random.default_rng(6), *model, 50_000)
    residuals = (draws.drop - draws.mean_drop) / (draws.norm_a * (draws.norm_a + draws.norm_beta))
    assert abs(residuals.mean()) < 4 * stderr(residuals)


@pytest.mark.parametrize("gamma", [1e-30, 1e-12, 1.0, 1e30])
@pytest.mark.parametrize(("d", "n"), [(1, 1), (2, 2), (5, 2), (5, 5), (5, 6), (40, 10**6)])
def test_extreme_models_stay_finite_and_consistent(d, n, gamma):
    for p in (max(d, n) + 1, 10**12, 10**15):
        draws = draw(np.random.default_rng(7), d, n, p, gamma, 200)
        assert np.isfinite(draws).all()
        assert (draws.risk_a + draws.drop > 0).all()
        assert (np.maximum(draws.norm_a_in_b, draws.norm_b_in_w) <= draws.norm_a * (1 + 1e-12)).all()


def test_at_huge_p_the_first_task_is_ridge_regression_on_the_latent_features():
    d, n, gamma, rng = 3, 5, 0.4, np.random.default_rng(8)
    Z = rng.standard_normal((20_000, n, d))
    errors = np.linalg.inv(np.eye(d) + gamma * Z.mT @ Z)[:, 0]
    risks = draw(rng, d, n, 10**12, gamma, 20_000).risk_a
    assert stats.ks_2samp(risks, (errors**2).sum(axis=1)).pvalue > 1e-3


@pytest.mark.parametrize("count", [0, 1, 5000])
def test_any_count_is_served(count):
    assert np.shape(draw(np.random.default_rng(0), 20, 30, 40, 1.0, count)) == (7, count)


@pytest.mark.parametrize(
    ("model", "message"),
    [
        ((0, 2, 5, 1), "d must be an integer"),
        ((2, 2.5, 5, 1), "n must be an integer"),
        ((2, 5, 5, 1), "p must be larger"),
        ((5, 2, 5, 1), "p must be larger"),
        ((2, 2, 10**16, 1), "p must be an integer"),
        ((2, 2, 5, 0), "gamma must be"),
        ((2, 2, 5, float("nan")), "gamma must be"),
    ],
)
def test_bad_models_are_refused(model, message):
    with pytest.raises(InputError, match=message):
        draw(np.random.default_rng(0), *model, 1)
