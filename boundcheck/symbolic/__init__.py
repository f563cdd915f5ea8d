"""Statements as SymPy trees that never simplify themselves, with shapes checked as they are built."""

# Importing a module of rules registers its operations.
from boundcheck.symbolic import (  # noqa: F401
    algebra,
    binders,
    domains,
    families,
    guards,
    laws,
    mean_fields,
    means,
    operators,
)
from boundcheck.symbolic.operations import domains as matrix_domains  # noqa: F401
from boundcheck.symbolic.operations import functions  # noqa: F401
