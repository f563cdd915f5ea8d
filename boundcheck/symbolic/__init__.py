"""Statements as SymPy trees that never simplify themselves, with shapes checked as they are built."""

# Importing a module of rules or records registers its operations.
import boundcheck.symbolic.operations.domains
import boundcheck.symbolic.operations.functions
import boundcheck.symbolic.operations.laws  # noqa: F401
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
