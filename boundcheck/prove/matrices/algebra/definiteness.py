"""What is positive by its form: sums, congruences, inverses and roots of what is known to be.

A product of two PSD matrices is not PSD, nor even symmetric, unless they commute.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property, reduce
from itertools import combinations_with_replacement
from operator import mul
from typing import TYPE_CHECKING

from boundcheck.algebra.words import Form, shape
from boundcheck.operations.domains import holds_definite, holds_semidefinite
from boundcheck.prove.matrices.algebra.invertibility import is_given_invertible, is_injective, is_invertible
from boundcheck.prove.matrices.algebra.signs import NONNEGATIVE, POSITIVE, UNKNOWN
from boundcheck.prove.matrices.kinds import domain_of, factors, facts_within, has_matrices, is_loewner
from boundcheck.terms.indexing import subscript
from boundcheck.terms.logic import equal, within
from boundcheck.terms.matching import matching_keys
from boundcheck.terms.operators import distribute
from boundcheck.terms.parts import ZERO, at, is_scalar, subscripted
from boundcheck.terms.sorts import INTEGER
from boundcheck.terms.term import Term

if TYPE_CHECKING:
    from boundcheck.prove.matrices.algebra.reader import Reader


class Definiteness:
    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._levels: dict[Term, int] = {}

    def forget_failures(self) -> None:
        self._levels = {term: level for term, level in self._levels.items() if level == POSITIVE}

    def level(self, term: Term) -> int:
        """Whether a number or a matrix is positive. A matrix that is has been shown symmetric too."""
        if is_scalar(term):
            level = self.of_atom(term)
            return (
                level
                if level == POSITIVE
                else max(level, self._reader.signs.level(self._reader.scalar(term)))
            )
        if term not in self._levels:
            self._levels[term] = UNKNOWN  # what the question answers if it comes up inside itself
            level = self._by_form(term) if shape(term).is_square else UNKNOWN
            if level < POSITIVE and shape(term).is_square:
                level = max(level, self._by_facts(self._reader.form(term)))
            if level == NONNEGATIVE and is_given_invertible(self._reader, self._reader.form(term)):
                level = POSITIVE
            self._levels[term] = level
        return self._levels[term]

    def of_atom(self, term: Term) -> int:
        if term not in self._levels:
            self._levels[term] = UNKNOWN
            self._reader.meter.charge(30)
            value = self._reader.goal.ranges(term)
            level = POSITIVE if value.positive else int(value.nonnegative)
            self._levels[term] = max(level, self._of_number(term) if has_matrices(term) else UNKNOWN)
        return self._levels[term]

    def _of_number(self, term: Term) -> int:
        match term.op, term.args:
            case "mul", (left, _) if not is_scalar(left):
                return self._of_product(list(factors(term)))
            case "add", parts:
                levels = list(map(self.level, parts))
                return min(levels) and max(levels)
            case "mul" | "div", parts:
                return min(map(self.level, parts))
            case "inner", (left, right):
                return self._of_trace([left.T, *factors(right)])
            case "tr", (matrix,):
                level = self.level(matrix) or self._of_trace(list(factors(matrix)))
                may_be_empty = level == POSITIVE and not self._reader.signs.holds(shape(matrix).rows >= 1)
                return NONNEGATIVE if may_be_empty else level
            case "det" | "eigmin" | "eigmax", (matrix,):
                return self.level(matrix)
            case "norm" | "opnorm", (matrix,):
                is_nonzero = is_injective(self._reader, matrix) or is_injective(self._reader, matrix.T)
                return POSITIVE if is_nonzero else NONNEGATIVE
            case "pow", (base, _):
                return self.level(base)
            case "sqrt", (square,):
                return max(NONNEGATIVE, self.level(square))
            case "sum" | "E", _:
                return self._of_average(term)
        return UNKNOWN

    def _of_trace(self, parts: list[Term]) -> int:
        for turn in range(len(parts)):
            turned = parts[turn:] + parts[:turn]
            if level := self._of_product(turned):
                return level
            for cut in range(1, len(turned)):
                if (level := self._of_product(turned[:cut])) and (other := self._of_product(turned[cut:])):
                    self._reader.use("trace-of-product")
                    return min(level, other)
        return UNKNOWN

    def _by_form(self, term: Term) -> int:
        self._reader.meter.charge(30)
        match term.op, term.args:
            case "I" | "zeros", _:
                return POSITIVE if term.op == "I" else NONNEGATIVE
            case "add", parts:
                levels = list(map(self.level, parts))
                return min(levels) and max(levels)
            case "sub", (Term("sum") as total, part) if part in terms_in_range(self._reader, total, part):
                return min(NONNEGATIVE, self._of_average(total))
            case "mul" | "div", parts if any(map(is_scalar, parts)):
                return min(map(self.level, parts)) or self._of_scaled_product(term)
            case "mul", _:
                return self._of_product(list(factors(term))) or self._of_scaled_product(term)
            case "transpose" | "inv" | "pinv" | "sqrtm", (matrix,):
                least = NONNEGATIVE if term.op == "sqrtm" else UNKNOWN
                level = max(least, self.level(matrix))
                return POSITIVE if level and term.op == "inv" else level
            case "expm", (matrix,):
                return POSITIVE if self._reader.form(matrix).is_symmetric else UNKNOWN
            case "pow", (base, exponent):
                return self.level(base) or self._of_even_power(base, exponent)
            case "diag", (vector,):
                return self._of_diagonal(vector)
            case "sum" | "E", _:
                return self._of_average(term)
            case "apply", (operator, matrix):
                return int(bool(self.level(matrix)) and self.is_positive_map(operator, shape(term).rows))
        domain = domain_of(term)
        if domain is None or not holds_semidefinite(domain.op):
            return UNKNOWN
        return POSITIVE if holds_definite(domain.op) else NONNEGATIVE

    def _of_scaled_product(self, term: Term) -> int:
        """Scalars that stand among the factors hide a congruence, so they are moved to the front."""
        scalars, matrices = _separated(term)
        if not scalars or len(matrices) < 2:
            return UNKNOWN
        return min(self.level(reduce(mul, scalars)), self._of_product(matrices))

    def _of_product(self, parts: Sequence[Term]) -> int:
        reader, rows = self._reader, shape(parts[0]).rows
        if rows != shape(parts[-1]).cols:
            return UNKNOWN
        if len(parts) == 1:
            return self.level(parts[0])
        for start, stop in combinations_with_replacement(range(1, len(parts)), 2):
            reader.meter.charge(10 * len(parts))
            left, right = reduce(mul, parts[:start]), reduce(mul, parts[stop:])
            if is_scalar(left) or is_scalar(right) or not reader.form(left).T.equals(reader.form(right)):
                continue
            if middle := self._of_product(parts[start:stop]) if start < stop else POSITIVE:
                reader.use("congruence")
                return POSITIVE if middle == POSITIVE and is_injective(self._reader, right) else NONNEGATIVE
        if any(reader.gap(fact).equals(reader.form(reduce(mul, parts))) for fact in self._orders):
            return NONNEGATIVE
        if all(shape(part).is_square for part in parts) and (level := self.level(parts[0])):
            other = self._of_product(parts[1:])
            if other and reader.form(reduce(mul, parts)).is_symmetric:
                reader.use("commuting-product")
                return min(level, other)
        return UNKNOWN

    def _of_even_power(self, base: Term, exponent: Term) -> int:
        half = self._reader.scalar(exponent / 2).as_term()
        if half.sort == INTEGER and self._reader.form(base).is_symmetric:
            return POSITIVE if is_invertible(self._reader, base) else NONNEGATIVE
        return UNKNOWN

    def _of_diagonal(self, vector: Term) -> int:
        if vector.op == "diag":
            return self.level(vector.args[0])
        goal = self._reader.goal.showing(equal(vector, vector))
        key = goal.fresh_index("i")
        inner = self._reader.given(
            *facts_within(goal, key, ZERO, shape(vector).rows), about=subscript(vector, key)
        )
        return inner.definiteness.level(subscript(vector, key))

    def _of_average(self, term: Term) -> int:
        if (inside := self._inside(term)) is None:
            return UNKNOWN
        level = inside[0].definiteness.level(inside[1])
        is_occupied = term.op == "E" or self._reader.signs.holds(term.args[2] < term.args[3])
        return level if is_occupied else min(level, NONNEGATIVE)

    def _inside(self, term: Term) -> tuple[Reader, Term] | None:
        """The body of a sum or an expectation, with a reader that knows what holds there."""
        reader = self._reader
        if term.op == "E":
            is_shadowed = any(symbol.op == "random" for symbol in reader.goal.symbols)
            return None if is_shadowed else (reader.given(about=term.args[0]), term.args[0])
        key = reader.goal.showing(equal(term, term)).fresh_index("j")
        body = at(term, key)
        return reader.given(*facts_within(reader.goal, key, *term.args[2:]), about=body), body

    def is_symmetric_inside(self, term: Term) -> bool:
        """For a letter: whether what it averages or maps shows it to be symmetric."""
        if not shape(term).is_square:
            return False
        if term.op == "apply":
            operator, matrix = term.args
            return self._reader.form(matrix).is_symmetric and self._keeps(operator, shape(term).rows, "sym")
        inside = self._inside(term) if term.op in ("sum", "E") else None
        return inside is not None and inside[0].form(inside[1]).is_symmetric

    def is_positive_map(self, operator: Term, size: Term) -> bool:
        return self._keeps(operator, size, "psd")

    def _keeps(self, operator: Term, size: Term, kind: str) -> bool:
        """Whether an operator maps the symmetric matrices, or the PSD ones, into themselves."""
        reader = self._reader
        if operator.op == "pow":
            is_natural = operator.args[1].sort == INTEGER and reader.signs.holds(operator.args[1] >= 0)
            return is_natural and self._keeps(operator.args[0], size, kind)
        goal = reader.goal.showing(equal(operator, operator))
        probe, facts = goal.fresh_variable("S", Term(kind, [size])), []
        if operator.op == "prod":
            facts = facts_within(goal, key := goal.fresh_index("j"), *operator.args[2:])
            operator = at(operator, key)
        elif operator.op == "inv":
            return False
        image = distribute(operator, probe)
        if image.op == "apply" and image.args[0].op not in ("pow", "prod"):
            return False
        inner = reader.given(*facts, about=image)
        return inner.form(image).is_symmetric if kind == "sym" else bool(inner.definiteness.level(image))

    @cached_property
    def _orders(self) -> list[Term]:
        return list(filter(is_loewner, self._reader.goal.facts))

    def _by_facts(self, matrix: Form) -> int:
        """A multiple of the identity, a projection, or the gap of a fact plus something plainly positive."""
        reader = self._reader
        if set(matrix.words) <= {""}:
            return reader.signs.level(matrix.scalar)
        level = self._of_words(matrix)
        for fact in self._orders if level < POSITIVE else ():
            gap = reader.gap(fact)
            if gap.rows == matrix.rows and (rest := self._of_words(matrix - gap, zero=NONNEGATIVE)):
                level = max(level, rest, POSITIVE if fact.op == "lt" else NONNEGATIVE)
        if not level and len(matrix.words) <= 4 and matrix.is_symmetric and (matrix @ matrix).equals(matrix):
            return NONNEGATIVE
        return level

    def _of_words(self, matrix: Form, zero: int = UNKNOWN) -> int:
        letters, levels = self._reader.algebra.letters, {}
        for word, _ in matrix.summands():
            levels[word] = self._of_product([letters[letter] for letter in word]) if word else POSITIVE
            if not levels[word]:
                return UNKNOWN
        for word, c in matrix.summands():
            levels[word] = min(levels[word], self._reader.signs.level(c))
            if not levels[word]:
                return UNKNOWN
        return max(levels.values(), default=zero)


def terms_in_range(reader: Reader, total: Term, source: Term) -> list[Term]:
    """The terms of a sum that have an entry in common with some other term."""
    keys = matching_keys(total, (entry for entry in subscripted(source) if entry.free <= source.free))
    return [at(total, key) for key in keys if all(map(reader.signs.holds, within(key, *total.args[2:])))]


def _separated(term: Term) -> tuple[list[Term], list[Term]]:
    """The numbers and the matrices of a product."""
    if is_scalar(term):
        return [term], []
    if term.op == "div":
        scalars, matrices = _separated(term.args[0])
        return [*scalars, 1 / term.args[1]], matrices
    if term.op != "mul":
        return [], [term]
    (first, left), (second, right) = map(_separated, term.args)
    return first + second, left + right
