"""The proofs of a result's lemmas, which it carries with it."""

from collections.abc import Sequence

from boundcheck.claims.statement import Statement
from boundcheck.claims.steps import ProvedLemma, Step
from boundcheck.kernel.certificates import proof_of
from boundcheck.kernel.rule import Proof
from boundcheck.kernel.theorem import ProofError, Theorem

_MOST_REMEMBERED = 2000
_THEOREMS: dict[tuple[Statement, Proof], Theorem] = {}  # so that a process replays each lemma once


def as_lemma(name: str, statement: Statement, proof: Step) -> ProvedLemma:
    return ProvedLemma(name, statement.expanded, _without_words(proof))


def _without_words(step: Step) -> Step:
    return Step(rule=step.rule, certificate=step.certificate, steps=tuple(map(_without_words, step.steps)))


def replayed(lemmas: Sequence[ProvedLemma]) -> list[Theorem]:
    """Each may use only those before it, so none rests on itself. Raises `ProofError`."""
    theorems: list[Theorem] = []
    for lemma in lemmas:
        try:
            theorems.append(theorem_of(lemma.statement, proof_of(lemma.proof), theorems))
        except ProofError as error:
            raise ProofError(f"in the proof of {lemma.id}: {error}") from None
    return theorems


def established(lemmas: Sequence[ProvedLemma]) -> set[tuple[str, Statement]]:
    """What each lets other proofs use, under its id. Raises `ProofError`."""
    return {(lemma.id, theorem.established) for lemma, theorem in zip(lemmas, replayed(lemmas), strict=True)}


def theorem_of(statement: Statement, proof: Proof, lemmas: Sequence[Theorem]) -> Theorem:
    known = _THEOREMS.get((statement, proof))
    # A file must hold all that its proofs need, whatever this process has seen before.
    if known is None or not {use.statement for use in known.uses} <= {each.established for each in lemmas}:
        if len(_THEOREMS) >= _MOST_REMEMBERED:
            _THEOREMS.clear()
        known = _THEOREMS[statement, proof] = Theorem(statement, proof, tuple(lemmas))
    return known
