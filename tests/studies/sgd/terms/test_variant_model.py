from fractions import Fraction

import numpy as np
import pytest

import boundcheck
from boundcheck.sgd import VariantModel, exact_forgetting
from boundcheck.support.errors import InputError
from tests.studies.sgd.numerics import enumeration
from tests.studies.sgd.numerics.rational import exact
from tests.studies.sgd.numerics.test_variants import KNOWN, TINY, TINY_SETTING, tiny

SETTING = {
    "H": KNOWN["setting"]["H"],
    "sigma": Fraction(1, 2),
    "eta": Fraction(1, 20),
    "N": 3,
    "omega": [-1, 2],
}
# For each known value: the model's options, and its variables.
CHANGES = {
    "schedule": (
        {"eta": "schedule", "N": "each"},
        {"eta": exact([[0.1, 0.05, 1], [0.05, 0.025, 0.0125]]), "N": [2, 3]},
    ),
    "batch": ({"batch": "shared"}, {"batch": 4}),
    "optima": ({"w_star": "each"}, {"omega": None, "w0": [0, 0], "w_star": [[1, -2], [0, 1]]}),
    "l2": ({"l2": 2}, {}),
    "tail": ({"average_last": "shared"}, {"average_last": 2}),
    "replay": ({"replay": "each"}, {"replay": [0, Fraction(1, 4)]}),
}


@pytest.mark.parametrize("known", KNOWN["values"], ids=lambda known: known["id"])
def test_the_known_values_as_fractions(known):
    options, changes = CHANGES[known["id"]]
    values = {name: value for name, value in (SETTING | changes).items() if value is not None}
    forgetting = VariantModel(laws=["gaussian"], tasks=2, **options).forgetting
    assert boundcheck.lower(forgetting, "exact")(**values) == Fraction(known["F"])


@pytest.mark.parametrize("name", TINY)
def test_the_term_agrees_with_every_possible_run_and_with_the_numbers(name):
    scenario, keys = tiny(name), ("N", "batch", "l2", "average_last", "replay")
    keys = [
        key for key in keys if key == "N" or any(key in training.variants for training in scenario.training)
    ]
    model = VariantModel(
        laws=["data"],
        eta="schedule",
        w_star="each",
        order=scenario.order,
        visits="shared",
        **dict.fromkeys(keys, "each"),
    )
    values = {key: [getattr(training, key) for training in scenario.training] for key in keys}
    values |= {
        "eta": [np.resize(training.etas, 3) for training in scenario.training],
        "visits": scenario.visits,
    }
    values |= {"X": [np.resize(task.data, (2, 2)) for task in scenario.tasks], "sigma": scenario.sigma}
    values |= {"w0": scenario.w0, "w_star": scenario.targets}
    tasks, options = TINY[name]
    expected = enumeration.risks(tasks, **TINY_SETTING | options)[-1].mean()
    assert boundcheck.lower(model.forgetting, "exact")(**{k: exact(v) for k, v in values.items()}) == expected
    assert boundcheck.lower(model.forgetting)(**values) == pytest.approx(exact_forgetting(scenario).excess)


def test_a_formula_for_the_step_size():
    (c,) = boundcheck.variables(c="real(0, 1)")
    model = VariantModel(laws=["gaussian"], tasks=1, eta=lambda t: c / t, N=2)
    value = boundcheck.lower(model.forgetting, "exact")(c=Fraction(1, 2), H=[[[1]]], omega=[1], sigma=0)
    assert value == Fraction(3, 4) * Fraction(11, 16) / 2


def check(model, statement):
    claim = boundcheck.claim("bound", statement, assume=model.hypotheses())
    return boundcheck.check(claim, timeout=600, effort=0.1, prove=False)


@pytest.mark.parametrize("option", ["l2", pytest.param("replay", marks=pytest.mark.acceptance)])
def test_a_false_bound_is_refuted(option):
    model = VariantModel(laws=["gaussian"], tasks=2, **{option: "shared"})
    result = check(model, model.forgetting <= model.plain.forgetting)
    assert result.verdict == "refuted"
    assert result.witness[option] > 0


def test_a_true_bound_stands():
    model = VariantModel(laws=["gaussian"], tasks=2, batch="shared")
    assert check(model, model.forgetting <= model.plain.forgetting).verdict == "tested"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"batch": 0}, "batch must be a whole number"),
        ({"l2": "schedule"}, "l2: unknown choice"),
        ({"replay": [0, 1]}, "replay: must be"),
        ({"order": "shuffled"}, "order: unknown choice"),
        ({"N": 2, "average_last": 3}, "average_last = 3 is more than"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(InputError, match=message):
        VariantModel(**options)
