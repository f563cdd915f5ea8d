"""A goal, with everything that might be worth telling the solver of its atoms."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import IntEnum
from functools import partial

from boundcheck.algebra.polynomials import normal
from boundcheck.kernel.goal import Goal
from boundcheck.kernel.rule import Rejected
from boundcheck.kernel.rules.arithmetic import Arithmetic, LemmaAt
from boundcheck.kernel.smt import schemas
from boundcheck.kernel.smt.encoding import Encoding
from boundcheck.kernel.smt.schemas import SchemaAt, is_fold, witnesses
from boundcheck.kernel.smt.solver import ask
from boundcheck.numbers.constraints import Query
from boundcheck.operations.functions import SMOOTH_FUNCTIONS
from boundcheck.prove.smt import elementary, folds
from boundcheck.prove.smt.meanings import meaning
from boundcheck.prove.smt.selection import needed
from boundcheck.support.meter import Meter
from boundcheck.support.signals import TooLarge
from boundcheck.terms.parts import is_scalar, subscripted
from boundcheck.terms.sorts import INTEGER
from boundcheck.terms.term import MEANS, Term

Source = Term | SchemaAt | LemmaAt  # a term is a fact of the goal

_FUNCTIONS = (*SMOOTH_FUNCTIONS, "pow", "factorial", "binomial", "div")
_GENERATIONS = 3
_MAX_ATOMS = 60


class Tier(IntEnum):
    EAGER = 0
    CHEAP = 1
    COSTLY = 2


@dataclass(frozen=True)
class Hypothesis:
    source: Source
    statement: Term
    formula: str
    tier: Tier


class Problem:
    """Raises `TooLarge` if the conclusion cannot be multiplied out. A hypothesis that cannot is left out."""

    def __init__(self, goal: Goal, meter: Meter, hints: Iterable[Source] = ()) -> None:
        self._goal, self._meter = goal, meter
        self._ranges = goal.ranges
        self._encoding = Encoding(self._ranges)
        self._hypotheses: dict[str, Hypothesis] = {}
        self._atoms: dict[Term, None] = {}
        self._witnesses: list[Term] = []
        self._denial = self._encoding.formula(goal.conclusion, holds=False)
        self._explain(Tier.EAGER)
        self._add(hints, Tier.EAGER)
        self._add(goal.facts, Tier.CHEAP)
        for symbol in filter(is_scalar, goal.symbols):
            self._add(meaning(symbol, self._ranges), Tier.CHEAP)
        # The normal form splits a sum, which may hide the sign of its terms.
        self._sums = [part for part in goal.parts if is_fold(part, ["sum"]) and self._is_split(part)]
        self._add((bound for part in self._sums for bound in meaning(part, self._ranges)), Tier.CHEAP)
        self._explain(Tier.CHEAP)
        self._relate()
        self._add(elementary.instances(list(self._atoms), goal), Tier.COSTLY)
        self._explain(Tier.CHEAP)

    def _add(self, sources: Iterable[Source], tier: Tier) -> None:
        with suppress(TooLarge):
            for source in sources:
                with suppress(TooLarge, Rejected):
                    statement = self._statement(source)
                    formula = self._encoding.formula(statement)
                    self._hypotheses.setdefault(formula, Hypothesis(source, statement, formula, tier))
        self._meter.charge(self._encoding.work)
        self._encoding.work = 0

    def _statement(self, source: Source) -> Term:
        if isinstance(source, SchemaAt):
            return source.statement(self._ranges)
        return source.statement if isinstance(source, LemmaAt) else source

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
                self._add(meaning(atom, self._ranges), tier)
                if len(self._atoms) < _MAX_ATOMS:
                    self._add(elementary.definitions(atom), Tier.COSTLY)

    def _relate(self) -> None:
        """Open up folds and recurrences, and then those that this brings in."""
        opened = set[Term]()
        owners = dict.fromkeys(entry.args[0] for entry in subscripted(self._goal.conclusion))
        self._add(map(schemas.unit_total, filter(self._is_free, owners)), Tier.CHEAP)
        for generation in range(_GENERATIONS):
            self._explain(Tier.CHEAP)
            new = [atom for atom in self._atoms if atom not in opened]
            if not new or (generation and len(self._atoms) > _MAX_ATOMS):
                break
            opened.update(new)
            for atom in new:
                if atom.op == "member":
                    self._add(folds.unfolded(atom, self._ranges, surely=generation > 0), Tier.CHEAP)
                elif is_fold(atom):
                    self._open(atom)
            self._explain(Tier.CHEAP)
            self._compare_folds(instantiate=generation < _GENERATIONS - 1)
        self._explain(Tier.CHEAP)
        self._add(folds.at_equal_subscripts(list(self._atoms), self._ranges), Tier.CHEAP)

    def _open(self, fold: Term) -> None:
        if fold.op != "all" or fold in self._encoding.denied:
            witness = self._goal.fresh_index(f"w{len(self._witnesses) + 1}")
            self._witnesses.append(witness)
            self._add(folds.alone(fold, witness), Tier.CHEAP)

    def _compare_folds(self, *, instantiate: bool) -> None:
        every = [atom for atom in self._atoms if is_fold(atom)]
        numeric = [atom for atom in every if is_scalar(atom)]
        self._meter.charge(400 * len(numeric) ** 2)
        self._add(folds.in_pairs(numeric), Tier.CHEAP)
        self._explain(Tier.CHEAP)
        if not instantiate:
            return
        unbound = [atom for atom in self._atoms if atom.op in MEANS or not atom.bound]
        entries = list(filter(self._is_free, subscripted(*unbound)))
        indices = [atom for atom in self._atoms if atom.op == "index"]
        for fold in (*every, *self._sums):
            self._add(folds.at_keys(fold, entries, indices, self._ranges), Tier.CHEAP)

    def _is_split(self, total: Term) -> bool:
        return is_scalar(total) and self._is_free(total) and len(normal(total).items()) > 1

    def _is_free(self, term: Term) -> bool:
        return term.free <= {*self._goal.symbols, *self._witnesses}

    def certificate(self, steps: int, *, trim: bool) -> Arithmetic | None:
        """Hypotheses from which Z3 finds that the conclusion follows."""
        offered = sorted(self._hypotheses.values(), key=lambda hypothesis: hypothesis.tier)
        eager, cheap = (sum(each.tier <= tier for each in offered) for tier in (Tier.EAGER, Tier.CHEAP))
        question = partial(needed, eager=eager, cheap=cheap, trim=trim)
        formulas = (self._denial, *(hypothesis.formula for hypothesis in offered))
        whole = [atom for atom in self._encoding.names if atom.sort == INTEGER]
        is_discrete = any(atom.op in ("floor", "ceil") for atom in self._atoms) or all(
            atom.sort == INTEGER for atom in self._atoms
        )
        choices = [[], whole] if is_discrete and whole else [[]]
        for integers in choices:
            query = Query(self._encoding.unknowns(integers), formulas, steps)
            if (positions := ask(question, query, self._meter)) is not None:
                return self._rule(_with_witnesses([offered[at] for at in positions], offered), integers)
        return None

    def _rule(self, used: Sequence[Hypothesis], integers: Iterable[Term]) -> Arithmetic:
        sources = [hypothesis.source for hypothesis in used]
        names = set(re.findall(r"\w+", " ".join([self._denial, *(each.formula for each in used)])))
        return Arithmetic(
            tuple(source for source in sources if isinstance(source, Term)),
            tuple(source for source in sources if isinstance(source, SchemaAt)),
            tuple(source for source in sources if isinstance(source, LemmaAt)),
            tuple(atom for atom in integers if self._encoding.names[atom] in names),
        )


def _with_witnesses(used: Sequence[Hypothesis], offered: Sequence[Hypothesis]) -> list[Hypothesis]:
    """A certificate must introduce each new index that it mentions, even if any integer would do."""
    kept: list[Hypothesis] = []
    mentioned = {symbol for hypothesis in used for symbol in hypothesis.statement.free}
    for hypothesis in reversed(offered):
        source = hypothesis.source
        if hypothesis in used or (
            isinstance(source, SchemaAt) and mentioned.intersection(witnesses([source]))
        ):
            kept.append(hypothesis)
            mentioned |= hypothesis.statement.free
    return kept[::-1]
