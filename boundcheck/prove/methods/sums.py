"""Facts about sums that arithmetic can finish with."""

from collections.abc import Iterator
from itertools import combinations

from boundcheck.lowering.signals import Meter
from boundcheck.prove.calculus import mentions
from boundcheck.prove.goal import Goal
from boundcheck.prove.lemmas import Lemma
from boundcheck.prove.method import Reduction, method
from boundcheck.prove.methods.termwise import sums_in
from boundcheck.prove.polynomials import normal, simplified
from boundcheck.prove.ranges import Ranges
from boundcheck.prove.smt.folds import is_fold, of_vector
from boundcheck.prove.terms import (
    ONE,
    ZERO,
    at,
    both,
    compares_numbers,
    implies,
    is_scalar,
    replaced,
    subscripted,
    within,
)
from boundcheck.symbolic.rewriting import conjuncts
from boundcheck.symbolic.sorts import Matrix
from boundcheck.symbolic.term import Term

CAUCHY_SCHWARZ = Lemma(
    "cauchy-schwarz-sums",
    "sum(sqrt(a[i]*b[i]) for i in range(n))^2 <= sum(a[i] for i in range(n))*sum(b[i] for i in range(n))",
    {"n": "int[0, inf)", "a": "list(real[0, inf), n)", "b": "list(real[0, inf), n)"},
)
_MAX_SUMS = 4


@method("sum-hypotheses", rank=51)
def sum_hypotheses(goal: Goal, meter: Meter) -> Iterator[Reduction]:
    """An inequality that holds at every index holds for the sums, whose terms may then telescope."""
    sums = sums_in(goal.conclusion) if compares_numbers(goal.conclusion) else []
    ranges, summed = Ranges.of(goal), []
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


@method("extreme-term", rank=55)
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
        nonempty = [] if Ranges.of(goal).holds(start < stop) else [start < stop]
        whole = simplified(stop - start) * at(total, key)
        for name, bound in (("largest", total <= whole), ("smallest", whole <= total)):
            fact = implies(nonempty, both([*within(key, start, stop), bound]))
            note = f"Let {key} be the place of the {name} term of {total}."
            yield Reduction(note, (goal.assuming(fact),), certificate={"sum": position, "term": name})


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


@method("integral-test", rank=59)
def integral_test(goal: Goal, meter: Meter) -> Iterator[Reduction]:
    """Guess a bound on a sum of powers from the integral, in a form that induction can prove."""
    if not compares_numbers(goal.conclusion, ("le", "lt")):
        return
    for position, total in enumerate(sums_in(simplified(goal.conclusion.args[1] - goal.conclusion.args[0]))):
        body, counter, start, stop = total.args
        if (primitive := _primitive(body, counter)) is None or any(
            mentions(fact, total) for fact in goal.facts
        ):
            continue

        def area(low: Term, high: Term) -> Term:
            return replaced(primitive, {counter: high}) - replaced(primitive, {counter: low})  # noqa: B023

        estimates = {
            "first term": at(total, start) + area(start, stop - 1),
            "no term": area(start, stop),
            "midpoints": at(total, start) + area(start + ONE / 2, stop - ONE / 2),
        }
        for name, estimate in ((name, simplified(estimate)) for name, estimate in estimates.items()):
            for side, bound in (("above", total <= estimate), ("below", total >= estimate)):
                if normal(bound.args[1] - bound.args[0]) != normal(
                    goal.conclusion.args[1] - goal.conclusion.args[0]
                ):
                    subgoals = goal.assuming(bound), goal.showing(bound)
                    certificate = {"sum": position, "apart": name, "from": side}
                    yield Reduction("Compare the sum with an integral.", subgoals, certificate=certificate)


def _primitive(body: Term, k: Term) -> Term | None:
    """Of a power of k + c."""
    base, exponent = _as_power(body)
    if k not in base.free or k in exponent.free or k in simplified(base - k).free:
        return None
    raised = simplified(exponent + 1)
    return Term("log", [base]) if raised == ZERO else base**raised / raised


def _as_power(term: Term) -> tuple[Term, Term]:
    match term:
        case Term("div", (top, bottom)) if top == ONE:
            inner, outer = bottom, -ONE
        case Term("pow", (base, exponent)):
            inner, outer = base, exponent
        case Term("sqrt", (base,)):
            inner, outer = base, ONE / 2
        case _:
            return term, ONE
    base, exponent = _as_power(inner)
    return base, exponent * outer


@method("coordinates", rank=50)
def coordinates(goal: Goal, meter: Meter) -> Iterator[Reduction]:
    """Norms and inner products of vectors as sums, in a goal that speaks of entries."""
    owners = [entry.args[0] for entry in subscripted(goal.conclusion, *goal.facts)]
    if not compares_numbers(goal.conclusion) or not any(isinstance(owner.sort, Matrix) for owner in owners):
        return
    key, sums = goal.fresh_index("i"), dict[Term, Term]()
    for part in (part for part in goal.parts if is_scalar(part) and part.free <= {*goal.symbols}):
        if (
            part.op == "pow"
            and part.args[1].value == 2
            and (pair := _vectors(part.args[0]))
            and part.args[0].op == "norm"
        ):
            sums[part] = _inner_product(*pair, key)
        elif pair := _vectors(part):
            sums[part] = (
                Term("sqrt", [_inner_product(*pair, key)])
                if part.op == "norm"
                else _inner_product(*pair, key)
            )
    written = goal.showing(replaced(goal.conclusion, sums), *(replaced(fact, sums) for fact in goal.facts))
    if (written.facts, written.conclusion) != (goal.facts, goal.conclusion):
        yield Reduction("Write the norms and inner products in coordinates.", (written,), cost=0)


def _vectors(term: Term) -> tuple[Term, Term] | None:
    match term:
        case Term("norm" | "inner", (first, *_)) | Term("mul", (Term("transpose", (first,)), _)):
            last = term.args[-1]
            return (first, last) if isinstance(first.sort, Matrix) and first.sort.is_column else None
    return None


def _inner_product(left: Term, right: Term, key: Term) -> Term:
    assert isinstance(left.sort, Matrix)
    one, other = (Term("item", [vector, key]) for vector in (left, right))
    return Term("sum", [one**2 if left == right else one * other, key, ZERO, left.sort.rows])
