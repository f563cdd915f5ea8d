"""Where its subgoals hold at a point, so does a rule's goal."""

import random
from collections import Counter
from dataclasses import replace
from importlib import import_module
from pathlib import Path

import pytest

from boundcheck.kernel.rule import RULES
from boundcheck.kernel.rules.definedness import Defined
from boundcheck.kernel.theorem import FAILURES, apply
from boundcheck.support.meter import Meter
from tests.kernel.points import extended, fails_at, may_fail_at, outcome
from tests.kernel.writing import EXAMPLES

for path in sorted((Path(__file__).parent / "examples").glob("*.py")):
    import_module(f"tests.kernel.examples.{path.stem}")

POINTS = 12
EXTENSIONS = 400  # of a point, to the variables that a subgoal brings


def false_points(goal, rng):
    """A goal that is marked as defined is not held to points where it is not."""
    points = filter(None, (extended({}, goal.symbols, rng) for _ in range(POINTS))) if goal.symbols else [{}]
    for point in points:
        is_undefined = (
            type(outcome(goal.symbols, goal.facts, goal.conclusion, point)).__name__ == "NotDefined"
        )
        if fails_at(goal, point) and not (goal.defined and is_undefined):
            yield point


def fails_near(subgoals, point, rng):
    closed = [goal for goal in subgoals if set(goal.symbols) <= point.keys()]
    if any(may_fail_at(goal, point) for goal in closed):
        return True
    others = [goal for goal in subgoals if goal not in closed]
    wider = ((goal, extended(point, goal.symbols, rng)) for _ in range(EXTENSIONS) for goal in others)
    return any(there is not None and may_fail_at(goal, there) for goal, there in wider)


@pytest.mark.parametrize("name", sorted(RULES.keys() - {"statement", "choose-constants"}))
@pytest.mark.parametrize("count", [25, pytest.param(150, marks=pytest.mark.acceptance)])
def test_a_goal_fails_only_where_a_subgoal_does(name, count):
    assert EXAMPLES[name], "every rule needs examples"
    rng, seen = random.Random(name), Counter()
    for _ in range(count):
        goal, rule = rng.choice(EXAMPLES[name])(rng)
        goal = replace(goal, defined=not isinstance(rule, Defined))
        point = next(false_points(goal, rng), None)
        seen["false"] += point is not None
        try:
            subgoals = apply(rule, goal, Meter(allowance=5e6))
        except FAILURES:
            continue
        seen["accepted"] += 1
        assert point is None or fails_near(subgoals, point, rng), f"{rule} loses {point} in {goal}"
    assert seen["accepted"]
    assert seen["false"]
