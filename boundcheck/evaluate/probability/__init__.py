"""What its form tells of a random value, and how each law is drawn from."""

# Importing a module of samplers registers them.
from boundcheck.evaluate.probability import wishart  # noqa: F401
