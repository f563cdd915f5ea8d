"""One branch of an `if`, an `abs`, a `min` or a `max`."""

from dataclasses import dataclass

from boundcheck.kernel.goal import Goal
from boundcheck.kernel.rule import Rejected, Rule
from boundcheck.support.meter import Meter
from boundcheck.terms.logic import negation
from boundcheck.terms.parts import replaced
from boundcheck.terms.term import Term


@dataclass(frozen=True)
class Branch(Rule, name="branch"):
    """Put one of its two values for a part. The condition of that value is a subgoal, unless it is a fact."""

    part: Term
    is_first: bool

    def condition_and_value(self) -> tuple[Term, Term]:
        test, first, second = _as_conditional(self.part)
        return (test, first) if self.is_first else (negation(test), second)

    def subgoals(self, goal: Goal, meter: Meter) -> tuple[Goal, ...]:
        condition, value = self.condition_and_value()
        needs = () if condition in goal.facts else (goal.showing(condition),)
        return *needs, goal.showing(replaced(goal.conclusion, {self.part: value}))


def _as_conditional(part: Term) -> tuple[Term, Term, Term]:
    match part:
        case Term("if", (test, then, otherwise)):
            return test, then, otherwise
        case Term("abs", (operand,)):
            return operand >= 0, operand, -operand
        case Term("min" | "max", (first, *rest)):
            other = part.rebuilt(*rest) if len(rest) > 1 else part.args[-1]
            return first <= other if part.op == "min" else first >= other, first, other
    raise Rejected("it has no branches")
