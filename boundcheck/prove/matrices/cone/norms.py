"""Triangle, product and Cauchy-Schwarz inequalities between the norms of a claim and of their parts."""

from collections.abc import Iterator
from functools import reduce
from itertools import pairwise, permutations
from operator import matmul

from boundcheck.algebra.products import factors
from boundcheck.algebra.ratios import ONE, Monomial, Ratio
from boundcheck.algebra.words import UNIT, Form, shape
from boundcheck.kernel.matrices.kinds import has_matrices
from boundcheck.kernel.matrices.reader import Reader
from boundcheck.kernel.matrices.roots import primitive
from boundcheck.prove.matrices.cone.candidates import Candidate, stated
from boundcheck.prove.matrices.cone.weights import is_projection
from boundcheck.terms.parts import is_scalar
from boundcheck.terms.term import Term

NORMS = ("norm", "opnorm")
_MAX_NORMS = 60
_MAX_FACTORS = 4


class Norms:
    def __init__(self, reader: Reader, matrices: list[Term], gaps: list[Ratio]) -> None:
        self.reader, self.gaps = reader, gaps
        self.written = [(term, form) for term in matrices if (form := reader.form(term))]
        self._atoms = dict.fromkeys(
            a for gap in gaps for each in (gap, reader.flattened(gap)) for a in each.atoms
        )
        self.stated = [(atom.op, reader.form(atom.args[0])) for atom in self._atoms if atom.op in NORMS]
        self._waiting: list[tuple[str, Form]] = []
        self._products = [
            (form, list(map(reader.form, factors(term)))) for term, form in self.written if term.op == "mul"
        ]
        self._seen: set[object] = set()

    def candidates(self) -> Iterator[Candidate]:
        for op, form in self.stated:
            self._norm(op, form)
        for row in dict.fromkeys(row for gap in self.gaps for row in gap.grouped(has_matrices)):
            yield from self._within(row)
        yield from self._inner_products()
        undivided: list[tuple[str, Form]] = []
        while self._waiting or undivided:
            # Products come first, since they are few, and a sum can be divided in many ways.
            if not self._waiting:
                yield from self._triangles(*undivided.pop(0))
                continue
            op, form = self._waiting.pop(0)
            for left, right in self._splits(form):
                yield from self._product(op, left, right)
            if op == "opnorm":
                yield from self._sizes(form)
                yield from self._triangles(op, form)
            else:
                undivided.append((op, form))

    def _norm(self, op: str, form: Form) -> Term:
        """The norm of a matrix, which will be bounded in its turn."""
        kind = "norm" if UNIT in (form.rows, form.cols) else op
        if (
            form
            and len(self._seen) < _MAX_NORMS
            and (key := (kind, primitive(form)[1].key)) not in self._seen
        ):
            self._seen.add(key)
            self._waiting.append((kind, primitive(form)[1]))
        return Term(op, [form.as_term()])

    def _cauchy_schwarz(self, u: Form, v: Form) -> Iterator[Candidate]:
        if not u or not v or u.rows == UNIT:
            return
        for signed in (u, u * -ONE):
            inner = Term("inner", [signed.as_term(), v.as_term()])
            yield stated(self.reader, inner <= self._norm("norm", signed) * self._norm("norm", v))

    def _inner_products(self) -> Iterator[Candidate]:
        reader = self.reader
        for part in reader.goal.evaluated():
            is_product = part.op == "mul" and is_scalar(part) and not is_scalar(part.args[0])
            if not (is_product or part.op in ("inner", "tr")) or self._atoms.keys().isdisjoint(
                reader.scalar(part).atoms
            ):
                continue
            terms = (
                [part.args[0].T, *factors(part.args[1])]
                if part.op == "inner"
                else factors(part if is_product else part.args[0])
            )
            forms = list(map(reader.form, terms))
            for cut in range(1, len(forms)):
                left, right = reduce(matmul, forms[:cut]), reduce(matmul, forms[cut:])
                self._products.append((right, forms[cut:]))
                self._products.append((left.T, [form.T for form in reversed(forms[:cut])]))
                yield from self._cauchy_schwarz(left.T, right)

    def _within(self, row: Monomial) -> Iterator[Candidate]:
        """Norms that the claim multiplies together suggest the product of their matrices."""
        parts = [(atom.op, self.reader.form(atom.args[0])) for atom in row if atom.op in NORMS]
        op = "opnorm" if all(op == "opnorm" for op, _ in parts) else "norm"
        for forms in _chains([form for _, form in parts]):
            self.stated.append((op, reduce(matmul, forms)))
            for cut in range(1, len(forms)):
                yield from self._product(op, forms[cut - 1], reduce(matmul, forms[cut:]))
        for (op, u), (other, v) in permutations(parts, 2):
            if op == other == "norm" and (u.rows, u.cols) == (v.rows, v.cols) and u.key != v.key:
                yield from self._cauchy_schwarz(u, v)

    def _triangles(self, op: str, whole: Form) -> Iterator[Candidate]:
        if not whole.words.keys() - {""}:
            return
        named = {primitive(form)[1].key for _, form in self.stated if form}
        pieces = [
            form
            for _, form in (*self.stated, *self.written)
            if (form.rows, form.cols) == (whole.rows, whole.cols)
        ]
        pieces += [whole.having({word: ONE}) for word, _ in whole.summands()[:1]]
        seen = set[object]()
        for piece in pieces:
            for word in (word for word, _ in piece.summands() if word in whole.words):
                if not self.reader.signs.nonzero(piece.words[word]):
                    continue
                part = piece * (whole.words[word] / piece.words[word])
                rest = whole - part
                is_simpler = max(len(rest.words), len(part.words)) < len(whole.words)
                if rest and part.key not in seen and (is_simpler or primitive(rest)[1].key in named):
                    seen.update((part.key, rest.key))
                    left, right = self._norm(op, part), self._norm(op, rest)
                    yield stated(self.reader, Term(op, [left.args[0] + right.args[0]]) <= left + right)

    def _splits(self, whole: Form) -> Iterator[tuple[Form, Form]]:
        """Ways of writing a matrix as a product, up to a scalar."""
        algebra, key = self.reader.algebra, primitive(whole)[1].key
        for form, parts in self._products:
            if form and form.words.keys() == whole.words.keys() and primitive(form)[1].key == key:
                yield from (
                    (reduce(matmul, parts[:k]), reduce(matmul, parts[k:])) for k in range(1, len(parts))
                )
        word = next(iter(whole.words))
        for cut in range(1, len(word) + 1):
            start, end = word[:cut], word[-cut:]
            if all(each.startswith(start) for each in whole.words):
                rest = {each[cut:]: c for each, c in whole.words.items()}
                yield algebra.word(start), Form(algebra, algebra.cols(start), whole.cols, rest)
            if len(whole.words) > 1 and all(each.endswith(end) for each in whole.words):
                rest = {each[:-cut]: c for each, c in whole.words.items()}
                yield Form(algebra, whole.rows, algebra.rows(end), rest), algebra.word(end)

    def _product(self, op: str, left: Form, right: Form) -> Iterator[Candidate]:
        if not all(form.words.keys() - {""} for form in (left, right)):
            return
        ways = [(left, right), *([(right.T, left.T)] if op == "norm" and right.cols != UNIT else [])]
        for one, other in (way for way in ways if way[0].rows != UNIT):
            first, second = self._norm("opnorm", one), self._norm(op, other)
            self._norm(op, one @ other)
            yield stated(self.reader, Term(op, [first.args[0] * second.args[0]]) <= first * second)

    def _sizes(self, form: Form) -> Iterator[Candidate]:
        """Bounds on an operator norm by other measures of the same matrix."""
        reader = self.reader
        norm = Term("opnorm", [form.as_term()])
        for term, other in self.written:
            if shape(term).is_square and primitive(other)[1].key == form.key and is_projection(other):
                yield stated(reader, Term("opnorm", [term]) <= 1)
        for part in reader.goal.evaluated():
            if part.op not in ("norm", "tr", "eigmax", "eigmin") or not (other := reader.form(part.args[0])):
                continue
            if part.op != "norm" and not reader.level(part.args[0]):
                continue
            if part.op != "eigmin" and primitive(other)[1].key == form.key:
                yield stated(reader, Term("opnorm", part.args) <= part)
            elif part.op == "eigmin" and other.rows == form.rows and (other @ form).words == {"": ONE}:
                yield stated(reader, norm * part <= 1)


def _chains(forms: list[Form]) -> list[tuple[Form, ...]]:
    """The orders in which matrices can be multiplied, or failing that, with the first one transposed."""
    if not 2 <= len(forms) <= _MAX_FACTORS:
        return []
    orders = list(permutations(forms))
    for tries in (orders, [(first.T, *rest) for first, *rest in orders]):
        if chains := [each for each in tries if all(a.cols == b.rows != UNIT for a, b in pairwise(each))]:
            return chains
    return []


def definitions(reader: Reader) -> Iterator[Candidate]:
    """That each root squared is what it is the root of, as two inequalities."""
    for atom, square in list(reader.squares.items()):
        if has_matrices(atom) and atom not in reader.algebra.values:
            gap = Ratio.of(atom, atom) - square
            yield from (Candidate(gap, None), Candidate(-gap, None))
