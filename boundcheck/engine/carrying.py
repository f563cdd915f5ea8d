"""Stored results that a new report carries over. Each is verified first."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from boundcheck.claims.audit import Audit
from boundcheck.claims.claim import Verdict
from boundcheck.claims.privacy import without_paths
from boundcheck.claims.result import Finding, Result
from boundcheck.engine.verify.files import Entry, entries, verify_entry
from boundcheck.report.folder import StoredReport
from boundcheck.support.parallel import Lost, Workers, WorkLost, spread

_LEAST_SECONDS = 120  # for each claim, as `verify` allows; it may have had longer than this run gives


@dataclass(frozen=True)
class Earlier:
    """A stored result for a statement that has not changed, and the options that gave it."""

    result: Result
    entry: Entry
    options: Sequence[str]


def problems(
    claims: Sequence[Entry], workers: Workers, timeout: float
) -> Iterator[tuple[int, str | Lost | None]]:
    """Each stored claim's position, and why it cannot be trusted, as they finish."""
    for position, outcome in spread(verify_entry, claims, workers, limit=max(timeout, _LEAST_SECONDS)):
        if isinstance(outcome, Lost):
            yield position, outcome
        else:
            yield position, None if outcome.ok else outcome.problem


def confirmed_reports(
    reports: Sequence[StoredReport], workers: Workers, timeout: float
) -> tuple[list[Audit], list[Audit], list[str]]:
    """Other papers' reports: the sound ones, those from which a verdict had to be withdrawn, and why."""
    sound, corrected, notices = [], [], []
    for report in reports:
        results = list(report.audit.results)
        found = dict(problems(entries(report.document), workers, timeout))
        for position, result in enumerate(results):
            problem = found[position]
            if isinstance(problem, Lost):
                raise WorkLost(f"{report.path}: '{result.id}' could not be verified: {problem}")
            if problem is not None:
                results[position] = _withdrawn(result, problem)
                notices.append(f"{report.path}: '{result.id}' is now undecided, since it fails: {problem}")
        if any(problem is not None for problem in found.values()):
            corrected.append(replace(report.audit, results=results))
        else:
            sound.append(report.audit)
    return sound, corrected, notices


def _withdrawn(result: Result, problem: str) -> Result:
    reason = f"it was stored as {result.verdict}, but that fails verification: {problem}"
    finding = Finding(Verdict.UNDECIDED, reason, "Check this paper again.")
    return without_paths(Result(result.claim, dict.fromkeys(result.findings, finding)))
