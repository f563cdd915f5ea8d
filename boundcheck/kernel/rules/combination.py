"""A comparison of numbers as a sum of multiples of others. With no others, it is an identity."""

from collections.abc import Iterable
from dataclasses import dataclass

from boundcheck.algebra.polynomials import Polynomial, cleared, is_reciprocal, normal
from boundcheck.kernel.goal import Goal
from boundcheck.kernel.rule import Rule, require
from boundcheck.support.meter import Meter
from boundcheck.terms.logic import compares_numbers, gap_of
from boundcheck.terms.parts import ONE, is_scalar
from boundcheck.terms.rewriting import evaluated
from boundcheck.terms.term import Term


@dataclass(frozen=True)
class Combination(Rule, name="combination"):
    """The gap of the conclusion is the sum of each multiple times the gap of its comparison.

    A comparison is a subgoal unless it is a fact, and so is the sign of the multiple of an inequality. For a
    strict conclusion, the first comparison is strict and its multiple positive.
    """

    summands: tuple[tuple[Term, Term], ...] = ()  # (multiple, comparison)

    def subgoals(self, goal: Goal, meter: Meter) -> tuple[Goal, ...]:
        wanted = goal.conclusion
        require(compares_numbers(wanted, ("le", "lt", "eq")), "the conclusion does not compare numbers")
        usable = ("eq",) if wanted.op == "eq" else ("le", "lt", "eq")
        rest, signs = normal(gap_of(wanted)), list[Term]()
        for multiple, comparison in self.summands:
            require(is_scalar(multiple) and compares_numbers(comparison, usable), "it cannot be added")
            rest -= normal(multiple) * normal(gap_of(comparison))
            if comparison.op != "eq":
                signs.append(multiple > 0 if wanted.op == "lt" and not signs else multiple >= 0)
        if wanted.op == "lt":
            require(self.summands and self.summands[0][1].op == "lt", "nothing makes it strict")
        meter.charge(50 + 20 * len(rest.items()))
        require(_vanishes(rest, goal, self.terms()), "the two do not have the same normal form")
        multiples = [multiple for multiple, _ in self.summands]
        open_signs = [sign for sign in signs if not (sign.args[1].value or 0) > 0]
        others = [goal.showing(each) for _, each in self.summands if each not in goal.facts]
        return *goal.needing(open_signs, values=multiples), *others


def _vanishes(polynomial: Polynomial, goal: Goal, defined: Iterable[Term]) -> bool:
    """Whether it is 0 once multiplied by its denominators, none of which may be 0."""
    if polynomial.constant is not None:
        return polynomial.constant == 0
    top, denominators = cleared(polynomial)
    if top.constant != 0:
        return False
    parts = [*goal.evaluated(), *(part for term in defined for part in evaluated(term))]
    divisors = [part.args[1] for part in parts if part.op == "div"]
    divisors += [part.args[0] for part in parts if _is_negative_power(part)]
    divisors += [gap_of(fact) for fact in goal.facts if compares_numbers(fact, ("ne",))]
    nonzero = {atom.args[1] for each in divisors for atom in normal(ONE / each).atoms if is_reciprocal(atom)}
    return all(bottom in nonzero or goal.ranges(bottom).nonzero for bottom, _ in denominators)


def _is_negative_power(term: Term) -> bool:
    return term.op == "pow" and is_scalar(term) and (normal(term.args[1]).constant or 0) < 0
