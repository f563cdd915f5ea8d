"""The moments through all the visits, and each task's risk after each.

What a visit replays depends on how often each task was visited before. In a random order with replay, the
moments are therefore kept apart for each such history.
"""

from collections import defaultdict
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from flint import arb

from boundcheck.studies.sgd.numerics import precise
from boundcheck.studies.sgd.numerics.eigenpairs import Array
from boundcheck.studies.sgd.numerics.scenario import Scenario, difference
from boundcheck.studies.sgd.numerics.variants import cost, inputs
from boundcheck.studies.sgd.numerics.variants.inputs import Numbers
from boundcheck.studies.sgd.numerics.variants.moments import ROUNDING, Moments
from boundcheck.studies.sgd.numerics.variants.visit import ERROR, ONES, Source, Visit

# Two typed vectors may cancel to a hundredth before their difference is taken in decimals.
_DIFFERENCE_ROUNDINGS = 64

# The visits so far to each task.
History = tuple[int, ...]


class _Branch(NamedTuple):
    """The moments given some event, with the error measured from the w* of task `centre`."""

    chance: Fraction
    centre: int
    moments: Moments


class Recursion:
    """Use it within `working_precision` if it is `in_balls`."""

    def __init__(self, scenario: Scenario, *, in_balls: bool = False) -> None:
        self._scenario, self._in_balls = scenario, in_balls
        if in_balls:
            self._inputs = list(map(inputs.in_balls, scenario.tasks, precise.ball_frames(scenario)[0]))
        else:
            self._inputs = [inputs.in_floats(t, is_diagonal=scenario.is_diagonal) for t in scenario.tasks]

    def tables(self) -> Array:
        """Bias, variance and the error of each, for every task, before and after every visit."""
        scenario = self._scenario
        replays = any(training.replay for training in scenario.training)
        branches = {(0,) * len(scenario.tasks): self._start()}
        stages = [self._risks(self._merged(list(branches.values())))]
        for visit in range(scenario.visits):
            choices = scenario.choices(visit)
            reached: dict[History, list[_Branch]] = defaultdict(list)
            for history, branch in branches.items():
                for index in choices:
                    after = (*history[:index], history[index] + 1, *history[index + 1 :])
                    moments = self._visit(index, history)(self._centred(branch, index))
                    way = _Branch(branch.chance / len(choices), index, moments)
                    reached[after if replays else history].append(way)
            branches = {history: self._merged(ways) for history, ways in reached.items()}
            stages.append(self._risks(self._merged(list(branches.values()))))
        return np.stack(stages, axis=1)

    def _number(self, value: float | Fraction) -> Any:
        if not self._in_balls:
            return np.float64(value)
        return arb(value.numerator) / value.denominator if isinstance(value, Fraction) else arb(repr(value))

    def _difference(self, left: Array, right: Array) -> Numbers:
        if not self._in_balls:
            return difference(left, right)
        return np.where(left == right, arb(0), precise.balls(left) - precise.balls(right))

    def _offset(self, index: int, centre: int) -> Numbers | None:
        if self._scenario.w_star.ndim == 1:
            return None
        target, origin = self._scenario.w_star[[index, centre]]
        return None if np.array_equal(target, origin) else self._difference(target, origin)

    def _start(self) -> _Branch:
        scenario = self._scenario
        error = self._difference(scenario.w0, scenario.targets[0])
        ones = np.full_like(error, self._number(1))
        vectors = np.array([error] if scenario.shares_w_star else [error, ones])
        if scenario.is_diagonal:
            bias = vectors[:, None] * vectors
        else:
            bias = vectors[:, None, :, None] * vectors[:, None]
        zero = np.full_like(bias, self._number(0))
        moments = Moments(np.array([bias, zero] if self._in_balls else [bias, zero, zero, zero]))
        if moments.has_envelopes:
            # From the vectors themselves, whose squares may underflow.
            moments.widen(np.array([np.abs(vectors), 0 * vectors]), _DIFFERENCE_ROUNDINGS)
        return _Branch(Fraction(1), 0, moments)

    def _visit(self, index: int, history: History) -> Visit:
        scenario, training = self._scenario, self._scenario.training[index]
        sources = [
            Source(self._inputs[source], self._number(chance), self._offset(source, index))
            for source, chance in training.sources(index, history).items()
        ]
        leaps = self._in_balls and cost.should_leap(scenario, index)
        return Visit(training, sources, scenario.sigma, self._number, leaps)

    def _centred(self, branch: _Branch, centre: int) -> Moments:
        offset = self._offset(centre, branch.centre)
        if offset is None:
            return branch.moments
        moments = branch.moments.assigned(ERROR, {ERROR: 1, ONES: -offset})
        if moments.has_envelopes:
            spreads = branch.moments.spreads()
            spreads[:, ERROR] += np.abs(offset) * spreads[:, ONES]
            moments.widen(spreads, _DIFFERENCE_ROUNDINGS)
        return moments

    def _merged(self, branches: list[_Branch]) -> _Branch:
        if len(branches) == 1:
            return branches[0]
        chance, centre = sum((branch.chance for branch in branches), Fraction(0)), branches[0].centre
        blocks: Any = 0
        for branch in branches:
            blocks = self._centred(branch, centre).blocks * self._number(branch.chance / chance) + blocks
        moments = Moments(blocks)
        if moments.has_envelopes:
            moments.widen(moments.spreads(), len(branches))
        return _Branch(chance, centre, moments)

    def _risks(self, branch: _Branch) -> Array:
        columns = []
        for index, task in enumerate(self._inputs):
            moments = self._centred(branch, index)
            column = task.inner(moments.blocks[:, ERROR, ERROR])
            if self._in_balls:
                columns.append(np.concatenate([precise.midpoints(column), precise.radii(column)]) / 2)
                continue
            spreads = moments.spreads()[:, ERROR]
            summed = spreads**2 @ task.H if moments.is_diagonal else (spreads @ task.sizes) ** 2
            column[2:] = np.abs(column[2:]) + ROUNDING * np.sqrt(task.task.d) * summed
            columns.append(column * (task.unit / 2))
        return np.array(columns).T
