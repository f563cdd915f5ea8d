"""The elementary facts that proofs may cite."""

# Importing a module of lemmas registers them.
from boundcheck.kernel.lemmas import means, sums  # noqa: F401
