"""Reductions that rest on a reader's work, and terms as certificates."""

from collections.abc import Callable, Iterable, Sequence

from boundcheck.algebra.words import shape
from boundcheck.kernel.goal import Goal
from boundcheck.prove.matrices.algebra.reader import Reader
from boundcheck.prove.matrices.algebra.signs import Vouched, label
from boundcheck.prove.matrices.kinds import is_loewner
from boundcheck.prove.method import Certificate, Method, Reduction
from boundcheck.support.meter import Meter
from boundcheck.terms.build import build
from boundcheck.terms.storage import TermTable, read_terms
from boundcheck.terms.term import Term

Reductions = Callable[[Goal, Meter, Vouched], Iterable[Reduction]]


def reading_method(name: str, *, rank: int) -> Callable[[Reductions], Method]:
    """A method that uses a reader. On replay, the certificate stands in for the solver that it asked."""

    def make(reductions: Reductions) -> Method:
        def recheck(goal: Goal, certificate: Certificate, meter: Meter) -> Reduction | None:
            found = reductions(goal, meter, vouched_in(certificate))
            return next((each for each in found if each.certificate == certificate), None)

        return Method(name, rank, lambda goal, meter: reductions(goal, meter, None), recheck)

    return make


def vouched_in(certificate: Certificate) -> list[str]:
    return list(certificate.get("conditions", ()))


def reduction(
    reader: Reader,
    note: str,
    subgoals: Iterable[Goal] = (),
    *,
    certificate: Certificate | None = None,
    cost: int = 1,
) -> Reduction:
    """The reader's side conditions join the subgoals, and its lemmas are cited."""
    conditions = reader.signs.conditions
    labels = {"conditions": [label(each.conclusion) for each in conditions]} if conditions else {}
    everything = tuple(dict.fromkeys([*subgoals, *conditions]))
    return Reduction(note, everything, tuple(sorted(reader.lemmas)), {**(certificate or {}), **labels}, cost)


def at_any_vector(goal: Goal) -> tuple[Goal, str]:
    """The goal with an order between matrices as one between numbers, and the words that introduce it."""
    if not is_loewner(goal.conclusion):
        return goal, "The"
    kind, words = ("unit", "unit vector") if goal.conclusion.op == "lt" else ("vector", "vector")
    z = goal.fresh_variable("z", Term(kind, [shape(goal.conclusion.args[0]).rows]))
    conclusion = goal.conclusion.rebuilt(*(build("mul", z.T * side, z) for side in goal.conclusion.args))
    return goal.showing(conclusion, defined=True), f"Between {z}.T and {z}, for any {words} {z}, the"


def stored(**groups: Sequence[Term]) -> Certificate:
    table = TermTable()
    positions = {name: list(map(table.add, terms)) for name, terms in groups.items()}
    return {**positions, "terms": table.rows}


def restored(goal: Goal, certificate: Certificate, *names: str) -> list[list[Term]] | None:
    """The groups of terms, unless they are damaged or bring a new variable, whose domain might be empty."""
    try:
        terms = read_terms(certificate["terms"])
        groups = [[terms[position] for position in certificate[name]] for name in names]
    except (ValueError, TypeError, LookupError, AttributeError, ZeroDivisionError):
        return None
    return groups if all(term.free <= set(goal.symbols) for group in groups for term in group) else None
