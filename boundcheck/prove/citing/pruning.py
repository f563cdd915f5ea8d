"""Dropping the instances that a proof turned out not to need, so that it rests on no more than it must."""

from dataclasses import replace

from boundcheck.kernel.goal import Goal
from boundcheck.kernel.rule import Proof, require
from boundcheck.kernel.rules.claims import UseClaim, claims_used
from boundcheck.kernel.rules.definedness import prepared
from boundcheck.kernel.rules.generalise import Generalise
from boundcheck.kernel.rules.logic import Forget
from boundcheck.kernel.theorem import FAILURES, apply
from boundcheck.support.meter import Meter


class Pruner:
    def __init__(self, meter: Meter) -> None:
        self._meter = meter
        self._refitted: dict[tuple[Goal, Proof], Proof | None] = {}

    def pruned(self, proof: Proof, goal: Goal) -> Proof:
        """The later instances go first, since they may be all that needed an earlier one."""
        if not any(claims_used(proof)):
            return proof
        subgoals = apply(proof.rule, goal, self._meter)
        steps = tuple(map(self.pruned, proof.steps, subgoals))
        goes_on = isinstance(proof.rule, UseClaim) and steps and subgoals[-1].conclusion == goal.conclusion
        return (self._refit(steps[-1], goal) if goes_on else None) or Proof(proof.rule, steps)

    def leaner(self, rule: Generalise, rest: Proof, goal: Goal) -> tuple[Generalise, Proof]:
        """Without the facts that the proof of the general goal does not need, and the values in those."""
        for fact in reversed(rule.facts):
            fewer = replace(rule, facts=tuple(other for other in rule.facts if other != fact))
            general = fewer.general(goal)
            if fitted := self._refit(rest, prepared(general)):
                variables = fewer.variables(goal)
                values = tuple(each for each in fewer.values if variables[each[-1]] in general.symbols)
                rule, rest = replace(fewer, values=values), fitted
        return rule, rest

    def _refit(self, proof: Proof, goal: Goal) -> Proof | None:
        """The same proof for a goal that has fewer facts, if it still holds."""
        if (goal, proof) not in self._refitted:
            try:
                self._refitted[goal, proof] = self._replayed(proof, goal)
            except FAILURES:
                self._refitted[goal, proof] = None
        return self._refitted[goal, proof]

    def _replayed(self, proof: Proof, goal: Goal) -> Proof:
        rule = proof.rule
        if isinstance(rule, Forget | Generalise):
            rule = replace(rule, facts=tuple(fact for fact in rule.facts if fact in goal.facts))
        subgoals = apply(rule, goal, self._meter)
        require(len(subgoals) == len(proof.steps), "it has other subgoals")
        steps = []
        for step, subgoal in zip(proof.steps[::-1], subgoals[::-1], strict=True):
            if (fitted := self._refit(step, subgoal)) is None:
                raise LookupError
            steps.append(fitted)
        return Proof(rule, tuple(steps[::-1]))
