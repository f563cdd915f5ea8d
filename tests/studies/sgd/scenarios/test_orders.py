import numpy as np
import pytest

from boundcheck.studies.sgd.numerics.exact import exact_forgetting
from boundcheck.studies.sgd.numerics.scenario import Scenario
from boundcheck.studies.sgd.numerics.task import Task
from boundcheck.studies.sgd.scenarios import orders
from boundcheck.support.parallel import Workers


def scenario_of(count):
    spectra = np.random.default_rng(0).random((count, 4)) ** 4
    return Scenario([Task(eigenvalues=row) for row in spectra], eta=0.1, N=40, sigma=1, w_star=np.ones(4))


def test_every_order_is_ranked():
    scenario = scenario_of(4)
    ranking = orders.rank_orders(scenario, Workers(1))
    values = [exact_forgetting(scenario.reordered(order)).excess for order, _ in ranking.orders]
    assert ranking.exhaustive
    assert len(dict(ranking.orders)) == 24
    assert [excess for _, excess in ranking.orders] == pytest.approx(sorted(values), rel=1e-12)


def test_past_the_limit_a_labelled_search_finds_the_best_order(monkeypatch):
    everything = orders.rank_orders(scenario_of(6), Workers(1))
    monkeypatch.setattr(orders, "MAX_RANKED_TASKS", 5)
    searched = orders.rank_orders(scenario_of(6), Workers(1))
    assert not searched.exhaustive
    assert len(searched.orders) < len(everything.orders) / 4
    assert searched.orders[0] == everything.orders[0]
