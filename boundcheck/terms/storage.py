"""Terms as JSON: a table in which each row names its arguments by their row numbers."""

from collections.abc import Sequence
from fractions import Fraction

from boundcheck.terms.means import average
from boundcheck.terms.term import MEANS, OPERATIONS, Data, Term

MAX_DEPTH = 1000


class TermTable:
    """Rows of the form `"op 3 7"` or `["op 3 7", data]`. A part that terms share is stored once.

    A mean's row lists its body and then the random variables that it holds fixed. It averages all others.
    """

    def __init__(self) -> None:
        self.rows: list[object] = []
        self._positions: dict[Term, int] = {}

    def add(self, term: Term) -> int:
        for part in term.walk():
            if part not in self._positions:
                node = " ".join([part.op, *(str(self._positions[arg]) for arg in part.parts)])
                data = str(part.data) if isinstance(part.data, Fraction) else part.data
                self._positions[part] = len(self.rows)
                stored = list(data) if isinstance(data, tuple) else data
                self.rows.append(node if data is None else [node, stored])
        return self._positions[term]


def read_terms(rows: Sequence[object]) -> list[Term]:
    """The terms of a table. Raises `ValueError`, `TypeError` or `LookupError` if it is damaged."""
    terms: list[Term] = []
    for row in rows:
        node, stored = row if isinstance(row, list) else (row, None)
        op, *positions = str(node).split()
        if op not in OPERATIONS:
            raise ValueError(f"unknown operation {op!r}")
        data: Data = tuple(map(str, stored)) if isinstance(stored, list) else stored
        if op == "number":
            data = Fraction(*map(int, str(stored).split("/")))
        parts = [terms[int(position)] for position in positions]
        terms.append(average(op, parts[0], given=parts[1:]) if op in MEANS else Term(op, parts, data))
        if terms[-1].depth > MAX_DEPTH:
            raise ValueError(f"a statement is nested more than {MAX_DEPTH} deep")
    return terms
