"""Tactics for probabilities and expectations."""

from boundcheck.prove.probability import definedness  # noqa: F401  # registers its rules
