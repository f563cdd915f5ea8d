"""Entries as products with unit vectors, and products with diagonal matrices as sums of entries."""

from collections.abc import Iterator
from functools import reduce
from operator import mul

from boundcheck.algebra.words import shape
from boundcheck.kernel.goal import Goal
from boundcheck.prove.matrices.algebra.reader import Reader
from boundcheck.prove.matrices.algebra.signs import Vouched
from boundcheck.prove.matrices.kinds import concerns_matrices, mentions
from boundcheck.prove.matrices.steps import at_any_vector, reading_method, reduction
from boundcheck.prove.method import Reduction, method
from boundcheck.support.meter import Meter
from boundcheck.terms.build import build
from boundcheck.terms.indexing import subscript
from boundcheck.terms.parts import ZERO, is_scalar, replaced
from boundcheck.terms.rewriting import evaluated
from boundcheck.terms.sorts import Matrix
from boundcheck.terms.term import Term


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


@reading_method("diagonals", rank=39)
def diagonals(goal: Goal, meter: Meter, vouched: Vouched) -> Iterator[Reduction]:
    if not concerns_matrices(goal) or not mentions(goal.conclusion, "diag"):
        return
    tested, opening = at_any_vector(goal)
    if not is_scalar(tested.conclusion.args[0]):
        return
    reader, key = Reader(tested, meter, vouched), tested.fresh_index("i")
    sides = [reader.flattened(reader.scalar(side)) for side in tested.conclusion.args]
    atoms = [atom for side in sides for atom in side.atoms if atom in reader.algebra.measures]
    sums = {atom: total for atom in atoms if (total := _as_sum(reader, atom, key)) is not None}
    written = tested.conclusion.rebuilt(*(replaced(side.as_term(), sums) for side in sides))
    if sums and not mentions(written, "diag"):
        note = f"{opening} products of vectors and diagonal matrices are sums over coordinates."
        yield reduction(reader, note, [tested.showing(written)])


def _as_sum(reader: Reader, measure: Term, key: Term) -> Term | None:
    """A trace or a 1×1 product as a sum over coordinates, if each factor is a vector or is diagonal."""
    word, vectors = reader.algebra.measures[measure], []
    for factor in (reader.algebra.letters[letter] for letter in word):
        is_wrapped = factor.op in ("diag", "transpose") and not shape(factor).is_column
        vectors.append(factor.args[0] if is_wrapped else factor)
    if not all(shape(each).is_column for each in vectors):
        return None
    return Term(
        "sum", [reduce(mul, (subscript(each, key) for each in vectors)), key, ZERO, shape(vectors[0]).rows]
    )
