"""What is true of probabilities and expectations whatever the laws."""

from dataclasses import dataclass

from boundcheck.kernel.goal import Goal, is_reserved
from boundcheck.kernel.probability.outcomes import surely
from boundcheck.kernel.rule import Rejected, Rule, require
from boundcheck.moments.events import without_extremes
from boundcheck.moments.randomness import NoExactForm
from boundcheck.moments.rendering import length
from boundcheck.moments.statistics import typical_term
from boundcheck.support.meter import Meter
from boundcheck.terms.build import joined
from boundcheck.terms.logic import implies, negation
from boundcheck.terms.means import average
from boundcheck.terms.parts import ONE, ZERO, is_scalar, replaced
from boundcheck.terms.rewriting import substitute
from boundcheck.terms.term import MEANS, Term, is_random, randoms

# New names for random variables. Each mean has draws of its own, so any two means may be compared at the same
# outcome of one law, and they are wherever their variables have the same name.
Coupling = tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class Pointwise(Rule, name="pointwise"):
    """What holds at every outcome holds on average. With an indicator, this is Markov's inequality."""

    coupling: Coupling = ()

    def subgoals(self, goal: Goal, meter: Meter) -> tuple[Goal, ...]:
        wanted = _not_random(goal.conclusion)
        require(wanted.op in ("le", "lt", "eq"), "the conclusion is no comparison")
        sure = wanted.rebuilt(*(_unaveraged(side, self.coupling) for side in wanted.args))
        require(sure != wanted, "neither side is linear in a P or an E")
        return surely(goal, sure)


def _unaveraged(term: Term, coupling: Coupling) -> Term:
    """A random term whose mean this is. A part that is not linear in its means counts as a constant."""
    if term.op in MEANS:
        body = _coupled(term, coupling)
        return body if term.op == "E" else Term("if", [body, ONE, ZERO])
    if term.op in ("add", "sub", "neg", "tr", "transpose"):
        return term.rebuilt(*(_unaveraged(arg, coupling) for arg in term.args))
    if term.op not in ("mul", "inner", "div", "sum"):
        return term
    first, *rest = term.args
    if (inside := _unaveraged(first, coupling)) != first or term.op in ("div", "sum"):
        return term.rebuilt(inside, *rest)
    return term.rebuilt(first, _unaveraged(rest[0], coupling))


def _coupled(mean: Term, coupling: Coupling) -> Term:
    """The body, with its random variables renamed."""
    names = dict(coupling)
    renamed = {old: Term("random", old.args, names.get(old.name, old.name)) for old in mean.bound}
    require(len(set(renamed.values())) == len(renamed), "two independent draws would become one")
    require(not any(map(is_reserved, renamed.values())), "the certificate uses a reserved name")
    return substitute(mean.args[0], renamed)


@dataclass(frozen=True)
class UnionBound(Rule, name="union-bound"):
    """A probability is at most a sum of others, if at every outcome its event implies one of theirs."""

    coupling: Coupling = ()

    def subgoals(self, goal: Goal, meter: Meter) -> tuple[Goal, ...]:
        require(_not_random(goal.conclusion).op == "le", "the conclusion is no upper bound")
        chance, total = goal.conclusion.args
        require(chance.op == "P", "what is bounded is no probability")
        event, union = _coupled(chance, self.coupling), joined("or", self._events(total))
        if union in (event, without_extremes(event)):
            return ()
        return surely(goal, implies([event], union))

    def _events(self, total: Term) -> list[Term]:
        match total:
            case Term("P"):
                return [_coupled(total, self.coupling)]
            case Term("add", (left, right)):
                return self._events(left) + self._events(right)
            case Term("sum", (each, *span)):
                return [Term("any", [joined("or", self._events(each)), *span])]
        raise Rejected("the bound is no sum of probabilities")


@dataclass(frozen=True)
class Complement(Rule, name="complement"):
    """Each of these probabilities is 1 less that of the opposite event."""

    chances: tuple[Term, ...]

    def subgoals(self, goal: Goal, meter: Meter) -> tuple[Goal, ...]:
        require(all(chance.op == "P" for chance in self.chances), "only a probability has a complement")
        opposites = {each: 1 - each.rebuilt(negation(each.args[0]), *each.bound) for each in self.chances}
        return (goal.showing(replaced(goal.conclusion, opposites), defined=True),)


@dataclass(frozen=True)
class IdenticalTerms(Rule, name="identical-terms"):
    """The conclusion equates a sum of means, whose bodies have one law, with a multiple of one such mean."""

    def subgoals(self, goal: Goal, meter: Meter) -> tuple[Goal, ...]:
        require(_not_random(goal.conclusion).op == "eq", "the conclusion is no equation")
        total, multiple = goal.conclusion.args
        require(multiple == as_multiple(total), "the right side is not that multiple")
        return ()


def as_multiple(total: Term) -> Term | None:
    match total:
        case Term("sum", (Term("P" | "E" as op, (body, *_)), counter, start, stop)):
            try:
                typical, _ = typical_term(Term("any" if op == "P" else "sum", [body, counter, start, stop]))
            except NoExactForm:
                return None
            if counter not in typical.free and all(counter not in draw.free for draw in randoms(body)):
                return length(start, stop) * average(op, typical)
    return None


@dataclass(frozen=True)
class Jensen(Rule, name="jensen"):
    """The conclusion is f(E(x)) <= E(f(x)) for a convex f, or the reverse for a concave one."""

    def subgoals(self, goal: Goal, meter: Meter) -> tuple[Goal, ...]:
        wanted = _not_random(goal.conclusion)
        require(any(wanted == jensen_for(side) for side in wanted.args), "this is not Jensen's inequality")
        return ()


def jensen_for(mean: Term) -> Term | None:
    """Jensen's inequality for the outermost function in an expectation, if that is convex or concave."""
    if mean.op != "E" or not is_scalar(mean) or not mean.args[0].args:
        return None
    body = mean.args[0]
    inner, *rest = body.args
    is_even_power = body.op == "pow" and rest[0].value in range(2, 100, 2)
    is_convex = is_even_power or body.op in ("exp", "abs", "norm", "opnorm")
    if not is_convex and body.op not in ("sqrt", "log"):
        return None
    at_mean = body.rebuilt(average("E", inner), *rest)
    return at_mean <= mean if is_convex else mean <= at_mean


def _not_random(conclusion: Term) -> Term:
    require(not is_random(conclusion), "a draw is held fixed")
    return conclusion
