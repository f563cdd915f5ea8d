"""Covers and uses of the mean value theorem that are right, and others that are nearly so."""

import random
from contextlib import suppress

import pytest

from boundcheck.kernel.rule import Rejected
from boundcheck.support.meter import Meter
from tests.kernel.examples.analysis import FALSE_COVERS, FALSE_MEAN_VALUES, TRUE_COVERS
from tests.kernel.points import extended, fails_at


@pytest.mark.parametrize(("goal", "rule"), TRUE_COVERS)
def test_a_right_cover_is_accepted(goal, rule):
    assert rule.subgoals(goal, Meter()) == ()


@pytest.mark.parametrize(("goal", "rule"), FALSE_COVERS)
def test_a_cover_of_a_false_goal_is_rejected(goal, rule):
    with pytest.raises(Rejected):
        rule.subgoals(goal, Meter())


@pytest.mark.parametrize(("goal", "rule"), FALSE_COVERS + FALSE_MEAN_VALUES)
def test_the_false_goals_are_false(goal, rule):
    assert is_false(goal)


@pytest.mark.parametrize(("goal", "rule"), FALSE_MEAN_VALUES)
def test_a_false_goal_leaves_a_false_subgoal(goal, rule):
    with suppress(Rejected):
        assert any(map(is_false, rule.subgoals(goal, Meter())))


def is_false(goal):
    rng = random.Random(0)
    return any(fails_at(goal, extended({}, goal.symbols, rng)) for _ in range(80))
