"""Orthonormal columns keep an operator norm, and the eigenvalues and rank of what they conjugate."""

from collections.abc import Iterator

from boundcheck.algebra.ratios import ONE
from boundcheck.algebra.word_rules import rank
from boundcheck.algebra.words import UNIT, Form
from boundcheck.kernel.goal import Goal
from boundcheck.kernel.lemma import lemma_named
from boundcheck.kernel.lemmas.matrices import CONJUGATED, ROTATED
from boundcheck.kernel.matrices.kinds import mentions
from boundcheck.kernel.rules.lemma import UseLemma
from boundcheck.prove.matrices.reading import concerns_matrices, reader_for
from boundcheck.prove.plans import Offer, in_turn
from boundcheck.support.meter import Meter
from boundcheck.terms.term import Term

_INVARIANTS = ("opnorm", *CONJUGATED)


def rotations(goal: Goal, meter: Meter) -> Iterator[Offer]:
    """Each lemma gives an equation, with which the normal form eliminates the longer side."""
    if not concerns_matrices(goal) or not any(map(_is_of_a_product, goal.evaluated())):
        return
    reader = reader_for(goal, meter)
    atoms = (
        atom for part in goal.evaluated() if _is_of_a_product(part) for atom in reader.scalar(part).atoms
    )
    uses = (
        use for atom in atoms if atom.op in _INVARIANTS for use in _peeled(atom.op, reader.form(*atom.args))
    )
    if new := [
        use
        for use in dict.fromkeys(uses)
        if lemma_named(use.lemma).at(use.values).conclusion not in goal.facts
    ]:
        yield Offer(in_turn(*new), cost=0)


def _is_of_a_product(part: Term) -> bool:
    return part.op in _INVARIANTS and mentions(part, "mul")


def _peeled(op: str, matrix: Form) -> Iterator[UseLemma]:
    for side in (matrix, matrix.T) if op == "opnorm" else (matrix,):
        longest = max(side.words, key=rank, default="")
        frame = side.algebra.word(longest[0]) if len(longest) > 1 else None
        if frame is None or frame.cols == UNIT or (frame.T @ frame).words != {"": ONE}:
            continue
        if op == "opnorm" and _length(rest := frame.T @ side) < _length(side) and (frame @ rest).equals(side):
            yield UseLemma(ROTATED.name, (frame.rows, frame.cols, rest.cols, frame.as_term(), rest.as_term()))
            yield from _peeled(op, rest)
            return
        is_conjugation = op != "opnorm" and frame.rows == frame.cols == side.cols
        if is_conjugation and _length(rest := frame.T @ side @ frame) < _length(side):
            yield UseLemma(CONJUGATED[op].name, (frame.rows, frame.as_term(), rest.as_term()))
            yield from _peeled(op, rest)


def _length(matrix: Form) -> int:
    return sum(map(len, matrix.words))
