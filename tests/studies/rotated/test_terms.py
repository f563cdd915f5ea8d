"""The laws that claims use, against their plain definitions in the claim language."""

import numpy as np
import pytest
from scipy import stats

from boundcheck import expression, lower, variables
from boundcheck.evaluate.draws import Draws
from boundcheck.evaluate.floats.batches import Floats
from boundcheck.evaluate.floats.monte_carlo import sample_frames
from boundcheck.evaluate.floats.outcomes import outcome_values
from boundcheck.evaluate.frame import Frame
from boundcheck.functions import E, eigmax, inv, tr
from boundcheck.operations.laws import PROBABILITY_LAWS
from boundcheck.rotated import two_tasks, wishart
from boundcheck.studies.rotated.laws import OUTCOMES
from boundcheck.studies.rotated.literal import simulate
from boundcheck.studies.rotated.sampler import draw
from boundcheck.support.signals import TooLarge
from boundcheck.terms.latex import declaration, latex
from boundcheck.terms.rewriting import expand
from boundcheck.terms.sorts import ShapeError

d, n, p, gamma, theta, W = variables(
    d="int[1, inf)", n="int", p="int", gamma="real", theta="vector(d)", W="matrix(p, d)"
)
TASKS = two_tasks(theta, n=n, p=p, gamma=gamma)

DEFINITIONS = {
    "A": "Z*W.T + U",
    "B": "A*O.T",
    "y": "Z*theta",
    "P_B": "B.T*inv(B*B.T)*B",
    "b_A": "A.T*inv(A*A.T)*y",
    "b_B": "B.T*inv(B*B.T)*y",
    "b_BA": "b_A + b_B - P_B*b_A",
    # The risk is E(xᵀb − zᵀθ)², with x = Wz + u.
    "risk_a": "norm(W.T*b_A - theta)^2 + norm(b_A)^2",
    "drop": "norm(W.T*b_BA - theta)^2 + norm(b_BA)^2 - risk_a",
    "norm_a": "norm(b_A)",
    "norm_b_in_w": "norm(W*inv(W.T*W)*W.T*b_B)",
    "norm_a_in_b": "norm(P_B*b_A)",
}


def plain_tasks():
    known = (W, theta, *variables(d, n, p, Z="normal(n, d)", U="normal(n, p)", O="haar(p)"))
    terms = {}
    for name, text in DEFINITIONS.items():
        terms[name] = expression(text, *known, **terms)
    return TASKS._make(terms[field] for field in TASKS._fields)


def sample(term, point, *, seed=1, count=4000, batch=()):
    numbers, average = Floats(), expand(E(term))
    values = {symbol: np.asarray(value, dtype=float)[()] for symbol, value in point.items()}
    with numbers.active():
        frames = sample_frames(average, Frame(numbers, values, batch), Draws(seed, count))
        return np.concatenate([outcome_values(average, frame) for frame in frames])


def agree(first, second):
    return stats.ks_2samp(first, second, method="asymp").pvalue > 1e-4


def statistics(tasks):
    """Each quantity, and two that depend on their joint law."""
    return [*tasks, tasks.drop / tasks.norm_a_in_b**2, tasks.risk_a / tasks.norm_a**2]


@pytest.mark.parametrize("model", [(1, 1, 2, 1.0), (2, 3, 7, 0.2), (3, 2, 6, 50.0)])
def test_two_tasks_have_the_law_of_the_matrices(model):
    point = dict(zip((d, n, p, gamma), model, strict=True))
    rng = np.random.default_rng(0)
    point[theta] = 3 * rng.standard_normal((point[d], 1))
    point[W] = np.sqrt(point[p] * point[gamma]) * np.linalg.qr(rng.standard_normal((point[p], point[d]))).Q
    for fast, plain in zip(statistics(TASKS), statistics(plain_tasks()), strict=True):
        assert agree(sample(fast, point), sample(plain, point, seed=2)), fast


@pytest.mark.parametrize("model", [(1, 1, 2, 1.0), (2, 3, 7, 0.2), (3, 2, 6, 50.0), (1, 2, 17, 0.06)])
def test_both_simulators_have_the_law_that_proofs_unfold(model):
    """Each model has its own W, V and θ, since the definition says that any will do."""
    definition, rng = PROBABILITY_LAWS["rotated_tasks"].definition, np.random.default_rng(3)
    size, _, width, strength = model
    basis, direction = np.linalg.qr(rng.standard_normal((width, width))).Q, rng.standard_normal((size, 1))
    choices = (
        np.sqrt(width * strength) * basis[:, :size],
        basis[:, size:],
        direction / np.linalg.norm(direction),
    )
    point = dict(zip((*definition.parameters, *definition.choices), (*model, *choices), strict=True))
    for left, right in (fact.args for fact in definition.assuming):
        gap = lower(left - right)(**{symbol.name: point[symbol] for symbol in (left - right).free})
        np.testing.assert_allclose(gap, 0, atol=1e-9)
    defined = TASKS._make(sample(definition.value, point).reshape(-1, len(OUTCOMES)).T)
    for draws in (draw(rng, *model, 4000), simulate(rng, *model, 1000)):
        simulated = TASKS._make(getattr(draws, name) for name in OUTCOMES)
        assert all(map(agree, statistics(simulated), statistics(defined)))


def test_a_point_draws_the_same_in_any_batch_and_nan_outside_the_model():
    shared = {d: 2, n: 3, gamma: 1, theta: [[1], [2]]}
    together = sample(TASKS.drop, shared | {p: [1e12, 3, 60, 1e12, np.nan]}, count=50, batch=(5,))
    assert np.isnan(together[:, [1, 4]]).all()
    for column, size in ((0, 1e12), (2, 60), (3, 1e12)):
        np.testing.assert_array_equal(together[:, column], sample(TASKS.drop, shared | {p: size}, count=50))


def test_trials_with_different_names_are_independent():
    other = two_tasks(theta, n=n, p=p, gamma=gamma, name="other")
    point = {d: 1, n: 4, p: 100, gamma: 1, theta: [[1]]}
    assert abs(np.corrcoef(sample(TASKS.drop, point), sample(other.drop, point))[0, 1]) < 0.07


def test_a_latent_dimension_past_the_limit_is_refused():
    with pytest.raises(TooLarge, match="10,000"):
        sample(TASKS.drop, {d: 20_000, n: 30_000, p: 1e6, gamma: 1, theta: np.ones((20_000, 1))})


@pytest.mark.parametrize(("size", "freedom"), [(1, 1), (3, 1), (4, 2), (3, 3), (3, 8)])
def test_wishart_has_the_law_of_a_gram_matrix(size, freedom):
    (G,) = variables(n, p, G="normal(n, p)")
    point, shift = {n: size, p: freedom}, expression("I(n)", n)
    for statistic in (eigmax, lambda M: M[0, n - 1], lambda M: M[n - 1, n - 1], lambda M: tr(inv(M + shift))):
        assert agree(sample(statistic(wishart("S", n, p)), point), sample(statistic(G * G.T), point, seed=2))


def test_wishart_at_no_and_at_very_many_degrees_of_freedom():
    traces = sample(tr(wishart("S", n, p)), {n: 3, p: [0, 1e12, -1]}, batch=(3,))
    assert not traces[:, 0].any()
    assert stats.kstest(traces[:, 1], stats.norm(3e12, np.sqrt(6e12)).cdf).pvalue > 1e-4
    assert np.isnan(traces[:, 2]).all()


def test_arguments_of_the_wrong_kind_are_named():
    with pytest.raises(ShapeError, match="theta must be a vector"):
        two_tasks(W, n=n, p=p, gamma=gamma)
    with pytest.raises(ShapeError, match="gamma must be an integer"):
        two_tasks(theta, n=gamma, p=p, gamma=gamma)
    with pytest.raises(ShapeError, match="gamma must be an integer"):
        wishart("S", n, gamma)


def test_the_terms_are_set_as_in_the_paper():
    assert r"R(f_{\hat{\beta}_{BA}}) - R(f_{\hat{\beta}_A})" in latex(TASKS.drop)
    assert "Wishart" in declaration(wishart("S", n, p - d))
    assert latex(*variables(sigma_squared="real")) == r"\sigma^{2}"
