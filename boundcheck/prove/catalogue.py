"""Every tactic, in the order in which they are tried."""

from collections.abc import Callable, Sequence

from boundcheck.prove import arithmetic
from boundcheck.prove.citing.instances import Hint
from boundcheck.prove.citing.tactic import Citing, Solver
from boundcheck.prove.matrices import (
    averages,
    combinations,
    entries,
    extremes,
    identities,
    inverses,
    laws,
    products,
    rotations,
    spectral,
)
from boundcheck.prove.plans import Tactic
from boundcheck.prove.probability import (
    comparisons,
    definitions,
    dominance,
    exact,
    good_events,
    ratios,
    sub_gaussian,
    tails,
    upper_bounds,
)
from boundcheck.prove.tactics import (
    abel,
    bisection,
    cases,
    chains,
    coordinates,
    estimates,
    induction,
    logarithms,
    logic,
    majorants,
    monotone,
    quantified,
    rearranging,
    recurrences,
    relations,
    sums,
    termwise,
    unfolding,
)

# Tried first on every goal of a claim that has lemmas. Each is made from them and from a way to search.
WITH_HINTS: tuple[Callable[[Sequence[Hint], Solver], Tactic], ...] = (
    good_events.FromEvents,
    Citing,
)

# Tried on every goal.
DIRECT: tuple[Tactic, ...] = (
    logic.connectives,
    logic.intervals,
    laws.norm_law,
    logic.evaluation,
    logic.any_index,
    logic.any_size,
    identities.normal_form,
    cases.table,
    products.first_factor,
    quantified.known_means,
    exact.collapsed_law,
    upper_bounds.complement,
    good_events.from_facts,
    ratios.inverse_wishart,
    dominance.dominance,
    ratios.chernoff,
    exact.exact_forms,
    tails.tails,
    sub_gaussian.sub_gaussian,
    upper_bounds.union_bound,
    arithmetic.arithmetic,
    logic.alternative,
    induction.iterate_induction,
    recurrences.instances,
    unfolding.one_clause,
    recurrences.one_step,
    recurrences.unfold,
    quantified.at_matrices,
    quantified.consequences,
    quantified.telescoped_rows,
    relations.rescale,
    recurrences.one_index,
    identities.operator_powers,
    rotations.rotations,
    laws.one_term,
    spectral.eigenvalues,
    averages.averages,
    upper_bounds.markov,
    inverses.inverses,
    inverses.nonzero_vectors,
    comparisons.pointwise,
    extremes.squaring,
    comparisons.jensen,
    extremes.logarithms,
    extremes.attained,
    entries.quotients,
    entries.diagonals,
    entries.unit_vectors,
    extremes.both_ways,
)

# Tried only where the branch has cost left to spend.
GUESSES: tuple[Tactic, ...] = (
    cases.branches,
    definitions.unfold_law,
    chains.put_bound,
    coordinates.coordinates,
    rearranging.rearrange,
    termwise.matrix_terms,
    combinations.combination,
    sums.sum_hypotheses,
    chains.name_product,
    chains.summands,
    logarithms.weighted_mean,
    bisection.bisection,
    chains.put_instance,
    abel.abel,
    termwise.termwise,
    majorants.bound_terms,
    relations.tangent_at_mean,
    combinations.known_facts,
    induction.induction,
    sums.cauchy_schwarz,
    recurrences.invariant,
    estimates.estimate,
    logarithms.logarithms,
    relations.compare_sums,
    sums.extreme_term,
    monotone.monotone,
    cases.sides,
    cases.end,
)

# Tried only on a goal that the statement cannot do without.
LAST_RESORTS: tuple[Tactic, ...] = (arithmetic.long_arithmetic,)
