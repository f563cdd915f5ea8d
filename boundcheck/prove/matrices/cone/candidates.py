"""An inequality that a proof might use."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

from boundcheck.algebra.ratios import ONE, Ratio
from boundcheck.kernel.matrices.kinds import has_matrices
from boundcheck.kernel.matrices.reader import Reader
from boundcheck.terms.term import Term


@dataclass(frozen=True)
class Candidate:
    """`gap` is `scale` times the larger side of the statement less the smaller."""

    gap: Ratio
    statement: Callable[[], Term] | None  # built only if it is used. None if the gap is 0 by definition.
    needs: tuple[Term, ...] = ()  # orders between matrices that make the statement evident
    strict: bool = False
    scale: Ratio = ONE

    def times(self, factor: Ratio) -> Candidate:
        return replace(self, gap=self.gap * factor, scale=self.scale * factor)

    def cleared(self, reader: Reader) -> Candidate:
        """The same inequality with no unknown in a denominator, and no root of a parameter squared."""
        gap = reader.flattened(self.gap, lambda atom: not has_matrices(atom))
        result = replace(self, gap=gap)
        if any(map(has_matrices, (bottom := Ratio(gap.bottom)).atoms)):
            sign = reader.signs.direction(bottom)
            return result.times(bottom.scaled(sign) if sign else bottom * bottom)
        return result


def stated(reader: Reader, statement: Term, *needs: Term) -> Candidate:
    return Candidate(reader.gap(statement).scalar, lambda: statement, needs, strict=statement.op == "lt")
