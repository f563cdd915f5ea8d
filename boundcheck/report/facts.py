"""The evidence for a verdict, in the words that every format shares."""

import math
import re
from collections.abc import Iterator
from decimal import ROUND_CEILING, Context, Decimal
from fractions import Fraction

from boundcheck.claims.claim import Verdict
from boundcheck.claims.evidence import Mend, Violation
from boundcheck.claims.points import Witness, show_value
from boundcheck.claims.result import Finding, Result
from boundcheck.claims.statement import Malformed, Statement
from boundcheck.report.coverage import coverage_facts
from boundcheck.report.spans import Fact, Formula, Line, Ref, Value, counted, figure, listed, percentage
from boundcheck.report.values import as_shown, is_abridged
from boundcheck.terms.latex import latex
from boundcheck.terms.latex_names import latex_name
from boundcheck.terms.sorts import Matrix
from boundcheck.terms.term import Term
from boundcheck.terms.text import chain, excerpt

MARKS = dict(zip(Verdict, "✓○?✗!", strict=True))
_SHORT = 32  # characters of a side that can stand as its own name
_NUMERAL = re.compile(r"-?[\d.]+(/\d+)?")


def formula(term: Term) -> Formula:
    return Formula(excerpt(term), latex(term))


def is_statistical(finding: Finding) -> bool:
    return finding.violation is not None and finding.violation.method == "statistical"


def facts(result: Result, reading: str | None = None) -> list[Fact]:
    """All but the steps of a proof, for one reading: by default the one that decides the verdict."""
    name = reading or result.reading
    return list(_facts(result.findings[name], result.claim.readings[name], result.claim.role))


def _facts(finding: Finding, statement: Statement | Malformed, role: str) -> Iterator[Fact]:
    if finding.violation:
        yield from _violation(finding.violation, statement, role)
    if finding.worst and finding.violation and _is_much_worse(finding.worst, finding.violation):
        yield Fact("worst seen", _worst(finding.worst, statement))
    if finding.mend:
        yield Fact("to mend", [_mend(finding.mend)])
    if finding.rests_on:
        which = "which is" if len(finding.rests_on) == 1 else "which are"
        yield Fact(
            "rests on",
            [*listed(map(Ref, finding.rests_on)), f", {which} not proved; the rest of its proof is checked"],
        )
    if finding.reason:
        yield Fact("remark" if finding.verdict.stands else "reason", [finding.reason])
    if finding.undefined_at:
        label = "family through" if finding.undefined_along else "undefined at"
        yield Fact(label, _values(finding.undefined_at, statement))
    if finding.proof and finding.proof.unchecked:
        yield Fact("unchecked", ["its steps are text from an earlier release; check it again for new ones"])
    if proved := finding.proved_constants:
        yield Fact("proved with", [Value(_name(name, statement), str(at)) for name, at in proved.items()])
    if finding.constants and (finding.attained_at or not proved):
        best = [Value(_name(name, statement), f"≈{value:.6g}") for name, value in finding.constants.items()]
        yield Fact("best seen" if finding.attained_at else "tried with", best)
        if finding.attained_at:
            yield Fact("", ["an estimate: the most demanding that no point tried rules out"])
    if finding.attained_at:
        yield Fact("attained at", _values(finding.attained_at, statement))
    if finding.coverage and not finding.verdict.fails and finding.verdict != Verdict.PROVED:
        yield from coverage_facts(finding.coverage, finding.verdict, statement)
    if finding.holds_if:
        yield Fact("holds if", listed(finding.holds_if))
        yield Fact(
            "", ["no counterexample was found then; confirm it in the paper, since it may hide a slip"]
        )
    if finding.remedy:
        yield Fact("remedy", [finding.remedy])
    if finding.capped and not finding.remedy and finding.verdict in (Verdict.TESTED, Verdict.UNDECIDED):
        yield Fact("time", ["the cap on time ended the check early; a longer --timeout searches further"])


def _name(name: str, statement: Statement | Malformed) -> Formula:
    symbols = statement.variables if isinstance(statement, Statement) else ()
    return Formula(name, next((latex(symbol) for symbol in symbols if symbol.name == name), latex_name(name)))


def _values(witness: Witness, statement: Statement | Malformed) -> list[Value]:
    return [Value(_name(name, statement), as_shown(value)) for name, value in witness.items()]


def _violation(violation: Violation, statement: Statement | Malformed, role: str) -> Iterator[Fact]:
    if witness := _values(violation.witness, statement):
        yield Fact("family through" if violation.family else "witness", witness)
    if any(is_abridged(each.value) for each in witness):
        yield Fact("", ["the JSON result has every entry"])
    if role in _MEETS:
        yield Fact("", [_MEETS[role]])
    if isinstance(statement, Malformed) or violation.link != statement.conclusion:
        place: Line = [" at ", *_values(violation.indices, statement)] if violation.indices else []
        yield Fact("fails", [formula(violation.link), *place])
    if sides := _sides(violation):
        yield Fact("sides", sides)
        if decimals := _decimals(sides):
            yield Fact("", [f"in decimals, {decimals}"])
    if violation.gap is not None and violation.link.op != "ne":
        yield Fact("gap", [_gap(violation)])
    yield Fact("certified", [certification(violation)])


_MEETS = {
    "inference": "this meets the premises and the assumptions, and breaks the conclusion",
    "step": "here the conclusion holds at the index before, and fails at this one",
}


def _sides(violation: Violation) -> list[Value]:
    """Each side's value under its own name if both names are short. A side that is a number needs none."""
    links = chain(violation.link) or []
    if violation.left is None or violation.right is None or len(links) != 2:
        return []
    names = [formula(side) for _, side in links]
    if any(len(name.text) > _SHORT or not name.latex for name in names):
        names = [Formula(word, rf"\text{{{word}}}") for word in ("left", "right")]
    sides = zip(links, names, (violation.left, violation.right), strict=True)
    return [Value(name, value) for (_, side), name, value in sides if not _NUMERAL.fullmatch(excerpt(side))]


def _decimals(sides: list[Value]) -> str:
    """Fractions that are too long to compare by eye, with enough digits to tell them apart."""
    written = [side.value for side in sides if isinstance(side.value, str) and _NUMERAL.fullmatch(side.value)]
    if len(written) < len(sides) or not any(re.search(r"/\d{4}", each) for each in written):
        return ""
    numbers = list(map(Fraction, written))
    attempts = ([f"{float(number):.{digits}g}" for number in numbers] for digits in range(4, 16))
    return next((" and ".join(texts) for texts in attempts if len(set(texts)) == len(texts)), "")


def _gap(violation: Violation) -> str:
    gap, link = show_value(violation.gap).replace("≈", "≈ "), violation.link
    if link.op == "eq":
        return f"{gap}, where the sides should be equal"
    difference = "left − right" if link.data else "right − left"
    subject = f"the least eigenvalue of {difference}" if isinstance(link.args[0].sort, Matrix) else difference
    strict = ", and the inequality is strict" if gap == "0" else ""
    return f"{subject} {gap}" if gap.startswith("≈") else f"{subject} = {gap}{strict}"


def certification(violation: Violation) -> str:
    if violation.family:
        return "for every value of the constants, by the sides' growth along the family"
    if violation.method == "exact":
        return "in exact arithmetic"
    if violation.method == "ball":
        return f"in ball arithmetic at {violation.precision} bits, with every rounding error bounded"
    if violation.sampling is None:
        return "statistically, on a fresh sample"
    sampling = violation.sampling
    return (
        f"statistically, on a fresh sample of {counted(sampling.draws, 'draw')} (seed {sampling.seed});"
        f" a true statement would be refuted with probability at most {sampling.error:.2g}"
    )


def _is_much_worse(worst: Violation, violation: Violation) -> bool:
    """Near 100% a relative gap can grow no further, so what it leaves over is compared too."""
    return worst.relative > 1.2 * violation.relative or 1 - worst.relative < (1 - violation.relative) / 2


def _worst(worst: Violation, statement: Statement | Malformed) -> Line:
    size = f"{percentage(worst.relative)} of the size of the sides"
    if isinstance(worst.gap, str):
        size = re.sub("^(≈?)-", r"\1", worst.gap) + f" ({size})"
    if len(show_value([*worst.witness.values()])) < 60:
        return [f"a gap of {size} at ", *_values(worst.witness, statement)]
    return [f"a gap of {size}, at a point that the JSON result gives"]


def _mend(mend: Mend) -> str:
    side = (
        "the bound on the opposite event's probability"
        if mend.complemented
        else "the side that should be larger"
    )
    if math.isinf(mend.factor):
        return f"no factor up to 1e300 on {side} will do"
    if len(mend.growing) > 1:
        ratios = ", ".join(map(figure, mend.growing))
        return f"no constant factor seems to do: the ratio of the sides kept growing ({ratios})"
    # Rounded down, the factor would not cover the worst point. Near 1, its digits are those past the 1.
    exact = Decimal(repr(mend.factor))
    digits = 4 + max(0, -(exact - 1).adjusted() - 1)
    factor = f"{float(Context(digits, ROUND_CEILING).create_decimal(exact)):.{min(digits + 2, 17)}g}"
    if mend.suspected is not None:
        return (
            f"a factor of {factor} on {side} covers the points certified;"
            f" floating point saw one that needs {figure(mend.suspected)}, and others may need more"
        )
    if mend.growing:  # a result of an earlier release, whose factor was capped
        return f"a factor of {factor} or more on {side}"
    return f"a factor of {factor} on {side} covers the worst point found; others may need more"


def readings_by_verdict(result: Result) -> dict[Verdict, list[str]]:
    groups = {v: [name for name, finding in result.findings.items() if finding.verdict == v] for v in Verdict}
    return {verdict: names for verdict, names in groups.items() if names}
