"""The use of another claim. The proof then rests on it, until a `Theorem` is given that claim's own."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import chain

from boundcheck.claims.statement import Statement, in_dependency_order
from boundcheck.kernel.goal import Goal
from boundcheck.kernel.lemma import in_domain
from boundcheck.kernel.rule import Proof, Rule, require
from boundcheck.support.meter import Meter
from boundcheck.terms.logic import within
from boundcheck.terms.parts import at, is_scalar, with_tidy_indices
from boundcheck.terms.rewriting import conjuncts, expand, substitute, unprovided
from boundcheck.terms.sorts import INTEGER
from boundcheck.terms.spelling import meaning, respelled
from boundcheck.terms.term import SYMBOLS, Term, is_random


@dataclass(frozen=True)
class UseClaim(Rule, name="claim"):
    """Show that the values are defined and meet the claim's hypotheses, and then use its conclusion.

    With `ranges`, do so for every value of some new indices. A proved claim is defined, so each hypothesis is
    wherever those before it hold, and so are the recurrences in it.
    """

    claim: str  # its id
    statement: Statement
    values: tuple[Term, ...]
    ranges: tuple[tuple[Term, Term, Term], ...] = ()  # (index, start, stop), the outermost first

    def new_indices(self) -> tuple[Term, ...]:
        return tuple(index for index, _, _ in self.ranges)

    def terms(self) -> Iterator[Term]:
        return chain(self.values, *self.ranges)

    def subgoals(self, goal: Goal, meter: Meter) -> tuple[Goal, ...]:
        hypotheses, conclusion = self.instance(goal)
        inner, needs = goal, list[Goal]()
        for position, (index, *ends) in enumerate(self.ranges):
            unbound = self.new_indices()[position:]
            require(index not in unbound[1:], "an index is listed twice")
            require(
                all(end.sort == INTEGER and end.free.isdisjoint(unbound) for end in ends), "it is no range"
            )
            needs += inner.needing((), values=[end for end in ends if end.op != "variable"])
            inner = inner.assuming(*within(index, *ends))
        needs += inner.needing((), values=[value for value in self.values if value.op != "variable"])
        for hypothesis in hypotheses:
            if hypothesis not in inner.facts:
                needs.append(inner.showing(hypothesis, defined=True))
                inner = inner.assuming(hypothesis)
        for each in reversed(self.ranges):
            conclusion = Term("all", [conclusion, *each])
        if {*map(meaning, conjuncts(goal.conclusion))} <= {*map(meaning, conjuncts(conclusion))}:
            return tuple(needs)
        return *needs, goal.assuming(conclusion)

    def instance(self, goal: Goal) -> tuple[list[Term], Term]:
        """The hypotheses and the conclusion at the values, in the goal's own spelling."""
        spellings = (*goal.facts, *goal.parts)  # so that a hypothesis that is a fact is spelled like it
        parts = [respelled(part, spellings) for part in _at_values(self.statement, self.values)]
        *hypotheses, conclusion = parts
        known = {*goal.symbols, *self.new_indices()}
        require(all(part.free <= known for part in parts), "it speaks of a variable that is not here")
        if self.ranges:  # which may be empty, and then nothing says that a recurrence has a value
            systems = {part for each in parts for part in each.walk() if part.op == "system"}
            require(all(map(goal.mentions, systems)), "it brings a new recurrence")
        return [link for each in hypotheses for link in conjuncts(each)], conclusion


@lru_cache(maxsize=2000)
def _at_values(statement: Statement, values: tuple[Term, ...]) -> tuple[Term, ...]:
    """That the values lie in their domains, the assumptions, and last the conclusion."""
    require(not statement.constants, "a constant has no value")
    require(all(symbol.op == "variable" for symbol in statement.variables), "it is no variable")
    require(not any(map(is_random, values)), "a value is random")
    table = dict(zip(statement.variables, values, strict=True))
    bound = [part for part in statement.walk() if part.op in SYMBOLS and part not in table]
    require(len({substitute(each, table) for each in bound}) == len(bound), "the values make two symbols one")
    parts = []
    for variable in in_dependency_order(table):  # a domain may be defined only if those before are met
        value, domain = table[variable], substitute(variable.args[0], table)
        if _declared_domain(value) != domain:
            parts += in_domain(value, domain)
    stated = list(map(unprovided, (*statement.assumptions, statement.conclusion)))
    if all(table.get(symbol) == symbol for each in stated for symbol in each.free):
        return *(_looked_up(part, values) for part in parts), *stated
    parts += [substitute(each, table) for each in stated]
    return tuple(with_tidy_indices(expand(_looked_up(part, values))) for part in parts)


def _looked_up(statement: Term, values: tuple[Term, ...]) -> Term:
    """A value that is given by a formula has that for its entries. A proved claim keeps within its range."""
    tables = set(values)

    @cache
    def visit(part: Term) -> Term:
        if part.op in SYMBOLS or part in values:
            return part
        part = part.rebuilt(*map(visit, part.args))
        if part.op == "item" and part.args[0] in tables and (entry := _entry(*part.args)) is not None:
            tables.add(entry)
            return entry
        return part

    return visit(statement)


def _entry(entries: Term, key: Term) -> Term | None:
    match entries:
        case Term("tabulate") if key.sort == INTEGER:
            return with_tidy_indices(at(entries, key))
        case Term("stack", (Term("tabulate", (body, _, start, _)) as table,)):
            return _entry(table, key) if is_scalar(body) and start.value == 0 else None
    return None


def _declared_domain(value: Term) -> Term | None:
    """Of a variable, or of an entry of one that is a list."""
    if value.op == "item" and (whole := _declared_domain(value.args[0])) and whole.op == "list":
        return whole.args[0]
    return value.args[0] if value.op == "variable" else None


def claims_used(proof: Proof) -> Iterator[UseClaim]:
    if isinstance(proof.rule, UseClaim):
        yield proof.rule
    for step in proof.steps:
        yield from claims_used(step)
