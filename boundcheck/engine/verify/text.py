"""That a result's text says what its terms say. It is parsed, so it need not be what is printed today."""

from collections.abc import Iterator

from boundcheck.claims.claim import Verdict
from boundcheck.claims.records import Json
from boundcheck.claims.result import Finding
from boundcheck.claims.statement import Malformed, Statement
from boundcheck.claims.typesetting import as_text, with_distinct_names
from boundcheck.engine.verify.names import misleading_names
from boundcheck.engine.verify.outcomes import EvidenceError, Unchecked, require
from boundcheck.engine.verify.spelling import say_the_same
from boundcheck.language.claims import claim
from boundcheck.support.errors import InputError
from boundcheck.terms.indexing import subscript
from boundcheck.terms.numbering import RENUMBERED, is_renumbered
from boundcheck.terms.term import Term


def verify_text(statement: Statement, finding: Finding, entry: Json) -> Iterator[Unchecked]:
    for name in misleading_names(with_distinct_names(statement)):
        problem = f"the name {name!r} has two meanings, so the text misleads"
        # This happens without an edit too: from Python, a `let` may be named like an index or a function.
        require(any(part.op == "define" and part.name == name for part in statement.walk()), problem)
        yield Unchecked(problem)
    if finding.verdict == Verdict.ILL_POSED and any(map(_reads_from_the_end, statement.walk())):
        yield Unchecked("a subscript that is out of range prints as one that counts from the end")
    printed = as_text(statement)
    require(say_the_same(entry["statement"], printed), "the statement shown is not the one that was checked")
    if finding.verdict != Verdict.UNDECIDED and any(map(is_renumbered, statement.walk())):
        _require_one_meaning(entry["statement"])
    for key, violation in (("violation", finding.violation), ("worst", finding.worst)):
        require(
            violation is None or _is_text_of(violation.link, entry[key]["fails"], printed),
            "the witness breaks another part of the statement than the one named",
        )
    for stored, row in zip(entry.get("evaluation", ()), finding.evaluation, strict=True):
        require(_is_text_of(row.link, stored["part"], printed), "the parts shown are not those evaluated")


def _reads_from_the_end(term: Term) -> bool:
    return term.op in ("item", "entry") and subscript(*term.args) != term


def _is_text_of(link: Term, shown: str, statement: Json) -> bool:
    """A part of an `all` is read with its indices as variables."""
    indices = {symbol.name: "int" for symbol in link.free if symbol.op == "index"}
    around: Json = statement | {"vars": statement.get("vars", {}) | indices, "assume": []}
    return say_the_same(around | {"show": shown}, around | {"show": str(link)})


def _require_one_meaning(written: Json) -> None:
    """An earlier release read a subscript on a renumbered list in one of its two ways, without saying so."""
    try:
        again = claim("stored", **written).default
        refusal = again.reason if isinstance(again, Malformed) else ""
    except InputError as error:  # no fault in itself: a statement from Python need not be readable as text
        refusal = str(error)
    require(RENUMBERED not in refusal, f"its statement has two meanings: {RENUMBERED}")


def verify_malformed(statement: Malformed) -> Iterator[str]:
    """Its text is read again. One that was stored without its declarations leaves nothing to check."""
    if not statement.ill_posed or not statement.declarations:
        return
    try:
        rebuilt = claim("stored", statement.show, **statement.declarations).default
    except InputError as error:
        raise EvidenceError(f"its statement cannot be read: {error}") from None
    require(isinstance(rebuilt, Malformed), "it is called ill-posed, but its shapes agree")
    yield "shapes that disagree"
