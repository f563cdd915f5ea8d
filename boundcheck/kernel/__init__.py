"""All that is trusted for `proved`: goals, the rules that reduce them, the lemmas, and replay."""

# Importing a module of rules, lemmas or conditions registers them.
from boundcheck.kernel import lemmas, rules  # noqa: F401
from boundcheck.kernel.matrices import definedness as matrix_definedness  # noqa: F401
from boundcheck.kernel.probability import definedness as mean_definedness  # noqa: F401
