"""`boundcheck.verify`: the engine's own, once the studies' operations are known."""

from boundcheck.engine.verify.files import verify
from boundcheck.studies.table import register_operations

__all__ = ["verify"]

register_operations()
