"""Exact forms of probabilities and expectations, as rewriting of terms that evaluators and proofs share."""

# Importing a module of rules registers its operations.
from boundcheck.moments import nodes  # noqa: F401
