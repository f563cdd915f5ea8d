"""Inequalities that follow from known ones: by adding multiples of them, or by real arithmetic.

An order between matrices is first tested against an arbitrary vector.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import takewhile

from boundcheck.algebra.ratios import Ratio, signed_sum, total
from boundcheck.kernel.goal import Goal
from boundcheck.prove.arithmetic import entails
from boundcheck.prove.matrices.algebra.reader import Reader
from boundcheck.prove.matrices.algebra.signs import POSITIVE, Vouched
from boundcheck.prove.matrices.cone.candidates import Candidate
from boundcheck.prove.matrices.cone.pool import Pool
from boundcheck.prove.matrices.cone.programme import TRIVIAL, Programme
from boundcheck.prove.matrices.cone.samples import samples
from boundcheck.prove.matrices.kinds import ORDERS, concerns_matrices, has_matrices, mentions
from boundcheck.prove.matrices.steps import at_any_vector, reduction, restored, stored, vouched_in
from boundcheck.prove.method import Certificate, Recheck, Reduction, method
from boundcheck.support.meter import Meter
from boundcheck.terms.logic import compares_numbers
from boundcheck.terms.parts import is_scalar, parts_of
from boundcheck.terms.sorts import Matrix
from boundcheck.terms.term import Term

_SAMPLES = 2
_MAX_FACTS = 16
_LETTERS = ("variable", "item", "member")
_MEASURES = ("tr", "det", "inner", "eigmin", "eigmax", "rank")


def _as_sum(goal: Goal, certificate: Certificate, meter: Meter, vouched: Vouched) -> Reduction | None:
    if not concerns_matrices(goal, ORDERS):
        return None
    tested, opening = at_any_vector(goal)
    if (groups := restored(tested, certificate, "needs", "multiples", "statements")) is None:
        return None
    needs, multiples, statements = groups
    parts = list(zip(multiples, statements, strict=False))
    if not all(is_scalar(c) and compares_numbers(each, ORDERS) for c, each in parts):
        return None
    signs = [c >= 0 for c, _ in parts]
    if goal.conclusion.op == "lt":
        if not parts or statements[0].op != "lt":
            return None
        signs[0] = multiples[0] > 0
    # The subgoals make every term of the certificate defined, so the reader may take them to be.
    reader = Reader(tested, meter, vouched, also=[*statements, *signs])
    gap = reader.gap(tested.conclusion).scalar
    if reader.flattened(gap - total(reader.scalar(c) * reader.gap(each).scalar for c, each in parts)):
        return None
    shown = signed_sum(
        (False, c if each == TRIVIAL else _slack(each) if c.value == 1 else c * _slack(each))
        for c, each in parts
    )
    note = f"{opening} difference of the sides is {shown}, in which no factor is negative."
    claims = [sign for sign in signs if not (sign.args[1].value or 0) > 0]
    claims += [each for each in statements if each != TRIVIAL]
    return reduction(reader, note, _in_turn(tested, needs, claims), certificate=certificate)


def _replaying(check: Callable[[Goal, Certificate, Meter, Vouched], Reduction | None]) -> Recheck:
    return lambda goal, certificate, meter: check(goal, certificate, meter, vouched_in(certificate))


def _slack(order: Term) -> Term:
    return order.args[1] if order.args[0].value == 0 else order.args[1] - order.args[0]


def _in_turn(goal: Goal, needs: Sequence[Term], statements: Sequence[Term]) -> list[Goal]:
    """Each need may use those before it, and the statements may use them all."""
    first = [goal.showing(need, *needs[:position]) for position, need in enumerate(needs)]
    return first + [goal.showing(each, *needs) for each in statements if each not in goal.facts]


def _needs(used: Sequence[Candidate]) -> list[Term]:
    return list(dict.fromkeys(need for candidate in used for need in candidate.needs))


@method("combination", rank=50, recheck=_replaying(_as_sum))
def combination(goal: Goal, meter: Meter) -> Iterator[Reduction]:
    if not concerns_matrices(goal, ORDERS):
        return
    tested, _ = at_any_vector(goal)
    reader, tried = Reader(tested, meter), []
    for used in _solutions(reader):
        used.sort(key=lambda part: not (part[1].strict and reader.signs.level(part[0]) == POSITIVE))
        certificate = stored(
            needs=_needs([each for _, each in used]),
            multiples=[c.as_term() for c, _ in used],
            statements=[each.statement() for _, each in used if each.statement],
        )
        if certificate not in tried and (found := _as_sum(goal, certificate, meter, None)):
            tried.append(certificate)
            yield found


def _solutions(reader: Reader) -> Iterator[list[tuple[Ratio, Candidate]]]:
    pool = Pool(reader)
    programme = Programme(reader, pool.target)
    for candidates in pool.stages():
        programme.grow(candidates)
        points = samples(reader.goal, programme.parameters, reader.meter, _SAMPLES)
        for focused in (True, False):
            solutions = takewhile(bool, (programme.solve(point, focused=focused) for point in points))
            for solution in filter(None, solutions):
                yield [(c * each.scale / pool.target.scale, each) for c, each in solution if each.statement]


def _arithmetic(reader: Reader, statements: Sequence[Term]) -> Goal:
    """The goal and the statements in normal form, so that equal numbers are the same unknown."""
    goal = reader.goal

    def normal(order: Term) -> Term:
        return order.rebuilt(*(reader.flattened(reader.scalar(side)).as_term() for side in order.args))

    given = [fact for fact in goal.facts if compares_numbers(fact) and has_matrices(fact)]
    facts = [*map(normal, (*given, *statements))]
    conclusion = normal(goal.conclusion)
    atoms = dict.fromkeys(
        a for each in (conclusion, *facts) for s in each.args for a in reader.scalar(s).atoms
    )
    for atom in filter(has_matrices, atoms):
        if level := reader.definiteness.of_atom(atom):
            facts.append(atom > 0 if level == POSITIVE else atom >= 0)
        if atom in reader.squares and atom.op not in ("sqrt", "abs"):
            facts.append(Term("eq", [atom**2, reader.squares[atom].as_term()]))
    return goal.showing(conclusion, *facts, defined=True)


def _as_arithmetic(goal: Goal, certificate: Certificate, meter: Meter, vouched: Vouched) -> Reduction | None:
    if not concerns_matrices(goal):
        return None
    tested, opening = at_any_vector(goal)
    groups = restored(tested, certificate, "needs", "statements")
    if groups is None or not all(map(compares_numbers, [tested.conclusion, *groups[1]])):
        return None
    reader = Reader(tested, meter, vouched, also=groups[1])
    if (last := _arithmetic(reader, groups[1])) == goal:
        return None
    note = f"{opening} claim in normal form is one about real numbers, with what is known of them as facts."
    return reduction(reader, note, [last, *_in_turn(tested, *groups)], certificate=certificate)


@method("known-facts", rank=55, recheck=_replaying(_as_arithmetic))
def known_facts(goal: Goal, meter: Meter) -> Iterator[Reduction]:
    if not concerns_matrices(goal) or not compares_numbers((tested := at_any_vector(goal)[0]).conclusion):
        return
    reader = Reader(tested, meter)
    # Arithmetic has been tried, and knows as much as the normal form does of the norms of plain letters.
    matrices = [part for part in parts_of(tested.conclusion) if isinstance(part.sort, Matrix)]
    is_plain = not mentions(tested.conclusion, *_MEASURES) and all(part.op in _LETTERS for part in matrices)
    choices: list[list[Candidate]] = [] if is_plain else [[]]
    if goal.conclusion.op in ORDERS and (used := _sufficient(reader)):
        choices.insert(0, used)
    for used in choices:
        statements = [each.statement() for each in used if each.statement]
        if found := _as_arithmetic(goal, stored(needs=_needs(used), statements=statements), meter, None):
            yield found


def _sufficient(reader: Reader) -> list[Candidate]:
    """A few candidates, about the claim's own unknowns, from which the solver can finish."""
    pool = Pool(reader)
    atoms = {atom for gap in pool.gaps for each in (gap, reader.flattened(gap)) for atom in each.atoms}
    if len([atom for atom in atoms if has_matrices(atom)]) > 8:
        return []

    def is_enough(candidates: list[Candidate]) -> bool:
        return entails(
            _arithmetic(reader, [each.statement() for each in candidates if each.statement]), reader.meter
        )

    def is_relevant(gap: Ratio) -> bool:
        return len(gap.top) > 1 and atoms.issuperset(filter(has_matrices, gap.atoms))

    tried: list[Candidate] = []
    for candidates in pool.stages():
        used = [each for each in candidates if each.statement and is_relevant(each.gap)]
        used = sorted(used, key=lambda each: len(each.gap.top))[:_MAX_FACTS]
        if used != tried and is_enough(tried := used):
            for candidate in reversed(used):
                if is_enough(fewer := [each for each in used if each is not candidate]):
                    used = fewer
            return used
    return []
