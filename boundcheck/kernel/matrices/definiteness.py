"""What is positive by its form: sums, congruences, inverses and roots of what is known to be.

A product of two PSD matrices is not PSD, nor even symmetric, unless they commute.
"""

from itertools import combinations_with_replacement

from boundcheck.algebra.products import Word, factors, kind, product, rotated, transposed
from boundcheck.algebra.words import Form, shape
from boundcheck.kernel.goal import Goal
from boundcheck.kernel.matrices.invertibility import is_given_invertible, is_injective, is_invertible
from boundcheck.kernel.matrices.kinds import facts_within, has_matrices, is_loewner, mentions
from boundcheck.kernel.matrices.reader import Reader
from boundcheck.kernel.matrices.signs import NONNEGATIVE, POSITIVE, UNKNOWN
from boundcheck.operations.domains import holds_definite, holds_semidefinite
from boundcheck.terms.indexing import subscript
from boundcheck.terms.logic import TRUE, equal
from boundcheck.terms.operators import distribute
from boundcheck.terms.parts import ZERO, at, is_scalar
from boundcheck.terms.sorts import INTEGER
from boundcheck.terms.term import Term

_NESTED = ("sum", "E", "apply")


class Definiteness(Reader):
    def level(self, term: Term) -> int:
        if is_scalar(term):
            level = self.level_of_atom(term)
            return level if level == POSITIVE else max(level, self.signs.level(self.scalar(term)))
        if not shape(term).is_square:
            return UNKNOWN
        if term not in self.levels:
            self.require_sizes(term)
            self.levels[term] = UNKNOWN  # what the question answers if it comes up inside itself
            level = self._by_form(term)
            if level < POSITIVE:
                level = max(level, self._by_facts(self.form(term)))
            if level == NONNEGATIVE and is_given_invertible(self, self.form(term)):
                level = POSITIVE
            self.levels[term] = level
        return self.levels[term]

    def level_of_atom(self, term: Term) -> int:
        if term not in self.levels:
            self.levels[term] = UNKNOWN
            self.meter.charge(30)
            value = self.goal.ranges(term)
            level = POSITIVE if value.positive else int(value.nonnegative)
            self.levels[term] = max(level, self._of_number(term) if has_matrices(term) else UNKNOWN)
        return self.levels[term]

    def _of_number(self, term: Term) -> int:
        match term.op, term.args:
            case "mul", (left, _) if not is_scalar(left):
                return self._of_product(factors(term))
            case "add", parts:
                return self._of_sum(*parts)
            case "mul" | "div", parts:
                return min(map(self.level, parts))
            case "inner", (left, right):
                return self._of_trace((left.T, *factors(right)))
            case "tr", (matrix,):
                return self.level(matrix) or self._of_trace(factors(matrix))
            case "det" | "eigmin" | "eigmax", (matrix,):
                return self.level(matrix)
            case "norm" | "opnorm", (matrix,):
                is_nonzero = is_injective(self, matrix) or is_injective(self, matrix.T)
                return POSITIVE if is_nonzero else NONNEGATIVE
            case "pow", (base, _):
                return self.level(base)
            case "sqrt", (square,):
                return max(NONNEGATIVE, self.level(square))
            case "sum" | "E", _:
                return self._of_average(term)
        return UNKNOWN

    def _of_sum(self, left: Term, right: Term) -> int:
        levels = self.level(left), self.level(right)
        return min(levels) and max(levels)

    def _of_trace(self, parts: Word) -> int:
        for turned in (rotated(parts, turn) for turn in range(len(parts))):
            if level := self._of_product(turned):
                return level
            for cut in range(1, len(turned)):
                if (level := self._of_product(turned[:cut])) and (other := self._of_product(turned[cut:])):
                    return min(level, other)
        return UNKNOWN

    def _by_form(self, term: Term) -> int:
        self.meter.charge(30)
        match term.op, term.args:
            case "I" | "zeros", _:
                return POSITIVE if term.op == "I" else NONNEGATIVE
            case "add", parts:
                return self._of_sum(*parts)
            case "mul" | "div", _:
                scalars, matrices = _separated(term)  # numbers among the factors would hide a congruence
                level = self._of_product(matrices)
                return min(level, self.level(product(scalars))) if level and scalars else level
            case "transpose" | "inv" | "pinv" | "sqrtm", (matrix,):
                level = max(NONNEGATIVE if term.op == "sqrtm" else UNKNOWN, self.level(matrix))
                return POSITIVE if level and term.op == "inv" else level
            case "expm", (matrix,):
                return POSITIVE if self.form(matrix).is_symmetric else UNKNOWN
            case "pow", (base, exponent):
                return self.level(base) or self._of_even_power(base, exponent)
            case "diag", (vector,):
                return self._of_diagonal(vector)
            case "sum" | "E", _:
                return self._of_average(term)
            case "apply", (operator, matrix):
                return int(bool(self.level(matrix)) and self._keeps(operator, shape(term).rows, "psd"))
        domain = kind(term)
        if domain is None or not holds_semidefinite(domain.op):
            return UNKNOWN
        return POSITIVE if holds_definite(domain.op) else NONNEGATIVE

    def _of_product(self, parts: Word) -> int:
        if shape(parts[0]).rows != shape(parts[-1]).cols:
            return UNKNOWN
        if len(parts) == 1:
            return self.level(parts[0])
        for start, stop in combinations_with_replacement(range(1, len(parts)), 2):
            self.meter.charge(10 * len(parts))
            left, right = product(parts[:start]), product(parts[stop:])
            if is_scalar(left) or is_scalar(right) or not self.form(left).T.equals(self.form(right)):
                continue
            if middle := self._of_product(parts[start:stop]) if start < stop else POSITIVE:
                return POSITIVE if middle == POSITIVE and is_injective(self, right) else NONNEGATIVE
        orders = filter(is_loewner, self.goal.facts)
        if any(self.gap(fact).equals(self.form(product(parts))) for fact in orders):
            return NONNEGATIVE
        if all(shape(part).is_square for part in parts) and (level := self.level(parts[0])):
            other = self._of_product(parts[1:])
            if other and self.form(product(parts)).is_symmetric:
                return min(level, other)
        return UNKNOWN

    def _of_even_power(self, base: Term, exponent: Term) -> int:
        half = self.scalar(exponent / 2).as_term()
        if half.sort == INTEGER and self.form(base).is_symmetric:
            return POSITIVE if is_invertible(self, base) else NONNEGATIVE
        return UNKNOWN

    def _of_diagonal(self, vector: Term) -> int:
        if vector.op == "diag":
            return self.level(vector.args[0])
        key = self.goal.showing(equal(vector, vector)).fresh_index("i")
        entry = subscript(vector, key)
        return self._given(facts_within(self.goal, key, ZERO, shape(vector).rows), entry).level(entry)

    def _of_average(self, term: Term) -> int:
        if (inside := self._inside(term)) is None:
            return UNKNOWN
        reader, body = inside
        level = reader.level(body)
        is_occupied = term.op == "E" or self.signs.holds(Term("lt", term.args[2:]))
        return level if is_occupied else min(level, NONNEGATIVE)

    def _inside(self, term: Term) -> tuple[Reader, Term] | None:
        """The body of a sum or an expectation, with a reader that knows what holds there."""
        if term.op == "E":
            is_shadowed = any(symbol.op == "random" for symbol in self.goal.symbols)
            return None if is_shadowed else (self._given([], term.args[0]), term.args[0])
        key = self.goal.showing(equal(term, term)).fresh_index("j")
        body = at(term, key)
        return self._given(facts_within(self.goal, key, *term.args[2:]), body), body

    def _given(self, facts: list[Term], about: Term) -> Reader:
        """A reader for a term under more facts. A fact with a sum in it would need one of its own in turn."""
        kept = (fact for fact in self.goal.facts if fact.op == "all" or not mentions(fact, *_NESTED))
        goal = Goal(tuple(kept), TRUE).showing(equal(about, about), *facts, defined=True)
        return type(self)(goal, self.meter, self.signs.oracle)

    def is_symmetric_inside(self, term: Term) -> bool:
        if not shape(term).is_square:
            return False
        if term.op == "apply":
            operator, matrix = term.args
            return self.form(matrix).is_symmetric and self._keeps(operator, shape(term).rows, "sym")
        inside = self._inside(term) if term.op in ("sum", "E") else None
        return inside is not None and inside[0].form(inside[1]).is_symmetric

    def _keeps(self, operator: Term, size: Term, domain: str) -> bool:
        """Whether an operator maps the symmetric matrices, or the PSD ones, into themselves."""
        if operator.op == "pow":
            is_natural = operator.args[1].sort == INTEGER and self.signs.holds(operator.args[1] >= 0)
            return is_natural and self._keeps(operator.args[0], size, domain)
        goal = self.goal.showing(equal(operator, operator))
        probe, facts = goal.fresh_variable("S", Term(domain, [size])), []
        if operator.op == "prod":
            facts = facts_within(goal, key := goal.fresh_index("j"), *operator.args[2:])
            operator = at(operator, key)
        elif operator.op == "inv":
            return False
        image = distribute(operator, probe)
        if image.op == "apply" and image.args[0].op not in ("pow", "prod"):
            return False
        inner = self._given(facts, image)
        return inner.form(image).is_symmetric if domain == "sym" else bool(inner.level(image))

    def _by_facts(self, matrix: Form) -> int:
        """A multiple of the identity, a projection, or the gap of a fact plus something plainly positive."""
        if set(matrix.words) <= {""}:
            return self.signs.level(matrix.scalar)
        level = self._of_words(matrix)
        for fact in filter(is_loewner, self.goal.facts):
            fits = level < POSITIVE and shape(fact.args[0]).rows == matrix.rows
            if fits and (rest := self._of_words(matrix - self.gap(fact))):
                level = max(level, rest, POSITIVE if fact.op == "lt" else NONNEGATIVE)
        if not level and len(matrix.words) <= 4 and matrix.is_symmetric and (matrix @ matrix).equals(matrix):
            return NONNEGATIVE
        return level

    def _of_words(self, matrix: Form) -> int:
        letters, levels = self.algebra.letters, {}
        for word, _ in matrix.summands():
            levels[word] = self._of_product(tuple(letters[letter] for letter in word)) if word else POSITIVE
            if not levels[word]:
                return UNKNOWN
        for word, c in matrix.summands():
            levels[word] = min(levels[word], self.signs.level(c))
            if not levels[word]:
                return UNKNOWN
        return max(levels.values(), default=NONNEGATIVE)


def _separated(term: Term) -> tuple[Word, Word]:
    """The numbers and the matrices of a product."""
    if is_scalar(term):
        return (term,), ()
    match term:
        case Term("div", (top, bottom)):
            scalars, matrices = _separated(top)
            return (*scalars, 1 / bottom), matrices
        case Term("transpose", (operand,)):
            scalars, matrices = _separated(operand)
            return scalars, transposed(matrices)
        case Term("mul", parts):
            (first, left), (second, right) = map(_separated, parts)
            return first + second, left + right
    return (), (term,)
