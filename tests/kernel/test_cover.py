"""A cover has no subgoals, so each of its certificates is simply right or wrong."""

import pytest

from boundcheck.kernel.rule import Rejected
from boundcheck.support.meter import Meter
from tests.kernel.examples.analysis import FALSE_COVERS, TRUE_COVERS


@pytest.mark.parametrize(("goal", "rule"), TRUE_COVERS)
def test_a_right_cover_is_accepted(goal, rule):
    assert rule.subgoals(goal, Meter()) == ()


@pytest.mark.parametrize(("goal", "rule"), FALSE_COVERS)
def test_a_cover_of_a_false_goal_is_rejected(goal, rule):
    with pytest.raises(Rejected):
        rule.subgoals(goal, Meter())
