"""Terms in messages, which must stay short."""

from dataclasses import dataclass

from boundcheck.terms.term import Term

_MAX_NODES = 20_000


def excerpt(term: Term, length: int = 200) -> str:
    """Text of a length fit for a message."""
    return shortened(Term.notation.text(term, _MAX_NODES), length)


@dataclass(frozen=True)
class Place:
    """The `place` of a `NoValue`."""

    term: Term

    def __str__(self) -> str:
        # The condition of a `provided` is in the message already.
        return "" if self.term.op == "provided" else f" in {excerpt(self.term)}"


def shortened(written: str, length: int) -> str:
    return written if len(written) <= length else written[: length - 3] + "..."
