"""Which papers and claims a run checks, and at which values."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from boundcheck.claims.claim import Claim
from boundcheck.claims.paper import Paper
from boundcheck.claims.privacy import shown_path
from boundcheck.engine.narrowing import fixable, narrowed
from boundcheck.language.claims import located
from boundcheck.language.loading import load
from boundcheck.language.values import parse_values
from boundcheck.support.errors import InputError, suggestion


@dataclass(frozen=True)
class Source:
    """A paper, the command that names it, and the file that it came from."""

    paper: Paper
    command: Sequence[str] = ()
    path: Path | None = None

    @classmethod
    def audited(cls, name: str | Path) -> "Source":
        return cls(load(name), ["boundcheck", "audit", shown_path(str(name))], Path(name))


@dataclass(frozen=True)
class Job:
    """A paper, and which of its claims to check."""

    source: Source
    claims: Sequence[Claim]
    selected: Sequence[Claim]
    narrowing: Sequence[str] = ()  # the options that fixed some variables

    @property
    def id(self) -> str:
        return self.source.paper.id

    @property
    def is_partial(self) -> bool:
        return len(self.selected) < len(self.claims)


def select(sources: Sequence[Source], only: Sequence[str]) -> list[Job]:
    """An id may be written `paper:id`, and brings the checks of its reasoning with it."""
    names = [source.paper.id for source in sources]
    known: set[str] = set()
    jobs = []
    for name, source in zip(names, sources, strict=True):
        if names.count(name) > 1:
            raise InputError(f"two papers or files are both named '{name}'; check them apart, or rename one")
        claims, selected = source.paper.checks(), []
        if not claims:
            raise InputError(f"the paper '{name}' holds no claim")
        for claim in claims:
            own = {claim.id, claim.id if claim.role == "statement" else claim.id.rpartition("/")[0]}
            spellings = own | {f"{name}:{each}" for each in own}
            known |= spellings
            if not only or not spellings.isdisjoint(only):
                selected.append(claim)
        if selected:
            jobs.append(Job(source, claims, selected))
    for name in only:
        if name not in known:
            raise InputError(f"--only: no claim has the id '{name}'{suggestion(name, known)}")
    return jobs


def narrow(jobs: Sequence[Job], at: str) -> list[Job]:
    """Only the selected claims, each at those of the values for which it has a variable."""
    with located("--at"):
        values = parse_values(at)
    claims = [claim for job in jobs for claim in job.selected]
    known = {name for claim in claims for name in fixable(claim)}
    unknown = values.keys() - known
    if unknown and len(claims) > 1:
        raise InputError(f"--at: no claim has a variable '{min(unknown)}'{suggestion(min(unknown), known)}")

    def fixed(claim: Claim) -> Claim:
        names = fixable(claim) | unknown  # a lone claim has more to say about a name that it lacks
        return narrowed(claim, {name: value for name, value in values.items() if name in names})

    narrow_jobs = []
    for job in jobs:
        only = [f"--only={claim.id}" for claim in job.selected] if job.is_partial else []
        own = list(map(fixed, job.selected))
        narrow_jobs.append(Job(job.source, own, own, ["--at", at, *only]))
    return narrow_jobs
