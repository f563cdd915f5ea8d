"""Checking many claims in worker processes, where one that hangs or crashes costs only its own verdict."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from numbers import Integral

from boundcheck.claims.claim import Claim, Verdict
from boundcheck.claims.privacy import without_paths
from boundcheck.claims.result import Finding, Result
from boundcheck.engine.check import check
from boundcheck.engine.verdict import InternalError
from boundcheck.support.errors import InputError
from boundcheck.support.parallel import Lost, Workers, spread

INTERNAL_ERROR = "INTERNAL ERROR"
_GRACE = 2.0  # seconds past the cap at which a worker is killed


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


def check_all(claims: Sequence[Claim], settings: Settings, workers: Workers) -> Iterator[tuple[int, Result]]:
    """Each claim's position and result, as they finish."""
    # The longest go first, so that the workers finish together.
    order = sorted(range(len(claims)), key=lambda position: -len(claims[position].readings))
    work = partial(_findings, settings)
    ordered = [claims[position] for position in order]
    for place, outcome in spread(work, ordered, workers, limit=settings.timeout + _GRACE):
        if isinstance(outcome, Lost):
            is_late, reason = outcome.cause == "time", f"the check was cut off: {outcome.reason}"
            remedy = "Raise --timeout, or bound the sizes." if is_late else "Bound the sizes and the numbers."
            outcome = _undecided(ordered[place], reason, remedy, capped=is_late)
        yield order[place], without_paths(Result(ordered[place], outcome))


def _findings(settings: Settings, claim: Claim) -> dict[str, Finding]:
    try:
        return dict(check(claim, **vars(settings)).findings)
    except (MemoryError, RecursionError):
        reason, remedy = "it is too large or too deeply nested to check", "Split it, or bound the sizes."
    except Exception as error:
        cause = str(error) if isinstance(error, InternalError) else f"{type(error).__name__}: {error}"
        reason = f"{INTERNAL_ERROR}: {cause}"
        remedy = "This is a fault in boundcheck; please report it with the claim."
    return _undecided(claim, reason, remedy)


def _undecided(claim: Claim, reason: str, remedy: str, *, capped: bool = False) -> dict[str, Finding]:
    return dict.fromkeys(claim.readings, Finding(Verdict.UNDECIDED, reason, remedy, capped=capped))
