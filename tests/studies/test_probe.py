"""The bundled probes have their outcomes, and notice planted errors."""

import json
from dataclasses import replace

import pytest

from boundcheck import lower, sgd
from boundcheck.studies.probe import run
from boundcheck.studies.rotated import sampler
from boundcheck.studies.sgd.probes import assertion as forgetting
from boundcheck.studies.sgd.terms.spectra import Spectra
from boundcheck.studies.table import probes

BY_ID = {probe.id: probe for probe in probes()}


def seeds(count):
    """A few examples at one seed, and for acceptance the command's default at this many."""
    return [(0, 20), *(pytest.param(seed, 100, marks=pytest.mark.acceptance) for seed in range(count))]


@pytest.mark.parametrize(("seed", "examples"), seeds(20))
@pytest.mark.parametrize("name", [name for name in BY_ID if not name.startswith("printed")])
def test_what_is_true_holds(name, seed, examples):
    result = run(BY_ID[name], examples=examples, seed=seed)
    assert (result.outcome, result.examples) == ("held", examples), result.message


@pytest.mark.parametrize(("seed", "examples"), seeds(20))
@pytest.mark.parametrize("name", ["printed-upper", "printed-lower"])
def test_a_printed_bound_fails_at_a_small_scenario(name, seed, examples):
    result = run(BY_ID[name], examples=examples, seed=seed)
    assert result.outcome == "failed"
    case = json.loads(json.dumps(result.counterexample))
    assert case["d"] <= 2

    # The audited terms, in ball arithmetic, must agree.
    spectra = [task["eigenvalues"] for task in case["task"]]
    values = {"lam": spectra, "eta": case["eta"], "N": case["N"], "sigma": case.get("sigma", 0)}
    values["omega"] = [a - b for a, b in zip(case.get("w0", [0, 0]), case["w_star"], strict=False)]
    values |= {"alpha": [3] * len(spectra), "beta": [1] * len(spectra)}
    F = lower(sgd.AlignedModel(laws=["gaussian"]).forgetting, "ball", precision=2000)(**values)
    if name == "printed-upper":
        assert F > lower(Spectra().printed_upper(), "ball")(**values)
    else:
        assert 2 * F < lower(Spectra().printed_lower(), "ball")(**values)


def drop_the_noise(monkeypatch):
    monkeypatch.setattr(
        forgetting, "simulate", lambda s, **options: sgd.simulate(s.replace(sigma=0), **options)
    )


def stop_a_step_short(monkeypatch):
    def simulate(scenario, **options):
        return sgd.simulate(scenario.replace(N=max(scenario.N - 1, 1)), **options)

    monkeypatch.setattr(forgetting, "simulate", simulate)


def cut_the_upper_bound(monkeypatch):
    def bounds(scenario):
        return replace(sgd.repaired_bounds(scenario), upper=0.9 * sgd.exact_forgetting(scenario).excess)

    monkeypatch.setattr(forgetting, "repaired_bounds", bounds)


def double(monkeypatch, field):
    def draw(*arguments, honest=sampler.draw):
        draws = honest(*arguments)
        return draws._replace(**{field: 2 * getattr(draws, field)})

    monkeypatch.setattr(sampler, "draw", draw)


def double_the_drop(monkeypatch):
    double(monkeypatch, "drop")


def double_the_mean_drop(monkeypatch):
    double(monkeypatch, "mean_drop")


@pytest.mark.parametrize(("seed", "examples"), seeds(5))
@pytest.mark.parametrize(
    ("plant", "name"),
    [
        (drop_the_noise, "simulated-matches-exact"),
        (stop_a_step_short, "simulated-matches-exact"),
        (cut_the_upper_bound, "repaired-sandwich"),
        (double_the_drop, "rotated-rate"),
        (double_the_mean_drop, "rotated-rate"),
    ],
)
def test_a_planted_error_is_caught(monkeypatch, plant, name, seed, examples):
    plant(monkeypatch)
    assert run(BY_ID[name], examples=examples, seed=seed).outcome == "failed"
