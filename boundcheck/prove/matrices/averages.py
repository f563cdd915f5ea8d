"""Quadratic forms and traces are weighted sums over eigenvalues, so they can be compared term by term."""

from collections.abc import Iterator
from itertools import combinations, islice

from boundcheck.algebra.products import rows
from boundcheck.algebra.ratios import ONE, Ratio, signed_sum
from boundcheck.algebra.word_rules import accumulate
from boundcheck.algebra.words import UNIT, Form, shape
from boundcheck.kernel.goal import Goal
from boundcheck.kernel.lemmas.matrices import DEFINITE, SEMIDEFINITE
from boundcheck.kernel.matrices.kinds import ORDERS
from boundcheck.kernel.matrices.normal_form import NormalForm
from boundcheck.kernel.matrices.spectra import Basis, Spectrum, spectra_of
from boundcheck.kernel.rules.lemma import UseLemma
from boundcheck.kernel.rules.matrices import MatrixCombination, Restate
from boundcheck.kernel.rules.spectral import OverEigenvalues, term_of
from boundcheck.prove.matrices.bases import bases_in
from boundcheck.prove.matrices.reading import as_read, concerns_matrices, reader_for
from boundcheck.prove.matrices.spectral import signs_first
from boundcheck.prove.plans import Offer, Plan, in_turn, then
from boundcheck.support.meter import Meter
from boundcheck.terms.parts import is_scalar
from boundcheck.terms.sorts import sizes
from boundcheck.terms.term import Term, number

_MAX_BASES = 8
Linear = dict[Term | None, Ratio]  # the coefficient of each trace or quadratic form, and of None, the rest


def averages(goal: Goal, meter: Meter) -> Iterator[Offer]:
    if not concerns_matrices(goal, (*ORDERS, "eq")) or not is_scalar(goal.conclusion.args[0]):
        return
    reader = reader_for(goal, meter)
    gap = reader.flattened(reader.gap(goal.conclusion).scalar)
    for plan in islice(_quadratic_forms(reader, gap), 1):
        yield Offer(plan, cost=0)
    if (linear := _in_spectral_sums(gap)) is not None:
        bases = list(islice(bases_in(goal, *filter(None, linear)), _MAX_BASES))
        for plans in (_on_one_side(reader, linear, bases), _on_both_sides(reader, linear, bases, gap)):
            yield from (Offer(plan, cost=0) for plan in islice(filter(None, plans), 2))


def _linear(gap: Ratio, chosen: list[Term]) -> Linear | None:
    groups = gap.grouped(chosen.__contains__)
    if not chosen or any(len(atoms) > 1 for atoms in groups) or set(chosen) & set(Ratio(gap.bottom).atoms):
        return None
    return {atoms[0] if atoms else None: c for atoms, c in groups.items()}


def _quadratic_forms(reader: NormalForm, gap: Ratio) -> Iterator[Plan]:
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
        spectra = (spectra_of(goal, (basis,))[0] for basis in bases_in(goal, matrix, goal.conclusion))
        if any(spectrum.square(matrix) for spectrum in spectra):
            lemma, values = DEFINITE if goal.conclusion.op == "lt" else SEMIDEFINITE, (u.rows, matrix, vector)
            rule = MatrixCombination(((number(1), lemma.at(values).conclusion),))
            yield then(as_read(rule, reader), UseLemma(lemma.name, values))


def _middle(reader: NormalForm, linear: Linear, u: Form) -> Form | None:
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


def _on_one_side(reader: NormalForm, linear: Linear, bases: list[Basis]) -> Iterator[Plan]:
    for basis in bases:
        yield _term_by_term(reader, linear, basis)
    for first, second in combinations(bases, 2):
        if first.side is second.side is None and first.matrix.sort == second.matrix.sort:
            yield _term_by_term(reader, linear, first, second)


def _on_both_sides(reader: NormalForm, linear: Linear, bases: list[Basis], gap: Ratio) -> Iterator[Plan]:
    """Where both sizes of a matrix matter, the sums over its two sides are written as sums over one."""
    counts = {*gap.atoms, *(rows(_operand(atom)) for atom in filter(None, linear))}
    for basis in bases:
        if basis.side is not None and len(counts.intersection(sizes(basis.matrix.sort))) == 2:
            yield _term_by_term(reader, linear, basis, across=True)


def _in_spectral_sums(gap: Ratio) -> Linear | None:
    traces = [atom for atom in gap.atoms if atom.op == "tr" or _is_log_det(atom)]
    return _linear(gap, traces + [atom for atom in gap.atoms if atom.op == "rank"]) or _linear(gap, traces)


def _operand(atom: Term) -> Term:
    return atom.args[0].args[0] if _is_log_det(atom) else atom.args[0]


def _is_log_det(atom: Term) -> bool:
    return atom.op == "log" and atom.args[0].op == "det"


def _term_by_term(reader: NormalForm, linear: Linear, *bases: Basis, across: bool = False) -> Plan:
    """None unless each part of the gap is a sum over the bases. With `across`, one is over the other side."""
    goal, spectra = reader.goal, spectra_of(reader.goal, bases)
    totals = {atom: total for atom in filter(None, linear) if (total := _as_sum(reader, atom, spectra))}
    if len(totals) < len(linear) - (None in linear):
        return None
    if across == all(spectra[1:] or _is_at_home(total, *spectra) for total in totals.values()):
        return None
    count = spectra[0].count
    sides: tuple[list[Term], list[Term]] = [], []
    for atom, c in linear.items():
        weight, total = (c / reader.scalar(count), count) if atom is None else (c, totals[atom])
        is_added = any(x > 0 for x in weight.top.values())
        weight = weight if is_added else -weight
        sides[is_added].append(total if weight == ONE else weight.as_term() * total)
    written = goal.conclusion.rebuilt(*(signed_sum((False, part) for part in side) for side in sides))
    rule = OverEigenvalues(bases, tuple(totals.values()))
    steps = signs_first(goal, spectra, [c.as_term() for c in linear.values()], reader.meter)
    if written != goal.conclusion:
        steps.append(as_read(Restate(written), reader))
    return in_turn(*steps, rule)


def _is_at_home(total: Term, spectrum: Spectrum) -> bool:
    return (spectrum.oblong if total.op == "rank" else spectrum.square)(_operand(total)) is not None


def _as_sum(reader: NormalForm, atom: Term, spectra: list[Spectrum]) -> Term | None:
    """The atom, or a trace with the same value, in the form of a sum over the bases."""
    algebra = reader.algebra
    if term_of(atom, spectra):
        return atom
    if not spectra[1:] or atom not in algebra.measures:
        return None
    words = algebra.turns(algebra.measures[atom])
    products = (
        algebra.term(word[:cut]) * algebra.term(word[cut:]) for word in words for cut in range(1, len(word))
    )
    return next((total for each in products if term_of(total := Term("tr", [each]), spectra)), None)
