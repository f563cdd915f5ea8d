"""The first factor of a product of matrices or of operators."""

from dataclasses import dataclass

from boundcheck.kernel.goal import Goal
from boundcheck.kernel.rule import Rule, require
from boundcheck.support.meter import Meter
from boundcheck.terms.parts import at, replaced, with_tidy_indices
from boundcheck.terms.rewriting import expand
from boundcheck.terms.sorts import INTEGER
from boundcheck.terms.spelling import meaning
from boundcheck.terms.term import Term


@dataclass(frozen=True)
class FirstFactor(Rule, name="first-factor"):
    """Put in the place of a product that is not empty its first factor times the product of the others."""

    product: Term
    others: Term  # over the rest of the range, or with the index one further on

    def subgoals(self, goal: Goal, meter: Meter) -> tuple[Goal, ...]:
        require(self.product.op == "prod", "it is no product")
        _, _, start, stop = self.product.args
        require(start.sort == stop.sort == INTEGER, "the ends must be integers")
        require(meaning(self.others) in map(meaning, tails(self.product, goal)), "those are other factors")
        whole = with_tidy_indices(at(self.product, start)) * self.others
        rest = goal.showing(expand(replaced(goal.conclusion, {self.product: whole})))
        return *goal.needing([start < stop], values=[self.product]), rest


def tails(product: Term, goal: Goal) -> tuple[Term, Term]:
    """The two ways to write a product without its first factor."""
    _, counter, start, stop = product.args
    key = goal.fresh_index(counter.name)
    return (
        product.rebuilt(at(product, key), key, start + 1, stop),
        product.rebuilt(at(product, key + 1), key, start, stop - 1),
    )
