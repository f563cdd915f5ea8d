"""Finding non-negative multiples of candidates that add up to a target.

Each product of unknowns gives one linear equation. A linear programme at one value of the parameters picks
the candidates, and elimination then gives their multiples as functions of the parameters.
"""

import math
from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import combinations

import numpy as np

from boundcheck.algebra.ratios import ONE, ZERO, Polynomial, Ratio
from boundcheck.kernel.matrices.kinds import has_matrices
from boundcheck.kernel.matrices.reader import Reader
from boundcheck.kernel.matrices.signs import NONNEGATIVE, POSITIVE, UNKNOWN
from boundcheck.prove.matrices.cone.candidates import Candidate
from boundcheck.terms.term import Term, number

_MAX_COLUMNS = 1200
_ROUNDS = 8
_TINY = 1e-9
Row = tuple[int, ...]  # a product of unknowns, each by its number
Column = tuple[int, Row]  # a candidate, and the product of unknowns that multiplies it
Values = dict[Row, float]
TRIVIAL = number(0) < 1  # its multiples are the products of unknowns that are never negative


class Programme:
    def __init__(self, reader: Reader, target: Candidate) -> None:
        self.reader, self.target = reader, target
        self._unknowns: list[Term] = []
        self._numbers: dict[Term, int] = {}
        self._level, self._degree = cache(self._find_level), cache(self._find_degree)
        self._wanted = self._rows(target.gap)
        self.candidates, self._exact = [Candidate(ONE, lambda: TRIVIAL, strict=True)], [self._rows(ONE)]

    def _rows(self, gap: Ratio) -> dict[Row, Ratio]:
        groups = gap.grouped(has_matrices)
        for atom in (atom for atoms in groups for atom in atoms if atom not in self._numbers):
            self._numbers[atom] = len(self._unknowns)
            self._unknowns.append(atom)
        self.reader.meter.charge(20 * len(groups))
        return {tuple(sorted(self._numbers[atom] for atom in atoms)): c for atoms, c in groups.items()}

    def grow(self, candidates: list[Candidate]) -> None:
        """Take on a list of candidates that starts with those here already."""
        new = candidates[len(self.candidates) - 1 :]
        self.candidates += new
        self._exact += [self._rows(each.gap) for each in new]

    @property
    def parameters(self) -> list[Term]:
        coefficients = (c for rows in (self._wanted, *self._exact) for c in rows.values())
        return list(dict.fromkeys(atom for c in coefficients for atom in c.atoms))

    def solve(self, point: dict[Term, float], *, focused: bool) -> list[tuple[Ratio, Candidate]] | None:
        """Multiples of the candidates' gaps that add up to the target's.

        If `focused`, a candidate is multiplied only by operator norms and by factors of the target's terms.
        """
        values, wanted = [_at(rows, point) for rows in self._exact], _at(self._wanted, point)
        chosen = self._optimum(self._reachable(values, wanted, focused=focused), values, wanted)
        if chosen is None or (multiples := self._eliminated(chosen)) is None:
            return None
        return [
            (c * Ratio.of(*(self._unknowns[each] for each in by)), self.candidates[k])
            for c, (k, by) in zip(multiples, chosen, strict=True)
            if c
        ]

    def _find_level(self, row: Row) -> int:
        levels = ((self.reader.level_of_atom(self._unknowns[each]), row.count(each)) for each in row)
        return min((level or (UNKNOWN if n % 2 else NONNEGATIVE) for level, n in levels), default=POSITIVE)

    def _find_degree(self, row: Row) -> int:
        """A product of vectors counts as two norms do."""
        return sum(2 if self._unknowns[each].op in ("mul", "tr") else 1 for each in row)

    def _is_in_focus(self, by: Row) -> bool:
        rest = Counter(each for each in by if self._unknowns[each].op != "opnorm")
        return any(rest <= Counter(row) for row in self._wanted)

    def _reachable(self, values: list[Values], wanted: Values, *, focused: bool) -> list[Column]:
        """The columns that could cancel a term of the target, or a term that another such column brings."""
        degree, in_focus = max(map(self._degree, wanted), default=0) + 2, cache(self._is_in_focus)
        heads: dict[tuple[Row, bool], list[int]] = {}
        for k, rows in enumerate(values[1:], start=1):
            for row, c in rows.items():
                heads.setdefault((row, c > 0), []).append(k)
        degrees = [max(map(self._degree, rows), default=0) for rows in values]
        seen = dict.fromkeys((row, c > 0) for row, c in wanted.items())
        if self.target.strict:
            seen[(), False] = None
        frontier, columns = list(seen), dict[Column, None]()
        for _ in range(_ROUNDS):
            known = len(seen)
            for k, by in (each for need in frontier for each in self._cancelling(*need, heads)):
                has_room = degrees[k] + self._degree(by) <= degree and len(columns) < _MAX_COLUMNS
                if (k, by) not in columns and (not by or (has_room and (not focused or in_focus(by)))):
                    columns[k, by] = None
                    seen.update(((_times(row, by), c < 0), None) for row, c in values[k].items())
            frontier = list(seen)[known:]
        columns.update(((0, row), None) for row, _ in seen if self._level(row))
        self.reader.meter.charge(30 * len(columns) + 10 * len(values))
        return list(columns)

    def _cancelling(
        self, row: Row, positive: bool, heads: dict[tuple[Row, bool], list[int]]
    ) -> Iterator[Column]:
        # A surplus of something non-negative may be spent, but it is no reason to multiply anything.
        is_surplus = positive and self._level(row)
        for length in range(1 if is_surplus else len(row) + 1):
            for by, head in zip(
                combinations(row, length), [*combinations(row, len(row) - length)][::-1], strict=True
            ):
                for k in heads.get((head, positive), ()):
                    if self._level(by) or self.candidates[k].statement is None:
                        yield k, by

    def _optimum(self, columns: list[Column], values: list[Values], wanted: Values) -> list[Column] | None:
        from scipy.optimize import linprog
        from scipy.sparse import csc_array

        positions = {row: position for position, row in enumerate(wanted)}
        entries, places, costs = [], [], []
        for place, (k, by) in enumerate(columns):
            scale = max(map(abs, values[k].values()))
            for row, c in values[k].items():
                entries.append(c / scale)
                places.append((positions.setdefault(_times(row, by), len(positions)), place))
            is_strict = self.target.strict and self.candidates[k].strict and self._level(by) == POSITIVE
            costs.append(
                -1000 if is_strict else 1 + len(by) + len(self.candidates[k].needs) + k / len(values)
            )
        if not {position for position, _ in places}.issuperset(range(len(wanted))) or not entries:
            return None
        right = np.zeros(len(positions))
        right[: len(wanted)] = list(wanted.values())
        self.reader.meter.charge(3000 + 8 * len(entries))
        matrix = csc_array((entries, tuple(np.transpose(places))), shape=(len(positions), len(columns)))
        right /= np.abs(right).max() or 1
        result = linprog(costs, A_eq=matrix, b_eq=right, method="highs-ds")  # type: ignore[call-overload]
        return [columns[k] for k in np.flatnonzero(result.x > _TINY)] if result.success else None

    def _eliminated(self, columns: list[Column]) -> list[Ratio] | None:
        equations: dict[Row, dict[int, Ratio]] = {row: {-1: c} for row, c in self._wanted.items()}
        for place, (k, by) in enumerate(columns):
            for row, c in self._exact[k].items():
                equations.setdefault(_times(row, by), {})[place] = c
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
        if not times:
            return
        for place, c in other.items():
            self.reader.meter.charge(60)
            if value := self.reader.flattened(equation.pop(place, ZERO) - c * times):
                equation[place] = value


def _times(row: Row, by: Row) -> Row:
    return tuple(sorted(row + by)) if by else row


def _at(rows: dict[Row, Ratio], point: dict[Term, float]) -> Values:
    def value(polynomial: Polynomial) -> float:
        return sum(float(c) * math.prod(point[atom] for atom in atoms) for atoms, c in polynomial.items())

    values = {row: value(c.top) / (value(c.bottom) or 1.0) for row, c in rows.items()}
    return {row: c for row, c in values.items() if c and math.isfinite(c)}
