"""The rules. Each says from which subgoals a goal follows, and none searches."""

# Importing a module of rules registers them.
from boundcheck.kernel.rules import (  # noqa: F401
    arithmetic,
    branch,
    choice,
    claims,
    combination,
    conditioning,
    cover,
    defined_laws,
    definedness,
    equality,
    evaluation,
    exact_forms,
    generalise,
    induction,
    lemma,
    logic,
    matrices,
    mean_value,
    probability,
    products,
    rearranging,
    spectral,
    sub_gaussian,
    sums,
)
