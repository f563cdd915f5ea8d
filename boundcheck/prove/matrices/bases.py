"""The bases that might make a claim's matrices diagonal."""

from collections.abc import Iterator

from boundcheck.algebra.products import kind
from boundcheck.kernel.goal import Goal
from boundcheck.kernel.matrices.kinds import is_loewner
from boundcheck.kernel.matrices.spectra import Basis, has_eigenbasis, spectra_of
from boundcheck.terms.parts import ONE, parts_of
from boundcheck.terms.sorts import Matrix, sizes
from boundcheck.terms.term import Term

_LEAVES = ("variable", "item", "member", "sum")


def bases_in(goal: Goal, *terms: Term) -> Iterator[Basis]:
    """Each way of making diagonal a matrix that occurs in the terms: the axes, then the smallest first."""
    certain = set(goal.evaluated())
    written = (part for part in parts_of(*terms) if isinstance(part.sort, Matrix))
    matrices = [
        part for part in written if part in certain or (part.op == "variable" and part in goal.symbols)
    ]
    axes = {matrix.sort: matrix for matrix in matrices if matrix.op == "diag"}
    others = (matrix for matrix in matrices if matrix.op not in ("I", "zeros", "transpose", "diag"))
    for matrix in (*axes.values(), *sorted(others, key=lambda part: part.size)):
        if all(size != ONE and goal.ranges.holds(size >= 1) for size in sizes(matrix.sort)):
            sides = [None] if has_eigenbasis(goal, matrix) else [1, 0]
            yield from (Basis(matrix, side) for side in sides)


def is_compound(basis: Basis) -> bool:
    """Whether these are the eigenvectors of a matrix of which no domain says anything."""
    return basis.side is None and basis.matrix.op != "diag" and kind(basis.matrix) is None


def bounded_bases(goal: Goal) -> list[Basis]:
    """The eigenvectors of each matrix that the facts bound."""
    bases = bases_in(goal, *filter(is_loewner, goal.facts))
    return [basis for basis in bases if basis.side is None and basis.matrix.op in _LEAVES]


def implied_facts(goal: Goal) -> list[Term]:
    """What orders between matrices say of numbers, through one eigenvalue of each matrix that they bound."""
    return [
        fact for spectrum in spectra_of(goal, tuple(bounded_bases(goal))) for fact in spectrum.facts(goal)
    ]
