"""Records: all that is known of an operation, written once for every pass to read."""

# Importing a module of records registers its operations.
from boundcheck.operations import domains, exact_forms, functions, laws
from boundcheck.terms.term import Term

# `boundcheck.Term` is taken from here, so that whoever unpickles a term has the records.
__all__ = ["Term", "domains", "exact_forms", "functions", "laws"]
