"""Sums of symbolic length, by linearity: all that does not depend on the index moves outside."""

from collections.abc import Iterator
from functools import reduce
from itertools import count, groupby, product
from operator import mul

from boundcheck.algebra.products import kind
from boundcheck.algebra.ratios import ONE, Monomial, Ratio
from boundcheck.algebra.word_rules import rank
from boundcheck.algebra.words import UNIT, Form, shape
from boundcheck.kernel.matrices.kinds import facts_within, has_matrices
from boundcheck.kernel.matrices.reader import Applied, Reader, reads
from boundcheck.support.signals import TooLarge
from boundcheck.terms.binders import index
from boundcheck.terms.logic import unequal
from boundcheck.terms.parts import ZERO, at, parts_of
from boundcheck.terms.rewriting import fresh
from boundcheck.terms.sizes import polynomial, tidy
from boundcheck.terms.sorts import INTEGER
from boundcheck.terms.term import Term

_PARTIAL = ("inv", "div", "pow", "sqrt", "log", "sqrtm", "logm", "eigmin", "eigmax", "apply")


@reads("sum")
def _sum(reader: Reader, term: Term) -> Form | None:
    if not term.args[2].sort == term.args[3].sort == INTEGER:
        return None
    start, stop = map(tidy, term.args[2:])
    if (parts := _without_last(reader, term)) is not None:
        return parts[0] + parts[1]
    result = reader.zero(term)
    if start == stop:
        return result
    span = Span(reader, term, start, stop)
    if not span.can_read(body := at(term, span.index)):
        return None
    each = reader.form(body)
    each = each.having({word: reader.flattened(c) for word, c in each.words.items()})
    span.require_closed(each.as_term())
    for word, coefficient in each.summands():
        for outside, atoms, divisor in span.separated(coefficient):
            result += span.summed(result.having({word: ONE}), word, atoms, divisor) * outside
    return result


@reads("prod")
def _product(reader: Reader, term: Term) -> Form | None:
    if not term.args[2].sort == term.args[3].sort == INTEGER:
        return None
    if (parts := _without_last(reader, term)) is not None:
        return parts[0] @ parts[1]
    return reader.algebra.identity(shape(term).rows) if tidy(term.args[2]) == tidy(term.args[3]) else None


def _without_last(reader: Reader, term: Term) -> tuple[Form, Form] | None:
    """A range that ends just past a symbol, as the shorter range and the last term. Induction needs this."""
    start, stop = map(tidy, term.args[2:])
    if not (0 < polynomial(stop).get((), 0) <= 2 and reader.signs.holds(start < stop)):
        return None
    last = tidy(stop - 1)
    return reader.form(term.rebuilt(*term.args[:2], start, last)), reader.form(at(term, last))


class Span:
    """A range, with the one index that all sums over it share."""

    def __init__(self, reader: Reader, term: Term, start: Term, stop: Term) -> None:
        self.reader, self.algebra, self.start, self.stop = reader, reader.algebra, start, stop
        self.is_occupied = reader.signs.holds(start < stop)
        # What is known of an inner index speaks of those in its range, so they are in use too.
        in_use = set(term.free)
        for other, known in reversed(reader.signs.indices.items()):
            if other in in_use:
                in_use.update(*(fact.free for fact in known))
        for depth in count():
            self.index = reader.spans.get((start, stop, depth)) or self._new_index(term, depth)
            if self.index not in in_use:
                break

    def _new_index(self, term: Term, depth: int) -> Term:
        reader = self.reader
        new = fresh(index("k"), [*reader.goal.symbols, *term.free, *reader.spans.values()])
        reader.spans[self.start, self.stop, depth] = new
        # Both ends of a range that may be empty would be a contradiction, from which anything follows.
        within = facts_within(reader.goal, new, self.start, self.stop)
        reader.signs.indices[new] = within if self.is_occupied else [self.start <= new]
        return new

    def can_read(self, body: Term) -> bool:
        """An empty sum is defined even if its body is not, so nothing may be learnt from the body then."""
        if self.is_occupied:
            return True
        parts = parts_of(body)
        partial = [part for part in parts if part.op in _PARTIAL and not _has_natural_literal(part)]
        return not partial or (not any(part.bound for part in parts) and all(map(self._is_total, partial)))

    def _is_total(self, part: Term) -> bool:
        if part.op == "pow" and part.args[1].sort == INTEGER:
            return self.reader.signs.holds(part.args[1] >= 0)
        return part.op == "div" and self.reader.signs.holds(unequal(part.args[1], ZERO))

    def depends(self, term: Term) -> bool:
        return self.index in term.free

    def separated(self, coefficient: Ratio) -> Iterator[tuple[Ratio, Monomial, Ratio]]:
        """A coefficient as a sum of (what is constant) * (atoms that are not) / (a divisor that is not)."""
        factors = Ratio(coefficient.bottom).factors()[1]
        divisor = reduce(mul, (f**times for f, times in factors if any(map(self.depends, f.atoms))), ONE)
        for atoms, outside in (coefficient * divisor).grouped(self.depends).items():
            yield outside, atoms, divisor

    def summed(self, matrix: Form, word: str, atoms: Monomial, divisor: Ratio) -> Form:
        algebra = self.algebra
        measures = [atom for atom in atoms if atom in algebra.measures]
        # Those that end in a constant letter can be opened up. The others are part of the weight.
        opened = [atom for atom in measures if not self._ends_vary(algebra.measures[atom])]
        if any(self._varies(word)):
            if whole := next(self._joined(word, opened), None):
                return self._of_word(whole, Ratio.of(*atoms) / Ratio.of(*opened) / divisor)
            return self._of_word(word, Ratio.of(*atoms) / divisor)
        if cycle := next(self._cycles(opened or measures), None):
            weight = Ratio.of(*atoms) / Ratio.of(*(opened or measures)) / divisor
            return matrix * self._of_word(cycle, weight).trace()
        return matrix * self._of_numbers(Ratio.of(*atoms) / divisor)

    def _varies(self, word: str) -> list[bool]:
        return [self.depends(self.algebra.letters[letter]) for letter in word]

    def _ends_vary(self, word: str) -> bool:
        return all(self._varies(word[0] + word[-1]))

    def _joined(self, word: str, measures: list[Term]) -> Iterator[str]:
        """The word with a product such as a[k].T * x put back into it, so that x can move outside."""
        if not measures:
            yield word
        elif len(measures) == 1 and measures[0].op != "tr":
            moment = self.algebra.measures[measures[0]]
            for joint, way in product(self.algebra.joints(word), (moment, self.algebra.flip(moment))):
                whole = word[:joint] + way + word[joint:]
                if sum(varies for varies, _ in groupby(self._varies(whole))) == 1:
                    yield whole

    def _cycles(self, measures: list[Term]) -> Iterator[str]:
        """Words whose trace is the product of the measures, with the constant letters all at the start."""
        if len(measures) == 1 or (len(measures) == 2 and all(atom.op != "tr" for atom in measures)):
            words = [self.algebra.measures[atom] for atom in measures]
            for ways in product(*((word, self.algebra.flip(word)) for word in words)):
                for turned in self.algebra.turns("".join(ways)):
                    if (varies := self._varies(turned)) == sorted(varies) and not varies[0]:
                        yield turned

    def _of_word(self, word: str, weight: Ratio) -> Form:
        algebra, varies = self.algebra, self._varies(word)
        first, last = varies.index(True), len(word) - varies[::-1].index(True)
        core = word[first:last]
        least = min(core, algebra.flip(core), key=rank)
        body = Form(algebra, algebra.rows(least), algebra.cols(least), {least: weight})
        result = self._letter(body) if least == core else self._letter(body).T
        result = algebra.word(word[:first]) @ result if first else result
        return result @ algebra.word(word[last:]) if word[last:] else result

    def _letter(self, body: Form) -> Form:
        if body.rows == body.cols == UNIT:
            return body.having({"": self._of_numbers(body.reduced().scalar)})
        term = self.over(body.as_term())
        is_new = term not in self.algebra
        letter = self.algebra.letter(term, symmetric=is_new and body.is_symmetric)
        if is_new and body.rows == body.cols:
            self.reader.functions.append(Applied("sum", term, body, letter))
            inside = body.trace()
            if len(inside.top) == 1 and all(map(self.depends, inside.atoms)):
                self.reader.known.setdefault(("sum", self.index, inside), letter.trace())
        return letter

    def _of_numbers(self, each: Ratio) -> Ratio:
        if each == ONE and self.reader.signs.holds(self.start <= self.stop):
            return self.reader.scalar(self.stop - self.start)
        term = each.as_term()
        if term.op == "item" and term.args[1] == self.index and self.start == ZERO:
            domain = None if self.depends(term.args[0]) else kind(term.args[0])
            if domain is not None and domain.op == "simplex" and shape(term.args[0]).rows == self.stop:
                return ONE
        if has_matrices(term) and term.op in ("mul", "tr"):
            self._offer_trace(each)
        return self.reader.named(("sum", self.index, each), self.over(term))

    def _offer_trace(self, each: Ratio) -> None:
        """Make the sum of a[k].T * a[k] the trace of the sum of a[k] * a[k].T, whichever is met first."""
        measures = [atom for atom in each.atoms if atom in self.algebra.measures]
        if len(measures) == 1 and measures[0] not in Ratio(each.bottom).atoms:
            word, weight = self.algebra.measures[measures[0]], each / Ratio.of(measures[0])
            turned = word[-1] + word[:-1] if measures[0].op != "tr" else word
            if measures[0] not in weight.atoms and self.algebra.rows(turned) != UNIT:
                size = self.algebra.rows(turned)
                self._letter(Form(self.algebra, size, size, {min(turned, self.algebra.flip(turned)): weight}))

    def require_closed(self, body: Term) -> None:
        """An equation that was learnt in an inner sum may have brought its index out."""
        if body.free & self.reader.signs.tied_to(self.index):
            raise TooLarge("an index outside its sum")

    def over(self, body: Term) -> Term:
        self.require_closed(body)
        return Term("sum", [body, self.index, self.start, self.stop])


def _has_natural_literal(part: Term) -> bool:
    """Whether a power or a quotient is by a literal that can do no harm."""
    literal = part.args[-1].value
    return literal is not None and literal > 0 and (part.op == "div" or literal.denominator == 1)
