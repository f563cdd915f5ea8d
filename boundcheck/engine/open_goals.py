"""From the subgoals that stayed open to one that is worth showing, written as a lemma."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from boundcheck.claims.result import OpenGoal
from boundcheck.claims.statement import Statement, in_dependency_order
from boundcheck.claims.typesetting import as_text
from boundcheck.kernel.goal import Goal
from boundcheck.language.claims import claim
from boundcheck.prove.leftovers import Leftover
from boundcheck.report.names import own_names
from boundcheck.search.problem import Problem
from boundcheck.search.run import Search
from boundcheck.support.errors import InputError
from boundcheck.support.meter import Meter
from boundcheck.terms.plain import plain
from boundcheck.terms.rewriting import rewrite, substitute
from boundcheck.terms.sizes import tidy
from boundcheck.terms.sorts import INTEGER, ShapeError
from boundcheck.terms.spelling import meaning
from boundcheck.terms.term import SYMBOLS, Term
from boundcheck.terms.text import as_printed

_MOST_SEARCHES = 3
_SEARCH = 150_000  # work
_MAX_PARTS = 400


def open_goal(
    statement: Statement, leftovers: Iterable[Leftover], meter: Meter, seed: int
) -> OpenGoal | None:
    """The first that can be written in the claim language, and that a short search does not refute."""
    searches = 0
    for leftover in leftovers:
        if (written := _written(_without_unrelated(leftover.goal), statement)) is None:
            continue
        lemma, fields = written
        search = Search(Problem(lemma), meter, seed)
        if search.run(_SEARCH) is None and search.judge.undefined is None and search.coverage().points:
            return OpenGoal(**fields, suffices=leftover.suffices)
        if (searches := searches + 1) == _MOST_SEARCHES:
            break
    return None


def _without_unrelated(goal: Goal) -> Goal:
    """Without the facts that the domains imply, or that no shared variables tie to the conclusion."""
    facts = [fact for fact in goal.facts if not Goal((), fact).ranges.holds(fact)]
    related = goal.conclusion.free
    for _ in facts:
        related = related.union(*(fact.free for fact in facts if fact.free & related))
    return Goal(tuple(fact for fact in facts if fact.free & related), goal.conclusion)


def _written(goal: Goal, original: Statement) -> tuple[Statement, dict[str, Any]] | None:
    """In the claim's own `let` names if that reads back as the same, and otherwise without them."""
    if len(goal.parts) > _MAX_PARTS:
        return None
    with own_names(original):
        named = Goal(tuple(map(as_printed, goal.facts)), as_printed(goal.conclusion))
    for each in dict.fromkeys([named, goal]):
        with suppress(ShapeError, InputError):
            lemma = as_statement(each)
            fields: dict[str, Any] = as_text(lemma)
            reread = claim("lemma", **fields).default
            if isinstance(reread, Statement) and _meanings(reread) == _meanings(lemma):
                return reread, fields | {"assume": tuple(fields.get("assume", ()))}
    return None


def as_statement(goal: Goal) -> Statement:
    """Each free index becomes a variable, whose domain takes in the facts that bound it."""
    *facts, conclusion = _with_plain_names([*goal.facts, goal.conclusion])
    variables = {symbol for part in (*facts, conclusion) for symbol in part.free if symbol.op == "variable"}
    while indices := [symbol for part in (*facts, conclusion) for symbol in _indices(part)]:
        key = indices[0]
        low = next((fact for fact in facts if _is_bound(fact, "le", key, 1)), None)
        high = next((fact for fact in facts if _is_bound(fact, "lt", key, 0)), None)
        ends = (
            low.args[0] if low is not None else -Term("inf"),
            tidy(high.args[1] - 1) if high is not None else Term("inf"),
        )
        brackets = ("(" if low is None else "[") + (")" if high is None else "]")
        table = {key: Term("variable", [Term("int", ends, brackets)], key.name)}
        *facts, conclusion = (
            substitute(part, table) for part in (*facts, conclusion) if part not in (low, high)
        )
        variables = {substitute(symbol, table) for symbol in (*variables, key)}
    return Statement(in_dependency_order(sorted(variables, key=str)), tuple(facts), conclusion)


def _indices(term: Term) -> list[Term]:
    return sorted((symbol for symbol in term.free if symbol.op == "index"), key=str)


def _is_bound(fact: Term, op: str, key: Term, side: int) -> bool:
    """Whether it has the index on this side, and on the other an integer without any."""
    if fact.op != op or fact.args[side] != key:
        return False
    return fact.args[1 - side].sort == INTEGER and not _indices(fact.args[1 - side])


def _with_plain_names(terms: list[Term]) -> list[Term]:
    """The language has no primes."""
    symbols = [part for term in terms for part in term.walk() if part.op in SYMBOLS]
    taken = {part.name for term in terms for part in term.walk() if part.op in (*SYMBOLS, "define")}
    names = {}
    for name in dict.fromkeys(symbol.name for symbol in symbols if "'" in symbol.name):
        stem = name.replace("'", "")
        names[name] = next(new for n in range(1, len(taken) + 2) if (new := f"{stem}{n}") not in taken)
        taken.add(names[name])

    def renamed(part: Term) -> Term:
        return (
            Term(part.op, part.args, names[part.name]) if part.op in SYMBOLS and part.name in names else part
        )

    return [rewrite(term, renamed) for term in terms]


def _meanings(statement: Statement) -> list[bytes]:
    return [meaning(plain(part)) for part in (*statement.assumptions, statement.conclusion)]
