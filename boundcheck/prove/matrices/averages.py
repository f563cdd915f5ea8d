"""Quadratic forms and traces are weighted sums over eigenvalues, so they can be compared term by term."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations, islice

from boundcheck.algebra.ratios import ONE, Ratio, signed_sum
from boundcheck.algebra.word_rules import accumulate
from boundcheck.algebra.words import UNIT, Form, shape
from boundcheck.kernel.goal import Goal
from boundcheck.prove.matrices.algebra.reader import Reader
from boundcheck.prove.matrices.algebra.signs import Vouched
from boundcheck.prove.matrices.kinds import ORDERS, concerns_matrices
from boundcheck.prove.matrices.spectra import Spectrum, spectra
from boundcheck.prove.matrices.spectral import facts_about, without_matrices
from boundcheck.prove.matrices.steps import reading_method, reduction
from boundcheck.prove.method import Reduction
from boundcheck.support.meter import Meter
from boundcheck.terms.build import build
from boundcheck.terms.parts import ZERO, is_scalar
from boundcheck.terms.term import Term

_SUM = "The difference of the sides is a sum with a term for"
Linear = dict[Term | None, Ratio]  # the coefficient of each trace or quadratic form, and of None, the rest


@reading_method("averages", rank=33)
def averages(goal: Goal, meter: Meter, vouched: Vouched) -> Iterator[Reduction]:
    conclusion = goal.conclusion
    if not concerns_matrices(goal, (*ORDERS, "eq")) or not is_scalar(conclusion.args[0]):
        return
    reader = Reader(goal, meter, vouched)
    gap = reader.flattened(reader.gap(conclusion).scalar)
    tries = (
        *islice(_quadratic_forms(reader, gap), 1),
        *islice(_traces(reader, gap), 2),
        *islice(_on_both_sides(reader, gap), 2),
    )
    for attempt, (note, subgoal) in enumerate(tries):
        yield reduction(reader, note, [subgoal], certificate={"attempt": attempt}, cost=0)


def _linear(gap: Ratio, chosen: list[Term]) -> Linear | None:
    groups = gap.grouped(chosen.__contains__)
    if not chosen or any(len(atoms) > 1 for atoms in groups) or set(chosen) & set(Ratio(gap.bottom).atoms):
        return None
    return {atoms[0] if atoms else None: c for atoms, c in groups.items()}


def _quadratic_forms(reader: Reader, gap: Ratio) -> Iterator[tuple[str, Goal]]:
    """Write the gap as u.T * M * u, for a vector u of the claim and a function M of one matrix."""
    goal, algebra = reader.goal, reader.algebra
    linear = _linear(gap, [atom for atom in gap.atoms if atom in algebra.measures and atom.op != "tr"])
    if linear is None or goal.conclusion.op == "eq":
        return
    vectors = [part for part in goal.evaluated() if shape(part).cols == UNIT != shape(part).rows]
    for vector in sorted(vectors, key=lambda part: part.size):
        if not (u := reader.form(vector)):
            continue
        middle = _middle(reader, linear, u)
        if middle is None or reader.flattened((u.T @ middle @ u).scalar - gap):
            continue
        matrix = middle.as_term()
        is_strict = goal.conclusion.op == "lt"
        if any(spectrum.square(matrix) for spectrum in spectra(goal, matrix, goal.conclusion)):
            claim = build("gt" if is_strict else "ge", matrix, 0)
            claim = claim & (Term("norm", [vector]) > 0) if is_strict else claim
            yield (
                f"The difference of the sides is the quadratic form of {matrix} at {vector}.",
                goal.showing(claim),
            )


def _middle(reader: Reader, linear: Linear, u: Form) -> Form | None:
    """The only matrix that could stand between u.T and u, judging by one word of u."""
    algebra = reader.algebra
    edge, scale = u.summands()[0]
    words: dict[str, Ratio] = {}
    for atom, c in linear.items():
        word = "" if atom is None else algebra.measures[atom]
        if atom is None and (length := u.inner(u).constant):
            accumulate(words, {"": c}, (scale * scale).scaled(1 / length))
        elif len(word) >= 2 * len(edge) and word.startswith(algebra.flip(edge)) and word.endswith(edge):
            accumulate(words, {word[len(edge) : -len(edge)]: c})
    if not reader.signs.nonzero(scale):
        return None
    half = Form(algebra, u.rows, u.rows, words) * (ONE / (scale * scale).scaled(2))
    return half + half.T


def _traces(reader: Reader, gap: Ratio) -> Iterator[tuple[str, Goal]]:
    goal = reader.goal
    if (linear := _in_spectral_sums(gap)) is None:
        return
    atoms = list(filter(None, linear))
    firsts, seconds = (list(islice(spectra(goal, *atoms, name=name), 8)) for name in "λμ")
    for spectrum in firsts:
        if subgoal := _term_by_term(reader, linear, spectrum):
            yield f"{_SUM} each {spectrum.description}.", subgoal
    for (first, _), (_, second) in combinations(zip(firsts, seconds, strict=True), 2):
        is_pair = first.sizes == second.sizes and not first.sizes[1:]
        if is_pair and (subgoal := _term_by_term(reader, linear, first, second)):
            weight = "weighted by the squared inner product of their eigenvectors"
            yield f"{_SUM} each {first.description} and each {second.description}, {weight}.", subgoal


def _on_both_sides(reader: Reader, gap: Ratio) -> Iterator[tuple[str, Goal]]:
    """Where both sizes of a matrix matter, the sums over its two sides are written as sums over one."""
    if (linear := _in_spectral_sums(gap)) is None:
        return
    atoms = list(filter(None, linear))
    sizes = {*gap.atoms, *(shape(_operand(atom)).rows for atom in atoms)}
    for spectrum in islice(spectra(reader.goal, *atoms), 8):
        has_both = len(sizes.intersection(spectrum.sizes)) == 2
        if has_both and (subgoal := _term_by_term(reader, linear, spectrum, across=True)):
            yield f"{_SUM} each {spectrum.description}, any others being 0.", subgoal


def _in_spectral_sums(gap: Ratio) -> Linear | None:
    traces = [atom for atom in gap.atoms if atom.op == "tr" or _is_log_det(atom)]
    return _linear(gap, traces + [atom for atom in gap.atoms if atom.op == "rank"]) or _linear(gap, traces)


def _operand(atom: Term) -> Term:
    return atom.args[0].args[0] if _is_log_det(atom) else atom.args[0]


def _is_log_det(atom: Term) -> bool:
    return atom.op == "log" and atom.args[0].op == "det"


def _term_by_term(reader: Reader, linear: Linear, *bases: Spectrum, across: bool = False) -> Goal | None:
    """Between two bases the weights add up to 1 along every row and column, so each part keeps its value."""
    size = bases[0].sizes[bases[0].home]
    parts = []
    for atom, c in linear.items():
        entry = None if atom is None else _entry(reader, atom, bases)
        if atom is not None and entry is None and across:
            entry = _entry_across(reader, atom, bases[0])
        if atom is not None and entry is None:
            return None
        c = c / reader.scalar(size) if atom is None else c
        weight = -c if (negative := all(x < 0 for x in c.top.values())) else c
        term = weight.as_term() if entry is None else entry if weight == ONE else weight.as_term() * entry
        parts.append((negative, term))
    left, right = (
        signed_sum((False, term) for negative, term in parts if negative == side) for side in (1, 0)
    )
    facts = [fact for spectrum in bases for fact in facts_about(reader, spectrum)]
    return without_matrices(reader.goal.showing(reader.goal.conclusion.rebuilt(left, right), *facts))


def _entry(reader: Reader, atom: Term, bases: tuple[Spectrum, ...]) -> Term | None:
    matrix = _operand(atom)
    for spectrum in bases:
        if atom.op == "rank" and (entry := spectrum.oblong(matrix)):
            return build("rank", entry)
        if entry := spectrum.square(matrix):
            return Term("log", [entry]) if _is_log_det(atom) else entry
    if len(bases) == 2 and atom in reader.algebra.measures:
        for word in reader.algebra.turns(reader.algebra.measures[atom]):
            for cut in range(1, len(word)):
                first = bases[0].square(reader.algebra.term(word[:cut]))
                if first and (second := bases[1].square(reader.algebra.term(word[cut:]))):
                    return first * second
    return None


def _entry_across(reader: Reader, atom: Term, spectrum: Spectrum) -> Term | None:
    """A term of a sum over the other side, which differs from home only in how many of its values are 0."""
    other = replace(spectrum, home=1 - spectrum.home)
    entry, at_zero = (_entry(reader, atom, (each,)) for each in (other, replace(other, value=ZERO)))
    if entry is None or at_zero is None:
        return None
    return entry + at_zero * (other.sizes[other.home] / spectrum.sizes[spectrum.home] - 1)
