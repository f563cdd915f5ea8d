"""That a result's text says what its terms say. It is parsed, so it need not be what is printed today."""

import re
from collections.abc import Iterator

from boundcheck.claims.claim import Verdict
from boundcheck.claims.records import Json
from boundcheck.claims.result import Finding
from boundcheck.claims.statement import Malformed, Statement
from boundcheck.engine.verify.outcomes import EvidenceError, Remark, Unchecked, require
from boundcheck.language.claims import claim
from boundcheck.support.errors import InputError
from boundcheck.terms.numbering import RENUMBERED, is_renumbered
from boundcheck.terms.rewriting import expand, rewrite
from boundcheck.terms.term import Term, number

_DEPENDENT = re.compile(r"(.*?)\s*\((.*)\)")  # a constant with what it may depend on, as in K(C, c)


def verify_text(statement: Statement, finding: Finding, entry: Json) -> Iterator[Remark]:
    names = [symbol.name for symbol in (*statement.constants, *statement.variables)]
    require(len(set(names)) == len(names), "two of its variables have one name, so the text misleads")
    printed = statement.as_text()
    yield from _agree(entry["statement"], printed, "the statement shown is not the one that was checked")
    if finding.verdict != Verdict.UNDECIDED and any(map(is_renumbered, statement.walk())):
        _require_one_meaning(entry["statement"])
    for key, violation in (("violation", finding.violation), ("worst", finding.worst)):
        if violation is not None:
            problem = "the witness breaks another part of the statement than the one named"
            yield from _agree_on_part(entry[key]["fails"], violation.link, printed, problem)
    for stored, row in zip(entry.get("evaluation", ()), finding.evaluation, strict=True):
        yield from _agree_on_part(
            stored["part"], row.link, printed, "the parts shown are not those evaluated"
        )


def _agree_on_part(shown: str, link: Term, printed: Json, problem: str) -> Iterator[Remark]:
    """A part of an `all` is read with its indices as variables."""
    indices = {symbol.name: "int" for symbol in link.free if symbol.op == "index"}
    around = printed | {"vars": printed.get("vars", {}) | indices, "assume": []}
    return _agree(around | {"show": shown}, around | {"show": str(link)}, problem)


def _agree(shown: Json, printed: Json, problem: str) -> Iterator[Remark]:
    """A statement from Python need not be readable as text. Then another printing of it cannot be judged."""
    if shown == printed:
        return
    meaning = _meaning(shown)
    require(meaning == _meaning(printed), problem)
    if meaning is None:
        yield Unchecked("its text differs from its terms as they print now, and cannot be parsed")


def _meaning(written: Json) -> tuple[object, ...] | None:
    """The same for every way of writing one statement, or None if the text is no statement."""
    keys = {key: _DEPENDENT.fullmatch(key) for key in written.get("exists", {})}
    exists = {found[1] if found else key: written["exists"][key] for key, found in keys.items()}
    given = {(found[1], *re.split(r"\s*,\s*", found[2])) for found in keys.values() if found}
    try:
        statement = claim("stored", **written | {"exists": exists}).default
    except InputError:
        return None
    if isinstance(statement, Malformed):
        return None
    variables, constants = (
        {plain(each) for each in group} for group in (statement.variables, statement.constants)
    )
    return variables, constants, given, list(map(plain, statement.assumptions)), plain(statement.conclusion)


def plain(term: Term) -> Term:
    """Without what only the spelling decides: names, 1/2 for 0.5, and b >= a for a <= b."""
    return rewrite(expand(term), _plain_part)


def _plain_part(term: Term) -> Term:
    match term:
        case Term("le" | "lt", sides):
            return Term(term.op, sides)
        case Term("neg", (operand,)) if operand.value is not None:
            return number(-operand.value)
        case Term("div", (top, bottom)) if top.value is not None and bottom.value:
            return number(top.value / bottom.value)
    return term


def _require_one_meaning(written: Json) -> None:
    """An earlier release read a subscript on a renumbered list in one of its two ways, without saying so."""
    try:
        again = claim("stored", **written).default
        refusal = again.reason if isinstance(again, Malformed) else ""
    except InputError as error:  # no fault in itself: a statement from Python need not be readable as text
        refusal = str(error)
    require(RENUMBERED not in refusal, f"its statement has two meanings: {RENUMBERED}")


def verify_malformed(statement: Malformed) -> Iterator[Remark]:
    """Its text is read again. One that was stored without its declarations leaves nothing to check."""
    if not statement.ill_posed or not statement.declarations:
        return
    try:
        rebuilt = claim("stored", statement.show, **statement.declarations).default
    except InputError as error:
        raise EvidenceError(f"its statement cannot be read: {error}") from None
    require(isinstance(rebuilt, Malformed), "it is called ill-posed, but its shapes agree")
    yield "shapes that disagree"
