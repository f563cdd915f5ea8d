"""The exact form of a probability or an expectation."""

from boundcheck.symbolic.term import Term


def exact_form(term: Term) -> Term | None:
    return None
