"""An audit's run: reuse the evidence in an output folder, check the rest, and write the report."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path

from boundcheck.claims.audit import Audit
from boundcheck.claims.claim import Claim, Verdict
from boundcheck.claims.result import Finding, Result
from boundcheck.engine.batch import Settings, check_all
from boundcheck.engine.cache import Checkpoints, fingerprint, is_current, recalled
from boundcheck.engine.carrying import Earlier, confirmed_reports, problems
from boundcheck.engine.selecting import Job, Source
from boundcheck.engine.verify.files import entries
from boundcheck.report.files import require_formats
from boundcheck.report.folder import ReportFolder, StoredReport
from boundcheck.report.plots.figures import Figures, require_figures
from boundcheck.support.errors import InputError
from boundcheck.support.parallel import Workers
from boundcheck.support.writing import CHECKPOINTS, Outputs

_LIBRARIES = ("boundcheck", "sympy", "numpy", "scipy", "python-flint", "mpmath", "z3-solver")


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


def _can_be_replayed(finding: Finding) -> bool:
    return finding.violation is not None or (finding.proof is not None and not finding.proof.unchecked)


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
        self._checkpoints: Checkpoints | None = None
        if out:
            self._outputs.folder(out, [])
            self._checkpoints = Checkpoints(out / CHECKPOINTS, repr((settings, self._versions)))
            folder = ReportFolder(out, self._outputs, latex=self._latex)
            self._jobs = [_set_apart(job, folder) for job in jobs]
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
        for position, result in check_all(
            [claim for _, claim in pending], self._settings, workers, self._results
        ):
            job, claim = pending[position]
            self._results[claim] = result
            if self._checkpoints:
                self._checkpoints.save(job.id, result)
            yield result

    def _recall(self, workers: Workers) -> Iterator[Result]:
        found = (self._reusable(job, claim) for job in self._jobs for claim in job.selected)
        candidates = [each for each in found if each and each.result.verdict != Verdict.UNDECIDED]
        stored = [each.entry for each in candidates]
        for position, problem in problems(stored, workers, self._settings.timeout):
            if problem is None:
                yield self._keep(candidates[position])

    def _reusable(self, job: Job, claim: Claim) -> Earlier | None:
        checkpoint = self._checkpoints and self._checkpoints.load(job.id, claim)
        if checkpoint and (result := recalled(claim, checkpoint)) and is_current(result):
            return Earlier(result, (checkpoint, {}), self._settings.options())
        earlier = self._earlier.get(claim)
        # A report's `tested` has no evidence to check, so that search is run again.
        if (
            earlier
            and is_current(earlier.result)
            and all(map(_can_be_replayed, earlier.result.findings.values()))
        ):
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
            meanings=paper.meanings,
            earlier={c.id: self._options[c] for c in checked if self._options.get(c, options) != options},
        )

    def write(self, workers: Workers) -> list[Path]:
        """The report: these results, and all else that the folder holds, once it has been verified."""
        if not (self._out and self._checkpoints):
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
            self._checkpoints.forget(job.id, job.selected if job.is_partial else None)
        return written

    def _carry_over(self, workers: Workers) -> None:
        """Keep the last report's other results. One whose evidence fails is checked again."""
        unchecked = self._earlier.keys() - self._results.keys()
        rest = [(job, claim) for job in self._jobs for claim in job.claims if claim in unchecked]
        kept = [claim for _, claim in rest if is_current(self._earlier[claim].result)]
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
