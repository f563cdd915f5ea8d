"""Matrices that one basis makes diagonal, each replaced by a typical entry of its diagonal.

The basis is the eigenvectors of one symmetric matrix, the singular vectors of any one matrix, or the
coordinate axes. Singular vectors come in a left and a right basis, called the sides 0 and 1.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from boundcheck.kernel.goal import Goal
from boundcheck.operations.domains import holds_semidefinite
from boundcheck.operations.symmetry import is_symmetric
from boundcheck.prove.matrices.kinds import domain_of, facts_within, is_loewner
from boundcheck.terms.indexing import subscript
from boundcheck.terms.logic import equal, unequal
from boundcheck.terms.parts import ONE, ZERO, is_scalar, parts_of
from boundcheck.terms.sorts import Matrix
from boundcheck.terms.term import Term

_ON_EIGENVALUES = {"sqrtm": "sqrt", "expm": "exp", "logm": "log"}
_PARTIAL = ("inv", "pow", "sqrtm", "logm")
_LEAVES = ("variable", "item", "member", "sum")
Entry = tuple[Term, int]  # the number that stands for a matrix, and the side of its columns


@dataclass(frozen=True)
class Spectrum:
    generator: Term | None  # None for diagonal matrices
    value: Term  # an eigenvalue, a singular value or a position on the diagonal
    sizes: tuple[Term, ...]  # of each side
    home: int = 0  # the side whose basis `value` runs over. Past the shorter side, singular values are 0.

    @property
    def description(self) -> str:
        if self.generator is None:
            return f"position {self.value} of the diagonal"
        return f"{'singular value' if self.sizes[1:] else 'eigenvalue'} {self.value} of {self.generator}"

    def square(self, matrix: Term) -> Term | None:
        """The eigenvalue of a matrix that maps the home side to itself."""
        entry = self._entry(matrix, self.home)
        return entry[0] if entry is not None and entry[1] == self.home else None

    def oblong(self, matrix: Term) -> Term | None:
        """The diagonal entry of a matrix that has the home side on the left or on the right."""
        for side in range(len(self.sizes)):
            if (entry := self._entry(matrix, side)) is not None and self.home in (side, entry[1]):
                return entry[0]
        return None

    def _entry(self, matrix: Term, side: int) -> Entry | None:
        if not isinstance(matrix.sort, Matrix) or matrix.sort.rows != self.sizes[side]:
            return None
        if matrix == self.generator:
            return (self.value, len(self.sizes) - 1) if side == 0 else None
        match matrix.op, matrix.args:
            case "diag", (vector,) if self.generator is None and matrix.sort.is_square:
                return subscript(vector, self.value), side
            case "I" | "zeros", _ if matrix.sort.is_square:
                return ONE if matrix.op == "I" else ZERO, side
            case "transpose" | "pinv", (operand,):
                return self._transposed(operand, side, inverted=matrix.op == "pinv")
            case "mul", (left, right) if not is_scalar(left) and not is_scalar(right):
                first = self._entry(left, side)
                second = first and self._entry(right, first[1])
                return first and second and (first[0] * second[0], second[1])
            case "add" | "sub" | "neg" | "mul" | "div", _:
                return self._entrywise(matrix, side)
            case "sum" | "prod", (_, index, *_) if index not in (self.generator or self.value).free:
                entry = self._entrywise(matrix, side)
                return entry if entry and (matrix.op == "sum" or entry[1] == side) else None
            case "inv" | "pow" | "sqrtm" | "expm" | "logm", (operand, *rest):
                if (entry := self._entry(operand, side)) is not None and entry[1] == side:
                    op = _ON_EIGENVALUES.get(matrix.op, matrix.op)
                    return 1 / entry[0] if op == "inv" else Term(op, [entry[0], *rest]), side
        return None

    def _transposed(self, operand: Term, side: int, *, inverted: bool) -> Entry | None:
        for other in range(len(self.sizes)):
            if (entry := self._entry(operand, other)) is not None and entry[1] == side:
                value = entry[0]
                return Term("if", [equal(value, ZERO), ZERO, 1 / value]) if inverted else value, other
        return None

    def _entrywise(self, matrix: Term, side: int) -> Entry | None:
        entries = {part: self._entry(part, side) for part in matrix.args if not is_scalar(part)}
        found = {part: entry for part, entry in entries.items() if entry is not None}
        if len(found) < len(entries) or len(sides := {entry[1] for entry in found.values()}) > 1:
            return None
        return matrix.rebuilt(*(found[part][0] if part in found else part for part in matrix.args)), min(
            sides
        )

    def facts(self, goal: Goal) -> list[Term]:
        """What the domains and the facts of a goal say of the value."""
        found = list(self._from_domain(goal))
        for fact in filter(self._is_at_home, goal.facts):
            if is_loewner(fact) or (fact.op == "eq" and not is_scalar(fact.args[0])):
                left, right = map(self.square, fact.args)
                found += [fact.rebuilt(left, right)] if left and right else []
        for part in filter(self._is_at_home, goal.evaluated()):
            found += self._from_part(part, goal)
        return found

    def traces(self, goal: Goal) -> Iterator[tuple[Term, Term]]:
        """The goal's traces that are sums over the home side, each with its term."""
        for part in goal.evaluated():
            if part.op == "tr" and self._is_at_home(part) and (entry := self.square(part.args[0])):
                yield part, entry

    def _from_domain(self, goal: Goal) -> Iterator[Term]:
        if self.generator is None:
            yield from facts_within(goal, self.value, ZERO, self.sizes[0])
            return
        domain = domain_of(self.generator)
        kind = None if domain is None else domain.op
        if self.sizes[1:] or kind in ("psd", "pd"):
            yield self.value > 0 if kind == "pd" else self.value >= 0
        if kind == "projection":
            yield equal(self.value, ZERO) | equal(self.value, ONE)
        if kind == "orthogonal":
            yield equal(self.value * self.value, ONE)

    def _from_part(self, part: Term, goal: Goal) -> list[Term]:
        if part.op in ("opnorm", "norm"):
            entry = self.oblong(part.args[0])
            return [abs(entry) <= part] if entry else []
        if not part.args or not (entry := self.square(part.args[0])):
            return []
        match part.op:
            case "eigmin" | "eigmax":
                return [part <= entry if part.op == "eigmin" else entry <= part]
            case "sqrtm" | "logm":
                return [entry >= 0 if part.op == "sqrtm" else entry > 0]
            case "tr" if (domain := domain_of(part.args[0])) and holds_semidefinite(domain.op):
                return [entry <= part]
        is_invertible = part.op == "inv" or (part.op == "det" and unequal(part, ZERO) in goal.facts)
        return [unequal(entry, ZERO)] if is_invertible else []

    def _is_at_home(self, term: Term) -> bool:
        """Whether what is defined stays so at a singular value of 0 that only the home side has."""
        partial = [part for part in parts_of(term) if part.op in _PARTIAL and not is_scalar(part)]
        return not self.sizes[1:] or all(self.square(part) for part in partial)


def spectra(goal: Goal, *terms: Term, name: str = "λ") -> Iterator[Spectrum]:
    """Each way of making diagonal a matrix that occurs in the terms, the smallest matrices first."""
    certain = set(goal.evaluated())
    matrices = [part for part in parts_of(*terms) if isinstance(part.sort, Matrix)]
    for size in dict.fromkeys(part.args[0].sort.rows for part in matrices if _is_diagonal(part)):  # type: ignore[union-attr]
        if goal.ranges.holds(size >= 1):
            yield Spectrum(None, goal.fresh_index("i"), (size,))
    for matrix in sorted(matrices, key=lambda part: part.size):
        is_defined = matrix in certain or (matrix.op == "variable" and matrix in goal.symbols)
        if is_defined and matrix.op not in ("I", "zeros", "transpose", "diag"):
            yield from _generated_by(goal, matrix, name)


def _is_diagonal(matrix: Term) -> bool:
    return matrix.op == "diag" and isinstance(matrix.sort, Matrix) and matrix.sort.is_square


def _generated_by(goal: Goal, matrix: Term, name: str) -> Iterator[Spectrum]:
    assert isinstance(matrix.sort, Matrix)
    sizes = (matrix.sort.rows, matrix.sort.cols)
    if ONE in sizes or not all(goal.ranges.holds(size >= 1) for size in sizes):
        return
    is_ordered = any(is_loewner(fact) and matrix in fact.args for fact in goal.facts)
    if (
        is_symmetric(matrix)
        or is_ordered
        or (matrix.sort.is_square and equal(matrix, matrix.T) in goal.facts)
    ):
        yield Spectrum(matrix, goal.fresh_variable(name), sizes[:1])
    else:
        yield from (Spectrum(matrix, goal.fresh_variable(name), sizes, home) for home in (1, 0))


def implied_facts(goal: Goal) -> list[Term]:
    """What orders between matrices say of numbers, through one eigenvalue of each matrix that they bound."""
    found: list[Term] = []
    orders = [fact for fact in goal.facts if is_loewner(fact)]
    for spectrum in spectra(goal, *orders):
        if spectrum.generator is not None and spectrum.generator.op in _LEAVES and not spectrum.sizes[1:]:
            value = goal.assuming(*found).fresh_variable("λ")
            found += Spectrum(spectrum.generator, value, spectrum.sizes).facts(goal)
    return found
