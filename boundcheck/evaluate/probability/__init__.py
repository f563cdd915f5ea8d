"""Evaluators for P and E: an exact law where one is known, and a sample where none is."""

# Importing a module of evaluators registers them.
from boundcheck.evaluate.probability import averages, forms, wishart  # noqa: F401
