"""Norms and inner products of vectors as sums, in a goal that speaks of entries."""

from collections.abc import Iterator

from boundcheck.kernel.goal import Goal
from boundcheck.prove.method import Reduction, method
from boundcheck.support.meter import Meter
from boundcheck.terms.logic import compares_numbers
from boundcheck.terms.parts import ZERO, is_scalar, replaced, subscripted
from boundcheck.terms.sorts import Matrix
from boundcheck.terms.term import Term


@method("coordinates", rank=50)
def coordinates(goal: Goal, meter: Meter) -> Iterator[Reduction]:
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
