"""Ding, Ji, Wang and Xu (2024), "Understanding Forgetting in Continual Learning with Linear Regression"."""

from boundcheck import Paper

from . import (
    all_tasks,
    appendix_a,
    appendix_d,
    bias_lemmas,
    bias_lower,
    bias_lower_terms,
    bias_upper,
    bias_upper_terms,
    discussion,
    fourth_moments,
    one_step,
    one_task,
    preliminaries,
    repaired_theorems,
    scalar_steps,
    surviving_conditions,
    theorems,
    variance_lower,
    variance_upper,
)
from .meanings import MEANINGS

_SECTIONS = (
    theorems,
    repaired_theorems,
    surviving_conditions,
    preliminaries,
    discussion,
    appendix_a,
    variance_upper,
    variance_lower,
    scalar_steps,
    bias_lemmas,
    bias_upper,
    bias_upper_terms,
    bias_lower,
    bias_lower_terms,
    appendix_d,
    one_step,
    one_task,
    all_tasks,
    fourth_moments,
)

paper = Paper(
    "ding2024",
    [claim for section in _SECTIONS for claim in section.claims],
    title="Ding et al. (2024): Understanding Forgetting in Continual Learning with Linear Regression",
    text="A Markdown conversion of the paper and its appendices. A slip may come from the conversion.",
    notes=[
        "Three evident slips are restored: T̃ is printed for T in the recursions; S_t lacks its η and its "
        "power k; and η² is missing before M − M̃ in Sections C.1 and C.2.",
        "The step size is taken strictly below 1/R², since the printed bounds divide by zero at equality.",
        "ω stands for w₀ − w*, H₀ is I, and k* is 0 where no eigenvalue reaches 1/(Nη). U is the identity "
        "on the first k* directions and NηH on the rest.",
        "A statement that matches eigenvalues across tasks is checked on aligned tasks: one eigenbasis, in "
        "which every spectrum decreases. The others range over covariances that need not commute.",
        "A statement about one step is checked for every law. Over several steps, law[m] = 0, ..., 5 gives "
        "task m Gaussian, Laplace, spherical, Rademacher or one-hot inputs, or the rows of a data set. "
        "Statements that use β > 0 keep to the first two.",
        "The transcription and the notes on each slip are model-labelled.",
    ],
    meanings=MEANINGS,
    figures=["forgetting-against-N"],
)
