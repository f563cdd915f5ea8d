"""Weighted sums of independent signs, coins, uniforms and Gaussians, whose tails are at worst Gaussian.

Each such draw x has E exp(s(x - E x)) <= exp(v s²/2) for every s, where v is its variance, or for a coin a
fair one's (Hoeffding's lemma). So has the sum, whose v is the sum of theirs.
"""

from dataclasses import dataclass

from boundcheck.algebra.polynomials import simplified
from boundcheck.algebra.products import bare
from boundcheck.kernel.goal import Goal
from boundcheck.kernel.rule import Rejected, Rule, require
from boundcheck.moments.atoms import as_atom
from boundcheck.moments.averaging import Averaging
from boundcheck.moments.polynomials import Monomial, added, multiplied, scaled
from boundcheck.moments.randomness import HALF, NoExactForm
from boundcheck.moments.rendering import length, rendered
from boundcheck.moments.statistics import typical_term
from boundcheck.support.meter import Meter
from boundcheck.terms.build import build
from boundcheck.terms.parts import is_scalar
from boundcheck.terms.rewriting import substitute
from boundcheck.terms.sorts import REAL
from boundcheck.terms.term import Term, is_random, randoms

_LAWS = ("normal", "rademacher", "binomial_law", "uniform")


@dataclass(frozen=True)
class SubGaussian(Rule, name="sub-gaussian"):
    """The conclusion bounds a sub-Gaussian sum's tail, or the mean of its exponential or of a maximum."""

    def subgoals(self, goal: Goal, meter: Meter) -> tuple[Goal, ...]:
        require(goal.conclusion.op == "le" and not is_random(goal.conclusion), "it is no upper bound")
        mean, claimed = goal.conclusion.args
        bound = sub_gaussian_bound(mean)
        if bound is None or bound.value != claimed:
            raise Rejected("this is not the bound for a sub-Gaussian sum")
        return goal.needing(bound.needs)


@dataclass(frozen=True)
class Bound:
    value: Term
    needs: tuple[Term, ...] = ()


def sub_gaussian_bound(mean: Term) -> Bound | None:
    try:
        return _bound(mean)
    except NoExactForm:
        return None


def _bound(mean: Term) -> Bound:
    match mean:
        case Term("E", (Term("exp", (total,)), *_)):
            centre, variance = _parameters(total)
            return Bound(build("exp", centre + variance / 2))
        case Term("P", (Term("le", (low, high)), *_)) if is_random(low) != is_random(high):
            # Markov's inequality for exp(s x), at the best s.
            centre, variance = _parameters(high if is_random(high) else low)
            gap = low - centre if is_random(high) else centre - high
            return Bound(build("exp", -(gap**2) / (2 * variance)), (gap >= 0, variance > 0))
        case Term("E", (Term("maximum", (_, counter, start, stop)) as maximum, *_)):
            # By Jensen's inequality, exp(s E max) is at most the sum of the terms' E exp(s x).
            each, count = typical_term(maximum)[0], length(start, stop)
            if counter not in each.free:
                centre, variance = _parameters(each.args[0] if each.op == "abs" else each)
                if each.op == "abs":
                    centre, count = abs(centre), 2 * count
                return Bound(centre + build("sqrt", 2 * variance * build("log", count)))
    raise NoExactForm


def _parameters(total: Term) -> tuple[Term, Term]:
    """Its mean and its v. Raises `NoExactForm` unless it is such a sum."""
    averaging = Averaging()
    polynomial = averaging.expand(total)
    if not is_scalar(total) or not all(map(_is_linear, polynomial)):
        raise NoExactForm
    fair = {symbol: symbol.rebuilt(_fair(symbol.args[0])) for symbol in randoms(total)}
    widest = averaging.expand(substitute(total, fair))
    centred = added(widest, scaled(averaging.mean(widest), -1))
    mean, variance = averaging.mean(polynomial), averaging.mean(multiplied(centred, centred))
    if averaging.known_if:
        raise NoExactForm
    return simplified(rendered(mean, REAL)), simplified(rendered(variance, REAL))


def _is_linear(monomial: Monomial) -> bool:
    atoms = [as_atom(bare(factor)) for factor in monomial.factors if is_random(factor)]
    return len(atoms) <= 1 and all(atom is not None and atom.law.op in _LAWS for atom in atoms)


def _fair(law: Term) -> Term:
    match law:
        case Term("list", (each, start, stop)):
            return law.rebuilt(_fair(each), start, stop)
        case Term("binomial_law", (trials, _)):
            return law.rebuilt(trials, HALF)
    return law
