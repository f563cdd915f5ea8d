"""A folder of reports: which papers it holds, under which names, and writing it as a whole."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

from boundcheck.claims.audit import Audit
from boundcheck.claims.documents import audits_from_json, read_document
from boundcheck.claims.privacy import shown_path, without_paths
from boundcheck.claims.records import Json
from boundcheck.claims.storage import DAMAGE
from boundcheck.report.files import document
from boundcheck.report.json_text import json_text
from boundcheck.report.latex import section
from boundcheck.report.markdown import markdown
from boundcheck.report.plots.figures import Figures
from boundcheck.report.probes import probes
from boundcheck.support.authorship import RESULTS, head, is_ours, sealed, was_edited
from boundcheck.support.errors import InputError
from boundcheck.support.writing import Outputs, encoded

INDEX = "index.html"
_RESERVED = ("probes",)


@dataclass(frozen=True)
class StoredReport:
    """Nothing in it has been verified."""

    path: Path
    audit: Audit
    document: Json  # its claims are in the order of the audit's results


class ReportFolder:
    """What a folder held when it was looked at. Nothing is changed before `write`."""

    def __init__(self, path: Path, outputs: Outputs, *, latex: bool = False) -> None:
        self.path, self._outputs, self._latex = path, outputs, latex
        self._documents: dict[str, Json] = {}  # by stem
        self._owners: dict[str, str | None] = {}  # the paper under each stem; None if there are several
        self._damage: dict[str, str] = {}
        for file in sorted(path.glob("*.json")):
            if RESULTS.match(head(file)) or self._has_markdown(file.stem):
                self._open(file)

    def _has_markdown(self, stem: str) -> bool:
        """This tells a report from results that a user has copied or redirected into the folder."""
        file = self.path / f"{stem}.md"
        return is_ours(file) or was_edited(file)

    def _open(self, file: Path) -> None:
        try:
            stored = read_document(file)
            papers = [paper["id"] for paper in stored["papers"]]
        except DAMAGE as error:
            self._damage[file.stem] = _damage(file, error)
            return
        self._documents[file.stem] = stored
        self._owners[file.stem] = str(papers[0]) if len(papers) == 1 else None

    def stem(self, paper: str) -> str:
        """A name that stays inside the folder, and differs from every other paper's even without case."""
        if stem := self._present_stem(paper):
            return stem
        base, taken = _base(paper), set(map(_folded, (*self._owners, *_RESERVED)))
        stem = next(s for n in count(1) if _folded(s := f"{base}-{n}" if n > 1 else base) not in taken)
        self._owners[stem] = paper
        return stem

    def _present_stem(self, paper: str) -> str | None:
        base, own = _base(paper), [stem for stem, owner in self._owners.items() if owner == paper]
        if base in own:
            return base
        for stem in own:
            is_a_report = stem not in self._documents or self._has_markdown(stem)
            if is_a_report and re.fullmatch(rf"{re.escape(base)}-\d+_*", stem):
                return stem
        return None

    def reserve(self, papers: Sequence[str]) -> None:
        """Refuse now, before the work, if these papers' files cannot be written."""
        suffixes = ("json", "md", "tex") if self._latex else ("json", "md")
        names = [f"{self.stem(paper)}.{suffix}" for paper in papers for suffix in suffixes]
        self._outputs.folder(self.path, [*names, INDEX])

    def stored(self, paper: str, *, must_keep: bool) -> StoredReport | None:
        """A paper's last report. One that must be kept and cannot be read stops the run, unless forced."""
        stem = self.stem(paper)
        file = self.path / f"{stem}.json"
        if stem in self._documents:
            try:
                return _report(file, self._documents[stem])
            except DAMAGE as error:
                self._damage[stem] = _damage(file, error)
        elif self._has_markdown(stem):
            self._damage.setdefault(stem, f"{file}: is missing")
        if must_keep and stem in self._damage:
            self._refuse(stem)
        return None

    def others(self, papers: Sequence[str]) -> list[StoredReport]:
        """The reports of all papers but these."""
        own = set(map(self.stem, papers))
        for stem in self._damage.keys() - own:
            if self._has_markdown(stem):
                self._refuse(stem)
        reports = [
            self.stored(paper, must_keep=True)
            for stem, paper in list(self._owners.items())
            if paper is not None and stem not in own and stem == self._present_stem(paper)
        ]
        return list(filter(None, reports))

    def _refuse(self, stem: str) -> None:
        if not self._outputs.force:
            raise InputError(
                f"{self._damage[stem]}; its results would drop out of the report."
                " Check that paper again in full, or go on without them with --force"
            )

    def write(self, changed: Sequence[Audit], unchanged: Sequence[Audit], figures: Figures) -> list[Path]:
        """The changed papers' files, and one page for all. Either every file is replaced, or none."""
        from boundcheck.report.html.page import page  # only this needs Jinja

        contents = {self.path / name: content for audit in changed for name, content in self._files(audit)}
        audits = sorted([*changed, *unchanged], key=lambda audit: audit.paper)
        html = page(audits, [self.stem(audit.paper) for audit in audits], self.path, figures)
        contents[self.path / INDEX] = sealed(encoded(html), "html")
        self._outputs.write(contents)
        return list(contents)

    def edited_sections(self, audits: Sequence[Audit]) -> list[Path]:
        """The LaTeX that `write` cannot bring up to date."""
        return list(filter(was_edited, (self.path / f"{self.stem(audit.paper)}.tex" for audit in audits)))

    def _files(self, audit: Audit) -> Iterator[tuple[str, bytes]]:
        stem = self.stem(audit.paper)
        yield f"{stem}.json", encoded(json_text(document([audit])))
        yield f"{stem}.md", sealed(encoded(markdown(audit, probes(self.path, audit.paper))), "md")
        # A section from an earlier run is kept up to date, since some document may include it.
        if self._latex or is_ours(self.path / f"{stem}.tex"):
            yield f"{stem}.tex", sealed(encoded(section([audit])), "tex")


def _base(paper: str) -> str:
    return re.sub(r'[\x00-\x1f<>:"/\\|?*]|^\.', "_", paper)[:60] or "results"


def _folded(stem: str) -> str:
    return unicodedata.normalize("NFC", stem).casefold()


def _damage(file: Path, error: Exception) -> str:
    if isinstance(error, InputError) and str(file) in str(error):
        return str(error)
    return f"{file}: is damaged: {f'it has no {error}' if isinstance(error, KeyError) else error}"


def _report(file: Path, stored: Json) -> StoredReport:
    (audit,) = audits_from_json(stored)
    if len({result.id for result in audit.results}) != len(stored["claims"]):
        raise ValueError("a claim is repeated, or belongs to no paper")
    command = list(audit.command)
    if audit.paper != "statement":
        command[2:3] = map(shown_path, command[2:3])
    earlier = {name: list(map(str, words)) for name, words in stored["papers"][0].get("earlier", {}).items()}
    results = list(map(without_paths, audit.results))
    audit = replace(audit, results=results, command=command, earlier=earlier)
    return StoredReport(file, audit, stored)
