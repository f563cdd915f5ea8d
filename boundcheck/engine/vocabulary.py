"""Importing this registers every operation, the models' included, so that any stored statement loads."""

import boundcheck.evaluate
import boundcheck.models.rotated.laws  # noqa: F401
