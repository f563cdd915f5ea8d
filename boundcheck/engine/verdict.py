"""From what a search and a proof attempt found to a verdict, with its evidence or its reason."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from boundcheck.certify.examination import examine
from boundcheck.certify.outcomes import NotDefined
from boundcheck.claims.claim import Verdict
from boundcheck.claims.evidence import Coverage
from boundcheck.claims.points import Point, as_witness, show_witness
from boundcheck.claims.result import Finding
from boundcheck.engine.lemmas import Usable, evidence_of
from boundcheck.kernel.theorem import Derivation, Theorem
from boundcheck.report.names import own_names
from boundcheck.report.proofs.steps import named_constants, worded
from boundcheck.search.exact.judging import Counterexample
from boundcheck.search.run import Search
from boundcheck.search.witness.mending import worst_and_mend
from boundcheck.search.witness.refining import simplest
from boundcheck.search.witness.shrinking import shrunk_undefined
from boundcheck.support.meter import Meter, OutOfTime

_SHRINKING = 80_000  # work


class InternalError(RuntimeError):
    """A statement has both a proof and a counterexample, so boundcheck itself is at fault."""


def proved(theorem: Theorem, coverage: Coverage | None = None) -> Finding:
    """The one place that gives this verdict."""
    constants = named_constants(theorem)
    return Finding(Verdict.PROVED, proof=worded(theorem), coverage=coverage, proved_constants=constants)


def with_lemmas(finding: Finding, found: Sequence[Derivation], lemmas: Sequence[Usable]) -> Finding:
    """With the lemmas that its proof uses. Without a proof, with any that rests on unproved claims."""
    is_proved = finding.verdict == Verdict.PROVED
    chosen = found[-1] if is_proved else next((each for each in found if not isinstance(each, Theorem)), None)
    if chosen is None:
        return finding
    used = [(use.claim, use.statement) for use in chosen.uses]
    known = {(lemma.id, lemma.statement): lemma for lemma in lemmas if lemma.theorem}
    finding = replace(finding, lemmas=evidence_of([known[each] for each in used if each in known]))
    written = [lemma.written for lemma in lemmas if (lemma.id, lemma.statement) in used]
    if is_proved:
        return replace(finding, proof=worded(chosen, written)) if used else finding
    rests_on = tuple(dict.fromkeys(name for name, statement in used if (name, statement) not in known))
    return replace(finding, rests_on=rests_on, conditional_proof=worded(chosen, written))


def conclude(search: Search, theorem: Theorem | None, *, capped: bool) -> Finding:
    judge, ledger = search.judge, search.judge.ledger
    # A point that defeats one value of a constant says nothing against the claim.
    found = None if search.problem.constants else search.found
    against = found.point if found else judge.undefined
    if theorem is not None and against is not None:
        place = show_witness(as_witness(against))
        raise InternalError(f"`{search.problem.statement.conclusion}` was proved, yet it fails at {place}")
    if found is not None:
        return _refuted(search, found)
    if judge.undefined is not None:
        return _ill_posed(search, judge.undefined)
    coverage = search.coverage()
    # An equation may have solutions, but no rational ones to show for it.
    is_met = ledger.admissible > 0 and search.problem.has_equations
    if theorem is not None and (is_met or search.has_admissible_point()):
        return proved(theorem, coverage)
    remedy = "Check that by hand, or restate the claim so that it can be computed exactly."
    if judge.doubt:
        return Finding(Verdict.UNDECIDED, judge.doubt, remedy, coverage=coverage if coverage.points else None)
    # The best values of constants are those at which the sides tie.
    if judge.open_tie and not search.problem.constants:
        # Rounding may be all that made floats pass the other points, so they are not counted.
        return Finding(Verdict.UNDECIDED, judge.open_tie, remedy)
    if coverage.points and coverage.undecided and ledger.refusal and search.has_few_points:
        reason = f"its points are few, and some could not be decided: sampling met {ledger.refusal}"
        return Finding(Verdict.UNDECIDED, reason, remedy, coverage=coverage)
    if coverage.points and (is_met or search.has_admissible_point()):
        return Finding(Verdict.TESTED, coverage=coverage)
    return Finding(Verdict.UNDECIDED, *_why_nothing_was_tested(search, coverage, capped))


def _refuted(search: Search, found: Counterexample) -> Finding:
    worst, mend = found, None
    with suppress(OutOfTime):
        found = simplest(search, found)
        worst, mend = worst_and_mend(search, found)
    return Finding(Verdict.REFUTED, violation=found.violation, worst=worst.violation, mend=mend)


def _ill_posed(search: Search, point: Point) -> Finding:
    with suppress(OutOfTime):
        point = shrunk_undefined(search.judge, point, _SHRINKING)
    with own_names(search.problem.statement):
        outcome = examine(search.problem.statement, point, Meter())
    if not isinstance(outcome, NotDefined):
        raise InternalError(f"the point {show_witness(as_witness(point))} is not certified as undefined")
    reason = f"it is undefined at an admissible point: {outcome.reason}"
    remedy = "Exclude this point with the domains or an assumption."
    return Finding(Verdict.ILL_POSED, reason, remedy, undefined_at=as_witness(point))


def _why_nothing_was_tested(search: Search, coverage: Coverage, capped: bool) -> tuple[str, str]:
    judge = search.judge
    if capped:
        return "the cap on time came before any point was decided", "Raise --timeout, or bound the sizes."
    if coverage.points:
        return (
            "floating point found no counterexample, but no point that it tried could be checked exactly",
            "Allow smaller sizes, or build the assumptions into the domains or a let.",
        )
    if judge.ledger.refusal:
        reason = f"no point could be decided: sampling met {judge.ledger.refusal}"
        return reason, "Restate the claim so that what is averaged is bounded, or has an exact law."
    if coverage.sampled and coverage.undecided:
        reason = "no point could be decided: sampling could neither confirm it nor refute it"
        return reason, "Restate the claim so that it has an exact law, or events that are less rare."
    if judge.obstacle or coverage.undecided:
        cause = judge.obstacle or "floating point gave it no value, or could not tell its sides apart"
        remedy = (
            "Restate the claim so that it can be computed, with smaller sizes and numbers if they are large."
        )
        return f"no point could be decided: {cause}", remedy
    return (
        "no point that was tried met the domains and assumptions",
        "Check that the assumptions do not contradict each other, or build them into the domains or a let.",
    )
