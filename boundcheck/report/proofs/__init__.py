"""A proof as the reader sees it. The words are made from the terms, and are never evidence."""

# Importing a module of sentences registers them.
from boundcheck.report.proofs import (  # noqa: F401
    analysis,
    arithmetic,
    claims,
    conditioning,
    general,
    matrices,
    probability,
    sums,
)
