"""`boundcheck import`: a paper to its claim file, over the file of an earlier import if there is one."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from boundcheck.language.claims import located
from boundcheck.language.papers.blocks import blocks
from boundcheck.language.papers.earlier import Earlier
from boundcheck.language.papers.folder import Folder
from boundcheck.language.papers.links import links
from boundcheck.language.papers.merging import Merge
from boundcheck.language.papers.scanning import scan
from boundcheck.language.papers.tables import Question, Tables
from boundcheck.language.papers.translation import translate
from boundcheck.language.transcripts import Transcript
from boundcheck.support.errors import InputError
from boundcheck.support.files import MAX_TOML_BYTES, read_text, read_toml
from boundcheck.support.writing import Outputs, encoded

MAX_LINKS = 4000
SUFFIXES = (".tex", ".ltx", ".latex", ".md", ".markdown")


@dataclass(frozen=True)
class Imported:
    """The inventory of a paper. Each link is a claim, a definition or a hypothesis."""

    path: Path
    displays: int
    links: int
    readable: int
    claims: int
    definitions: int
    hypotheses: int
    opaque: int  # of the claims, those that have a term which was read as an unknown number
    needs: Mapping[str, int]  # for each missing concept, the links that could not be read without it
    questions: Sequence[Question]
    notices: Sequence[str]


def import_paper(paper: Path, out: Path, *, root: Path | None = None, force: bool = False) -> Imported:
    if paper.suffix.lower() not in SUFFIXES:
        raise InputError(f"{paper}: a paper must be LaTeX (.tex) or Markdown (.md)")
    if paper.exists() and not paper.is_file():
        raise InputError(f"{paper}: is not a file; give the paper's main .tex or .md file")
    folder = Folder(paper, root)
    document = scan(folder)
    found = links(document.formulas)
    count = sum(link.is_counted for link in found)
    if count > MAX_LINKS:
        raise InputError(f"{paper}: has {count:,} links, past the limit of {MAX_LINKS:,}; import it in parts")
    if not count:
        raise InputError(
            "; ".join([f"{paper}: no display with an equation or an inequality was found", *document.notices])
        )

    before = _earlier_text(out)
    outputs = Outputs(force=force or bool(before), inputs=folder.files)
    target = outputs.file(out)
    with located(str(out)):
        earlier = Earlier(blocks(before) if before else ())
        own = Transcript.of(earlier.declarations())
        own.scope()  # a slip there would make every formula unreadable
    translated = translate(found, own)
    tables = Tables(translated, own.tables["vars"])
    if before and earlier.paper != paper.name and not earlier.shares_a_formula(tables.claims):
        if not force:
            raise InputError(
                f"{out}: was imported from {earlier.paper}; write elsewhere, or replace it with --force"
            )
        earlier, translated = Earlier(), translate(found, Transcript())
        tables = Tables(translated, {})
    about = {"title": document.title or paper.stem} | (
        {"notes": document.notices} if document.notices else {}
    )
    merge = Merge(earlier, paper.name, {"paper": [about], "context": tables.contexts, "claim": tables.claims})
    text = merge.text()
    if len(encoded(text)) > MAX_TOML_BYTES:
        raise InputError(
            f"{paper}: its claim file would pass the limit of {MAX_TOML_BYTES:,} bytes; import it in parts"
        )
    if _earlier_text(out) != before:
        raise InputError(f"{out}: was saved during the import, so it is left as it is; import again")
    outputs.write({target: text})

    counted = [each for each in translated.links if each.link.is_counted]
    read, definitions = sum(bool(each.readings) for each in counted), sum(bool(each.key) for each in counted)
    needs = Counter(each.needs.partition(":")[0] for each in counted if not each.readings)
    return Imported(
        out,
        displays=sum(math.is_display for math in document.formulas),
        links=count,
        readable=read,
        claims=len(tables.claims),
        definitions=definitions,
        hypotheses=count - len(tables.claims) - definitions,
        opaque=sum(
            any("opaque" in entry for entry in claim.get("vars", {}).values() if isinstance(entry, dict))
            for claim in tables.claims
        ),
        needs=dict(needs.most_common()),
        questions=tables.questions(),
        notices=[*document.notices, *merge.notices],
    )


def _earlier_text(out: Path) -> str:
    """The text of an earlier import, or nothing if the file is none. A slip of syntax in one is an error."""
    try:
        text = read_text(out, max_bytes=MAX_TOML_BYTES) if out.is_file() else ""
    except (InputError, OSError):
        return ""
    if not re.search(r"^\[imported\]", text, re.MULTILINE):
        return ""
    record = read_toml(out).get("imported")
    return text if isinstance(record, dict) and "file" in record else ""
