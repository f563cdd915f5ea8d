"""From what a search and a proof attempt found to a verdict, with its evidence or its excuse."""

from contextlib import suppress

from boundcheck.certify.examination import examine
from boundcheck.certify.outcomes import NotDefined
from boundcheck.claims.claim import Verdict
from boundcheck.claims.evidence import Step
from boundcheck.claims.points import Point, as_witness, show_witness
from boundcheck.claims.result import Finding
from boundcheck.lowering.signals import Meter, OutOfTime
from boundcheck.search.hunt import Hunt
from boundcheck.search.judging import Counterexample
from boundcheck.search.refining import simplest, worst_and_mend
from boundcheck.search.shrinking import shrunk_undefined

_SHRINKING = 80_000  # work


class InternalError(RuntimeError):
    """A statement has both a proof and a counterexample, so boundcheck itself is at fault."""


def conclude(hunt: Hunt, proof: Step | None, *, capped: bool) -> Finding:
    judge, ledger = hunt.judge, hunt.explorer.ledger
    # A point that defeats one value of a constant says nothing against the claim.
    found = None if hunt.problem.constants else hunt.found
    against = found.point if found else judge.undefined
    if proof is not None and against is not None:
        place = show_witness(as_witness(against))
        raise InternalError(f"`{hunt.problem.statement.conclusion}` was proved, yet it fails at {place}")
    if found is not None:
        return _refuted(hunt, found)
    if judge.undefined is not None:
        return _ill_posed(hunt, judge.undefined)
    coverage = ledger.coverage(judge.held)
    # An equation may have solutions, but no rational ones to show for it.
    is_met = bool(judge.admissible) or (ledger.admissible > 0 and hunt.problem.has_equations)
    if proof is not None and is_met:
        return Finding(Verdict.PROVED, proof=proof, coverage=coverage)
    if judge.doubt:
        remedy = "Check that point by hand, or restate the claim so that it can be computed exactly."
        return Finding(Verdict.UNDECIDED, judge.doubt, remedy, coverage=coverage)
    if is_met and coverage.points:
        return Finding(Verdict.TESTED, coverage=coverage)
    return Finding(Verdict.UNDECIDED, *_why_nothing_was_tested(hunt, capped))


def _refuted(hunt: Hunt, found: Counterexample) -> Finding:
    worst, mend = found, None
    with suppress(OutOfTime):
        found = simplest(hunt, found)
        worst, mend = worst_and_mend(hunt, found)
    return Finding(Verdict.REFUTED, violation=found.violation, worst=worst.violation, mend=mend)


def _ill_posed(hunt: Hunt, point: Point) -> Finding:
    with suppress(OutOfTime):
        point = shrunk_undefined(hunt.judge, point, _SHRINKING)
    outcome = examine(hunt.problem.statement, point, Meter())
    assert isinstance(outcome, NotDefined)
    reason = f"it is undefined at an admissible point: {outcome.reason}"
    remedy = "Exclude this point with the domains or an assumption."
    return Finding(Verdict.ILL_POSED, reason, remedy, undefined_at=as_witness(point))


def _why_nothing_was_tested(hunt: Hunt, capped: bool) -> tuple[str, str]:
    if capped:
        return "the cap on time came before any point was decided", "Raise --timeout, or bound the sizes."
    if hunt.judge.obstacle:
        return f"no point could be decided: {hunt.judge.obstacle}", "Bound the sizes and the numbers."
    tried = hunt.explorer.ledger.drawn
    return (
        "no point met the domains and assumptions" + (f" ({tried:,} were tried)" if tried else ""),
        "Check that the assumptions do not contradict each other, or build them into the domains or a let.",
    )
