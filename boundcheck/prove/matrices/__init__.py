"""Proofs about matrices of every size at once."""

from boundcheck.prove.matrices import definedness  # noqa: F401
from boundcheck.prove.matrices.averages import averages
from boundcheck.prove.matrices.combinations import combination, known_facts
from boundcheck.prove.matrices.entries import diagonals, unit_vectors
from boundcheck.prove.matrices.extremes import attained, both_ways, logarithms, squaring
from boundcheck.prove.matrices.identities import normal_form, operator_powers
from boundcheck.prove.matrices.inverses import inverses
from boundcheck.prove.matrices.laws import norm_law
from boundcheck.prove.matrices.lemmas import LEMMAS
from boundcheck.prove.matrices.spectral import eigenvalues

METHODS = (
    norm_law,
    normal_form,
    operator_powers,
    eigenvalues,
    averages,
    inverses,
    diagonals,
    combination,
    squaring,
    logarithms,
    attained,
    known_facts,
    unit_vectors,
    both_ways,
)

__all__ = ["LEMMAS", "METHODS"]
