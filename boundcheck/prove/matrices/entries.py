"""Entries of matrices and vectors, as products with unit vectors."""

from collections.abc import Iterator

from boundcheck.lowering.signals import Meter
from boundcheck.prove.goal import Goal
from boundcheck.prove.matrices.kinds import concerns_matrices
from boundcheck.prove.method import Reduction, method
from boundcheck.prove.terms import evaluated, is_scalar, replaced
from boundcheck.symbolic.build import build
from boundcheck.symbolic.sorts import Matrix
from boundcheck.symbolic.term import Term


@method("unit-vectors", rank=42)
def unit_vectors(goal: Goal, meter: Meter) -> Iterator[Reduction]:
    if not concerns_matrices(goal):
        return
    axes: dict[tuple[Term, Term], Term] = {}

    def axis(key: Term, size: Term) -> Term:
        taken = goal.assuming(*(build("norm", each) >= 0 for each in axes.values()))
        return axes.setdefault((key, size), taken.fresh_variable("u", Term("unit", [size])))

    products = {}
    for part in evaluated(goal.conclusion):
        if part.op in ("item", "entry") and isinstance(sort := part.args[0].sort, Matrix):
            row = axis(part.args[1], sort.rows).T * part.args[0]
            products[part] = row * axis(part.args[2], sort.cols) if part.op == "entry" else row
    if products and all(map(is_scalar, products.values())):
        note = "An entry is a product with coordinate vectors, and any unit vectors will do in their place."
        facts = (replaced(fact, products) for fact in goal.facts)
        yield Reduction(note, (Goal(tuple(facts), replaced(goal.conclusion, products)),))
