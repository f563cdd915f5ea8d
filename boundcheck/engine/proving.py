"""From what the tactics find to a theorem, which only the kernel makes."""

from collections.abc import Mapping

from boundcheck.claims.statement import Statement
from boundcheck.kernel.rule import Proof
from boundcheck.kernel.rules.choice import ChooseConstants
from boundcheck.kernel.theorem import FAILURES, Theorem
from boundcheck.prove.prover import prove
from boundcheck.support.meter import Meter
from boundcheck.terms.term import Term


def find_theorem(statement: Statement, choice: Mapping[Term, Term], meter: Meter) -> Theorem | None:
    """With these values for any constants. Raises `OutOfTime`, or `ProofError` if a tactic is at fault."""
    expanded = statement.expanded
    proof = _with_constants(expanded, choice, meter) if expanded.constants else prove(expanded, meter)
    return None if proof is None else Theorem(statement, proof)


def _with_constants(statement: Statement, choice: Mapping[Term, Term], meter: Meter) -> Proof | None:
    rule, steps = ChooseConstants(tuple(choice[constant] for constant in statement.constants)), []
    try:
        needed = rule.statements(statement)
    except FAILURES:
        return None
    for each in needed:
        if (step := prove(each, meter)) is None:
            return None
        steps.append(step)
    return Proof(rule, tuple(steps))
