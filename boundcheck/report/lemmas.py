"""The statements of the kernel's lemmas that some proofs cite, so that a report can give each once."""

from collections.abc import Iterable

import boundcheck.kernel.lemmas  # noqa: F401  (importing them registers them)
from boundcheck.claims.result import Finding
from boundcheck.claims.statement import Statement
from boundcheck.kernel.lemma import LEMMAS
from boundcheck.report.outline import outline


def cited_lemmas(findings: Iterable[Finding]) -> dict[str, Statement]:
    """By name. A proof from an earlier release may cite a lemma that is no longer here."""
    proofs = filter(None, (finding.proof or finding.conditional_proof for finding in findings))
    names = {name for proof in proofs for _, step in outline(proof) for name in step.lemmas}
    return {name: LEMMAS[name].statement for name in sorted(names & LEMMAS.keys())}
