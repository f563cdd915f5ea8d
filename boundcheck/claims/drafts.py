"""A guess never accuses a paper: what fails under one, or by way of an opaque term, is undecided."""

from dataclasses import replace

from boundcheck.claims.claim import Claim, Verdict
from boundcheck.claims.result import NEEDS_CONTEXT, Finding


def withheld(claim: Claim, finding: Finding) -> Finding:
    """The finding as it may be reported. It keeps its witness."""
    if claim.may_fail or not finding.verdict.fails:
        return finding
    if finding.verdict == Verdict.ILL_POSED:
        cause = finding.reason
    elif claim.opaque:
        cause = "it fails if its opaque terms may take any values"
    else:
        cause = "it fails under its guesses"
    if claim.opaque:
        remedy = "Define each opaque term with a let, or assume what the paper knows of it."
    else:
        remedy = "Add any missing hypothesis or definition, and confirm the reading and the domains."
    reason = f"{NEEDS_CONTEXT}: {cause}"
    return replace(finding, verdict=Verdict.UNDECIDED, reason=reason, remedy=remedy, worst=None, mend=None)


def under_the_guesses(finding: Finding) -> Finding:
    """With the verdict that its witness would earn a confirmed claim."""
    if finding.needs_context and finding.violation is not None:
        return replace(finding, verdict=Verdict.REFUTED)
    if finding.needs_context and finding.undefined_at is not None:
        return replace(finding, verdict=Verdict.ILL_POSED)
    return finding
