"""A result's evidence as every format shows it: in the user's own names, and with their values."""

from collections.abc import Iterator

from boundcheck.claims.result import Evaluated, Finding, Result
from boundcheck.claims.statement import Malformed
from boundcheck.report.drafts import guess_facts
from boundcheck.report.facts import facts, formula
from boundcheck.report.lets import let_values
from boundcheck.report.spans import Fact, Formula, Span, Value
from boundcheck.terms.text import chain

_POINTS = ("witness", "family through", "undefined at")
_TRUTHS = {True: "holds: ", False: "fails: ", None: "unknown: "}


def details(result: Result) -> list[Fact]:
    """All but the steps of a proof, for the reading that decides the verdict."""
    shown = facts(result)
    if values := _lets(result, shown):
        after = max((place for place, fact in enumerate(shown, 1) if fact.label in _POINTS), default=0)
        shown.insert(after, Fact("where", values))
    return [*_evaluation(result.finding), *shown, *guess_facts(result)]


def _lets(result: Result, shown: list[Fact]) -> list[Value]:
    """Without those that are shown already, as a side."""
    statement, finding = result.statement, result.finding
    violation = finding.violation
    witness = violation.witness if violation else finding.undefined_at
    if witness is None and finding.evaluation:
        witness = result.claim.at
    if witness is None or isinstance(statement, Malformed):
        return []
    sides = [span for fact in shown if fact.label == "sides" for span in fact.line]
    known = {side.name.text for side in sides if isinstance(side, Value)}
    values = let_values(statement, witness, violation.indices if violation else {})
    return [value for value in values if value.name.text not in known]


def _evaluation(finding: Finding) -> Iterator[Fact]:
    """Each hypothesis and each comparison, at the one point of a narrowed claim."""
    for part in finding.evaluation:
        line: list[Span] = [_TRUTHS[part.holds], formula(part.link)]
        if part.indices:
            line.append(f" at {', '.join(f'{name} = {at}' for name, at in part.indices.items())}")
        if sides := _sides(part):
            line += [", with ", *sides]
        if part.obstacle:
            line.append(f" ({part.obstacle})")
        yield Fact("if" if part.role == "assume" else "then", line)


def _sides(part: Evaluated) -> list[Value]:
    if part.left is None or part.right is None or not chain(part.link):
        return []
    names = (Formula(word, rf"\text{{{word}}}") for word in ("left", "right"))
    return list(map(Value, names, (part.left, part.right)))
