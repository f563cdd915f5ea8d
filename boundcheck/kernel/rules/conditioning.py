"""Rules that hold some draws fixed. Draws are independent, so that leaves the law of the others as it is."""

from collections.abc import Iterable
from dataclasses import dataclass

from boundcheck.kernel.goal import Goal
from boundcheck.kernel.probability.outcomes import outcomes_of, surely
from boundcheck.kernel.rule import Rule, require
from boundcheck.support.meter import Meter
from boundcheck.terms.logic import both, implies, negation
from boundcheck.terms.means import average
from boundcheck.terms.parts import ONE, is_scalar
from boundcheck.terms.rewriting import substitute
from boundcheck.terms.term import MEANS, Term, is_random, randoms


@dataclass(frozen=True)
class Condition(Rule, name="condition"):
    """A comparison holds on average if it holds for every outcome of some draws. This is Fubini's theorem.

    A side that is not itself a P or an E counts as a constant.
    """

    given: tuple[str, ...]

    def subgoals(self, goal: Goal, meter: Meter) -> tuple[Goal, ...]:
        wanted = goal.conclusion
        require(wanted.op in ("le", "lt", "eq") and not is_random(wanted), "the conclusion is no comparison")
        means = [side for side in wanted.args if side.op in MEANS]
        given = draws_named(self.given, [draw for mean in means for draw in mean.bound])
        sides = (
            average(side.op, side.args[0], given=given) if side in means else side for side in wanted.args
        )
        return surely(goal, wanted.rebuilt(*sides))


@dataclass(frozen=True)
class Guarantee:
    """A bound on a probability, read as a good event and the most that its chance of failing can be."""

    chance: Term
    event: Term
    failure: Term


def guarantee(bound: Term) -> Guarantee | None:
    match bound:
        case Term("le", (Term("P", (event, *_)) as chance, most)):
            return Guarantee(chance, negation(event), most)
        case Term("le", (least, Term("P", (event, *_)) as chance)):
            is_complement = least.op == "sub" and least.args[0] == ONE
            return Guarantee(chance, event, least.args[1] if is_complement else 1 - least)
    return None


@dataclass(frozen=True)
class GoodEvents(Rule, name="good-events"):
    """The union bound: the conclusion's good event holds wherever those of some facts all do.

    Or, over `further` draws that those do not see, it fails there with a chance of at most the `remainder`.
    """

    facts: tuple[Term, ...]
    further: tuple[str, ...] = ()
    remainder: Term | None = None

    def subgoals(self, goal: Goal, meter: Meter) -> tuple[Goal, ...]:
        wanted, *known = self._guarantees(goal)
        failures, needs = [each.failure for each in known], tuple[Goal, ...]()
        if self.remainder is not None:
            require(is_scalar(self.remainder), "the remainder is no number")
            failures.append(self.remainder)
            needs = goal.needing([self.remainder >= 0], values=[self.remainder])
        total = goal.showing(sum(failures[1:], failures[0]) <= wanted.failure, defined=True)
        return *needs, total, self.on_good_events(goal)[0]

    def on_good_events(self, goal: Goal) -> tuple[Goal, dict[Term, Term]]:
        """What is left to show there, and the variable that stands for each fixed draw.

        The conclusion's event is defined almost surely, so one more good event says that it is.
        """
        wanted, *known = self._guarantees(goal)
        good = [each.event for each in known]
        if self.remainder is None:
            require(not self.further, "further draws need a remainder")
            left, is_defined = wanted.event, wanted.event | ~wanted.event
        else:
            further = draws_named(self.further, wanted.chance.bound)
            require(both(good).free.isdisjoint(further), "a good event sees the further draws")
            chance = Term("P", [wanted.event, *further])
            left, is_defined = chance >= 1 - self.remainder, chance >= 0
        outcomes, limits = outcomes_of(both([*good, left]), goal.symbols)
        left, *facts = (substitute(each, outcomes) for each in (left, *good, is_defined))
        return goal.showing(left, *limits, *facts, defined=True), outcomes

    def _guarantees(self, goal: Goal) -> list[Guarantee]:
        require(self.facts and set(self.facts) <= set(goal.facts), "it is no fact")
        bounds = (goal.conclusion, *self.facts)
        found = [each for each in map(guarantee, bounds) if each is not None]
        require(len(found) == len(bounds) and not is_random(both(bounds)), "it is no bound on a probability")
        return found


@dataclass(frozen=True)
class Dominance(Rule, name="dominance"):
    """P(a) <= P(b), where a number is drawn in each and the `larger` stochastically dominates the `smaller`.

    The two can be drawn from one uniform number, by their quantiles, so that they are always in that order.
    """

    smaller: str
    larger: str

    def subgoals(self, goal: Goal, meter: Meter) -> tuple[Goal, ...]:
        wanted = goal.conclusion
        is_fitting = wanted.op == "le" and all(side.op == "P" for side in wanted.args)
        require(is_fitting and not is_random(wanted), "the conclusion does not compare two probabilities")
        first, second = (side.args[0] for side in wanted.args)
        pair = small, large = draws_named((self.smaller, self.larger), randoms(first & second))
        require(all(map(is_scalar, pair)), "only a number dominates another")
        is_apart = all(len(event.free.intersection(pair)) == 1 for event in (first, second))
        require(is_apart, "each event must see just one of the two")
        level = goal.fresh_variable("t")
        dominates = average("P", large <= level) <= average("P", small <= level)
        return goal.showing(dominates), *surely(goal, implies([small <= large, first], second))


def draws_named(names: tuple[str, ...], draws: Iterable[Term]) -> list[Term]:
    """One draw for each name."""
    found = sorted({draw for draw in draws if draw.name in names}, key=lambda draw: names.index(draw.name))
    require(names and tuple(draw.name for draw in found) == names, "a name is not that of just one draw")
    return found
