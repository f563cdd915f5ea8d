"""From what the tactics find to a theorem, which only the kernel makes."""

from collections.abc import Mapping, Sequence

from boundcheck.claims.statement import Statement
from boundcheck.engine.lemmas import Usable
from boundcheck.kernel.rule import Proof
from boundcheck.kernel.rules.choice import ChooseConstants
from boundcheck.kernel.rules.claims import claims_used
from boundcheck.kernel.theorem import FAILURES, Derivation, Theorem
from boundcheck.prove.citing.instances import Hint
from boundcheck.prove.leftovers import Attempt
from boundcheck.prove.prover import prove
from boundcheck.support.meter import Meter
from boundcheck.terms.rewriting import substitute
from boundcheck.terms.term import Term


def find_theorem(
    statement: Statement, choice: Mapping[Term, Term], meter: Meter, lemmas: Sequence[Usable] = ()
) -> Theorem | None:
    """With these values for any constants. Raises `OutOfTime`, or `ProofError` if a tactic is at fault."""
    theorems = tuple(lemma.theorem for lemma in lemmas if lemma.theorem)
    proof = _proof(statement.expanded, choice, meter, [lemma for lemma in lemmas if lemma.theorem])
    return None if proof is None else Theorem(statement, proof, theorems)


def find_derivation(
    statement: Statement,
    choice: Mapping[Term, Term],
    meter: Meter,
    lemmas: Sequence[Usable],
    record: list[Attempt] | None = None,
) -> Derivation | None:
    """The same, but lemmas that are not proved may serve too. It is a `Theorem` if none of those does."""
    if (proof := _proof(statement.expanded, choice, meter, lemmas, record)) is None:
        return None
    theorems = tuple(lemma.theorem for lemma in lemmas if lemma.theorem)
    known = {(lemma.id, lemma.statement) for lemma in lemmas if lemma.theorem}
    if all((use.claim, use.statement) in known for use in claims_used(proof)):
        return Theorem(statement, proof, theorems)
    return Derivation(statement, proof)


def _proof(
    statement: Statement,
    choice: Mapping[Term, Term],
    meter: Meter,
    lemmas: Sequence[Usable],
    record: list[Attempt] | None = None,
) -> Proof | None:
    hints = [
        Hint(
            each.id,
            each.statement,
            {v: substitute(value, choice) for v, value in each.values.items()},
            each.ranges,
            each.is_step,
        )
        for each in lemmas
    ]
    if not statement.constants:
        return prove(statement, meter, hints=hints, record=record)
    rule, steps = ChooseConstants(tuple(choice[constant] for constant in statement.constants)), []
    try:
        needed = rule.statements(statement)
    except FAILURES:
        return None
    for each in needed:
        if (step := prove(each, meter, hints=hints if each is needed[-1] else ())) is None:
            return None
        steps.append(step)
    return Proof(rule, tuple(steps))
