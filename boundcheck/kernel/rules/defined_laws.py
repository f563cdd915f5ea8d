"""A law that is defined in terms of others gives way to its definition."""

from dataclasses import dataclass

from boundcheck.kernel.goal import Goal, is_reserved
from boundcheck.kernel.rule import Rejected, Rule, require
from boundcheck.kernel.rules.conditioning import draws_named
from boundcheck.operations.laws import PROBABILITY_LAWS
from boundcheck.support.meter import Meter
from boundcheck.terms.means import average
from boundcheck.terms.parts import replaced
from boundcheck.terms.rewriting import fresh, substitute
from boundcheck.terms.term import MEANS, Term, is_random


@dataclass(frozen=True)
class UnfoldLaw(Rule, name="unfold-law"):
    """In one P or E of the conclusion, a draw is written out by the `definition` in its law's record.

    The mean is defined, so the law's conditions hold, and some values will do for the definition's choices.
    """

    mean: Term
    draw: str
    names: tuple[str, ...]  # for the definition's draws

    def subgoals(self, goal: Goal, meter: Meter) -> tuple[Goal, ...]:
        require(self.mean in goal.evaluated(), "the mean is not known to be defined")
        unfolded, facts = self.unfolded(goal)
        return (goal.showing(replaced(goal.conclusion, {self.mean: unfolded}), *facts, defined=True),)

    def unfolded(self, goal: Goal) -> tuple[Term, list[Term]]:
        """The mean, and what is assumed of the new variables in it."""
        require(self.mean.op in MEANS and not is_random(self.mean), "it is no P or E")
        (draw,) = draws_named((self.draw,), self.mean.bound)
        (law,) = draw.args
        if law.op not in PROBABILITY_LAWS or (definition := PROBABILITY_LAWS[law.op].definition) is None:
            raise Rejected("the law has no definition")
        table = dict(zip(definition.parameters, law.args, strict=True))
        taken = list(goal.symbols)
        for choice in definition.choices:
            table[choice] = fresh(substitute(choice, table), taken)
            taken.append(table[choice])
            require(all(each.op == "variable" for each in table[choice].free), "a domain mentions an index")
        names = [*self.names, *{part.name for part in self.mean.walk() if part.op == "random"}]
        require(len(set(names)) == len(names), "two independent draws would become one")
        for own, name in zip(definition.draws, self.names, strict=True):
            table[own] = Term("random", substitute(own, table).args, name)
            require(not is_reserved(table[own]), "the certificate uses a reserved name")
        body = substitute(self.mean.args[0], _written_out(draw, substitute(definition.value, table)))
        return average(self.mean.op, body), [substitute(fact, table) for fact in definition.assuming]


def _written_out(draw: Term, value: Term) -> dict[Term, Term]:
    """A vector that is given entry by entry is replaced so too."""
    match value:
        case Term("stack", (Term("listed", entries),)):
            return {draw: value} | {draw[position]: entry for position, entry in enumerate(entries)}
    return {draw: value}
