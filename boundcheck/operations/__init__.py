"""Records: all that is known of an operation, written once for every pass to read."""

import boundcheck.terms  # noqa: F401
