"""The model's terms, against reference values, plain fractions and literal expectations."""

import json
from fractions import Fraction
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from flint import arb, fmpq

from boundcheck import InputError, lower, sgd, variables
from boundcheck.terms.latex import latex
from boundcheck.terms.sorts import ShapeError
from tests.studies.sgd.numerics import rational
from tests.studies.sgd.numerics.rational import exact

CASES = json.loads((Path(__file__).parents[3] / "data" / "forgetting.json").read_text())["cases"]
LAWS = ("gaussian", "laplace", "sphere", "rademacher", "one-hot", "data")
gaussian, general, aligned = sgd.Model(laws=["gaussian"]), sgd.Model(), sgd.AlignedModel()
(A,) = variables(general.d, A="sym(d)")

# Two tasks that do not commute. The rows of each are orthogonal, and lie along the columns of its basis.
BASES = [exact([[1, 0], [0, 1]]), exact([["3/5", "-4/5"], ["4/5", "3/5"]])]
ROOTS = [exact([1, "1/2"]), exact(["3/2", "1/4"])]
ROWS = [np.vstack([2 * (V * root).T, np.zeros((2, 2), int)]) for V, root in zip(BASES, ROOTS, strict=True)]
RUN = {"M": 2, "N": 3, "eta": "1/100", "sigma": "1/2", "omega": [1, -2]}


def reference_law(name, task):
    V, spectrum = BASES[task], ROOTS[task] ** 2
    H = (V * spectrum) @ V.T
    if name == "laplace":
        return rational.Law(H, lambda S: 2 * rational.gaussian(H).fourth(S), 6, 2)
    return {
        "gaussian": lambda: rational.gaussian(H),
        "sphere": lambda: rational.sphere(H),
        "rademacher": lambda: rational.rademacher(spectrum, V),
        "one-hot": lambda: rational.one_hot(spectrum, V),
        "data": lambda: rational.data(ROWS[task]),
    }[name]()


@pytest.mark.parametrize("case", CASES)
def test_exact_forgetting_is_the_reference_fraction(case):
    found = lower(gaussian.forgetting, "exact")(
        M=len(case["covariances"]),
        H=case["covariances"],
        omega=[-entry for entry in case["w_star"]],
        **{name: case[name] for name in ("N", "eta", "sigma")},
    )
    assert found == Fraction(case["excess"])


@pytest.mark.parametrize("law", [(first, (first + 2) % 6) for first in range(6)])
def test_forgetting_and_the_repaired_bounds_match_plain_fractions(law):
    laws = [reference_law(LAWS[code], task) for task, code in enumerate(law)]
    run = RUN["eta"], RUN["N"], RUN["sigma"], RUN["omega"]
    bias, variance = rational.forgetting(laws, *run)
    low, high = rational.sandwich(laws, *run)

    def value(term):
        return lower(term, "exact")(X=ROWS, law=law, **RUN)

    assert value(general.bias) == bias[-1].mean()
    assert value(general.variance) == variance[-1].mean()
    assert value(general.repaired_lower) == low
    assert value(general.repaired_upper) == pytest.approx(high, rel=1e-13)  # the reference rounds ‖H‖


@pytest.mark.parametrize("term", [general.forgetting, general.repaired_lower, general.repaired_upper])
def test_the_three_number_systems_agree(term):
    point = {"X": [[[1, 2], [0, 1], [3, 1]], [[1, 0], [1, 1], [0, 0]]], "law": [4, 5], **RUN, "N": 40}
    ball = lower(term, "ball")(**point)
    assert ball.rel_accuracy_bits() > 60
    assert lower(term)(**{**point, "eta": 0.01, "sigma": 0.5}) == pytest.approx(float(ball), rel=1e-11)
    if term != general.repaired_upper:  # ‖H‖ is irrational
        fraction = lower(term, "exact")(**point)
        assert ball.overlaps(arb(fmpq(fraction.numerator, fraction.denominator)))


def outcomes(name, rows):
    """Every value of x xᵀ with its probability."""
    count, trace = len(rows), (rows * rows).sum() / len(rows)
    if name == "data":
        return [(Fraction(1, count), np.outer(row, row)) for row in rows]
    if name == "one-hot":
        return [(r @ r / (count * trace), trace * np.outer(r, r) / (r @ r)) for r in rows if r @ r]
    sums = [np.array(signs) @ rows for signs in product((1, -1), repeat=count)]
    return [(Fraction(1, 2**count), np.outer(x, x) / count) for x in sums]


@pytest.mark.parametrize("name", ["rademacher", "one-hot", "data"])
def test_a_step_is_the_literal_expectation(name):
    rows, S, eta = exact([[1, 2], [0, 0], [-1, 3], [2, 1]]), exact([[2, -1], [-1, 5]]), Fraction(1, 7)
    model, identity = sgd.Model(laws=[name], tasks=1), np.eye(2, dtype=int)
    expected = sum(p * (identity - eta * X) @ S @ (identity - eta * X) for p, X in outcomes(name, rows))
    assert (lower(model.step(1)(A), "exact")(X=[rows], A=S, eta=eta) == expected).all()


@pytest.mark.parametrize("name", ["gaussian", "laplace", "sphere"])
def test_an_elliptical_fourth_moment_is_the_mean_of_draws(name):
    rng, root, S = np.random.default_rng(0), np.array([[1, 0], [0.5, 1]]), np.array([[2, -1], [-1, 5]])
    z = rng.standard_normal((400_000, 2))
    lengths = {"laplace": rng.exponential(size=len(z)), "sphere": 2 / (z * z).sum(axis=1)}
    x = np.sqrt(lengths.get(name, 1) * np.ones(len(z)))[:, None] * z @ root.T
    mean = (x.T * ((x @ S) * x).sum(axis=1)) @ x / len(x)
    found = lower(sgd.Model(laws=[name], tasks=1).cal_M(1)(A))(H=[root @ root.T], A=S)
    assert found == pytest.approx(mean, rel=0.05)


@pytest.mark.parametrize("law", range(6))
def test_every_law_meets_assumption_2_3_with_its_constants(law):
    model, rng = sgd.Model(tasks=1), np.random.default_rng(law)
    X = rng.standard_normal((300, 1, 4, 3)) * np.exp(rng.standard_normal((300, 1, 4, 1)))
    v = rng.standard_normal((300, 3))
    point = {"X": X, "A": v[:, :, None] * v[:, None, :], "law": [law]}
    H, fourth = model.H(1), model.cal_M(1)(A)
    size = lower(H * A)(**point).trace(axis1=1, axis2=2)[:, None, None]
    for gap in (
        lower(model.alpha(1) * H)(**point) * size - lower(fourth)(**point),
        lower(fourth - H * A * H)(**point) - lower(model.beta(1) * H)(**point) * size,
    ):
        assert np.linalg.eigvalsh(gap).min() > -1e-7


@pytest.mark.parametrize("law", range(6))
def test_aligned_tasks_are_diagonal_rows(law):
    roots = exact([[3, 2, 1, 0], [2, 2, 1, 1]])
    point = {**RUN, "law": [law, 5 - law], "omega": [1, -2, 3, 1]}
    for name in ("forgetting", "R2"):
        by_rows = lower(getattr(general, name), "exact")(X=[np.diag(2 * root) for root in roots], **point)
        assert lower(getattr(aligned, name), "exact")(lam=roots**2, **point) == by_rows


def test_any_task_is_a_weighted_sum():
    task, x, p, S = sgd.AnyTask(), exact([[1, 2], [3, -1]]), exact(["1/4", "3/4"]), exact([[2, 1], [1, 1]])
    halves = [np.eye(2, dtype=int) - np.outer(row, row) / 5 for row in x]
    mean = sum(weight * half for weight, half in zip(p, halves, strict=True))
    point = {"x": x, "p": p, "A": S, "eta": "1/5"}
    expected = sum(weight * half @ S @ half for weight, half in zip(p, halves, strict=True))
    assert (lower(task.step(A), "exact")(**point) == expected).all()
    assert (lower(task.step_tilde(A), "exact")(**point) == mean @ S @ mean).all()


def test_operators_add_compose_and_take_powers():
    s, point = gaussian, {"M": 2, "H": [[[2, 1], [1, 1]], [[1, 0], [0, 3]]], "A": [[1, 2], [2, 0]], "eta": 1}
    first, second = s.cal_T(1), s.cal_M_tilde(2)
    together = lower(((first + 2 * second) ** 2 * first)(A), "exact")(**point)
    inner = first(first(A)) + 2 * second(first(A))
    assert (together == lower(first(inner) + 2 * second(inner), "exact")(**point)).all()


def test_terms_print_as_the_paper_does():
    (m,) = variables(m="int")
    written = latex((general.step_tilde(m) ** general.N)(general.B0)).replace("{m}", "m")
    for part in (r"\mathcal{I} - \eta", r"\widetilde{\mathcal{T}}_m", r"\circ \mathbf{B}_0"):
        assert part in written


def test_shapes_are_checked():
    with pytest.raises(ShapeError, match="cannot apply"):
        general.cal_M(1)(general.omega)


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: sgd.Model(laws=["gausian"]), "gaussian"),
        (lambda: sgd.Model(laws=[]), "at least one"),
        (lambda: sgd.Model(tasks=0), "positive whole number"),
        (lambda: aligned.printed_upper(cutoff="middle"), "head, neither, tail"),
        (lambda: aligned.printed_lower(k="sum"), "k: unknown choice"),
        (lambda: general.Phi(2, product="outer"), "product: unknown choice"),
    ],
)
def test_a_bad_choice_is_named(build, message):
    with pytest.raises(InputError, match=message):
        build()
