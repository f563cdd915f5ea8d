"""Squares, alone, in pairs and completed, and the Cauchy-Schwarz inequalities between them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cached_property, reduce
from itertools import combinations
from operator import mul

from boundcheck.algebra.ratios import ONE, Monomial, Ratio
from boundcheck.algebra.words import UNIT, Form
from boundcheck.kernel.matrices.kinds import has_matrices
from boundcheck.kernel.matrices.reader import Reader
from boundcheck.kernel.matrices.roots import primitive
from boundcheck.prove.matrices.cone.candidates import Candidate, stated
from boundcheck.prove.matrices.cone.operands import Operand
from boundcheck.prove.matrices.cone.weights import Weight
from boundcheck.terms.sorts import Scalar
from boundcheck.terms.term import Term

_MAX_PAIRS = 260


class Product:
    """The semi-inner product <U, F V G>, for PSD weights F and G. A missing weight is the identity."""

    def __init__(
        self, reader: Reader, members: list[Operand], left: Weight | None, right: Weight | None
    ) -> None:
        self.reader, self.members, self.left, self.right = reader, members, left, right
        self.needs = tuple(need for weight in (left, right) if weight for need in weight.needs)
        self.scale = reduce(mul, (weight.scale for weight in (left, right) if weight), ONE)

    def __call__(self, u: Form, v: Form) -> Ratio:
        v = self.left.form @ v if self.left else v
        return u.inner(v @ self.right.form if self.right else v)

    @cached_property
    def squares(self) -> list[tuple[Operand, Ratio]]:
        return [(u, self(u.form, u.form)) for u in self.members]

    def square(self, u: Operand, gap: Ratio | None = None) -> Candidate:
        gap = self(u.form, u.form) if gap is None else gap
        return Candidate(gap, lambda: self.written(u.term) >= 0, self.needs, scale=self.scale)

    def written(self, u: Term) -> Term:
        if isinstance(u.sort, Scalar):
            return u**2
        middle = [self.left.term] if self.left else []
        whole = reduce(mul, [u.T, *middle, u, *([self.right.term] if self.right else [])])
        return whole if isinstance(whole.sort, Scalar) else Term("tr", [whole])

    def cauchy_schwarz(self, u: Operand, v: Operand) -> Term:
        def inner(one: Operand, other: Operand) -> Term:
            return Term("inner", [one.term, self.left.term * other.term if self.left else other.term])

        return inner(u, v) ** 2 <= inner(u, u) * inner(v, v)


def products(reader: Reader, operands: list[Operand], weights: list[Weight]) -> list[Product]:
    families: dict[tuple[Term, Term], list[Operand]] = {}
    for operand in operands:
        families.setdefault((operand.form.rows, operand.form.cols), []).append(operand)
    found = []
    for (rows, cols), members in families.items():
        lefts, rights = ([None, *(w for w in weights if w.form.rows == size)] for size in (rows, cols))
        for left in lefts:
            for right in rights:
                # Two weights at once are worth trying only around the shortest words.
                short = [u for u in members if not (left and right) or max(map(len, u.form.words)) <= 1][:36]
                found.append(Product(reader, short[: 4 if left and right else None], left, right))
    return sorted(found, key=lambda each: bool(each.left) + bool(each.right))


def singles(every: list[Product]) -> Iterator[Candidate]:
    for product in every:
        yield from (product.square(u, uu) for u, uu in product.squares if u.form.rows != UNIT)


def _useful(product: Product, atoms: set[Term]) -> list[tuple[Operand, Ratio]]:
    """The members whose squares are made of unknowns that are already in play."""
    if product.left and product.right:
        return []
    return [(u, uu) for u, uu in product.squares if uu and _within(uu, atoms)]


def completions(every: list[Product], target: Ratio, atoms: set[Term]) -> Iterator[Candidate]:
    for product in every:
        words = [(u, uu) for u, uu in _useful(product, atoms) if len(u.form.words) == 1]
        yield from _completed(product, words, target)
        yield from _completed(product, words[::-1], target)


def pairs(every: list[Product], target: Ratio, atoms: set[Term]) -> Iterator[Candidate]:
    wanted, room = target.grouped(has_matrices), _MAX_PAIRS
    for product in every:
        for (u, uu), (v, vv) in combinations(_useful(product, atoms), 2):
            if room > 0 and (uv := product(u.form, v.form)) and _within(uv, atoms):
                room -= 1 + len(uu.top) * len(vv.top) // 6
                yield from _combined(product, (u, uu), (v, vv), uv, wanted)


def _within(gap: Ratio, atoms: set[Term]) -> bool:
    return atoms.issuperset(filter(has_matrices, gap.atoms))


def _share(part: Ratio, whole: dict[Monomial, Ratio]) -> Ratio | None:
    """How many times the whole holds a part, judging by the last unknown that they have in common."""
    shared = [whole[row] / c for row, c in part.grouped(has_matrices).items() if row in whole]
    return shared[-1] if shared else None


def _combined(
    product: Product,
    first: tuple[Operand, Ratio],
    second: tuple[Operand, Ratio],
    uv: Ratio,
    wanted: dict[Monomial, Ratio],
) -> Iterator[Candidate]:
    (u, uu), (v, vv) = first, second
    slopes = [ONE, -ONE]
    if cross := _share(uv, wanted):
        slopes += [cross / own.scaled(2) for own in filter(None, [_share(uu, wanted)])]
        slopes += [own.scaled(2) / cross for own in filter(None, [_share(vv, wanted)])]
    for slope in dict.fromkeys(slopes):
        a, b = Ratio(slope.bottom), Ratio(slope.top)
        gap = a * a * uu + (a * b * uv).scaled(2) + b * b * vv
        product.reader.meter.charge(100 + 30 * len(gap.top))
        yield product.square(Operand(u.form * a + v.form * b), gap)
    if product.right is None and u.form.rows != UNIT and len(uu.top) * len(vv.top) <= 30:
        yield Candidate(
            uu * vv - uv * uv, lambda: product.cauchy_schwarz(u, v), product.needs, scale=product.scale**2
        )


def _completed(product: Product, words: list[tuple[Operand, Ratio]], rest: Ratio) -> Iterator[Candidate]:
    """Complete the square in each word in turn, as an LDL factorisation does."""
    for position, (u, uu) in enumerate(words):
        wanted = rest.grouped(has_matrices)
        if not (own := _share(uu, wanted)) or len(own.top) > 6:
            continue
        whole = u.form
        for v, vv in words[position + 1 :]:
            uv = product(u.form, v.form)
            is_there = _share(vv, wanted) or uv.grouped(has_matrices).keys() <= wanted.keys()
            if is_there and (cross := _share(uv, wanted)):
                whole += v.form * (cross / own.scaled(2))
        if whole:
            rest -= own * product(whole, whole)
            yield product.square(Operand(whole if whole.rows == UNIT else primitive(whole)[1]))


def variances(reader: Reader, operands: list[Operand], weights: list[Weight]) -> Iterator[Candidate]:
    """For each weighted sum of matrices: that the variance of its terms is not negative."""
    vectors = [u.form for u in operands if u.form.cols == UNIT and max(map(len, u.form.words)) == 1][:3]
    for over in [letter for letter in reader.algebra.letters.values() if letter.op == "sum"]:
        body, *span = over.args
        if span[0] not in reader.signs.indices or len(summands := reader.form(body).summands()) != 1:
            continue
        ((word, weight),), total = summands, reader.algebra.letter(over)
        if not word or any(map(has_matrices, weight.atoms)) or reader.signs.direction(weight) <= 0:
            continue
        each = reader.algebra.word(word)
        for one, whole in _applied(each, total.reduced(), vectors):
            mass = reader.scalar(over.rebuilt(weight.as_term(), *span))
            spread = Operand(one * mass - whole)
            for middle in (None, *(w for w in weights if w.form.rows == one.rows)):
                product = Product(reader, [], middle, None)
                square = product.written(spread.term)
                yield stated(
                    reader,
                    over.rebuilt(square if weight == ONE else weight.as_term() * square, *span) >= 0,
                    *product.needs,
                )


def _applied(each: Form, total: Form, vectors: Iterable[Form]) -> Iterator[tuple[Form, Form]]:
    for one, whole in ((each, total), *([] if each.is_symmetric else [(each.T, total.T)])):
        if one.rows != UNIT:
            yield one, whole
        yield from ((one @ vector, whole @ vector) for vector in vectors if vector.rows == one.cols)
