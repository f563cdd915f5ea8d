"""Goldfarb and Hand (2023), statement by statement. Equation numbers are the paper's."""

from boundcheck import Paper

from . import (
    appendix_e,
    lemma_f8,
    lemma_f9,
    lemma_f10,
    lemmas_f2_f3_f7,
    lemmas_f4_f5_f6,
    repaired_proof,
    section_2,
    theorem_f11_expansion,
    theorem_f11_terms,
)
from .meanings import MEANINGS

PARTS = (
    section_2,
    appendix_e,
    lemmas_f2_f3_f7,
    lemmas_f4_f5_f6,
    lemma_f8,
    lemma_f9,
    lemma_f10,
    theorem_f11_expansion,
    theorem_f11_terms,
    repaired_proof,
)

paper = Paper(
    "goldfarb2023",
    [claim for part in PARTS for claim in part.CLAIMS],
    title=(
        "Goldfarb and Hand (2023): Analysis of Catastrophic Forgetting for Random Orthogonal "
        "Transformation Tasks in the Overparameterized Regime"
    ),
    text="A machine conversion of the paper to text, with appendices A to G. A slip may come from it.",
    notes=(
        "Rows are Gaussian throughout, and a random orthogonal matrix is uniform (Haar).",
        "n < p and d ≤ p throughout. Beyond that a lemma has the hypotheses that it prints, and a step of "
        "the main proof has those of the theorem's hypotheses that it needs.",
        "The projector on the range of M is M(MᵀM)⁻¹Mᵀ, as in (49). A matrix has its operator norm.",
        "An unnamed constant is one value for all sizes.",
        "Where p must be large, the data enter through their exact law, and no array has p entries.",
        "The notes on slips and repairs are model-labelled.",
    ),
    meanings=MEANINGS,
    figures=["drop-against-p"],
)
