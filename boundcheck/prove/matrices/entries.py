"""Entries as products with unit vectors, and products with diagonal matrices as sums of entries."""

from collections.abc import Iterator
from itertools import pairwise

from boundcheck.algebra.products import rows
from boundcheck.algebra.words import shape
from boundcheck.kernel.goal import Goal
from boundcheck.kernel.lemma import lemma_named
from boundcheck.kernel.lemmas import matrices as lemmas
from boundcheck.kernel.lemmas.sums import IN_COORDINATES
from boundcheck.kernel.matrices.kinds import mentions
from boundcheck.kernel.matrices.normal_form import NormalForm
from boundcheck.kernel.rule import Rule
from boundcheck.kernel.rules.equality import Rewrite
from boundcheck.kernel.rules.lemma import UseLemma
from boundcheck.kernel.rules.logic import Forget
from boundcheck.kernel.rules.matrices import Restate
from boundcheck.prove.matrices.laws import instance_of
from boundcheck.prove.matrices.reading import about_numbers, as_read, concerns_matrices, reader_for
from boundcheck.prove.plans import Offer, Plan, in_turn, then
from boundcheck.support.meter import Meter
from boundcheck.terms.parts import is_scalar, parts_of, replaced
from boundcheck.terms.rewriting import evaluated
from boundcheck.terms.sorts import Matrix, sizes
from boundcheck.terms.term import Term

_AS_SUMS = (lemmas.DIAGONAL_FORM, lemmas.DIAGONAL_TRACE, *IN_COORDINATES, lemmas.TRACE, lemmas.FORM)
_MAX_PRODUCTS = 4


def unit_vectors(goal: Goal, meter: Meter) -> Iterator[Offer]:
    """An entry is a product with coordinate vectors, and any unit vectors may do in their place."""
    if not concerns_matrices(goal):
        return
    axes: dict[tuple[Term, Term], Term] = {}  # by size and position, the equation that defines the vector
    uses = []
    for part in evaluated(goal.conclusion):
        if part.op in ("item", "entry") and isinstance(part.args[0].sort, Matrix):
            matrix, *keys = part.args
            places = list(zip(sizes(matrix.sort), keys, strict=False))
            for place in places:
                taken = goal.assuming(*axes.values()).symbols
                axes.setdefault(place, lemmas.AXIS.at(place, avoiding=taken).conclusion)
            lemma = lemmas.ENTRY if part.op == "entry" else lemmas.COMPONENT
            if part.op == "item" and matrix.op == "diag":
                lemma, (matrix,) = lemmas.DIAGONAL_ENTRY, matrix.args
            vectors = (axes[place].args[0] for place in places)
            uses.append(UseLemma(lemma.name, (*(size for size, _ in places), *keys, matrix, *vectors)))
    if uses:
        named = (UseLemma(lemmas.AXIS.name, place) for place in axes)
        yield Offer(in_turn(*named, _rewriting(uses, in_facts=True), Forget(tuple(axes.values()))))


def _rewriting(uses: list[UseLemma], *, in_facts: bool = False) -> Plan:
    return then(Rewrite(tuple(_equations(uses).items()), in_facts), *uses, None)


def _equations(uses: list[UseLemma]) -> dict[Term, Term]:
    equations = (lemma_named(use.lemma).at(use.values).conclusion for use in uses)
    return {each.args[0]: each.args[1] for each in equations}


def diagonals(goal: Goal, meter: Meter) -> Iterator[Offer]:
    if not concerns_matrices(goal) or not mentions(goal.conclusion, "diag"):
        return
    first, tested = about_numbers(goal, meter)
    if not is_scalar(tested.conclusion.args[0]):
        return
    steps: list[Rule] = [*first]
    reader = reader_for(tested, meter)
    while len(steps) <= _MAX_PRODUCTS and (product := _product_of_diagonals(reader)):
        steps.append(product)
        reader = reader_for(product.subgoals(reader.goal, meter)[-1], meter)
    written = tested.conclusion.rebuilt(
        *(reader.written(reader.form(side)) for side in tested.conclusion.args)
    )
    measures = (part for part in parts_of(written) if part in reader.algebra.measures)
    uses = list(filter(None, map(_as_sum, measures)))
    if uses and not any(map(_is_diagonal_matrix, parts_of(replaced(written, _equations(uses))))):
        yield Offer(in_turn(*steps, as_read(Restate(written), reader), _rewriting(uses, in_facts=True)))


def _is_diagonal_matrix(term: Term) -> bool:
    return term.op == "diag" and shape(term).is_square


def quotients(goal: Goal, meter: Meter) -> Iterator[Offer]:
    """The pseudo-inverse of a diagonal matrix divides a vector entry by entry, where it can."""
    uses = []
    for part in evaluated(goal.conclusion):
        match part:
            case Term("item", (Term("mul", (Term("pinv", (Term("diag", (bottom,)),)), top)), key)):
                uses.append(UseLemma(lemmas.DIAGONAL_QUOTIENT.name, (rows(top), key, bottom, top)))
    if uses:
        yield Offer(_rewriting(uses), cost=0)


def _product_of_diagonals(reader: NormalForm) -> UseLemma | None:
    algebra = reader.algebra
    for atom in reader.flattened(reader.gap(reader.goal.conclusion).scalar).atoms:
        for left, right in pairwise(algebra.letters[letter] for letter in algebra.measures.get(atom, "")):
            if left.op == right.op == "diag" and left.sort == right.sort:
                return UseLemma(lemmas.DIAGONAL_PRODUCT.name, (rows(left), *left.args, *right.args))
    return None


def _as_sum(measure: Term) -> UseLemma | None:
    return next(
        filter(None, (instance_of(each, each.conclusion.args[0], measure) for each in _AS_SUMS)), None
    )
