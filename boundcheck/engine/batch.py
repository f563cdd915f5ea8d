"""Checking many claims in worker processes, where one that hangs or crashes costs only its own verdict."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from numbers import Integral

from boundcheck.claims.claim import Claim, Verdict
from boundcheck.claims.privacy import without_paths
from boundcheck.claims.result import Finding, Result
from boundcheck.engine.check import perform
from boundcheck.engine.schedule import Task, in_order
from boundcheck.engine.verdict import InternalError
from boundcheck.support.errors import InputError
from boundcheck.support.parallel import Lost, Workers, spread

INTERNAL_ERROR = "INTERNAL ERROR"
_GRACE = 2.0  # seconds past the cap at which a worker is killed
_REPLAY = 2.0  # more seconds for each lemma


@dataclass(frozen=True)
class Settings:
    seed: int
    timeout: float
    effort: float = 1
    search: bool = True
    prove: bool = True

    def __post_init__(self) -> None:
        if not isinstance(self.seed, Integral) or self.seed < 0:
            raise InputError(f"seed={self.seed!r} must be a whole number, 0 or more")
        for name, value in (("timeout", self.timeout), ("effort", self.effort)):
            if not 0 < value < math.inf:
                raise InputError(f"{name}={value!r} must be a positive number")

    def options(self) -> list[str]:
        """As they are typed."""
        words = f"--seed {self.seed} --effort {self.effort:.15g} --timeout {self.timeout:.15g}".split()
        if not self.search:
            words.append("--no-search")
        if not self.prove:
            words.append("--no-prove")
        return words


def check_all(
    claims: Sequence[Claim], settings: Settings, workers: Workers, known: Mapping[Claim, Result] | None = None
) -> Iterator[tuple[int, Result]]:
    """Each claim's position and result, as they finish. Lemmas that are not `known` go first."""
    positions = {claim: position for position, claim in enumerate(claims)}
    for result in in_order(claims, partial(_run, settings, workers), known or {}, prove=settings.prove):
        if result.claim in positions:
            yield positions[result.claim], without_paths(result)


def _run(
    settings: Settings, workers: Workers, tasks: Sequence[Task]
) -> Iterator[tuple[Task, dict[str, Finding]]]:
    # The longest go first, so that the workers finish together.
    tasks = sorted(tasks, key=lambda task: -len(task.claim.readings))
    # A worker may have to replay the proofs of a claim's lemmas, and of theirs.
    replays = (sum(1 + len(other.finding.lemmas) for other in task.others.values()) for task in tasks)
    limit = settings.timeout + _GRACE + _REPLAY * max(replays, default=0)
    for place, outcome in spread(partial(_findings, settings), map(_unlinked, tasks), workers, limit=limit):
        if isinstance(outcome, Lost):
            is_late, reason = outcome.cause == "time", f"the check was cut off: {outcome.reason}"
            remedy = "Raise --timeout, or bound the sizes." if is_late else "Bound the sizes and the numbers."
            outcome = _undecided(tasks[place].claim, reason, remedy, capped=is_late)
        yield tasks[place], outcome


def _unlinked(task: Task) -> Task:
    """Without the links to further claims, which a worker would only have to unpickle."""
    others = {
        name: Result(replace(each.claim, linked={}), each.findings) for name, each in task.others.items()
    }
    return replace(task, claim=replace(task.claim, linked={}), others=others)


def _findings(settings: Settings, task: Task) -> dict[str, Finding]:
    try:
        return dict(perform(task, **vars(settings)))
    except (MemoryError, RecursionError):
        reason, remedy = "it is too large or too deeply nested to check", "Split it, or bound the sizes."
    except Exception as error:
        cause = str(error) if isinstance(error, InternalError) else f"{type(error).__name__}: {error}"
        reason = f"{INTERNAL_ERROR}: {cause}"
        remedy = "This is a fault in boundcheck; please report it with the claim."
    return _undecided(task.claim, reason, remedy)


def _undecided(claim: Claim, reason: str, remedy: str, *, capped: bool = False) -> dict[str, Finding]:
    return dict.fromkeys(claim.readings, Finding(Verdict.UNDECIDED, reason, remedy, capped=capped))
