"""Papers to audits: choose the claims, reuse the evidence in an output folder, and check the rest."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from importlib.metadata import version
from pathlib import Path

from boundcheck.claims.audit import Audit
from boundcheck.claims.claim import Claim, Verdict
from boundcheck.claims.paper import Paper
from boundcheck.claims.privacy import shown_path
from boundcheck.claims.result import Result
from boundcheck.engine.batch import Settings, check_all
from boundcheck.engine.cache import Memory, fingerprint, recalled
from boundcheck.engine.carrying import Earlier, confirmed_reports, problems
from boundcheck.engine.narrowing import fixable, narrowed
from boundcheck.engine.verify.files import entries
from boundcheck.language.claims import located
from boundcheck.language.loading import load
from boundcheck.language.values import parse_values
from boundcheck.report.files import require_formats
from boundcheck.report.folder import ReportFolder, StoredReport
from boundcheck.report.plots.figures import Figures, require_figures
from boundcheck.support.errors import InputError, suggestion
from boundcheck.support.parallel import Workers
from boundcheck.support.writing import CHECKPOINTS, Outputs

_LIBRARIES = ("boundcheck", "sympy", "numpy", "scipy", "python-flint", "mpmath", "z3-solver")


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


def _set_apart(job: Job, folder: ReportFolder) -> Job:
    """Results at fixed values never replace a report on the whole claims."""
    report = folder.stored(job.id, must_keep=True) if job.narrowing else None
    if report is None or "--at" in report.audit.command:
        return job
    paper = job.source.paper
    renamed = replace(paper, id=f"{paper.id}-at", title=f"{paper.title or paper.id}, at fixed values")
    return replace(job, source=replace(job.source, paper=renamed))


def _difference(source: Source, report: StoredReport) -> str:
    """Why a report under a paper's id is not of an earlier draft of that file, if that can be told."""
    claims, earlier = source.paper.checks(), [result.claim for result in report.audit.results]
    now, before = (set(map(fingerprint, each)) for each in (claims, earlier))
    if before <= now or not (source.path and source.path.is_file()):
        return ""
    if (named := report.audit.command[2:3]) and named != source.command[2:3]:
        with suppress(OSError):  # the file has moved
            if not source.path.samefile(named[0]):
                return f"it was made from {named[0]}"
    # A report holds no absolute path, so often only the claims are left to go by.
    ids_in_common = {claim.id for claim in claims} & {claim.id for claim in earlier}
    is_alike = now & before or (ids_in_common and source.paper.title == report.audit.title)
    may_be_rewritten = source.path.stat().st_mtime >= report.path.stat().st_mtime
    return "" if is_alike or may_be_rewritten else "it has none of these statements"


class Run:
    """Making one refuses whatever would stop its report. Exhaust `results`, and then `write`."""

    def __init__(
        self,
        jobs: Sequence[Job],
        settings: Settings,
        out: Path | None,
        figures: Figures,
        *,
        formats: Sequence[str] = (),
        force: bool = False,
    ) -> None:
        require_formats(formats)
        for job in jobs:
            require_figures(job.source.paper.figures, figures)
        self.notices: list[str] = []  # what became of stored results that could not be kept
        self._jobs, self._settings, self._out, self._latex = jobs, settings, out, "latex" in formats
        self._figures = figures
        self._versions = {name: version(name) for name in _LIBRARIES}
        self._outputs = Outputs(force=force, inputs=[job.source.path for job in jobs if job.source.path])
        self._results: dict[Claim, Result] = {}
        self._earlier: dict[Claim, Earlier] = {}  # all that the last report has for unchanged statements
        self._options: dict[Claim, Sequence[str]] = {}  # for each result that is taken from there
        self._memory: Memory | None = None
        if out:
            self._outputs.folder(out, [])
            self._memory = Memory(out / CHECKPOINTS, repr((settings, self._versions)))
            self._open(ReportFolder(out, self._outputs, latex=self._latex))

    def _open(self, folder: ReportFolder) -> None:
        self._jobs = [_set_apart(job, folder) for job in self._jobs]
        papers = [job.id for job in self._jobs]
        folder.reserve(papers)
        folder.others(papers)
        self._read_reports(folder)
        self._outputs.subfolder(folder.path / CHECKPOINTS)

    def _read_reports(self, folder: ReportFolder) -> None:
        self.notices, self._earlier = [], {}
        for job in self._jobs:
            report = folder.stored(job.id, must_keep=job.is_partial)
            if report is None:
                continue
            if not self._outputs.force and (difference := _difference(job.source, report)):
                raise InputError(
                    f"{report.path}: is the report of another paper named '{job.id}', since {difference};"
                    " rename one of them, write elsewhere, or replace it with --force"
                )
            self._remember(job, report)

    def _remember(self, job: Job, report: StoredReport) -> None:
        by_id = {entry[0]["id"]: entry for entry in entries(report.document)}
        for claim in job.claims:
            if claim.id not in by_id:
                continue
            if result := recalled(claim, by_id[claim.id][0]):
                self._earlier[claim] = Earlier(result, by_id[claim.id], report.audit.options(claim.id))
            elif claim not in job.selected:
                self.notices.append(f"{claim.id}: has changed, so its old result is left out of the report")
        gone = sorted(by_id.keys() - {claim.id for claim in job.source.paper.checks()})
        if gone:
            self.notices.append(f"{report.path}: left out, as no longer in the paper: {', '.join(gone)}")

    def results(self, workers: Workers, *, fresh: bool) -> Iterator[Result]:
        """Each selected claim's result as it comes."""
        if not fresh:
            yield from self._recall(workers)
        yield from self._check([(job, claim) for job in self._jobs for claim in job.selected], workers)

    def _check(self, claims: Sequence[tuple[Job, Claim]], workers: Workers) -> Iterator[Result]:
        pending = [(job, claim) for job, claim in claims if claim not in self._results]
        for position, result in check_all([claim for _, claim in pending], self._settings, workers):
            job, claim = pending[position]
            self._results[claim] = result
            if self._memory:
                self._memory.save(job.id, result)
            yield result

    def _recall(self, workers: Workers) -> Iterator[Result]:
        found = (self._reusable(job, claim) for job in self._jobs for claim in job.selected)
        candidates = [each for each in found if each and each.result.verdict != Verdict.UNDECIDED]
        stored = [each.entry for each in candidates]
        for position, problem in problems(stored, workers, self._settings.timeout):
            if problem is None:
                yield self._keep(candidates[position])

    def _reusable(self, job: Job, claim: Claim) -> Earlier | None:
        if claim.hangs_on_others:  # they may have changed while it has not
            return None
        checkpoint = self._memory and self._memory.checkpoint(job.id, claim)
        if checkpoint and (result := recalled(claim, checkpoint)):
            return Earlier(result, (checkpoint, {}), self._settings.options())
        earlier = self._earlier.get(claim)
        # A report's `tested` has no evidence to check, so that search is run again.
        if earlier and all(f.violation or f.proof for f in earlier.result.findings.values()):
            return earlier
        return None

    def _keep(self, earlier: Earlier) -> Result:
        self._results[earlier.result.claim] = earlier.result
        self._options[earlier.result.claim] = earlier.options
        return earlier.result

    def audits(self) -> list[Audit]:
        """The results for the selected claims."""
        return [self._audit(job, job.selected) for job in self._jobs]

    def _audit(self, job: Job, claims: Sequence[Claim]) -> Audit:
        paper, options = job.source.paper, self._settings.options()
        checked = [claim for claim in claims if claim in self._results]
        return Audit(
            paper.id,
            [self._results[claim] for claim in checked],
            paper.title,
            paper.text,
            paper.notes,
            command=[*job.source.command, *options, *job.narrowing] if job.source.command else (),
            seed=int(self._settings.seed),
            versions=self._versions,
            figures=paper.figures,
            earlier={c.id: self._options[c] for c in checked if self._options.get(c, options) != options},
        )

    def write(self, workers: Workers) -> list[Path]:
        """The report: these results, and all else that the folder holds, once it has been verified."""
        if not (self._out and self._memory):
            return []
        # A second look, since another run may have finished in the meantime.
        folder = ReportFolder(self._out, self._outputs, latex=self._latex)
        self._read_reports(folder)
        self._carry_over(workers)
        others = folder.others([job.id for job in self._jobs])
        sound, corrected, notices = confirmed_reports(others, workers, self._settings.timeout)
        self.notices += notices
        changed = [*(self._audit(job, job.claims) for job in self._jobs), *corrected]
        written = folder.write(changed, sound, self._figures)
        for section in folder.edited_sections(changed):
            self.notices.append(f"{section}: was edited, so it is left as it is and may be out of date")
        for job in self._jobs:
            self._memory.forget(job.id, job.selected if job.is_partial else None)
        return written

    def _carry_over(self, workers: Workers) -> None:
        """Keep the last report's other results. One whose evidence fails is checked again."""
        rest = [
            (job, claim)
            for job in self._jobs
            for claim in job.claims
            if claim in self._earlier and claim not in self._results
        ]
        kept = [claim for _, claim in rest if not claim.hangs_on_others]
        stored = [self._earlier[claim].entry for claim in kept]
        for position, problem in sorted(dict(problems(stored, workers, self._settings.timeout)).items()):
            claim = kept[position]
            if problem is None:
                self._keep(self._earlier[claim])
            else:
                self.notices.append(
                    f"{claim.id}: was checked again, since its stored result fails: {problem}"
                )
        for _ in self._check(rest, workers):
            pass
