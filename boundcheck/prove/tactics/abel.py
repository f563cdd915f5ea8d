"""Summation by parts, for differences whose weights grow, as in regret bounds with shrinking steps."""

from collections.abc import Iterator

from boundcheck.algebra.polynomials import Polynomial, normal, simplified
from boundcheck.kernel.goal import Goal
from boundcheck.prove.method import Reduction, method
from boundcheck.prove.old_lemmas import Lemma
from boundcheck.prove.tactics.majorants import domain_ends, upper_bounds
from boundcheck.prove.tactics.termwise import sums_in
from boundcheck.support.meter import Meter
from boundcheck.terms.logic import both, compares_numbers, implies, within
from boundcheck.terms.parts import at, replaced, subscripted, with_tidy_indices
from boundcheck.terms.term import Term

ABEL = Lemma(
    "summation-by-parts",
    "sum((a[t] - a[t + 1])*w[t] for t in range(n)) <= B*w[n - 1]",
    {"n": "int[1, inf)", "B": "real[0, inf)", "a": "list(real[0, inf), n + 1)", "w": "list(real[0, inf), n)"},
    ["all(a[t] <= B for t in range(n))", "all(w[t] <= w[t + 1] for t in range(n - 1))"],
)


@method("summation-by-parts", rank=52)
def abel(goal: Goal, meter: Meter) -> Iterator[Reduction]:
    comparisons = [
        each for each in (goal.conclusion, *goal.facts) if compares_numbers(each) and sums_in(each)
    ]
    sums = dict.fromkeys(
        total for each in comparisons for total in sums_in(simplified(each.args[1] - each.args[0]))
    )
    t = goal.fresh_index("t")
    for total in sums if compares_numbers(goal.conclusion, ("le", "lt")) else ():
        start, stop = total.args[2:]
        for a, w, bound in _factorisations(at(total, t), t, goal):
            later, next_weight, last_weight = (
                with_tidy_indices(replaced(term, {t: key}))
                for term, key in ((a, t + 1), (w, t + 1), (w, stop - 1))
            )
            fact = Term("sum", [(a - later) * w, t, start, stop]) <= bound * last_weight
            if simplified(Term("sum", [later * w, t, start, stop])) in sums and fact not in goal.facts:
                signs = both(
                    [a >= 0, a <= bound, later >= 0, w >= 0, implies([t + 1 < stop], w <= next_weight)]
                )
                subgoals = (
                    goal.showing(start < stop),
                    goal.showing(signs, *within(t, start, stop)),
                    goal.assuming(fact),
                )
                yield Reduction(f"By parts, {fact}.", subgoals, (ABEL.name,), {"bound": str(fact)})


def _factorisations(term: Term, t: Term, goal: Goal) -> Iterator[tuple[Term, Term, Term]]:
    """A term as a bounded sequence times a weight, with the bound."""
    stated = upper_bounds(goal, t)
    for monomial, _ in normal(term).items():
        for atom, power in (factor for factor in monomial if len(monomial) > 1 and subscripted(factor[0])):
            a = Polynomial.of(((atom, power),)).as_term()
            high = stated.get(atom) or domain_ends(atom)[1]
            bound = stated.get(a) or (high and high**power)
            if bound is not None and t not in bound.free:
                yield (
                    a,
                    Polynomial.of(tuple(f for f in monomial if f[0] != atom)).as_term(),
                    simplified(bound),
                )
