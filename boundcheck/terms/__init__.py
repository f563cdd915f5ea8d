"""Statements as SymPy trees that never simplify themselves, with shapes checked as they are built."""

# Importing a module of rules or records registers its operations.
import boundcheck.operations.domains
import boundcheck.operations.functions
import boundcheck.operations.laws  # noqa: F401
from boundcheck import moments as laws  # noqa: F401
from boundcheck.terms import algebra, binders, domains, families, guards, mean_fields, means, operators  # noqa: F401
