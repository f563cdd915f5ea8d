"""Reductions that rest on a reader's work, and terms as certificates."""

from collections.abc import Iterable, Sequence

from boundcheck.prove.goal import Goal
from boundcheck.prove.matrices.algebra.reader import Reader
from boundcheck.prove.method import Certificate, Reduction
from boundcheck.symbolic.storage import TermTable, read_terms
from boundcheck.symbolic.term import Term


def reduction(
    reader: Reader,
    note: str,
    subgoals: Iterable[Goal] = (),
    *,
    certificate: Certificate | None = None,
    cost: int = 1,
) -> Reduction:
    """The reader's side conditions join the subgoals, and its lemmas are cited."""
    everything = dict.fromkeys([*subgoals, *reader.signs.conditions])
    return Reduction(note, tuple(everything), tuple(sorted(reader.lemmas)), certificate or {}, cost)


def stored(**groups: Sequence[Term]) -> Certificate:
    table = TermTable()
    positions = {name: list(map(table.add, terms)) for name, terms in groups.items()}
    return {**positions, "terms": table.rows}


def restored(certificate: Certificate, *names: str) -> list[list[Term]] | None:
    try:
        terms = read_terms(certificate["terms"])
        return [[terms[position] for position in certificate[name]] for name in names]
    except (ValueError, TypeError, LookupError, AttributeError, ZeroDivisionError):
        return None
