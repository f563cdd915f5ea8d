"""An imported paper in words: what each draft rests on, what was checked, and where to look first."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from boundcheck.claims.claim import Verdict
from boundcheck.claims.result import Result
from boundcheck.claims.statement import Statement
from boundcheck.report.spans import Fact, Formula, Line, Ref, counted, listed
from boundcheck.terms.rewriting import expand
from boundcheck.terms.text import chain, text

MEANING = (
    "A draft is a link of the paper whose reading, domains and hypotheses are unconfirmed guesses."
    " One that fails most often lacks a hypothesis or a definition, so it needs context and is no error."
    " One that holds may have been misread."
)
_SUSPECTS = "with the same symbols on both sides, a failure is less often down to a missing definition"
_UNCONFIRMED = "that the reading is the one meant, and that no hypothesis is missing"


def is_imported(result: Result) -> bool:
    return bool(result.claim.place) or not result.claim.may_fail


def guess_facts(result: Result) -> Iterator[Fact]:
    """What a verdict rests on besides its statement."""
    claim, statement = result.claim, result.statement
    if result.finding.is_unread:
        return
    if isinstance(statement, Statement):
        domains = {symbol.name: text(symbol.args[0]) for symbol in statement.variables}
    else:
        domains = statement.declarations.get("vars", {})
    guesses: list[Line] = [
        [Formula(f"{name} in {domains[name]}" if name in domains else name), f": {why}" if why else ""]
        for name, why in claim.guessed.items()
    ]
    guesses += [[guess] for guess in claim.guesses]
    if claim.draft:
        guesses.append([_UNCONFIRMED])
    opaque: list[Line] = [
        [Formula(name), " stands for ", Formula(latex)] for name, latex in claim.opaque.items()
    ]
    for label, lines in (("guesses", guesses), ("opaque", opaque)):
        yield from (Fact("" if position else label, line) for position, line in enumerate(lines))


def conventions(result: Result) -> list[Fact]:
    """Those by which a formula was read, where it could have meant something else."""
    return [Fact("read so", [words]) for words in result.claim.conventions]


def guesses_text(result: Result) -> str:
    spans = (fact.line for fact in guess_facts(result))
    return "; ".join("".join(s.text if isinstance(s, Formula) else str(s) for s in line) for line in spans)


def inventory(results: Iterable[Result]) -> str:
    """Nothing, unless some claims were imported."""
    links = [result for result in results if is_imported(result) and result.claim.role == "statement"]
    if not links:
        return ""
    checked = [result for result in links if result.verdict != Verdict.UNDECIDED]
    needing = sum(result.finding.needs_context for result in links)
    unread = sum(result.finding.is_unread for result in links)
    drafts = sum(result.claim.draft for result in checked)
    counts = [
        f"{len(checked):,} checked" + (f" ({drafts:,} under guesses)" if drafts else ""),
        f"{needing:,} {'needs' if needing == 1 else 'need'} context",
        f"{unread:,} could not be read",
    ]
    if others := len(links) - len(checked) - needing - unread:
        counts.append(f"{others:,} otherwise undecided")
    return f"{counted(len(links), 'link')} of the paper: {', '.join(counts)}."


def is_suspect(result: Result) -> bool:
    """Whether a draft fails with the same symbols on both sides."""
    statement, violation = result.statement, result.finding.violation
    if not result.finding.needs_context or violation is None or not isinstance(statement, Statement):
        return False
    sides = [expand(side).free for _, side in chain(statement.conclusion) or []]
    return len(sides) == 2 and sides[0] == sides[1]


def in_order(results: Sequence[Result]) -> list[Result]:
    """For an imported paper, what fails comes first and what was not read last. Otherwise as they are."""

    def rank(result: Result) -> tuple[bool, ...]:
        finding = result.finding
        is_unexplained = finding.needs_context and not finding.holds_if
        return (
            finding.verdict.fails,
            is_suspect(result),
            finding.needs_context,
            is_unexplained,
            not finding.is_unread,
        )

    return sorted(results, key=rank, reverse=True) if any(map(is_imported, results)) else list(results)


def overview(results: Sequence[Result], *, most: int | None = None) -> Iterator[Fact]:
    """The links that need context, the likeliest slips first, and why others could not be read."""
    needing = [result for result in in_order(results) if result.finding.needs_context]
    suspects = [result.id for result in needing if is_suspect(result)]
    if suspects:
        yield Fact("look first at", [*listed(map(Ref, suspects), most=most)])
        yield Fact("", [_SUSPECTS])
    if others := [result.id for result in needing if not is_suspect(result)]:
        yield Fact("also need context" if suspects else "need context", listed(map(Ref, others), most=most))
    causes = Counter(_cause(result.finding.reason) for result in results if result.finding.is_unread)
    if causes:
        yield Fact(
            "not read for lack of",
            listed((f"{cause} ({count})" for cause, count in causes.most_common()), most=6),
        )


def _cause(reason: str) -> str:
    needs = reason.partition(": it needs ")[2]
    return needs.partition(":")[0] or "a valid statement"
