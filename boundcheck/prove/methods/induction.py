"""Induction, on the index of an `all` or on an integer variable.

Induction on n is over a new index that runs up to n. The facts and the domains keep n itself, so lists keep
their length and nothing has to be assumed again.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace

from boundcheck.kernel.goal import Goal
from boundcheck.prove.method import Reduction, method
from boundcheck.support.meter import Meter
from boundcheck.terms.binders import FOLDS
from boundcheck.terms.domains import integer_ends, is_infinite
from boundcheck.terms.parts import at, is_scalar, parts_of, replaced, with_tidy_indices
from boundcheck.terms.sizes import tidy
from boundcheck.terms.sorts import INTEGER, ShapeError
from boundcheck.terms.term import Term, number


@method("induction", rank=56)
def induction(goal: Goal, meter: Meter) -> Iterator[Reduction]:
    yield from () if _is_about_iterates(goal) else _inductions(goal)


@method("iterate-induction", rank=23)
def iterate_induction(goal: Goal, meter: Meter) -> Iterator[Reduction]:
    """For a recurrence of vectors or matrices, induction is no guess."""
    yield from (replace(each, cost=0) for each in _inductions(goal)) if _is_about_iterates(goal) else ()


def _is_about_iterates(goal: Goal) -> bool:
    return any(part.op == "member" and not is_scalar(part) for part in parts_of(goal.conclusion))


def _inductions(goal: Goal) -> Iterator[Reduction]:
    conclusion = goal.conclusion
    if conclusion.op == "all" and conclusion.args[2].sort == conclusion.args[3].sort == INTEGER:
        _, counter, start, stop = conclusion.args
        if counter in _counted(conclusion.args[0]):
            cases = _cases(
                goal.assuming(start < stop),
                lambda key: at(conclusion, key),
                counter.name,
                start,
                tidy(stop - 1),
            )
            yield Reduction(
                f"Induction on {counter}, from {start}.", cases, certificate={"over": counter.name}
            )
    for n in (
        symbol for symbol in goal.symbols if symbol.op == "variable" and symbol in _counted(conclusion)
    ):
        if (least := _least(goal, n)) is None:
            continue
        try:
            cases = _cases(goal, lambda key: replaced(conclusion, {n: key}), "m", least, n)  # noqa: B023
        except ShapeError:  # it is the size of a matrix
            continue
        yield Reduction(f"Induction on {n}, from {least}.", cases, certificate={"on": n.name})


def _counted(statement: Term) -> set[Term]:
    """The integer symbols on which a range, an exponent, a subscript or a factorial depends."""
    first = {**dict.fromkeys(FOLDS, 2), "pow": 1, "member": 1, "item": 1, "factorial": 0, "binomial": 0}
    places = [
        place for part in parts_of(statement) if part.op in first for place in part.args[first[part.op] :]
    ]
    return {part for part in parts_of(*places) if part.op in ("variable", "index") and part.sort == INTEGER}


def _least(goal: Goal, n: Term) -> Term | None:
    stated, known = integer_ends(n.args[0])[0], goal.ranges(n).low
    if stated.free and not is_infinite(stated):
        return stated
    return None if isinstance(known, float) else number(known)


def _cases(
    goal: Goal, claim: Callable[[Term], Term], name: str, first: Term, last: Term
) -> tuple[Goal, Goal]:
    key = goal.fresh_index(name)
    base, before, after = (with_tidy_indices(claim(value)) for value in (first, key, key + 1))
    return goal.showing(base), goal.showing(after, first <= key, key < last, before)
