"""The subgoals at which a failed search came closest to a proof."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Protocol

from boundcheck.kernel.goal import Goal
from boundcheck.kernel.rules.definedness import Defined, Opening
from boundcheck.kernel.rules.induction import Induction, InductionOverRange
from boundcheck.kernel.rules.logic import TakeApart
from boundcheck.prove.plans import Offer, Open, Outline, Sketch, open_goals
from boundcheck.support.meter import Meter
from boundcheck.terms.parts import parts_of

_WORK = 800_000
_MAX_DEPTH = 8
_MAX_COST = 1
_MOST_GOALS = 40
_PARTS_PER_GUESS = 10


class Memory(Protocol):
    """What a search has learnt."""

    def tried(self, wanted: Open) -> list[tuple[Offer, Outline]]:
        """The offers for a goal whose subgoals have all been screened, and none found false."""

    def closes(self, wanted: Open) -> bool:
        """Whether it is proved. One that the search never reached gets a short try."""


@dataclass(frozen=True)
class Leftover:
    goal: Goal
    suffices: bool = True  # all else in its attempt is proved
    is_part: bool = False  # one of several cases that make up the claim
    cost: int = 0  # of the guesses that led to it


@dataclass(frozen=True)
class Attempt:
    memory: Memory
    opening: Sketch
    meter: Meter  # the search's own

    def leftovers(self, deadline: float) -> list[Leftover]:
        """The most useful first. Each is a part of the claim, or has a shorter conclusion."""
        if not (essential := list(open_goals(self.opening))):
            return []
        claim, self.meter.deadline = essential[-1].goal, deadline
        with self.meter.at_most(_WORK):
            found = list(_below(self.memory, self.opening, Leftover(claim), set(), 0))

        def rank(each: Leftover) -> tuple[bool, int]:
            new = set(parts_of(*each.goal.facts)).difference(claim.parts)
            return not each.suffices, len(new) + _size(each.goal) + _PARTS_PER_GUESS * each.cost

        smaller = (each for each in found if each.is_part or (each.cost and _size(each.goal) < _size(claim)))
        return sorted(smaller, key=rank)


def _size(goal: Goal) -> int:
    """A goal is no smaller for being about one index rather than all."""
    body = goal.conclusion
    while body.op in ("all", "forall"):
        body = body.args[0]
    return len(parts_of(body))


def _below(
    memory: Memory, outline: Outline, above: Leftover, seen: set[Open], depth: int
) -> Iterator[Leftover]:
    pending = [wanted for wanted in open_goals(outline) if not memory.closes(wanted)]
    if not pending or pending[0] in seen or len(seen) >= _MOST_GOALS:
        return
    seen.add(wanted := pending[0])
    is_part = above.is_part or _divides(outline, wanted)
    here = Leftover(wanted.goal, above.suffices and len(pending) == 1, is_part, above.cost)
    if wanted.tactic is None and wanted.goal.defined:
        yield here
    if depth == _MAX_DEPTH:
        return
    for offer, inner in memory.tried(wanted):
        # Induction on the end of a range leaves the same statement about another range.
        restates = isinstance(offer.plan, Induction) and wanted.goal.conclusion.op == "all"
        if here.cost + offer.cost <= _MAX_COST and not restates:
            through = Leftover(here.goal, here.suffices, here.is_part, here.cost + offer.cost)
            yield from _below(memory, inner, through, seen, depth + 1)


def _divides(outline: Outline, wanted: Open) -> bool:
    """Whether the goal is one case of an induction, one link of a chain, or a condition for being defined."""
    if not isinstance(outline, Sketch):
        return False
    place = next(n for n, step in enumerate(outline.steps) if wanted in open_goals(step))
    if isinstance(outline.rule, Induction | InductionOverRange | TakeApart) and len(outline.steps) > 1:
        return True
    is_condition = isinstance(outline.rule, Opening | Defined) and place < len(outline.steps) - 1
    return is_condition or _divides(outline.steps[place], wanted)
