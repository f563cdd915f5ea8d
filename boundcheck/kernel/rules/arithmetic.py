"""A query to Z3, with the instances of schemas and of lemmas that it is given."""

from dataclasses import dataclass
from functools import lru_cache

from boundcheck.kernel.goal import Goal
from boundcheck.kernel.lemma import lemma_named
from boundcheck.kernel.rule import Rule, require
from boundcheck.kernel.smt.encoding import Encoding
from boundcheck.kernel.smt.schemas import SchemaAt, witnesses
from boundcheck.kernel.smt.solver import ask
from boundcheck.numbers.constraints import WORK_PER_STEP, Query, is_unsatisfiable
from boundcheck.support.meter import Meter
from boundcheck.terms.domains import is_infinite
from boundcheck.terms.logic import implies
from boundcheck.terms.parts import is_scalar
from boundcheck.terms.sorts import INTEGER
from boundcheck.terms.term import Term

_MAX_STEPS = 8_000_000  # far more than a tactic allows, since another version of Z3 may take another path


@dataclass(frozen=True)
class LemmaAt:
    """A lemma about numbers, with its hypotheses as premises.

    The values need not be defined: one that is not is read as some number, and the lemma holds of that.
    """

    lemma: str
    values: tuple[Term, ...]

    @property
    def statement(self) -> Term:
        return _implication(self)


@lru_cache(maxsize=20_000)
def _implication(cited: LemmaAt) -> Term:
    # As the end of another variable's domain, an infinite value would take a hypothesis away.
    require(all(is_scalar(value) and not is_infinite(value) for value in cited.values), "it is no number")
    instance = lemma_named(cited.lemma).at(cited.values)
    require(not instance.witnesses, "the lemma only says that something exists")
    return implies(instance.hypotheses, instance.conclusion)


@dataclass(frozen=True)
class Arithmetic(Rule, name="arithmetic"):
    """Z3 finds that the conclusion cannot fail, given exactly these. To it, each atom is an unknown."""

    facts: tuple[Term, ...] = ()
    schemas: tuple[SchemaAt, ...] = ()
    lemmas: tuple[LemmaAt, ...] = ()
    integers: tuple[Term, ...] = ()  # the atoms that it is told are whole

    def new_indices(self) -> tuple[Term, ...]:
        return witnesses(self.schemas)

    def subgoals(self, goal: Goal, meter: Meter) -> tuple[Goal, ...]:
        require(set(self.facts) <= set(goal.facts), "it is no fact")
        require(all(atom.sort == INTEGER for atom in self.integers), "it is no integer")
        given = [each.statement(goal.ranges) for each in self.schemas]
        given += [*self.facts, *(each.statement for each in self.lemmas)]
        encoding = Encoding(goal.ranges)
        formulas = (encoding.formula(goal.conclusion, holds=False), *map(encoding.formula, given))
        meter.charge(encoding.work)
        steps = int(min(_MAX_STEPS, (meter.allowance - meter.spent) / WORK_PER_STEP))
        query = Query(encoding.unknowns(self.integers), formulas, steps)
        require(ask(is_unsatisfiable, query, meter), "Z3 does not show it")
        return ()
