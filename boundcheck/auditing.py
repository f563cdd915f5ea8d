"""Papers to audits: choose the claims, reuse what an output folder can vouch for, and check the rest."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

from boundcheck.claims.audit import Audit
from boundcheck.claims.claim import Claim, Verdict
from boundcheck.claims.paper import Paper
from boundcheck.claims.result import Result
from boundcheck.errors import InputError, suggestion
from boundcheck.memory import Memory, Stored, recalled
from boundcheck.parallel import Lost, Workers, spread
from boundcheck.running import Settings, check_all
from boundcheck.verification import verify_stored

_LIBRARIES = ("boundcheck", "sympy", "numpy", "scipy", "python-flint", "mpmath", "z3-solver")


@dataclass(frozen=True)
class Job:
    """A paper, which of its claims to check, and the command that checks it again."""

    paper: Paper
    command: Sequence[str]
    claims: Sequence[Claim]
    selected: Sequence[Claim]


def select(papers: Sequence[tuple[Paper, Sequence[str]]], only: Sequence[str]) -> list[Job]:
    """An id may be written `paper:id`, and brings the checks of its reasoning with it."""
    names = [paper.id for paper, _ in papers]
    for name in (name for name in names if names.count(name) > 1):
        raise InputError(f"two papers or files are both named '{name}'; check them apart, or rename one")
    known: set[str] = set()
    jobs = []
    for paper, command in papers:
        claims, selected = paper.checks(), []
        for claim in claims:
            own = {claim.id, claim.id if claim.role == "statement" else claim.id.rpartition("/")[0]}
            spellings = own | {f"{paper.id}:{name}" for name in own}
            known |= spellings
            selected += [claim] if not only or not spellings.isdisjoint(only) else []
        jobs.append(Job(paper, command, claims, selected))
    for name in (name for name in only if name not in known):
        raise InputError(f"--only: no claim has the id '{name}'{suggestion(name, known)}")
    return jobs


class Run:
    def __init__(self, jobs: Sequence[Job], settings: Settings, folder: Path | None) -> None:
        self._jobs, self._settings = jobs, settings
        self._versions = {name: version(name) for name in _LIBRARIES}
        self._memory = folder and Memory(folder, settings, repr(self._versions))
        self._reported = {
            job.paper.id: self._memory.reported(job.paper.id) if self._memory else {} for job in jobs
        }
        self._results: dict[Claim, Result] = {}

    def results(self, workers: Workers, *, fresh: bool) -> Iterator[Result]:
        """Each selected claim's result as it comes."""
        if not fresh:
            yield from self._recall(workers)
        pending = [claim for job in self._jobs for claim in job.selected if claim not in self._results]
        for position, result in check_all(pending, self._settings, workers):
            self._results[pending[position]] = result
            if self._memory:
                self._memory.save(result)
            yield result

    def _recall(self, workers: Workers) -> Iterator[Result]:
        candidates: list[tuple[Result, Stored]] = []
        for paper, claim in [(job.paper.id, claim) for job in self._jobs for claim in job.selected]:
            checkpoint = self._memory and self._memory.checkpoint(claim)
            stored = checkpoint or self._reported[paper].get(claim.id)
            result = recalled(claim, stored)
            # A report's `tested` has no evidence to check, so that search is run again.
            if (
                stored
                and result
                and (checkpoint or all(f.violation or f.proof for f in result.findings.values()))
            ):
                candidates += [(result, stored)] if result.verdict != Verdict.UNDECIDED else []
        stored_results = [stored for _, stored in candidates]
        for position, outcome in spread(verify_stored, stored_results, workers, limit=self._settings.timeout):
            if not isinstance(outcome, Lost) and outcome.ok:
                result = candidates[position][0]
                self._results[result.claim] = result
                yield result

    def audits(self) -> list[Audit]:
        """The results of this run."""
        return self._assemble(lambda job, claim: self._results.get(claim))

    def report(self) -> list[Audit]:
        """Those, and the last report's results for unchanged claims that were not selected."""
        return self._assemble(
            lambda job, claim: (
                self._results.get(claim) or recalled(claim, self._reported[job.paper.id].get(claim.id))
            )
        )

    def _assemble(self, result_for: Callable[[Job, Claim], Result | None]) -> list[Audit]:
        audits = []
        for job in self._jobs:
            paper, results = job.paper, [result for claim in job.claims if (result := result_for(job, claim))]
            about = {key: getattr(paper, key) for key in ("title", "text", "notes", "figures")}
            if results:
                audits.append(
                    Audit(
                        paper.id,
                        results,
                        command=job.command,
                        seed=self._settings.seed,
                        versions=self._versions,
                        **about,
                    )
                )
        return audits

    def finish(self) -> None:
        """Once the report is written, its checkpoints have no further use."""
        if self._memory:
            self._memory.forget(
                self._results, everything=all(len(j.selected) == len(j.claims) for j in self._jobs)
            )
