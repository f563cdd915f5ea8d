"""Claims about functions of one matrix, as claims about one of its eigenvalues."""

from collections.abc import Iterator
from itertools import islice

from boundcheck.algebra.products import kind
from boundcheck.kernel.goal import Goal
from boundcheck.kernel.matrices.kinds import ORDERS, has_matrices, is_comparison
from boundcheck.kernel.matrices.signs import POSITIVE
from boundcheck.kernel.matrices.spectra import Spectrum, spectra_of
from boundcheck.kernel.rules.logic import Forget, Have
from boundcheck.kernel.rules.spectral import Diagonalise
from boundcheck.prove.matrices.bases import bases_in, bounded_bases, is_compound
from boundcheck.prove.matrices.identities import normal_form
from boundcheck.prove.matrices.reading import reader_for
from boundcheck.prove.matrices.sides import obstacles
from boundcheck.prove.plans import Offer, Plan, in_turn, then
from boundcheck.support.meter import Meter
from boundcheck.terms.logic import compares_numbers
from boundcheck.terms.parts import is_scalar, parts_of
from boundcheck.terms.term import Term

_MAX_TRIES = 3


def eigenvalues(goal: Goal, meter: Meter) -> Iterator[Offer]:
    if not is_comparison(goal.conclusion):
        return
    if not has_matrices(goal.conclusion):
        yield from _through_facts(goal)
        return
    for rule, spectrum, claim in islice(_diagonalisations(goal), _MAX_TRIES):
        yield Offer(in_turn(*signs_first(goal, [spectrum], [claim], meter), rule), cost=0)


def _diagonalisations(goal: Goal) -> Iterator[tuple[Diagonalise, Spectrum, Term]]:
    for basis in bases_in(goal, goal.conclusion):
        (spectrum,) = spectra_of(goal, (basis,))
        for part in _parts(goal, spectrum):
            rule = Diagonalise(basis, part)
            if (claim := rule.claim(goal.conclusion, spectrum)) is not None:
                yield rule, spectrum, claim


def _parts(goal: Goal, spectrum: Spectrum) -> list[Term | None]:
    conclusion = goal.conclusion
    if not is_scalar(conclusion.args[0]):
        return [None]
    if conclusion.op not in ORDERS:
        return [side for side in conclusion.args if side.op == "det"]
    extremes = obstacles(conclusion, "opnorm", "eigmin", "eigmax")
    return [
        part
        for part in extremes
        if part.args != (spectrum.basis.matrix,) or _is_bounded(goal, spectrum, part)
    ]


def _is_bounded(goal: Goal, spectrum: Spectrum, extreme: Term) -> bool:
    """Whether anything but its own extreme bounds the value, without which nothing is gained."""
    facts = [fact for fact in spectrum.facts(goal) if extreme not in fact.args]
    return any(fact != (spectrum.value >= 0) for fact in facts) or bool(_traced(goal.evaluated(), spectrum))


def _traced(parts: tuple[Term, ...], spectrum: Spectrum) -> list[Term]:
    return [part.args[0] for part in parts if part.op == "tr" and spectrum.square(*part.args)]


def signs_first(goal: Goal, spectra: list[Spectrum], claim: list[Term], meter: Meter) -> list[Plan]:
    """Steps that show matrices to be positive, where that bounds the values in the parts of a claim."""
    remaining = set(parts_of(*claim, *filter(compares_numbers, goal.facts)))
    parts = tuple(part for part in goal.evaluated() if part in remaining)
    matrices = [spectrum.basis.matrix for spectrum in spectra if is_compound(spectrum.basis)]
    traced = [matrix for spectrum in spectra for matrix in _traced(parts, spectrum) if kind(matrix) is None]
    if not matrices and not traced:
        return []
    reader = reader_for(goal, meter)
    signs = [each > 0 for each in matrices if reader.level(each) == POSITIVE]
    signs += [each >= 0 for each in matrices if 0 < reader.level(each) < POSITIVE]
    signs += [each >= 0 for each in traced if reader.level(each)]
    return [then(Have(sign), normal_form, None) for sign in dict.fromkeys(signs) if sign not in goal.facts]


def _through_facts(goal: Goal) -> Iterator[Offer]:
    """A claim about numbers, such as mu <= L, may follow from mu*I <= H <= L*I."""
    spectra = spectra_of(goal, tuple(bounded_bases(goal)))
    symbols = [frozenset[Term]().union(*(fact.free for fact in each.facts(goal))) for each in spectra]
    wanted = goal.conclusion.free.union(*(each for each in symbols if each & goal.conclusion.free))
    if steps := [
        Diagonalise(each.basis) for each, free in zip(spectra, symbols, strict=True) if free & wanted
    ]:
        spent = tuple(fact for fact in goal.facts if is_comparison(fact) and not compares_numbers(fact))
        yield Offer(in_turn(*steps, Forget(spent)))
