"""All that is trusted for `proved`: goals, the rules that reduce them, the lemmas, and replay."""

# Importing a module of rules, lemmas or conditions registers them.
from boundcheck.kernel import lemmas, matrix_definedness  # noqa: F401
from boundcheck.kernel.rules import (  # noqa: F401
    arithmetic,
    combination,
    definedness,
    equality,
    evaluation,
    induction,
    lemma,
    logic,
    sums,
)
