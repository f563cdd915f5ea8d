"""One tree walker over interchangeable number systems: batched floats, rationals with balls, and mpmath."""

# Importing a module of evaluators registers them.
from boundcheck.evaluate import arithmetic, folds, logic, operators, probability, recurrences, structure  # noqa: F401
