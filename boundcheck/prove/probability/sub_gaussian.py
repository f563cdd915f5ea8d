"""Weighted sums of independent signs, coins, uniforms and Gaussians, whose tails are at worst Gaussian."""

from collections.abc import Iterator
from dataclasses import dataclass

from boundcheck.algebra.products import bare
from boundcheck.kernel.goal import Goal
from boundcheck.moments.atoms import as_atom
from boundcheck.moments.averaging import Averaging
from boundcheck.moments.polynomials import Polynomial, added, multiplied, scaled
from boundcheck.moments.randomness import HALF, NoExactForm, random_parts, standard
from boundcheck.moments.rendering import length, rendered
from boundcheck.moments.statistics import typical_term
from boundcheck.prove.method import Reduction, method
from boundcheck.prove.old_lemmas import Lemma
from boundcheck.prove.probability.chernoff import Bound, excess, sub_gaussian_bound
from boundcheck.prove.probability.lemmas import HOEFFDING, UNIFORM_MGF
from boundcheck.prove.probability.regions import Tail
from boundcheck.prove.probability.sides import averages, with_bound
from boundcheck.prove.probability.tails import by_tails
from boundcheck.support.meter import Meter
from boundcheck.terms.parts import is_scalar
from boundcheck.terms.rewriting import substitute
from boundcheck.terms.sorts import REAL
from boundcheck.terms.term import Term, is_random, randoms

_LEMMAS: dict[str, tuple[Lemma, ...]] = {
    "normal": (),
    "rademacher": (HOEFFDING,),
    "binomial_law": (HOEFFDING,),
    "uniform": (UNIFORM_MGF,),
}


@dataclass(frozen=True)
class _Sum:
    """E exp(s(x - mean)) <= exp(variance s²/2) for every s."""

    mean: Term
    variance: Term
    lemmas: tuple[Lemma, ...]

    def bounds(self, tail: Tail) -> list[Bound]:
        return [sub_gaussian_bound(excess(tail, self.mean), self.variance, *self.lemmas)]

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(lemma.name for lemma in self.lemmas)


@method("sub-gaussian", rank=17)
def sub_gaussian(goal: Goal, meter: Meter) -> Iterator[Reduction]:
    for chance in averages(goal, "P")[:1]:
        yield from _of_tails(goal, chance, meter)
    for mean in averages(goal, "E")[:1]:
        body = mean.args[0]
        if body.op == "exp" and (total := _as_sum(body.args[0])):
            bound = Term("exp", [total.mean + total.variance / 2])
            yield Reduction(
                "The exponent is sub-Gaussian.", (with_bound(goal, mean, bound),), total.names, {"of": "exp"}
            )
        yield from _of_maximum(goal, mean) if body.op == "maximum" else ()


def _of_tails(goal: Goal, chance: Term, meter: Meter) -> Iterator[Reduction]:
    event, symbol = chance.args[0], standard("normal", name="sum")
    for part in random_parts(event):
        if is_scalar(part) and part.op != "random" and part.free <= event.free:
            meter.charge(1_000)
            rest = substitute(event, {part: symbol})
            if randoms(rest) == [symbol] and (total := _as_sum(part)):
                yield from by_tails(goal, chance, rest, symbol, total.bounds)
                return


def _of_maximum(goal: Goal, mean: Term) -> Iterator[Reduction]:
    """By Jensen's inequality, exp(s E max) is at most the sum of the terms' E exp(s x)."""
    maximum = mean.args[0]
    try:
        each, _ = typical_term(maximum)
    except NoExactForm:
        return
    two_sided = each.op == "abs"
    total = _as_sum(each.args[0] if two_sided else each)
    if total and maximum.args[1] not in each.free:
        count = length(*maximum.args[2:])
        spread = Term("sqrt", [2 * total.variance * Term("log", [2 * count if two_sided else count])])
        bound = (abs(total.mean) if two_sided else total.mean) + spread
        note = "Bound the exponential of the maximum by the sum of exponentials, and use Jensen's inequality."
        yield Reduction(note, (with_bound(goal, mean, bound),), total.names, {"of": "maximum"})


def _as_sum(term: Term) -> _Sum | None:
    """Each law is sub-Gaussian with its own variance, or a coin with a fair one's, and variances add."""
    averaging = Averaging()
    fair = {symbol: Term("random", [_fair(symbol.args[0])], symbol.data) for symbol in randoms(term)}
    try:
        polynomial, widest = averaging.expand(term), averaging.expand(substitute(term, fair))
        laws = sorted(_linear_laws(polynomial))
        centred = added(widest, scaled(averaging.mean(widest), -1))
        mean, variance = averaging.mean(polynomial), averaging.mean(multiplied(centred, centred))
    except NoExactForm:
        return None
    cited = tuple(dict.fromkeys(lemma for law in laws for lemma in _LEMMAS[law]))
    return _Sum(rendered(mean, REAL), rendered(variance, REAL), cited)


def _fair(law: Term) -> Term:
    if law.op == "list":
        return law.rebuilt(_fair(law.args[0]), *law.args[1:])
    return law.rebuilt(law.args[0], HALF) if law.op == "binomial_law" else law


def _linear_laws(polynomial: Polynomial) -> set[str]:
    laws = set[str]()
    for monomial in polynomial:
        atoms = [as_atom(bare(factor)) for factor in monomial.factors if is_random(factor)]
        if len(atoms) > 1 or any(atom is None or atom.law.op not in _LEMMAS for atom in atoms):
            raise NoExactForm
        laws.update(atom.law.op for atom in atoms if atom)
    return laws
