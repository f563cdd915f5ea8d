"""Matrices that one basis makes diagonal, each replaced by a typical entry of its diagonal."""

from collections.abc import Iterator
from dataclasses import dataclass

from boundcheck.algebra.products import is_a
from boundcheck.kernel.goal import Goal
from boundcheck.kernel.matrices.kinds import facts_within, is_comparison, is_loewner
from boundcheck.kernel.rule import require
from boundcheck.operations.symmetry import is_symmetric
from boundcheck.terms.build import build
from boundcheck.terms.indexing import subscript
from boundcheck.terms.logic import equal, unequal
from boundcheck.terms.parts import ONE, ZERO, is_scalar, parts_of
from boundcheck.terms.sorts import Matrix, sizes
from boundcheck.terms.term import Term

_PARTIAL = ("inv", "pow", "sqrtm", "logm")
Entry = tuple[Term, int]  # the number that stands for a matrix, and the side of its columns


@dataclass(frozen=True)
class Basis:
    """The eigenvectors of a symmetric matrix, which for a `diag` are the coordinate axes. With a side, the
    left (0) or right (1) singular vectors of any matrix. Past the shorter side, singular values are 0."""

    matrix: Term
    side: int | None = None


@dataclass(frozen=True)
class Spectrum:
    basis: Basis
    value: Term  # an eigenvalue, a singular value or a position on the diagonal

    @property
    def home(self) -> int:
        return self.basis.side or 0

    @property
    def sizes(self) -> tuple[Term, ...]:
        return sizes(self.basis.matrix.sort)[: 1 if self.basis.side is None else 2]

    @property
    def count(self) -> Term:
        return self.sizes[self.home]

    def square(self, matrix: Term) -> Term | None:
        """The eigenvalue of a matrix that maps the home side to itself."""
        entry, side = self._entry(matrix, self.home) or (None, None)
        return entry if side == self.home else None

    def oblong(self, matrix: Term) -> Term | None:
        """The diagonal entry of a matrix that has the home side on the left or on the right."""
        for side in range(len(self.sizes)):
            if (entry := self._entry(matrix, side)) is not None and self.home in (side, entry[1]):
                return entry[0]
        return None

    def _entry(self, matrix: Term, side: int) -> Entry | None:
        if not isinstance(matrix.sort, Matrix) or matrix.sort.rows != self.sizes[side]:
            return None
        match matrix.op, matrix.args:
            case "diag", (vector,) if _is_axes(self.basis) and matrix.sort.is_square:
                return subscript(vector, self.value), side
            case _ if matrix == self.basis.matrix:
                return (self.value, len(self.sizes) - 1) if side == 0 else None
            case "I" | "zeros", _ if matrix.sort.is_square:
                return ONE if matrix.op == "I" else ZERO, side
            case "transpose" | "pinv", (operand,):
                for other in range(len(self.sizes)):
                    if (entry := self._entry(operand, other)) is not None and entry[1] == side:
                        return build(matrix.op, entry[0]), other
            case "mul", (left, right) if not is_scalar(left) and not is_scalar(right):
                first = self._entry(left, side)
                second = first and self._entry(right, first[1])
                return first and second and (first[0] * second[0], second[1])
            case "add" | "sub" | "neg" | "mul" | "div", _:
                return self._entrywise(matrix, side)
            case "sum" | "prod", (_, index, *_) if index not in (self.value, *self.basis.matrix.free):
                entry = self._entrywise(matrix, side)
                return entry if entry and (matrix.op == "sum" or entry[1] == side) else None
            case "inv" | "pow" | "sqrtm" | "expm" | "logm", (operand, *rest):
                if (entry := self._entry(operand, side)) is not None and entry[1] == side:
                    return build(matrix.op, entry[0], *rest), side  # of a number, `expm` is `exp`, and so on
        return None

    def _entrywise(self, matrix: Term, side: int) -> Entry | None:
        entries = {part: self._entry(part, side) for part in matrix.args if not is_scalar(part)}
        found = {part: entry for part, entry in entries.items() if entry is not None}
        if len(found) < len(entries) or len(sides := {entry[1] for entry in found.values()}) > 1:
            return None
        parts = (found[part][0] if part in found else part for part in matrix.args)
        return matrix.rebuilt(*parts), sides.pop()

    def facts(self, goal: Goal) -> Iterator[Term]:
        """What the domains, the facts and the defined parts of a goal say of the value."""
        if _is_axes(self.basis):
            yield from facts_within(goal, self.value, ZERO, *self.sizes)
        if self.basis.side is not None or is_a(self.basis.matrix, "psd", "pd"):
            yield self.value > 0 if is_a(self.basis.matrix, "pd") else self.value >= 0
        if is_a(self.basis.matrix, "projection"):
            yield equal(self.value, ZERO) | equal(self.value, ONE)
        if is_a(self.basis.matrix, "orthogonal"):
            yield equal(self.value * self.value, ONE)
        for fact in filter(self._is_at_home, goal.facts):
            if is_comparison(fact, ("le", "lt", "eq")) and not is_scalar(fact.args[0]):
                left, right = map(self.square, fact.args)
                if left and right:
                    yield fact.rebuilt(left, right)
        for part in filter(self._is_at_home, goal.evaluated()):
            if part.args and (bound := self._from_part(part, part.args[0], goal)) is not None:
                yield bound

    def _from_part(self, part: Term, matrix: Term, goal: Goal) -> Term | None:
        is_norm = part.op in ("opnorm", "norm")
        if (entry := self.oblong(matrix) if is_norm else self.square(matrix)) is None:
            return None
        match part.op:
            case "opnorm" | "norm":
                return abs(entry) <= part
            case "eigmin" | "eigmax":
                return part <= entry if part.op == "eigmin" else entry <= part
            case "sqrtm" | "logm":
                return entry >= 0 if part.op == "sqrtm" else entry > 0
            case "tr" if is_a(matrix, "psd", "pd", "projection") or (matrix >= 0) in goal.facts:
                return entry <= part
        is_invertible = part.op == "inv" or (part.op == "det" and unequal(part, ZERO) in goal.facts)
        return unequal(entry, ZERO) if is_invertible else None

    def _is_at_home(self, term: Term) -> bool:
        """Whether what is defined stays so at a singular value of 0 that only the home side has."""
        partial = (part for part in parts_of(term) if part.op in _PARTIAL and not is_scalar(part))
        return self.basis.side is None or all(map(self.square, partial))


def spectra_of(goal: Goal, bases: tuple[Basis, ...]) -> list[Spectrum]:
    """Each basis with a new symbol for its value. Raises `Rejected` unless the bases exist."""
    found: list[Spectrum] = []
    for basis in bases:
        matrix, lengths = basis.matrix, sizes(basis.matrix.sort)
        is_defined = matrix in goal.evaluated() or matrix.op == "variable"
        require(is_defined and isinstance(matrix.sort, Matrix), "it is no matrix of the goal")
        require(ONE not in lengths and all(goal.ranges.holds(n >= 1) for n in lengths), "it may be empty")
        has_basis = has_eigenbasis(goal, matrix) if basis.side is None else basis.side in (0, 1)
        require(has_basis, "it has no such basis")
        value = goal.fresh_index("i") if _is_axes(basis) else goal.fresh_variable("μ" if found else "λ")
        found.append(Spectrum(basis, value))
        goal = goal.assuming(equal(value, value))
    return found


def has_eigenbasis(goal: Goal, matrix: Term) -> bool:
    if is_symmetric(matrix) or any(is_loewner(fact) and matrix in fact.args for fact in goal.facts):
        return True
    return isinstance(matrix.sort, Matrix) and matrix.sort.is_square and equal(matrix, matrix.T) in goal.facts


def _is_axes(basis: Basis) -> bool:
    return basis.matrix.op == "diag" and basis.side is None
