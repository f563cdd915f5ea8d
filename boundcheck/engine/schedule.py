"""The order of checks: each claim once, after the lemmas that its proof may use.

A claim that stays unproved gets a second try if its inference, or its base and step, turn out to be proved.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from boundcheck.claims.claim import Claim, Verdict
from boundcheck.claims.reasoning import establishing
from boundcheck.claims.result import Finding, Result
from boundcheck.support.errors import InputError


@dataclass(frozen=True)
class Task:
    """A claim, with the results of those that it needs, by the ids that it knows them by."""

    claim: Claim
    others: Mapping[str, Result]
    is_second_try: bool = False


Run = Callable[[Sequence[Task]], Iterable[tuple[Task, Mapping[str, Finding]]]]


def in_order(
    claims: Sequence[Claim], run: Run, known: Mapping[Claim, Result], *, prove: bool
) -> Iterator[Result]:
    """The result of each claim, and of each that those turn out to need. `run` may take its tasks at once."""
    if not prove:
        yield from (
            Result(task.claim, findings) for task, findings in run([Task(each, {}) for each in claims])
        )
        return
    schedule = _Schedule(known)
    while True:
        finished, tasks = schedule.advance(claims)
        yield from finished
        if not tasks and not finished:
            return
        for task, findings in run(tasks):
            if result := schedule.record(task, findings):
                yield result


class _Schedule:
    def __init__(self, known: Mapping[Claim, Result]) -> None:
        self._results = dict(known)
        self._first_tries: dict[Claim, Result] = {}

    def advance(self, claims: Sequence[Claim]) -> tuple[list[Result], list[Task]]:
        """The results that are now final, and what can be checked next."""
        finished, tasks, seen, waiting = [], [], set(), list(claims)[::-1]
        while waiting:
            if (claim := waiting.pop()) in seen or claim in self._results:
                continue
            seen.add(claim)
            first = self._first_tries.get(claim)
            needed = _needs(claim) if first is None else self._second_needs(claim)
            if needed is None:
                finished.append(self._results.setdefault(claim, self._first_tries[claim]))
            elif missing := [other for other in needed.values() if other not in self._results]:
                waiting += missing
            else:
                tasks.append(
                    Task(claim, {name: self._results[other] for name, other in needed.items()}, bool(first))
                )
        return finished, tasks

    def _second_needs(self, claim: Claim) -> dict[str, Claim] | None:
        """The reasoning first, since without that the premises are of no use. None if there is no hope."""
        reasoning = {each.id: each for each in establishing(claim)}
        if any(each not in self._results for each in reasoning.values()):
            return reasoning
        findings = [self._results[each].finding for each in reasoning.values()]
        if not all(finding.verdict == Verdict.PROVED or finding.rests_on for finding in findings):
            return None
        premises = {name: claim.linked[name] for name in claim.follows_from}
        if any(
            each in self._results and not self._results[each].verdict.stands for each in premises.values()
        ):
            return None
        return _needs(claim) | premises | reasoning

    def record(self, task: Task, findings: Mapping[str, Finding]) -> Result | None:
        """The claim's result, unless it may yet be bettered."""
        claim = task.claim
        if task.is_second_try:
            first = self._first_tries[claim].findings
            findings = {name: _better(first[name], findings[name]) for name in first}
        result = Result(claim, findings)
        if (
            not task.is_second_try
            and result.verdict in (Verdict.TESTED, Verdict.UNDECIDED)
            and not result.finding.needs_context
            and establishing(claim)
        ):
            self._first_tries[claim] = result
            return None
        return self._results.setdefault(claim, result)


def _needs(claim: Claim) -> dict[str, Claim]:
    if unknown := [name for name in claim.cited if name not in claim.linked]:
        remedy = "give the claim itself, or put both in a Paper and check the one in its `claims`"
        raise InputError(f"claim '{claim.id}', by: no claim has the id '{unknown[0]}'; {remedy}")
    relied_on = {other.id: other for readings in claim.relies_on.values() for other, _ in readings}
    return relied_on | {name: claim.linked[name] for name in claim.cited}


def _better(first: Finding, second: Finding) -> Finding:
    """The first try had the longer search, so it stands unless the second has a proof or a witness."""
    if first.verdict.fails or first.needs_context:
        return first
    if second.verdict == Verdict.PROVED or second.verdict.fails or second.needs_context:
        return second
    if first.rests_on or not second.rests_on:
        return first
    return replace(
        first,
        rests_on=second.rests_on,
        conditional_proof=second.conditional_proof,
        lemmas=second.lemmas,
        open_goal=None,
    )
