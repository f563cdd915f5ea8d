"""The use of a lemma, through the very statement that the tests attack."""

from dataclasses import dataclass

from boundcheck.kernel.goal import Goal
from boundcheck.kernel.lemma import lemma_named
from boundcheck.kernel.rule import Rule
from boundcheck.support.meter import Meter
from boundcheck.terms.term import Term


@dataclass(frozen=True)
class UseLemma(Rule, name="lemma"):
    """Show that the values are defined and meet the lemma's hypotheses, and then use its conclusion."""

    lemma: str
    values: tuple[Term, ...]

    def subgoals(self, goal: Goal, meter: Meter) -> tuple[Goal, ...]:
        instance = lemma_named(self.lemma).at(self.values, avoiding=goal.symbols)
        needs = goal.needing(instance.hypotheses, values=self.values)
        found, wanted = instance.conclusion, goal.conclusion
        if found == wanted or (
            found.op in ("le", "lt") and (found.op, found.args) == (wanted.op, wanted.args)
        ):
            return needs
        return *needs, goal.assuming(instance.conclusion)
