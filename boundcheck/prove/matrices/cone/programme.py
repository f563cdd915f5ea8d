"""Finding non-negative multiples of candidates that add up to a target.

Each product of unknowns gives one linear equation. A linear programme at one value of the parameters picks
the candidates, and elimination then gives their multiples as functions of the parameters.
"""

import math
from collections.abc import Iterator
from itertools import combinations

import numpy as np

from boundcheck.prove.matrices.algebra.ratios import (
    ONE,
    ZERO,
    Monomial,
    Polynomial,
    Ratio,
    monomial,
    quotient,
)
from boundcheck.prove.matrices.algebra.reader import Reader
from boundcheck.prove.matrices.algebra.signs import NONNEGATIVE, POSITIVE, UNKNOWN
from boundcheck.prove.matrices.cone.candidates import Candidate
from boundcheck.prove.matrices.kinds import has_matrices
from boundcheck.symbolic.term import Term, number

_MAX_COLUMNS = 2500
_ROUNDS = 7
_TINY = 1e-9
Column = tuple[int, Monomial]  # a candidate, and the product of unknowns that multiplies it
Rows = dict[Monomial, float]
_TRIVIAL = Candidate(ONE, lambda: number(0) < 1, strict=True)


class Programme:
    def __init__(self, reader: Reader, target: Candidate, candidates: list[Candidate]) -> None:
        self.reader, self.target, self.candidates = reader, target, [_TRIVIAL, *candidates]
        self._exact = [each.gap.grouped(has_matrices) for each in self.candidates]
        self._wanted = target.gap.grouped(has_matrices)
        reader.meter.charge(8 * sum(map(len, self._exact)))

    @property
    def parameters(self) -> list[Term]:
        coefficients = (c for rows in (self._wanted, *self._exact) for c in rows.values())
        return list(dict.fromkeys(atom for c in coefficients for atom in c.atoms))

    def solve(self, point: dict[Term, float]) -> list[tuple[Ratio, Candidate]] | None:
        """Multiples of the candidates' gaps whose sum is the target's gap."""
        values = [_at(rows, point) for rows in self._exact]
        wanted = _at(self._wanted, point)
        columns = self._reachable(values, wanted)
        chosen = self._optimum(columns, values, wanted)
        multiples = None if chosen is None else self._eliminated(chosen)
        if chosen is None or multiples is None:
            return None
        pairs = zip(multiples, chosen, strict=True)
        return [(c * Ratio.of(*by), self.candidates[k]) for c, (k, by) in pairs if c]

    def _level(self, product: Monomial) -> int:
        of_atom = self.reader.definiteness.of_atom
        levels = (of_atom(atom) or (UNKNOWN if product.count(atom) % 2 else NONNEGATIVE) for atom in product)
        return min(levels, default=POSITIVE)

    def _reachable(self, values: list[Rows], wanted: Rows) -> list[Column]:
        """The columns that could cancel a term of the target, or a term that another such column brings."""
        heads: dict[tuple[Monomial, bool], list[int]] = {}
        for k, rows in enumerate(values):
            for row, c in rows.items():
                heads.setdefault((row, c > 0), []).append(k)
        degree = 2 * max(map(len, wanted), default=0) + 1
        seen = dict.fromkeys((row, c > 0) for row, c in wanted.items())
        if self.target.strict:
            seen[(), False] = None
        frontier, columns = list(seen), dict[Column, None]()
        for _ in range(_ROUNDS):
            known = len(seen)
            for column in (each for need in frontier for each in self._cancelling(*need, heads)):
                rows = [(monomial(row + column[1]), c < 0) for row, c in values[column[0]].items()]
                is_small = not column[1] or max(len(row) for row, _ in rows) <= degree
                if column not in columns and is_small and (len(columns) < _MAX_COLUMNS or column[0] == 0):
                    columns[column] = None
                    seen.update(dict.fromkeys(rows if column[0] else ()))
            frontier = list(seen)[known:]
        columns.update(((0, row), None) for row, _ in seen if self._level(row))
        self.reader.meter.charge(25 * len(columns))
        return list(columns)

    def _cancelling(
        self, row: Monomial, positive: bool, heads: dict[tuple[Monomial, bool], list[int]]
    ) -> Iterator[Column]:
        # A surplus of something non-negative may be spent, but it is no reason to multiply anything.
        is_surplus = positive and self._level(row)
        for length in range(len(row), len(row) - 1 if is_surplus else -1, -1):
            for head in dict.fromkeys(combinations(row, length)):
                by = quotient(row, head) or ()
                is_signed = self._level(by)
                for k in heads.get((head, positive), ()):
                    if is_signed or self.candidates[k].statement is None:
                        yield k, by

    def _optimum(self, columns: list[Column], values: list[Rows], wanted: Rows) -> list[Column] | None:
        from scipy.optimize import linprog
        from scipy.sparse import csc_array

        positions = {row: position for position, row in enumerate(wanted)}
        entries, places, costs = [], [], []
        for place, (k, by) in enumerate(columns):
            scale = max(map(abs, values[k].values()))
            for row, c in values[k].items():
                entries.append(c / scale)
                places.append((positions.setdefault(monomial(row + by), len(positions)), place))
            is_strict = self.target.strict and self.candidates[k].strict and self._level(by) == POSITIVE
            costs.append(
                -1000 if is_strict else 1 + len(by) + len(self.candidates[k].needs) + k / len(values)
            )
        if not entries:
            return None
        right = np.zeros(len(positions))
        right[: len(wanted)] = list(wanted.values())
        self.reader.meter.charge(3000 + 6 * len(entries))
        matrix = csc_array((entries, tuple(np.transpose(places))), shape=(len(positions), len(columns)))
        result = linprog(
            costs, A_eq=matrix, b_eq=right / (np.abs(right).max(initial=0) or 1), method="highs-ds"
        )
        return [columns[k] for k in np.flatnonzero(result.x > _TINY)] if result.success else None

    def _eliminated(self, columns: list[Column]) -> list[Ratio] | None:
        equations: dict[Monomial, dict[int, Ratio]] = {row: {-1: c} for row, c in self._wanted.items()}
        for place, (k, by) in enumerate(columns):
            for row, c in self._exact[k].items():
                equations.setdefault(monomial(row + by), {})[place] = c
        waiting, solved = list(equations.values()), dict[int, dict[int, Ratio]]()
        for place in range(len(columns)):
            usable = [equation for equation in waiting if place in equation]
            if not usable:
                continue
            pivot = min(usable, key=lambda equation: (len(equation), len(equation[place].atoms)))
            waiting = [equation for equation in waiting if equation is not pivot]
            unit = {other: c / pivot[place] for other, c in pivot.items()}
            for equation in (*waiting, *solved.values()):
                self._subtract(equation, unit, equation.get(place, ZERO))
            solved[place] = unit
        return (
            None if any(waiting) else [solved.get(place, {}).get(-1, ZERO) for place in range(len(columns))]
        )

    def _subtract(self, equation: dict[int, Ratio], other: dict[int, Ratio], times: Ratio) -> None:
        for place, c in other.items() if times else ():
            self.reader.meter.charge(60)
            if value := self.reader.flattened(equation.pop(place, ZERO) - c * times):
                equation[place] = value


def _at(rows: dict[Monomial, Ratio], point: dict[Term, float]) -> Rows:
    def value(polynomial: Polynomial) -> float:
        return sum(float(c) * math.prod(point[atom] for atom in atoms) for atoms, c in polynomial.items())

    values = {row: value(c.top) / (value(c.bottom) or 1.0) for row, c in rows.items()}
    return {row: c for row, c in values.items() if c and math.isfinite(c)}
