"""Where a proof first breaks, what falls with it, and what survives."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from enum import StrEnum
from graphlib import TopologicalSorter
from typing import Any

from boundcheck.claims.claim import Verdict
from boundcheck.claims.result import Result


class Standing(StrEnum):
    """A step's part in a proof, which its own verdict does not decide."""

    SOUND = "sound"  # it stands, and nothing that it rests on fails
    ROOT_CAUSE = "root cause"  # it fails although its premises stand, or its reasoning is refuted
    INHERITS = "inherits"  # it fails, and so does a premise
    UNPLACED = "unplaced"  # it fails, and a premise is undecided or was not checked
    UNSUPPORTED = "unsupported"  # it stands although an earlier step of its proof breaks
    OPEN = "open"  # it is undecided


@dataclass(frozen=True)
class Diagnosis:
    """What is wrong among some steps. Each entry is an id, and premises come before what uses them."""

    root_causes: tuple[str, ...]
    broken_reasoning: tuple[str, ...]  # the refuted `<id>/inference`, `<id>/base` and `<id>/step`
    inherited: tuple[str, ...]
    unplaced: tuple[str, ...]
    stand_without_proof: tuple[str, ...]
    undecided: tuple[str, ...]
    repairs: tuple[str, ...]  # only those that stand


class ProofGraph:
    """The steps of one paper. A premise that has no result, as after `--only`, counts as unchecked."""

    def __init__(self, results: Sequence[Result]) -> None:
        self.results = {result.id: result for result in results}
        self._reasoning: dict[str, list[Result]] = {}
        self._repairs: dict[str, list[Result]] = {}
        self.steps: dict[str, Result] = {}
        for result in results:
            if result.claim.role != "statement" and subject(result) in self.results:
                self._reasoning.setdefault(subject(result), []).append(result)
            else:
                self.steps[result.id] = result
            if result.claim.repairs:
                self._repairs.setdefault(result.claim.repairs, []).append(result)
        self._users: dict[str, list[str]] = {name: [] for name in self.steps}
        for name in self.steps:
            for premise in self.premises(name):
                self._users[premise].append(name)
        self.order = self._in_order()
        self.standing: dict[str, Standing] = {}
        for name in self.order:
            self.standing[name] = self._standing(name)

    def premises(self, name: str) -> list[str]:
        return [premise for premise in self.steps[name].claim.premises if premise in self.steps]

    def users(self, name: str) -> list[str]:
        return self._users.get(name, [])

    def reasoning(self, name: str) -> list[Result]:
        """The results on whether a step follows, and on its induction."""
        return self._reasoning.get(name, [])

    def broken_reasoning(self, name: str) -> list[Result]:
        return [result for result in self.reasoning(name) if result.verdict == Verdict.REFUTED]

    def faults(self, name: str) -> list[Result]:
        """A step's own result if it fails, and any of its reasoning that is refuted."""
        return [self.steps[name]] * self.steps[name].verdict.fails + self.broken_reasoning(name)

    def repairs(self, name: str) -> list[Result]:
        return self._repairs.get(name, [])

    @property
    def theorems(self) -> list[str]:
        """The claims marked as theorems, or else those that nothing uses and that repair none here.

        An imported link is a main result only if it is marked.
        """
        marked = [name for name, result in self.steps.items() if result.claim.theorem]
        unused = [
            name for name, result in self.steps.items() if not self.users(name) and not result.claim.place
        ]
        return marked or [name for name in unused if self.steps[name].claim.repairs not in self.steps]

    def proof(self, name: str) -> list[str]:
        """A step and all that it rests on, premises first."""
        found, waiting = {name}, [name]
        while waiting:
            new = set(self.premises(waiting.pop())) - found
            found |= new
            waiting += new
        return sorted(found, key=self.order.__getitem__)

    def left_to_prove(self, name: str) -> list[str]:
        """The claims on which it rests in the end: were they proved, so would it be."""
        found, waiting = dict[str, bool](), list(self.results[name].rests_on)
        while waiting:
            if (other := waiting.pop(0)) not in found:
                further = self.results[other].rests_on if other in self.results else ()
                found[other] = not further
                waiting += further
        return [other for other, is_last in found.items() if is_last]

    def diagnosis(self, names: Iterable[str]) -> Diagnosis:
        steps = sorted(names, key=self.order.__getitem__)

        def that_are(standing: Standing) -> tuple[str, ...]:
            return tuple(name for name in steps if self.standing[name] == standing)

        standing = (name for name in steps if self.steps[name].verdict.stands)
        return Diagnosis(
            root_causes=that_are(Standing.ROOT_CAUSE),
            broken_reasoning=tuple(result.id for name in steps for result in self.broken_reasoning(name)),
            inherited=that_are(Standing.INHERITS),
            unplaced=that_are(Standing.UNPLACED),
            stand_without_proof=tuple(name for name in standing if self.standing[name] != Standing.SOUND),
            undecided=that_are(Standing.OPEN),
            repairs=tuple(
                repair.id for name in steps for repair in self.repairs(name) if repair.verdict.stands
            ),
        )

    def summary(self) -> dict[str, Any]:
        """The diagnosis of the whole paper and of each theorem, as a result file holds them."""
        theorems = [
            {"id": name, "verdict": str(self.steps[name].verdict), **asdict(self.diagnosis(self.proof(name)))}
            for name in self.theorems
        ]
        return {"findings": asdict(self.diagnosis(self.steps)), "theorems": theorems}

    def _in_order(self) -> dict[str, int]:
        """Each step's position: the paper's order, but for putting premises first."""
        latest = {name: (position, 0) for position, name in enumerate(self.steps)}
        for name in TopologicalSorter({name: self.premises(name) for name in self.steps}).static_order():
            after = ((latest[premise][0], latest[premise][1] + 1) for premise in self.premises(name))
            latest[name] = max([latest[name], *after])
        return {name: position for position, name in enumerate(sorted(latest, key=latest.__getitem__))}

    def _standing(self, name: str) -> Standing:
        result = self.steps[name]
        premises = [self.results.get(premise) for premise in result.claim.premises]
        premise_fails = any(premise and premise.verdict.fails for premise in premises)
        # Reasoning from `follows_from` assumes the premises, so its failure cannot be put down to them.
        if self.broken_reasoning(name) and (result.claim.follows_from or not premise_fails):
            return Standing.ROOT_CAUSE
        if result.verdict.fails:
            if premise_fails:
                return Standing.INHERITS
            all_stand = all(premise and premise.verdict.stands for premise in premises)
            return Standing.ROOT_CAUSE if all_stand else Standing.UNPLACED
        if not result.verdict.stands:
            return Standing.OPEN
        earlier = {self.standing[step] for step in self.proof(name)[:-1]}
        return Standing.SOUND if earlier <= {Standing.SOUND, Standing.OPEN} else Standing.UNSUPPORTED


def subject(result: Result) -> str:
    """The id of the claim that a result is about: its own, or that of the claim whose reasoning it tests."""
    return result.id if result.claim.role == "statement" else result.id.rpartition("/")[0]
