"""An entry of `by`: a claim that a proof may use, and perhaps the values at which to use it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from boundcheck.terms.guards import Range
from boundcheck.terms.term import Term

# An id may hold brackets of its own, as in "eq(3)", so the values begin at the first "(name =".
_VALUES = re.compile(r"\s*\(\s*[^\W\d]\w*\s*=(?!=)")


@dataclass(frozen=True)
class Citation:
    id: str
    values: Mapping[str, Term] = field(default_factory=dict)  # by the names of the lemma's variables
    ranges: tuple[Range, ...] = ()  # of the indices in the values, the outermost first


def split(entry: str) -> tuple[str, str]:
    """The id in an entry, and the text that gives its values, which may be empty."""
    found = _VALUES.search(entry)
    return (entry[: found.start()].strip(), entry[found.start() :]) if found else (entry.strip(), "")
