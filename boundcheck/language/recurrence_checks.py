"""Faults in the indices of a recurrence, found by laying it out at a small size before any search."""

from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter

from boundcheck.evaluate.frame import Frame, instances
from boundcheck.evaluate.recurrences import Key, Members, describe
from boundcheck.evaluate.rigorous.balls import Balls
from boundcheck.language.names import reads_members
from boundcheck.support.errors import InputError
from boundcheck.support.meter import Meter
from boundcheck.support.signals import NoValue
from boundcheck.terms.binders import FOLDS
from boundcheck.terms.domains import is_infinite
from boundcheck.terms.layout import integer_ends
from boundcheck.terms.rewriting import expand
from boundcheck.terms.term import Term

_TRIAL_STEPS = (3, 4)  # how far above its least value each integer is set
_TRIAL_WORK = 100_000


def require_well_founded(system: Term) -> None:
    """Reject a fault that every trial shows. One that depends on the size is left to the search."""
    faults = [_fault(expand(system), step) for step in _TRIAL_STEPS]
    if all(faults):
        raise InputError(str(faults[0]))


def _fault(system: Term, step: int) -> str | None:
    numbers = Balls(meter=Meter(allowance=_TRIAL_WORK))
    try:
        with numbers.active():
            members = Members(system, _trial(system, numbers, step))
            needs = {
                key: list(_references(clause.value, members.frame_for(bindings)))
                for key, (clause, bindings) in members.clause_of.items()
            }
    except NoValue:
        return None
    if members.defined_twice:
        key = min(members.defined_twice)
        return f"the recurrence '{key[0]}' defines {describe(key)} twice"
    for key, others in needs.items():
        for other in others:
            if other not in needs:
                gap = f"leaves {describe(other)} undefined, and {describe(key)} needs it"
                return f"the recurrence '{other[0]}' {gap}"
    try:
        TopologicalSorter(needs).prepare()
    except CycleError as error:
        cycle = error.args[1][::-1]
        return f"the recurrence '{cycle[0][0]}' is circular: {' needs '.join(map(describe, cycle[:6]))}"
    return None


def _trial(system: Term, numbers: Balls, step: int) -> Frame:
    frame = Frame(numbers, {})
    for symbol in system.walk():
        if symbol.op != "variable" or symbol.args[0].op != "int":
            continue
        low, high = integer_ends(symbol.args[0])
        value = step + (0 if is_infinite(low) else frame.integer(low))
        value = value if is_infinite(high) else min(value, frame.integer(high))
        frame = frame.bind({symbol: numbers.number(value)})
    return frame


def _references(term: Term, frame: Frame) -> Iterator[Key]:
    """The members that a value needs whichever way its conditions go."""
    frame.numbers.meter.charge(1)
    if not reads_members(term):
        return
    # A subscript or an end that is read off the members cannot be worked out here.
    has_places = term.op in ("own", "item", "tabulate", *FOLDS)
    if has_places and (unknown := list(filter(reads_members, term.args[1:]))):
        for place in unknown:
            yield from _references(place, frame)
        return
    match term:
        case Term("own", (family, *keys)):
            yield family.name, tuple(map(frame.integer, keys))
        case Term("item", (Term("tabulate", (body, index, *_)), key)):
            yield from _references(body, frame.bind({index: frame(key)}))
        case Term("if" | "and" | "or", (first, *_)):
            yield from _references(first, frame)
        case Term(op, (body, *_)) if op in (*FOLDS, "tabulate"):
            for inner in instances(term, frame):
                yield from _references(body, inner)
        case _:
            for part in term.args:
                yield from _references(part, frame)
