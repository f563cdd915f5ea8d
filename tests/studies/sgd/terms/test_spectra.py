"""The printed bounds, against a second transcription in plain fractions and known values."""

from fractions import Fraction
from itertools import product as combinations
from math import prod

import numpy as np
import pytest

from boundcheck import lower, sgd
from tests.studies.sgd.numerics.rational import exact

model = sgd.AlignedModel(laws=["gaussian"])
READINGS = [
    {"cutoff": cutoff, "k": k, "product": product}
    for cutoff, k, product in combinations(
        ("head", "neither", "tail"), ("summed", "averaged", "own"), ("inner", "alpha")
    )
]
# With Nη = 1/2, k* is 2 (by a tie), 0 and 1.
POINT = {
    "M": 3,
    "N": 10,
    "eta": "1/20",
    "sigma": "1/2",
    "omega": [1, -2, 3],
    "lam": [[3, 2, 1], [1, "1/2", 0], [4, 1, "1/3"]],
}
AGAINST_UPPER = {"M": 1, "N": 80, "eta": 0.25, "sigma": 0, "omega": [1, 0], "lam": [[1, 1 / 200]]}
AGAINST_LOWER = {**AGAINST_UPPER, "M": 2, "N": 64, "lam": [[1, 1e-8], [1 / 16, 1 / 32]]}


def by_hand(cutoff, k, product):
    lam, eta, noise = exact(POINT["lam"]), exact(POINT["eta"]), exact(POINT["sigma"]) ** 2
    M, N, squares, Lambda = POINT["M"], POINT["N"], exact(POINT["omega"]) ** 2, lam.sum(axis=0)
    H, position = [np.ones(3, int), *lam], np.arange(1, 4)

    def Gamma(p, q):
        return prod((1 - eta * H[j]) ** (2 * N) for j in range(p, q + 1))

    def Phi(m, rate, steps):
        learned = [H[j] @ (1 - (1 - eta * H[m - 1]) ** steps) for j in range(m)]
        reach = [prod(learned[:j]) if product == "inner" else learned[j - 1] for j in range(m)]
        return sum(rate**j * reach[j] * (H[j] @ H[m]) for j in range(1, m))

    upper = low = (Gamma(1, M) * Lambda) @ squares
    for m in range(1, M + 1):
        star = sum(H[m] * N * eta >= 1)
        U = np.where(position <= star, 1, N * eta * H[m])
        at_star = {"head": 1, "neither": 0, "tail": N * eta * H[m]}[cutoff]
        size = np.where(position == star, at_star, U) * Lambda
        D1, D2, D3 = (
            (size * Gamma(m + 1, M)).sum(),
            size @ (Gamma(1, M) * H[m] ** 2),
            size @ (Gamma(m, M) * H[m]),
        )
        last = Gamma(1, M) * {"summed": Lambda, "averaged": Lambda / M, "own": H[m]}[k] * U * squares
        up, down = Phi(m, 3 * eta, N), Phi(m, eta / 2, 2 * N)
        upper += eta * noise * D1 / (1 - eta * 3 * lam.sum(axis=1).max()) + 3 * eta * last @ (H[m] + up)
        upper += 6 * eta**2 * (D2 + up * D3) / (1 - 3 * eta * H[m].sum()) * (U @ squares)
        low += 9 * eta**2 * noise / 20 * D1 + eta**2 / 25 * (D2 + down * D3) * (U @ squares)
        low += eta**2 / 5 * (Gamma(m, m) * last) @ (H[m] + down)
    return low / M, upper / M


@pytest.mark.parametrize("reading", READINGS, ids=lambda reading: "-".join(reading.values()))
def test_each_reading_matches_a_second_transcription_and_fails_where_it_is_known_to(reading):
    low, upper = model.printed_lower(**reading), model.printed_upper(**reading)
    assert (lower(low, "exact")(**POINT), lower(upper, "exact")(**POINT)) == by_hand(**reading)
    assert lower(model.forgetting / upper)(**AGAINST_UPPER) > 1
    assert lower(2 * model.forgetting / low)(**AGAINST_LOWER) < 1


@pytest.mark.parametrize(
    ("bound", "point", "forgetting", "value"),
    [
        (model.printed_upper, AGAINST_UPPER, 2.47965e-6, 1.558e-8),
        (model.printed_lower, AGAINST_LOWER, 8.17594e-12, 9.513e-8),
    ],
)
def test_the_known_counterexamples_have_their_values(bound, point, forgetting, value):
    assert lower(model.forgetting)(**point) == pytest.approx(forgetting, rel=1e-5, abs=0)
    for numbers in ("numpy", "exact", "ball"):
        assert float(lower(bound(), numbers)(**point)) == pytest.approx(value, rel=1e-3, abs=0)


def test_each_bound_has_its_value_after_one_step_in_one_dimension():
    # By hand, with λ = σ = ω = 1 and η = 1/4: Γ = 9/16, U = D₁ = 1/4, D₂ = 9/64, g = c = 1/16, Ψ = 21/64.
    point = {"M": 1, "N": 1, "eta": "1/4", "sigma": 1, "omega": [1], "lam": [[1]]}
    expected = {
        model.forgetting: "3/8",
        model.printed_upper(): "497/512",
        model.printed_lower(): "233721/409600",
        model.repaired_lower: "11/32",
        model.repaired_upper: "4667/10240",
    }
    for term, value in expected.items():
        assert lower(term, "exact")(**point) == Fraction(value)


def test_the_matrices_are_their_eigenvalues():
    def value(term):
        return lower(term, "exact")(**POINT)

    assert [value(model.k_star(m)) for m in (1, 2, 3)] == [2, 0, 1]
    assert (value(model.U(3)) == np.diag(exact([1, "1/2", "1/6"]))).all()
    assert (value(model.Gamma(2, 3)) == np.diag([value(model.Gamma_i(2, 3, i)) for i in (1, 2, 3)])).all()


@pytest.mark.parametrize("product", ["inner", "alpha"])
def test_Phi_is_the_same_from_matrices_as_from_eigenvalues(product):
    matrices = sgd.Model(laws=["gaussian"])
    point = {**POINT, "H": [np.diag(exact(spectrum)) for spectrum in POINT["lam"]]}
    for name in ("Phi", "Phi_hat"):
        first, second = (lower(getattr(s, name)(3, product=product), "exact") for s in (matrices, model))
        assert first(**point) == second(**point) > 0
