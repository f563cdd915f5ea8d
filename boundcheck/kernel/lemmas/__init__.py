"""The elementary facts that proofs may cite."""

# Importing a module of lemmas registers them.
from boundcheck.kernel.lemmas import chi_squares, functions, logarithms, matrices, means, powers, sums, tails  # noqa: F401
