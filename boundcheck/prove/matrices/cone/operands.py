"""The vectors and matrices whose squares might matter to a claim."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from boundcheck.algebra.ratios import Ratio
from boundcheck.algebra.words import UNIT, Form, shape
from boundcheck.kernel.matrices.kinds import has_matrices
from boundcheck.kernel.matrices.reader import Reader
from boundcheck.kernel.matrices.roots import primitive
from boundcheck.terms.entrywise import is_vector
from boundcheck.terms.parts import parts_of
from boundcheck.terms.sorts import Matrix
from boundcheck.terms.term import Term

_MAX_OPERANDS = 36


@dataclass(frozen=True)
class Operand:
    form: Form
    written: Term | None = None

    @property
    def term(self) -> Term:
        if self.written is not None:
            return self.written
        return self.form.scalar.as_term() if self.form.rows == self.form.cols == UNIT else self.form.as_term()


def matrices_of(reader: Reader) -> list[Term]:
    """Those that the goal writes down, and the letters that reading it has made."""
    inside = reader.signs.indices
    letters = [term for term in reader.algebra.letters.values() if term.free.isdisjoint(inside)]
    written = [part for part in reader.goal.evaluated() if isinstance(part.sort, Matrix)]
    return [term for term in dict.fromkeys((*written, *letters)) if term.op not in ("I", "zeros")]


def operands(reader: Reader, gaps: list[Ratio], matrices: list[Term]) -> list[Operand]:
    algebra = reader.algebra
    measures = [atom for gap in gaps for atom in reader.flattened(gap).atoms if atom in algebra.measures]
    with_traces = any(atom.op == "tr" for atom in measures)
    halves = [form for atom in dict.fromkeys(measures) for form in _halves(reader, atom)]
    halves.sort(key=lambda form: max(map(len, form.words), default=0))
    written = [
        Operand(reader.form(term), term)
        for term in (each.T if shape(each).rows == UNIT else each for each in matrices)
        if shape(term).is_column or with_traces
    ]
    ends = [form for form in halves if form.cols == UNIT and max(map(len, form.words), default=0) == 1]
    # An equation between vectors rewrites the squares of products that the goal does not write down.
    solved = parts_of(*(fact for fact in reader.goal.facts if fact.op == "eq" and is_vector(fact.args[0])))
    applied = [
        Operand(reader.form(matrix) @ end)
        for matrix in matrices
        for end in ends
        if shape(matrix).cols == end.rows and not shape(matrix).is_column and shape(matrix).rows != UNIT
        if matrix.op in ("inv", "add", "sub") or (matrix.op == "variable" and matrix in solved)
    ]
    every = (*map(Operand, halves), *written, *applied)
    return [*_distinct(every)[:_MAX_OPERANDS], *_distinct(_numbers(reader, gaps))[:8]]


def _distinct(candidates: Iterable[Operand]) -> list[Operand]:
    found: dict[object, Operand] = {}
    for operand in candidates:
        if operand.form:
            is_number = operand.form.rows == operand.form.cols == UNIT
            found.setdefault((operand.form if is_number else primitive(operand.form)[1]).key, operand)
    return list(found.values())


def _halves(reader: Reader, measure: Term) -> Iterator[Form]:
    algebra = reader.algebra
    word = algebra.measures[measure]
    longest = len(word) // 2 + (measure.op != "tr" and len(word) > 2)
    for turned in algebra.turns(word) if measure.op == "tr" else (word, algebra.flip(word)):
        if measure.op == "tr":
            yield algebra.identity(algebra.cols(turned))
        for length in range(1, max(longest, 1) + 1):
            yield algebra.word(turned[-length:])


def _numbers(reader: Reader, gaps: list[Ratio]) -> Iterator[Operand]:
    """The unknowns that occur in products of unknowns, as 1×1 matrices."""
    unit = reader.algebra.identity(UNIT)
    for gap in gaps:
        for atoms in (atoms for atoms in gap.grouped(has_matrices) if len(atoms) > 1):
            for atom in atoms:
                yield Operand(unit * Ratio.of(atom))
                yield Operand(unit)
