"""Claims about functions of one matrix, as claims about one of its eigenvalues."""

from collections.abc import Iterator
from itertools import islice

from boundcheck.kernel.goal import Goal
from boundcheck.prove.matrices.algebra.reader import Reader
from boundcheck.prove.matrices.algebra.signs import POSITIVE, Vouched
from boundcheck.prove.matrices.kinds import ORDERS, domain_of, has_matrices
from boundcheck.prove.matrices.polarity import obstacles
from boundcheck.prove.matrices.spectra import Spectrum, implied_facts, spectra
from boundcheck.prove.matrices.steps import reading_method, reduction
from boundcheck.prove.method import Reduction
from boundcheck.support.meter import Meter
from boundcheck.terms.logic import compares_numbers, unequal
from boundcheck.terms.parts import ZERO, is_scalar, replaced
from boundcheck.terms.sorts import Matrix, Scalar
from boundcheck.terms.term import COMPARISONS, Term

_MAX_TRIES = 3


@reading_method("eigenvalues", rank=32)
def eigenvalues(goal: Goal, meter: Meter, vouched: Vouched) -> Iterator[Reduction]:
    conclusion = goal.conclusion
    if conclusion.op not in COMPARISONS or not isinstance(conclusion.args[0].sort, Scalar | Matrix):
        return
    if not has_matrices(conclusion):
        yield from _through_facts(goal)
        return
    tries = ((spectrum, *each) for spectrum in spectra(goal, conclusion) for each in _claims(goal, spectrum))
    for attempt, (spectrum, note, claim) in enumerate(islice(tries, _MAX_TRIES)):
        reader = Reader(goal, meter, vouched)
        subgoal = goal.showing(claim, *facts_about(reader, spectrum))
        yield reduction(reader, note, [without_matrices(subgoal)], certificate={"attempt": attempt}, cost=0)


def _claims(goal: Goal, spectrum: Spectrum) -> Iterator[tuple[str, Term]]:
    """A note, and what to show of the value."""
    conclusion, each = goal.conclusion, f"each {spectrum.description}"
    left, right = conclusion.args
    if not is_scalar(left):
        gap = (spectrum.oblong if conclusion.op == "eq" else spectrum.square)(left - right)
        if conclusion.op != "ne" and gap and spectrum.generator != left - right:
            note = f"One basis makes both sides diagonal, so compare them at {each}."
            yield note, conclusion.rebuilt(*gap.args)
    elif left.op == "det" and right == ZERO and conclusion.op == "ne":
        if entry := spectrum.square(left.args[0]):
            yield f"The determinant is a product with a factor for {each}.", unequal(entry, ZERO)
    elif conclusion.op in ORDERS:
        for part in obstacles(conclusion, "opnorm", "eigmin", "eigmax"):
            entry = (spectrum.oblong if part.op == "opnorm" else spectrum.square)(part.args[0])
            if entry and (entry != spectrum.value or _is_bounded(goal, spectrum, part)):
                attained = abs(entry) if part.op == "opnorm" else entry
                yield (
                    f"{part} is attained at some {spectrum.description}.",
                    replaced(conclusion, {part: attained}),
                )


def _is_bounded(goal: Goal, spectrum: Spectrum, extreme: Term) -> bool:
    """Whether anything but its own extreme bounds the value, without which nothing is gained."""
    facts = [fact for fact in spectrum.facts(goal) if extreme not in fact.args]
    return any(fact != (spectrum.value >= 0) for fact in facts) or any(spectrum.traces(goal))


def facts_about(reader: Reader, spectrum: Spectrum) -> list[Term]:
    """All that is known of a spectrum's value, including the sign of a matrix that is not a variable."""
    facts, matrix = spectrum.facts(reader.goal), spectrum.generator
    is_compound = matrix is not None and domain_of(matrix) is None and not spectrum.sizes[1:]
    if matrix is not None and is_compound and (level := reader.definiteness.level(matrix)):
        facts.append(spectrum.value > 0 if level == POSITIVE else spectrum.value >= 0)
    for trace, entry in spectrum.traces(reader.goal):
        if reader.definiteness.level(trace.args[0]):
            facts.append(entry <= trace)
    reader.use("rayleigh")
    return facts


def without_matrices(goal: Goal) -> Goal:
    """The goal without its comparisons of matrices, which have now said what they can."""
    kept = (fact for fact in goal.facts if fact.op not in COMPARISONS or compares_numbers(fact))
    return Goal(tuple(kept), goal.conclusion)


def _through_facts(goal: Goal) -> Iterator[Reduction]:
    """A claim about numbers, such as mu <= L, may follow from mu*I <= H <= L*I."""
    facts = implied_facts(goal)
    if any(fact.free & goal.conclusion.free for fact in facts):
        note = "Each matrix that the facts bound has an eigenvalue, which meets the same bounds."
        yield Reduction(note, (without_matrices(goal.assuming(*facts)),), ("rayleigh",))
