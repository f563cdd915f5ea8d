"""The error that a user can correct, and the wording that its messages share."""

import difflib
from collections.abc import Iterable


class InputError(ValueError):
    """Bad input. The message names the file, the place and the cause; commands exit with status 2."""

    def __str__(self) -> str:
        return printable(super().__str__())


def suggestion(name: str, known: Iterable[str]) -> str:
    """The end of a message about an unknown name: the closest known one, if any is close."""
    by_lower_case = {candidate.lower(): candidate for candidate in known}
    matches = difflib.get_close_matches(name.lower(), by_lower_case, n=1)
    return f"; did you mean '{by_lower_case[matches[0]]}'?" if matches else ""


def printable(text: str) -> str:
    """Text with its control characters spelled out, so that it cannot drive a terminal."""
    return "".join(c if c.isprintable() or c == "\n" else repr(c)[1:-1] for c in text)


def one_line(text: str) -> str:
    """The same for its line breaks too, so that a name cannot pose as a further line of output."""
    return printable(text).replace("\n", r"\n")
