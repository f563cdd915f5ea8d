"""The methods for logic, for functions of real numbers, and for sums and recurrences."""

from boundcheck.prove.methods import (
    bisection,
    cases,
    evaluation,
    induction,
    logarithms,
    monotone,
    recurrences,
    structure,
    sums,
    termwise,
)

METHODS = (
    structure.logic,
    structure.any_index,
    structure.alternative,
    evaluation.intervals,
    evaluation.evaluation,
    cases.branches,
    cases.sides,
    cases.end,
    bisection.bisection,
    logarithms.logarithms,
    monotone.monotone,
    induction.induction,
    recurrences.instances,
    recurrences.unfold,
    recurrences.one_step,
    recurrences.invariant,
    termwise.termwise,
    sums.sum_hypotheses,
    sums.extreme_term,
    sums.cauchy_schwarz,
    sums.integral_test,
    sums.coordinates,
)
LEMMAS = (sums.CAUCHY_SCHWARZ,)
