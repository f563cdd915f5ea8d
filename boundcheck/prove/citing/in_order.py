"""Following the citations as a written proof would: each once, in the order listed, at the values given.

A citation `for k in range(...)` waits for a statement about every index of that range. If that statement
reaches one index further, the citation is the step of an induction.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import product

from boundcheck.kernel.goal import Goal
from boundcheck.kernel.matrices.kinds import has_matrices, is_loewner, mentions
from boundcheck.kernel.rule import Proof, Rejected, Rule, require
from boundcheck.kernel.rules.claims import UseClaim
from boundcheck.kernel.rules.definedness import Defined
from boundcheck.kernel.rules.equality import Rewrite
from boundcheck.kernel.rules.evaluation import Intervals
from boundcheck.kernel.rules.induction import InductionOverRange
from boundcheck.kernel.rules.logic import Alternative, Forget, Instances, TakeApart
from boundcheck.kernel.rules.matrices import AtAnyVector
from boundcheck.kernel.theorem import apply
from boundcheck.prove.citing.adding import sum_of_facts
from boundcheck.prove.citing.instances import Hint, as_given, at_index
from boundcheck.prove.citing.tactic import Solver
from boundcheck.prove.plans import definedness_of
from boundcheck.support.meter import Meter
from boundcheck.terms.logic import within
from boundcheck.terms.parts import at, is_scalar, parts_of, with_tidy_indices
from boundcheck.terms.rewriting import conjuncts
from boundcheck.terms.sizes import tidy
from boundcheck.terms.sorts import INTEGER, REAL, TRUTH, Matrix
from boundcheck.terms.term import Term

_WORK = 1_500_000
Hints = Sequence[Hint]
Next = Callable[[Goal], Proof]


class InOrder:
    """Its methods raise `Rejected` at the first step that cannot be made."""

    def __init__(self, solve: Solver, meter: Meter) -> None:
        self._solve, self._meter = solve, meter
        self._used: set[Hint] = set()  # of those with ranges
        self._solved: dict[Goal, Proof | None] = {}

    def follow(self, goal: Goal, hints: Hints, waiting: Hints = ()) -> Proof:
        if not goal.defined:
            return self._by(definedness_of(goal), goal, lambda rest: self.follow(rest, hints, waiting))
        if not hints:
            return Proof(Intervals()) if goal.ranges.holds(goal.conclusion) else self._finish(goal, waiting)
        first, *later = hints
        if first.ranges:
            return self.follow(goal, later, [*waiting, first])
        if (rule := as_given(first, goal, self._meter)) is None:
            return self._open(goal, hints, waiting)
        if instances := _at_namesakes(goal):
            return self._by(instances, goal, lambda rest: self.follow(rest, hints, waiting))
        return self._cite(rule, goal, waiting, lambda rest: self.follow(rest, later, waiting))

    def _cite(self, rule: UseClaim, goal: Goal, waiting: Hints, go_on: Next) -> Proof:
        sides = list(apply(rule, goal, self._meter))
        rest = [sides.pop()] if sides and sides[-1].conclusion == goal.conclusion else []
        return Proof(rule, (*(self._hypothesis(side, waiting) for side in sides), *map(go_on, rest)))

    def _hypothesis(self, goal: Goal, waiting: Hints) -> Proof:
        """No induction is meant here, so only the citations for the very same range serve."""
        is_general = goal.conclusion.op == "all"
        fitting = [hint for hint in waiting if is_general and _has_range(hint, *goal.conclusion.args[2:])]
        return self._side(goal, fitting)

    def _side(self, goal: Goal, waiting: Hints = ()) -> Proof:
        """Intervals are slow to take in facts about sums, and a mere condition has no use for them."""
        idle = tuple(fact for fact in goal.facts if _adds_numbers(fact))
        if not idle or waiting or goal.conclusion in goal.facts or _adds_numbers(goal.conclusion):
            return self.follow(goal, (), waiting)
        if any(part.op == "le" and has_matrices(part) for part in parts_of(goal.conclusion)):
            return self.follow(goal, ())
        return self._by(Forget(idle), goal, lambda rest: self.follow(rest, ()))

    def _by(self, rule: Rule, goal: Goal, go_on: Next) -> Proof:
        if not goal.defined and not isinstance(rule, Defined):
            return self._by(definedness_of(goal), goal, lambda same: self._by(rule, same, go_on))
        *sides, rest = apply(rule, goal, self._meter)
        return Proof(rule, (*(self._side(side) for side in sides), go_on(rest)))

    def _open(self, goal: Goal, hints: Hints, waiting: Hints) -> Proof:
        """Take the conclusion apart, which may name what the next citation speaks of."""
        conclusion = goal.conclusion
        if conclusion.op == "all":
            return self._for_every_index(goal, hints, waiting)
        if conclusion.op in ("and", "forall"):
            rule: Rule = TakeApart()
        else:
            require(is_loewner(conclusion), "a citation leaves a variable open")
            rule = AtAnyVector()
        return Proof(
            rule, tuple(self.follow(each, hints, waiting) for each in apply(rule, goal, self._meter))
        )

    def _for_every_index(self, goal: Goal, hints: Hints, waiting: Hints) -> Proof:
        _, counter, start, stop = goal.conclusion.args
        key = goal.fresh_index(counter.name)
        steps = [hint for hint in waiting if _has_range(hint, start, stop - 1)]
        here = steps or [hint for hint in waiting if _has_range(hint, start, stop)]
        self._used.update(here)
        others = [hint for hint in waiting if hint not in here]

        def at_key(one: Goal) -> Proof:
            known = _in_range(one, ((fact, key) for fact in one.facts if fact.op == "all"))
            cited = [*(at_index(hint, key) for hint in here), *hints]
            if known and not one.ranges.holds(one.conclusion):
                return self._by(Instances(known), one, lambda rest: self.follow(rest, cited, others))
            return self.follow(one, cited, others)

        return self._by(InductionOverRange() if steps else TakeApart(), goal, at_key)

    def _finish(self, goal: Goal, waiting: Hints) -> Proof:
        if goal.conclusion.op in ("and", "all", "forall"):
            return self._open(goal, (), waiting)
        if goal.conclusion.op == "or" and has_matrices(goal.conclusion.args[0]):  # an implication
            return self._by(Alternative(goal.conclusion.args[-1]), goal, lambda rest: self.follow(rest, ()))
        require(self._used.issuperset(waiting), "a citation has found no statement about its range")
        return self._prepared(goal, (_at_namesakes, _unfolded, _unfolded, _focused))

    def _prepared(self, goal: Goal, stages: Sequence[Callable[[Goal], Rule | None]]) -> Proof:
        if not goal.defined:
            return self._by(definedness_of(goal), goal, lambda rest: self._prepared(rest, stages))
        if goal.ranges.holds(goal.conclusion):
            return Proof(Intervals())
        for position, stage in enumerate(stages, 1):
            if rule := stage(goal):
                return self._by(rule, goal, partial(self._prepared, stages=stages[position:]))
        if goal not in self._solved:
            self._solved[goal] = self._solve(goal, _WORK, [sum_of_facts])
        if (proof := self._solved[goal]) is None:
            raise Rejected("a step is missing")
        return proof


def _at_namesakes(goal: Goal) -> Rule | None:
    """A fact about every t is meant for the goal's own t."""
    integers = [symbol for symbol in goal.symbols if symbol.op == "variable" and symbol.sort == INTEGER]
    pairs = product((fact for fact in goal.facts if fact.op == "all"), integers)
    known = _in_range(goal, ((fact, key) for fact, key in pairs if fact.args[1].name.rstrip("'") == key.name))
    return Instances(known) if known and not _is_about_integers(goal.conclusion) else None


def _unfolded(goal: Goal) -> Rule | None:
    """An equation says what its left side is, if that is a matrix, a sum or a variable."""
    parts = set(parts_of(goal.conclusion))
    sides = (fact.args for fact in goal.facts if fact.op == "eq" and fact.args[0] in parts)
    pairs = tuple((old, new) for old, new in sides if _is_unfolded(old) and old not in parts_of(new))
    return Rewrite(pairs) if pairs else None


def _focused(goal: Goal) -> Rule | None:
    """Facts about every matrix are there for the citations, and would only slow the search down."""
    if _is_about_integers(goal.conclusion):
        idle = [fact for fact in goal.facts if fact.op == "all" or not _is_about_integers(fact)]
    else:
        idle = [fact for fact in goal.facts if mentions(fact, "forall") or _is_spent(fact)]
    return Forget(tuple(idle)) if idle else None


def _is_spent(fact: Term) -> bool:
    return fact.op == "eq" and _is_unfolded(fact.args[0])


def _is_unfolded(side: Term) -> bool:
    return isinstance(side.sort, Matrix) or side.op == "sum" or (side.op, side.sort) == ("variable", REAL)


def _adds_numbers(statement: Term) -> bool:
    return any(part.op == "sum" and is_scalar(part) for part in parts_of(statement))


def _is_about_integers(statement: Term) -> bool:
    return all(part.sort in (INTEGER, TRUTH) for part in parts_of(statement))


def _in_range(goal: Goal, pairs: Iterable[tuple[Term, Term]]) -> tuple[tuple[Term, Term], ...]:
    """Those of these instances that can be taken, and say something new."""
    return tuple(
        (fact, key)
        for fact, key in pairs
        if all(map(goal.ranges.holds, within(key, *fact.args[2:])))
        and not set(conjuncts(with_tidy_indices(at(fact, key)))) <= set(goal.facts)
    )


def _has_range(hint: Hint, start: Term, stop: Term) -> bool:
    _, first, last = hint.ranges[0]
    return (tidy(first), tidy(last)) == (tidy(start), tidy(stop))
