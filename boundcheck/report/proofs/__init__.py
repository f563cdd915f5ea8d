"""A proof as the reader sees it. The words are made from the terms, and are never evidence."""

# Importing a module of sentences registers them.
from boundcheck.report.proofs import analysis, arithmetic, claims, general, matrices, probability, sums  # noqa: F401
