"""Sentences for the rules on matrices."""

from boundcheck.algebra.ratios import signed_sum
from boundcheck.kernel.goal import Goal
from boundcheck.kernel.matrices.kinds import is_loewner
from boundcheck.kernel.matrices.normal_form import NormalForm
from boundcheck.kernel.matrices.spectra import Basis, spectra_of
from boundcheck.kernel.rules.matrices import AtAnyVector, ByNormalForm, MatrixCombination, Restate
from boundcheck.kernel.rules.spectral import Diagonalise, OverEigenvalues
from boundcheck.report.proofs.sentences import main_steps, sentence
from boundcheck.support.meter import Meter
from boundcheck.terms.logic import compares_numbers
from boundcheck.terms.parts import ONE, ZERO

_LONGEST = 200  # characters of a normal form that is worth showing
_SIGNS = {
    ("le", False): "not negative",
    ("lt", False): "positive",
    ("le", True): "positive semidefinite",
    ("lt", True): "positive definite",
}


@sentence.register
def _normal_form(rule: ByNormalForm, goal: Goal) -> str:
    conclusion = goal.conclusion
    if conclusion.op == "ne":
        return "Each factor is positive definite or otherwise known not to vanish."
    reader = NormalForm(goal.assuming(*rule.deferred), Meter())
    gap, (smaller, _) = reader.gap(conclusion), conclusion.args
    if conclusion.op == "eq" or reader.vanishes(gap):
        common = f"{reader.written(reader.form(smaller))}"
        shown = common if len(common) < _LONGEST else "the same"
        return f"Multiplied out and simplified, both sides are {shown}."
    sign = _SIGNS[conclusion.op, is_loewner(conclusion)]
    if smaller == ZERO or smaller.op == "zeros":
        return f"It is {sign} by its form, being built from squares and from what is known to be so."
    return f"The difference of the sides is {reader.written(gap)}, which is {sign} by its form."


@sentence.register
def _combination(rule: MatrixCombination, goal: Goal) -> str:
    parts = []
    for multiple, order in rule.summands:
        smaller, larger = order.args
        gap = larger if smaller == ZERO else larger - smaller
        parts.append(multiple if gap == ONE else gap if multiple == ONE else multiple * gap)
    total = signed_sum((False, part) for part in parts)
    return f"The difference of the sides is {total}, in which no factor is negative."


@main_steps.register
def _each_summand(rule: MatrixCombination, count: int) -> int:
    return min(count, len(rule.summands))


@sentence.register
def _restate(rule: Restate, goal: Goal) -> str:
    hypotheses = ", and the hypotheses too" if rule.restated else ""
    evident = f" By their form, {' and '.join(map(str, rule.evident))}." if rule.evident else ""
    return f"Multiply out and simplify the difference of the sides{hypotheses}.{evident}"


@sentence.register
def _any_vector(rule: AtAnyVector, goal: Goal) -> str:
    kind = "unit vector" if goal.conclusion.op == "lt" else "vector"
    return f"Compare the quadratic forms at any {kind} {rule.vector(goal)}."


@sentence.register
def _diagonalise(rule: Diagonalise, goal: Goal) -> str:
    (value,) = _values(goal, (rule.basis,))
    if rule.part is None and compares_numbers(goal.conclusion):
        return f"Take any {value}, which meets the same bounds as the matrix."
    if rule.part is None:
        return f"One basis makes both sides diagonal, so compare them at each {value}."
    if rule.part.op == "det":
        return f"The determinant is a product with a factor for each {value}."
    return f"{rule.part} is attained at some {value}."


@sentence.register
def _over_eigenvalues(rule: OverEigenvalues, goal: Goal) -> str:
    values = " and each ".join(_values(goal, rule.bases))
    weight = ", weighted by the squared inner product of their vectors" if rule.bases[1:] else ""
    return f"Each side is a sum with a term for each {values}{weight}. Compare the terms."


def _values(goal: Goal, bases: tuple[Basis, ...]) -> list[str]:
    described = []
    for spectrum in spectra_of(goal, bases):
        matrix, value = spectrum.basis.matrix, spectrum.value
        if spectrum.basis.side is not None:
            described.append(
                f"singular value {value} of {matrix} (padded with 0 to {spectrum.count} of them)"
            )
        elif value.op == "index":
            described.append(f"position {value} of the diagonal")
        else:
            described.append(f"eigenvalue {value} of {matrix}")
    return described
