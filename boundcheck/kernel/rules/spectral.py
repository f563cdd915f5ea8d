"""Comparisons of functions of a matrix, as comparisons at one of its eigenvalues or singular values."""

from dataclasses import dataclass

from boundcheck.kernel.goal import Goal
from boundcheck.kernel.matrices.kinds import is_comparison
from boundcheck.kernel.matrices.spectra import Basis, Spectrum, spectra_of
from boundcheck.kernel.rule import Rejected, Rule, require
from boundcheck.support.meter import Meter
from boundcheck.terms.build import build
from boundcheck.terms.logic import compares_numbers, unequal
from boundcheck.terms.parts import ONE, ZERO, is_scalar, replaced
from boundcheck.terms.term import Term


@dataclass(frozen=True)
class Diagonalise(Rule, name="diagonalise"):
    """Show the conclusion at any value of a basis, given what the goal says of that value.

    `part` is an extreme that some value attains, or a determinant that is said not to be 0. Without one,
    both sides are diagonal in the basis, or else they are numbers and stay as they are.
    """

    basis: Basis
    part: Term | None = None

    def subgoals(self, goal: Goal, meter: Meter) -> tuple[Goal, ...]:
        require(is_comparison(goal.conclusion), "the conclusion is no comparison")
        require(self.part is None or self.part in goal.evaluated(), "the part may not be defined")
        (spectrum,) = spectra_of(goal, (self.basis,))
        if self.part is None and compares_numbers(goal.conclusion):
            return (goal.assuming(*spectrum.facts(goal)),)
        if (claim := self.claim(goal.conclusion, spectrum)) is None:
            raise Rejected("the basis does not make it diagonal")
        return (_about_values(goal, claim, [spectrum]),)

    def claim(self, conclusion: Term, spectrum: Spectrum) -> Term | None:
        left, right = conclusion.args
        match self.part:
            case None if conclusion.op != "ne" and self.basis.matrix != left - right:
                gap = (spectrum.oblong if conclusion.op == "eq" else spectrum.square)(left - right)
                return gap and conclusion.rebuilt(*gap.args)
            case Term("opnorm", (matrix,)) as part if entry := spectrum.oblong(matrix):
                return replaced(conclusion, {part: abs(entry)})
            case Term("eigmin" | "eigmax", (matrix,)) as part if entry := spectrum.square(matrix):
                return replaced(conclusion, {part: entry})
            case Term("det", (matrix,)) as part if conclusion.op == "ne" and {left, right} == {part, ZERO}:
                return (entry := spectrum.square(matrix)) and unequal(entry, ZERO)
        return None


@dataclass(frozen=True)
class OverEigenvalues(Rule, name="over-eigenvalues"):
    """Both sides are linear in some traces, ranks and log-determinants, so compare them term by term.

    With two bases, the term for a pair of vectors is weighted by their squared inner product. These weights
    add up to 1 along each row and column, so what is diagonal in one basis alone keeps its value.
    """

    bases: tuple[Basis, ...]
    parts: tuple[Term, ...]

    def subgoals(self, goal: Goal, meter: Meter) -> tuple[Goal, ...]:
        require(compares_numbers(goal.conclusion, ("le", "lt", "eq")), "it does not compare numbers")
        spectra = spectra_of(goal, self.bases)
        counts = {spectrum.count for spectrum in spectra}
        require(len(spectra) <= 2 and len(counts) == 1, "it needs one basis, or two of the same size")
        terms = {part: entry for part in self.parts if (entry := term_of(part, spectra)) is not None}
        require(len(terms) == len(self.parts), "a part is no sum over the basis")
        sides = (_share(side, terms, *counts) for side in goal.conclusion.args)
        return (_about_values(goal, goal.conclusion.rebuilt(*sides), spectra),)


def term_of(total: Term, spectra: list[Spectrum]) -> Term | None:
    """The term of a trace, a rank or a log-determinant, as a sum over the bases."""
    for spectrum in spectra:
        if entry := _at_home(total, spectrum):
            return entry
    match total, spectra:
        case Term("tr", (Term("mul", (left, right)),)), [first, second]:
            one, other = first.square(left), second.square(right)
            return one and other and one * other
        case _, [Spectrum(Basis(matrix, int(side)), value) as home]:
            # The sum over the other side differs only in how many of its values are 0.
            entry, at_zero = (_at_home(total, Spectrum(Basis(matrix, 1 - side), at)) for at in (value, ZERO))
            return entry and at_zero and entry + at_zero * (home.sizes[1 - side] / home.count - 1)
    return None


def _at_home(total: Term, spectrum: Spectrum) -> Term | None:
    match total:
        case Term("tr", (matrix,)):
            return spectrum.square(matrix)
        case Term("rank", (matrix,)) if entry := spectrum.oblong(matrix):
            return build("rank", entry)
        case Term("log", (Term("det", (matrix,)),)) if entry := spectrum.square(matrix):
            return Term("log", [entry])
    return None


def _share(side: Term, terms: dict[Term, Term], count: Term) -> Term:
    """A number whose sum over the bases is the side. What is no sum over them is divided evenly."""
    match side:
        case _ if side in terms:
            return terms[side]
        case _ if side in (ZERO, count):
            return ONE if side == count else ZERO
        case Term("add" | "sub" | "neg", parts):
            return side.rebuilt(*(_share(part, terms, count) for part in parts))
        case Term("mul", (factor, rest)) if is_scalar(factor):
            return factor * _share(rest, terms, count)
    return side / count


def _about_values(goal: Goal, claim: Term, spectra: list[Spectrum]) -> Goal:
    """The comparisons of matrices have said what they can, and are left out."""
    kept = (fact for fact in goal.facts if not is_comparison(fact) or compares_numbers(fact))
    return Goal(tuple(kept), claim).assuming(*(fact for spectrum in spectra for fact in spectrum.facts(goal)))
