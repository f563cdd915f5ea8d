"""A goal, with everything that is known of its atoms, ready for the solver."""

from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass
from enum import IntEnum
from itertools import combinations

from boundcheck.algebra.polynomials import normal
from boundcheck.kernel.goal import Goal
from boundcheck.kernel.smt.encoding import Encoding
from boundcheck.kernel.smt.session import Query
from boundcheck.kernel.smt.solver import ask
from boundcheck.operations.functions import SMOOTH_FUNCTIONS
from boundcheck.prove.old_lemmas import Instance
from boundcheck.prove.smt import elementary, folds
from boundcheck.prove.smt.meanings import meaning
from boundcheck.support.meter import Meter
from boundcheck.support.signals import TooLarge
from boundcheck.terms.logic import equal, implies
from boundcheck.terms.parts import is_scalar, subscripted
from boundcheck.terms.sorts import INTEGER
from boundcheck.terms.term import MEANS, Term
from boundcheck.terms.text import excerpt

_FUNCTIONS = (*SMOOTH_FUNCTIONS, "pow", "factorial", "binomial", "div")
_GENERATIONS = 3
_MAX_ATOMS = 60
_LABEL_LENGTH = 120


class Tier(IntEnum):
    EAGER = 0
    CHEAP = 1
    COSTLY = 2


@dataclass(frozen=True)
class Hypothesis:
    source: Term | Instance
    formula: str
    tier: Tier

    @property
    def label(self) -> str:
        """How a certificate names it."""
        return self.source.label if isinstance(self.source, Instance) else excerpt(self.source, _LABEL_LENGTH)


class Problem:
    """Raises `TooLarge` if the conclusion cannot be multiplied out. A hypothesis that cannot is left out."""

    def __init__(self, goal: Goal, meter: Meter) -> None:
        self._goal, self._meter = goal, meter
        self._ranges = goal.ranges
        self._encoding = Encoding(self._ranges)
        self._hypotheses: dict[str, Hypothesis] = {}
        self._atoms: dict[Term, None] = {}
        self._witnesses: list[Term] = []
        self._denial = self._encoding.formula(goal.conclusion, False)
        self._explain(Tier.EAGER)
        self._add(goal.facts, Tier.CHEAP)
        for symbol in filter(is_scalar, goal.symbols):
            self._add(meaning(symbol, self._ranges), Tier.CHEAP)
        # The normal form splits a sum, which may hide the sign of its terms.
        self._sums = [part for part in goal.parts if folds.is_fold(part, ["sum"]) and self._is_split(part)]
        self._add((bound for part in self._sums for bound in meaning(part, self._ranges)), Tier.CHEAP)
        self._explain(Tier.CHEAP)
        self._relate()
        self._add(elementary.instances(list(self._atoms), goal), Tier.COSTLY)
        self._explain(Tier.CHEAP)

    def _add(self, sources: Iterable[Term | Instance], tier: Tier, *, guards: bool = False) -> None:
        with suppress(TooLarge):
            for source in sources:
                statement = source.statement if isinstance(source, Instance) else source
                with suppress(TooLarge):
                    formula = self._encoding.formula(statement, guards=guards or source is not statement)
                    self._hypotheses.setdefault(formula, Hypothesis(source, formula, tier))
        self._meter.charge(self._encoding.work)
        self._encoding.work = 0

    def _explain(self, tier: Tier) -> None:
        """Give a meaning to every atom that has none yet, and to those that this brings in."""
        pending: list[Term] = []
        while pending := [atom for atom in (*pending, *self._encoding.names) if atom not in self._atoms]:
            atom = pending.pop(0)
            self._atoms[atom] = None
            self._meter.charge(200 + 15 * min(atom.size, 100))
            if atom.op in _FUNCTIONS:
                pending += [inner for arg in atom.args for inner in normal(arg).atoms]
            if is_scalar(atom) and atom.op != "div":
                self._add(meaning(atom, self._ranges), tier, guards=True)
                self._add(elementary.definitions(atom) if len(self._atoms) < _MAX_ATOMS else (), Tier.COSTLY)

    def _relate(self) -> None:
        """Open up folds and recurrences, and then those that this brings in."""
        ranges, opened = self._ranges, set[Term]()
        owners = dict.fromkeys(entry.args[0] for entry in subscripted(self._goal.conclusion))
        self._add((fact for owner in owners for fact in folds.of_vector(owner)), Tier.CHEAP)
        for generation in range(_GENERATIONS):
            self._explain(Tier.CHEAP)
            new = [atom for atom in self._atoms if atom not in opened]
            if not new or (generation and len(self._atoms) > _MAX_ATOMS):
                break
            opened.update(new)
            for atom in new:
                if atom.op == "member":
                    self._add(folds.unfolded(atom, ranges, surely=generation > 0), Tier.CHEAP, guards=True)
                elif folds.is_fold(atom):
                    self._open(atom)
            self._explain(Tier.CHEAP)
            self._compare_folds(instantiate=generation < _GENERATIONS - 1)
        self._explain(Tier.CHEAP)
        self._add(self._congruences(), Tier.CHEAP)

    def _open(self, fold: Term) -> None:
        if fold.op != "all" or fold in self._encoding.denied:
            witness = self._goal.fresh_index(f"w{len(self._witnesses) + 1}")
            self._witnesses.append(witness)
            self._add(folds.alone(fold, witness), Tier.CHEAP, guards=True)

    def _compare_folds(self, *, instantiate: bool) -> None:
        every = [atom for atom in self._atoms if folds.is_fold(atom)]
        numeric = [atom for atom in every if is_scalar(atom)]
        self._meter.charge(400 * len(numeric) ** 2)
        self._add(folds.in_pairs(numeric, self._ranges), Tier.CHEAP, guards=True)
        self._explain(Tier.CHEAP)
        entries = [
            e
            for e in subscripted(*(a for a in self._atoms if a.op in MEANS or not a.bound))
            if self._is_free(e)
        ]
        indices = [atom for atom in self._atoms if atom.op == "index"]
        for fold in (*every, *self._sums) if instantiate else ():
            self._add(folds.at_keys(fold, entries, indices, self._ranges), Tier.CHEAP, guards=True)

    def _is_split(self, total: Term) -> bool:
        return is_scalar(total) and self._is_free(total) and len(normal(total).items()) > 1

    def _is_free(self, entry: Term) -> bool:
        return entry.free <= {*self._goal.symbols, *self._witnesses}

    def _congruences(self) -> Iterable[Term]:
        """Entries at equal subscripts are equal."""
        entries = [atom for atom in self._atoms if atom.op in ("item", "member", "factorial")]
        for one, other in combinations(entries, 2):
            if (one.op, one.data, one.args[:-1]) == (other.op, other.data, other.args[:-1]):
                same = equal(one.args[-1], other.args[-1])
                if self._ranges.decides(same) is not False:
                    yield implies([same], equal(one, other))

    def named(self, labels: Collection[str] | None) -> list[Hypothesis]:
        ordered = sorted(self._hypotheses.values(), key=lambda hypothesis: hypothesis.tier)
        return [hypothesis for hypothesis in ordered if labels is None or hypothesis.label in labels]

    def refute(self, steps: int, labels: Collection[str] | None = None) -> list[Hypothesis] | None:
        """The hypotheses from which the conclusion follows: some of them, or else exactly those named."""
        offered = self.named(labels)
        eager, cheap = (
            sum(labels is not None or each.tier <= tier for each in offered)
            for tier in (Tier.EAGER, Tier.CHEAP)
        )
        formulas = tuple(hypothesis.formula for hypothesis in offered)
        is_discrete = any(atom.op in ("floor", "ceil") for atom in self._atoms) or all(
            atom.sort == INTEGER for atom in self._atoms
        )
        for integers in (False, True) if is_discrete else (False,):
            query = Query(self._encoding.unknowns, self._denial, formulas, steps, eager, cheap, integers)
            if (used := ask(query, self._meter)) is not None:
                return [offered[position] for position in used]
        return None
