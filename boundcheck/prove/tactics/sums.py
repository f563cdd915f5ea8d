"""Facts about sums that arithmetic can finish with."""

from collections.abc import Iterator
from itertools import combinations

from boundcheck.algebra.calculus import mentions
from boundcheck.algebra.polynomials import simplified
from boundcheck.kernel.goal import Goal
from boundcheck.prove.method import Reduction, method
from boundcheck.prove.old_lemmas import Lemma
from boundcheck.prove.smt.folds import is_fold, of_vector
from boundcheck.prove.tactics.termwise import is_about_a_term, sums_in
from boundcheck.support.meter import Meter
from boundcheck.terms.logic import both, compares_numbers, implies, within
from boundcheck.terms.parts import ONE, at
from boundcheck.terms.rewriting import conjuncts, evaluated
from boundcheck.terms.term import Term

CAUCHY_SCHWARZ = Lemma(
    "cauchy-schwarz-sums",
    "sum(sqrt(a[i]*b[i]) for i in range(n))^2 <= sum(a[i] for i in range(n))*sum(b[i] for i in range(n))",
    {"n": "int[0, inf)", "a": "list(real[0, inf), n)", "b": "list(real[0, inf), n)"},
)
_MAX_SUMS = 4


@method("sum-hypotheses", rank=51)
def sum_hypotheses(goal: Goal, meter: Meter) -> Iterator[Reduction]:
    """An inequality that holds at every index holds for the sums, whose terms may then telescope."""
    parts = evaluated(goal.conclusion) if compares_numbers(goal.conclusion) else ()
    sums = [part for part in parts if is_fold(part, ["sum", "minimum", "maximum"])]
    ranges, summed = goal.ranges, []
    for fact in (fact for fact in goal.facts if sums and is_fold(fact, ["all"])):
        body, counter, start, stop = fact.args
        spans = [
            total.args[2:]
            for total in sums
            if ranges.holds((start <= total.args[2]) & (total.args[3] <= stop))
        ]
        for link in (link for link in conjuncts(body) if compares_numbers(link, ("le", "lt", "eq"))):
            for span in dict.fromkeys(spans or [(start, stop)]):
                sides = [Term("sum", [side, counter, *span]) for side in link.args]
                summed.append(Term("eq" if link.op == "eq" else "le", sides))
    if not set(summed) <= set(goal.facts):
        yield Reduction("Add up the hypotheses over their range.", (goal.assuming(*summed),))


@method("extreme-term", rank=62)
def extreme_term(goal: Goal, meter: Meter) -> Iterator[Reduction]:
    """Some term of a sum is at least the mean, and some term at most."""
    for position, total in enumerate(
        sums_in(goal.conclusion)[:_MAX_SUMS] if compares_numbers(goal.conclusion) else ()
    ):
        (_, _, start, stop), key = total.args, goal.fresh_index("k")
        if any(
            mentions(fact, total) and any(s.op == "index" and s.name[0] == "k" for s in fact.free)
            for fact in goal.facts
        ):
            continue
        nonempty = [] if goal.ranges.holds(start < stop) else [start < stop]
        whole = simplified(stop - start) * at(total, key)
        for name, bound in (("largest", total <= whole), ("smallest", whole <= total)):
            fact = implies(nonempty, both([*within(key, start, stop), bound]))
            note = f"Let {key} be the place of the {name} term of {total}."
            yield Reduction(
                note,
                (goal.assuming(fact),),
                certificate={"sum": position, "term": name},
                cost=1 + is_about_a_term(goal),
            )


@method("cauchy-schwarz-sums", rank=57)
def cauchy_schwarz(goal: Goal, meter: Meter) -> Iterator[Reduction]:
    if not compares_numbers(goal.conclusion, ("le", "lt")) or not (sums := sums_in(goal.conclusion)):
        return
    span, key = sums[0].args[2:], goal.fresh_index("i")
    known = [*(fact for symbol in goal.symbols for fact in of_vector(symbol)), *goal.facts]
    every = dict.fromkeys([*sums, *(total for fact in known for total in sums_in(fact))])
    alike = [total for total in every if total.args[2:] == span][:_MAX_SUMS]
    alike.append(Term("sum", [ONE, key, *span]))
    for middle in alike:
        for one, other in combinations([total for total in alike if total != middle], 2):
            a, b, c = (at(total, key) for total in (one, other, middle))
            if (bound := middle**2 <= one * other) not in goal.facts:
                terms = goal.showing((c**2 <= a * b) & (a >= 0) & (b >= 0), *within(key, *span))
                places = [alike.index(total) for total in (middle, one, other)]
                note = f"By Cauchy-Schwarz, {bound}."
                yield Reduction(note, (terms, goal.assuming(bound)), (CAUCHY_SCHWARZ.name,), {"sums": places})
