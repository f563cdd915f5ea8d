"""A normal form for matrix expressions of any size: sums of words, with rational functions as coefficients.

Every step replaces an expression by an equal one, so equal normal forms mean equal values. The converse
can fail: no procedure finds all consequences of relations between letters that do not commute.
"""

# Importing a module of readings registers its operations.
from boundcheck.prove.matrices.algebra import determinants, functions, maps, roots, sums  # noqa: F401
