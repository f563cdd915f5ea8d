"""Inequalities that follow from known ones: by adding multiples of them, or by real arithmetic.

An order between matrices is first tested against an arbitrary vector.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile

from boundcheck.algebra.ratios import Ratio
from boundcheck.kernel.goal import Goal
from boundcheck.kernel.matrices.kinds import ORDERS, has_matrices, mentions
from boundcheck.kernel.matrices.normal_form import NormalForm
from boundcheck.kernel.matrices.signs import POSITIVE
from boundcheck.kernel.rules.matrices import MatrixCombination, Restate
from boundcheck.prove.arithmetic import entails
from boundcheck.prove.matrices.cone.candidates import Candidate
from boundcheck.prove.matrices.cone.pool import Pool
from boundcheck.prove.matrices.cone.programme import Programme
from boundcheck.prove.matrices.cone.samples import samples
from boundcheck.prove.matrices.reading import about_numbers, as_read, concerns_matrices, reader_for
from boundcheck.prove.plans import Offer, in_turn
from boundcheck.support.meter import Meter
from boundcheck.terms.logic import compares_numbers, equal
from boundcheck.terms.parts import parts_of
from boundcheck.terms.sorts import Matrix
from boundcheck.terms.term import Term

_SAMPLES = 2
_MAX_FACTS = 16
_MAX_UNKNOWNS = 8
_LETTERS = ("variable", "item", "member")
_MEASURES = ("tr", "det", "inner", "eigmin", "eigmax", "rank")


def combination(goal: Goal, meter: Meter) -> Iterator[Offer]:
    if not concerns_matrices(goal, ORDERS):
        return
    first, tested = about_numbers(goal, meter)
    reader, tried = reader_for(tested, meter), set[MatrixCombination]()
    for used in _solutions(reader):
        used.sort(key=lambda part: not (part[1].strict and reader.signs.level(part[0]) == POSITIVE))
        summands = tuple((c.as_term(), each.statement()) for c, each in used if each.statement)
        rule = MatrixCombination(summands, deferred=_needs(tested, [each for _, each in used]))
        if rule not in tried:
            tried.add(rule)
            yield Offer(in_turn(*first, as_read(rule, reader)))


def _needs(goal: Goal, used: Sequence[Candidate]) -> tuple[Term, ...]:
    return tuple(
        dict.fromkeys(need for candidate in used for need in candidate.needs if need not in goal.facts)
    )


def _solutions(reader: NormalForm) -> Iterator[list[tuple[Ratio, Candidate]]]:
    pool = Pool(reader)
    programme = Programme(reader, pool.target)
    for candidates in pool.stages():
        programme.grow(candidates)
        points = samples(reader.goal, programme.parameters, reader.meter, _SAMPLES)
        for focused in (True, False):
            solutions = takewhile(bool, (programme.solve(point, focused=focused) for point in points))
            for solution in filter(None, solutions):
                yield [(c * each.scale / pool.target.scale, each) for c, each in solution if each.statement]


def known_facts(goal: Goal, meter: Meter) -> Iterator[Offer]:
    if not concerns_matrices(goal):
        return
    first, tested = about_numbers(goal, meter)
    if not compares_numbers(tested.conclusion):
        return
    reader = reader_for(tested, meter)
    # Arithmetic has been tried, and knows as much as the normal form does of the norms of plain letters.
    matrices = [part for part in parts_of(tested.conclusion) if isinstance(part.sort, Matrix)]
    is_plain = not mentions(tested.conclusion, *_MEASURES) and all(part.op in _LETTERS for part in matrices)
    if goal.conclusion.op in ORDERS and (used := _sufficient(reader)):
        rule = _trimmed(_restatement(reader, used), reader)
        yield Offer(in_turn(*first, as_read(rule, reader)), last_first=True)
    if not is_plain and _left_of(rule := _restatement(reader, []), tested) != tested:
        yield Offer(in_turn(*first, as_read(rule, reader)), last_first=True)


def _restatement(reader: NormalForm, used: Sequence[Candidate]) -> Restate:
    """The goal and the candidates in normal form, so that equal numbers are the same unknown."""
    goal = reader.goal

    def normal(order: Term) -> Term:
        return order.rebuilt(*(reader.written(reader.form(side)) for side in order.args))

    statements = [each.statement() for each in used if each.statement]
    given = [fact for fact in goal.facts if compares_numbers(fact) and has_matrices(fact)]
    given = [fact for fact in given if not _follows_from_signs(reader, fact)]
    facts = {fact: normal(fact) for fact in (*given, *statements)}
    conclusion = normal(goal.conclusion)
    sides = (side for each in (conclusion, *facts.values()) for side in each.args)
    evident = []
    for atom in filter(
        has_matrices, dict.fromkeys(atom for side in sides for atom in reader.scalar(side).atoms)
    ):
        if level := reader.level_of_atom(atom):
            evident.append(atom > 0 if level == POSITIVE else atom >= 0)
        if atom in reader.squares and atom.op not in ("sqrt", "abs"):
            evident.append(equal(atom**2, reader.squares[atom].as_term()))
    deferred = (*_needs(goal, used), *(each for each in statements if each not in goal.facts))
    known = {*goal.facts, *deferred}
    restated = tuple((old, new) for old, new in facts.items() if new not in known)
    unknown = (fact for fact in evident if fact not in known and not goal.ranges.holds(fact))
    return Restate(conclusion, restated, tuple(unknown), deferred=deferred)


def _follows_from_signs(reader: NormalForm, fact: Term) -> bool:
    """Whether it says no more than the signs of its unknowns do, as a condition for being defined may."""
    gap = reader.gap(fact).scalar
    gap = gap.scaled(1 / gap.leading) if fact.op == "ne" and gap else gap
    if fact.op == "eq" or any(gap.bottom) or any(c < 0 for c in gap.top.values()):
        return False
    levels = [min(map(reader.level_of_atom, atoms), default=POSITIVE) for atoms in gap.top]
    return all(levels) and (fact.op == "le" or POSITIVE in levels)


def _left_of(rule: Restate, goal: Goal) -> Goal:
    """The last subgoal of the rule, without the work of checking it."""
    restated = dict(rule.restated)
    stated = (each for each in rule.deferred if compares_numbers(each) and each not in restated)
    return goal.showing(rule.conclusion, *stated, *restated.values(), *rule.evident, defined=True)


def _trimmed(rule: Restate, reader: NormalForm) -> Restate:
    """Without the new facts that the solver has no use for."""
    given = (new for old, new in rule.restated if old not in rule.deferred)
    for fact in (*rule.evident, *given):
        restated = tuple((old, new) for old, new in rule.restated if new != fact)
        fewer = replace(rule, restated=restated, evident=tuple(each for each in rule.evident if each != fact))
        if entails(_left_of(fewer, reader.goal), reader.meter):
            rule = fewer
    return rule


def _sufficient(reader: NormalForm) -> list[Candidate]:
    """A few candidates, about the claim's own unknowns, from which the solver can finish."""
    pool = Pool(reader)
    atoms = {atom for gap in pool.gaps for each in (gap, reader.flattened(gap)) for atom in each.atoms}
    if len([atom for atom in atoms if has_matrices(atom)]) > _MAX_UNKNOWNS:
        return []

    def is_enough(candidates: list[Candidate]) -> bool:
        return entails(_left_of(_restatement(reader, candidates), reader.goal), reader.meter)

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
