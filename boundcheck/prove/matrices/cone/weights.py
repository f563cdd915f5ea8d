"""Matrices that are PSD for some plain reason, and so can stand in the middle of a square."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations

from boundcheck.algebra.ratios import ONE, ZERO, Ratio
from boundcheck.algebra.words import Form, shape
from boundcheck.kernel.matrices.kinds import has_matrices, is_loewner
from boundcheck.kernel.matrices.reader import Reader
from boundcheck.kernel.matrices.roots import primitive
from boundcheck.kernel.matrices.signs import POSITIVE
from boundcheck.prove.matrices.laws import keys_in_common
from boundcheck.terms.build import build
from boundcheck.terms.logic import compares_numbers, within
from boundcheck.terms.parts import at, is_scalar, parts_of
from boundcheck.terms.term import Term

_MAX_WEIGHTS = 30


@dataclass(frozen=True)
class Weight:
    term: Term
    form: Form
    needs: tuple[Term, ...] = ()  # what has to be shown first
    scale: Ratio = ONE  # the form is this multiple of the term


def weights(reader: Reader, matrices: list[Term]) -> list[Weight]:
    """The identities are left out."""
    found: dict[object, Weight] = {}

    def keep(weight: Weight) -> None:
        if set(weight.form.words) - {""} and len(found) < _MAX_WEIGHTS:
            scale, core = primitive(weight.form)
            # Denominators would slow down everything that the weight takes part in.
            bottom = Ratio(scale.bottom)
            factor = ONE if bottom == ONE else bottom.scaled(reader.signs.direction(bottom)) or ONE
            cleared = replace(weight, form=weight.form * factor, scale=weight.scale * factor)
            found.setdefault((core.key, (scale * factor).leading > 0), cleared)

    plain = (*_evident(reader, matrices), *_given(reader))
    for weight in (*plain, *_bounds(reader), *_traces(reader), *_rests(reader)):
        keep(weight)
    for _ in range(2):
        for one, other in combinations(list(found.values()), 2):
            if (product := _product(one, other)) is not None:
                keep(product)
    return list(found.values())


def _claimed(reader: Reader, term: Term) -> Weight:
    return Weight(term, reader.form(term), (build("ge", term, 0),))


def _evident(reader: Reader, matrices: list[Term]) -> Iterator[Weight]:
    for matrix in (each for each in matrices if shape(each).is_square):
        form = reader.form(matrix)
        if [len(word) for word in form.words] == [1] and reader.level(matrix):
            yield Weight(matrix, form)
        if is_projection(form):
            yield Weight(matrix, form)
            yield _claimed(reader, Term("I", [form.rows]) - matrix)
    for op, _, argument, _ in list(reader.functions):
        if op == "inv" and reader.level(term := argument.as_term()):
            yield Weight(term, argument.reduced())


def is_projection(form: Form) -> bool:
    return 0 < len(form.words) <= 3 and form.is_symmetric and (form @ form).equals(form)


def _given(reader: Reader) -> Iterator[Weight]:
    for fact in filter(is_loewner, reader.goal.facts):
        smaller, larger = fact.args
        term = larger if smaller.op == "zeros" else larger - smaller
        yield Weight(term, reader.form(term))


def _bounds(reader: Reader) -> Iterator[Weight]:
    """What a norm, an extreme eigenvalue or a trace that the goal mentions says of its matrix."""
    for part in reader.goal.evaluated():
        if part.op not in ("opnorm", "eigmin", "eigmax", "tr") or shape(part.args[0]).is_column:
            continue
        matrix = part.args[0]
        rows, cols = (Term("I", [size]) for size in (shape(matrix).rows, shape(matrix).cols))
        is_symmetric = reader.form(matrix).is_symmetric
        if part.op == "tr" and not (len(reader.form(matrix).words) == 1 and reader.level(matrix)):
            continue
        for bound in _limits(reader, part):
            if is_symmetric:
                yield _claimed(
                    reader, matrix - bound * rows if part.op == "eigmin" else bound * rows - matrix
                )
            if part.op == "opnorm":
                if is_symmetric and not reader.level(matrix):
                    yield _claimed(reader, bound * rows + matrix)
                yield _claimed(reader, bound**2 * cols - matrix.T * matrix)
                yield _claimed(reader, bound**2 * rows - matrix * matrix.T)


def _traces(reader: Reader) -> Iterator[Weight]:
    """A product that a rotation makes PSD is then at most its trace, which can bound a quadratic form."""
    algebra = reader.algebra
    atoms = [atom for atom in reader.gap(reader.goal.conclusion).scalar.atoms if atom in algebra.measures]
    traced = [algebra.measures[atom] for atom in atoms if atom.op == "tr"]
    if len(traced) == len(atoms):
        return
    for word in (word for word in traced if len(word) > 1):
        for turned in dict.fromkeys(algebra.turns(word)):
            matrix, letters = algebra.term(turned), [algebra.letters[letter] for letter in turned]
            if reader.level(matrix):
                yield _claimed(reader, _below_trace(matrix))
            elif len(letters) == 2 and all(map(reader.level, letters)):
                root = Term("sqrtm", letters[:1])
                inner = _claimed(reader, _below_trace(root * letters[1] * root))
                yield Weight(root * inner.term * root, reader.form(root * inner.term * root), inner.needs)


def _rests(reader: Reader) -> Iterator[Weight]:
    """A sum of PSD matrices, less a term that the claim singles out, and what a bound on the sum leaves."""
    for total in (part for part in reader.goal.evaluated() if part.op == "sum" and not is_scalar(part)):
        for key in keys_in_common(total, reader.goal.conclusion):
            if all(map(reader.signs.holds, within(key, *total.args[2:]))) and reader.level(at(total, key)):
                yield (rest := _claimed(reader, total - at(total, key)))
                for given in _given(reader):
                    if total in parts_of(given.term) and given.term.sort == total.sort:
                        yield Weight(given.term + rest.term, given.form + rest.form, rest.needs)


def _below_trace(matrix: Term) -> Term:
    return Term("tr", [matrix]) * Term("I", [shape(matrix).rows]) - matrix


def _limits(reader: Reader, part: Term) -> Iterator[Term]:
    """The measure itself, and the plain numbers that facts put beyond it."""
    yield part
    value = reader.scalar(part)
    for fact in reader.goal.facts:
        if compares_numbers(fact, ("le", "lt")) and len(value.atoms) == 1 and value == Ratio.of(*value.atoms):
            groups = reader.gap(fact).scalar.grouped(has_matrices)
            slope, sign = groups.get(value.atoms, ZERO), 1 if part.op == "eigmin" else -1
            if set(groups) == {(), value.atoms} and reader.signs.level(slope.scaled(sign)) == POSITIVE:
                yield (-groups[()] / slope).as_term()


def _product(one: Weight, other: Weight) -> Weight | None:
    if one.form.rows != other.form.rows or len(one.form.words) * len(other.form.words) not in range(2, 5):
        return None
    form = one.form @ other.form
    if max(map(len, form.words), default=0) > 2 or not form.is_symmetric:
        return None
    term = one.term * other.term
    return Weight(term, form, (*one.needs, *other.needs, build("ge", term, 0)), one.scale * other.scale)
