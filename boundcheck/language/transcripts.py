"""The parts of one statement as a user gives them, text or terms, and the `Statement` that they make."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from boundcheck.claims.statement import Malformed, Statement, in_dependency_order
from boundcheck.language.equal_sizes import equal_sizes
from boundcheck.language.expressions import Builder
from boundcheck.language.gaussians import is_single, suspect_normals
from boundcheck.language.scope import Declarations, Scope
from boundcheck.language.syntax import Node, Source
from boundcheck.support.errors import InputError, suggestion
from boundcheck.terms.build import build
from boundcheck.terms.numbering import Renumbered
from boundcheck.terms.sorts import TRUTH, ShapeError
from boundcheck.terms.sympy_input import SympyReader
from boundcheck.terms.term import Term

TABLES = ("vars", "random", "exists", "let")
KEYS = (*TABLES, "assume", "show")
Part = Term | tuple[Source, Node]  # an assumption or the conclusion, built or only parsed


def require_known_keys(table: Mapping[str, Any], allowed: tuple[str, ...]) -> None:
    for key in table:
        if key not in allowed:
            hint = suggestion(key, allowed) or f"; the keys are {', '.join(allowed)}"
            raise InputError(f"unknown key '{key}'{hint}")


@dataclass(frozen=True)
class Transcript:
    tables: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    assume: tuple[Any, ...] = ()
    show: Any = None

    @classmethod
    def of(cls, entries: Mapping[str, Any]) -> Transcript:
        assume = entries.get("assume", ())
        if not isinstance(assume, str | Term | list | tuple):
            raise InputError("assume: must be a list of statements")
        tables = {key: _table(key, entries.get(key) or {}) for key in TABLES}
        assumptions = (assume,) if isinstance(assume, str | Term) else tuple(assume)
        return cls(tables, assumptions, entries.get("show"))

    def then(self, later: Transcript, *, keep_assumptions: bool = True) -> Transcript:
        """This transcript with a later one's entries added. Those win where both have a name."""
        tables = {key: {**self.tables.get(key, {}), **later.tables.get(key, {})} for key in TABLES}
        kept = self.assume if keep_assumptions else ()
        added = [part for part in later.assume if part not in kept]
        return Transcript(tables, (*kept, *added), self.show if later.show is None else later.show)

    def statement(self) -> Statement | Malformed:
        """Raises `InputError` for bad text. Shapes that disagree give `Malformed`."""
        if self.show is None:
            raise InputError("it has no 'show', the statement to check")
        statement = self._statement()
        self._refuse_normals_meant_as_numbers(statement)
        return statement

    def _refuse_normals_meant_as_numbers(self, statement: Statement | Malformed) -> None:
        """`normal(1, 1)` is a matrix. A claim that uses it only as a number meant a mean and a spread."""
        laws = {name: law for name, law in self.tables.get("random", {}).items() if isinstance(law, str)}
        texts = [*self.assume, self.show, *self.tables.get("let", {}).values()]
        suspects = suspect_normals(laws, [text for text in texts if isinstance(text, str)])
        if suspects and isinstance(statement, Statement):
            single = {symbol.name for symbol in statement.randoms if is_single(symbol)}
            suspects = {name: suspect for name, suspect in suspects.items() if name in single}
        if not suspects:
            return
        as_numbers = Transcript({"random": {name: suspect.as_number for name, suspect in suspects.items()}})
        try:
            is_meant = isinstance(self.then(as_numbers)._statement(), Statement)
        except InputError:
            return
        if is_meant:
            raise next(iter(suspects.values())).error

    def _statement(self) -> Statement | Malformed:
        scope = self.scope()
        places = [*(f"assume[{position}]" for position in range(len(self.assume))), "show"]
        reader = SympyReader(scope.lookup)
        written = zip([*self.assume, self.show], places, strict=True)
        parts = [_parsed(part, place, scope, reader) for part, place in written]
        try:
            return self._built_as_assumed(scope, parts)
        except ShapeError as error:
            return Malformed(str(error), str(self.show), declarations=self._declarations())
        except Renumbered as error:
            return Malformed(str(error), str(self.show), ill_posed=False)

    def _declarations(self) -> dict[str, Any]:
        """All but `show` under the keys of a claim file, or nothing if a part of it is not text."""
        values = [value for table in self.tables.values() for value in table.values()]
        if not all(isinstance(part, str) for part in (*values, *self.assume, self.show)):
            return {}
        entries = {**{key: dict(table) for key, table in self.tables.items()}, "assume": list(self.assume)}
        return {key: entry for key, entry in entries.items() if entry}

    def _built_as_assumed(self, scope: Scope, parts: list[Part]) -> Statement:
        """Where shapes disagree, the sizes that the statement assumes equal are read as one."""
        try:
            return self._built_in(scope, parts, {})
        except (ShapeError, InputError):  # the second is what a recurrence whose shapes disagree raises
            equal = equal_sizes([part for part in parts[:-1] if not isinstance(part, Term)], scope)
            if not equal:
                raise
        kept = {symbol.name: symbol for pair in equal.items() for side in pair for symbol in side.free}
        inside = kept | {size.name: value for size, value in equal.items()}
        return self._built_in(Scope(scope.declarations, inside=inside), parts, equal)

    def _built_in(self, scope: Scope, parts: list[Part], equal: Mapping[Term, Term]) -> Statement:
        """The scope reads each size in `equal` as its value, so only the equations mention those sizes."""
        scope.build_all(scope.declarations.rules)
        sizes = {size.name: size for size in equal}
        variables, _, constants = (
            [sizes.get(name) or scope.symbol(name) for name in self.tables.get(key, {})] for key in TABLES[:3]
        )
        *assumptions, conclusion = (_built(part, scope) for part in parts)
        restated = {build("eq", value, value) for value in equal.values()}
        equations = [build("eq", size, value) for size, value in equal.items()]
        kept = [assumption for assumption in assumptions if assumption not in restated]
        return _assembled(variables, [*equations, *kept], conclusion, constants)

    def scope(self) -> Scope:
        declarations = Declarations()
        for key in TABLES[:3]:
            for name, domain in self.tables.get(key, {}).items():
                if isinstance(domain, Term):
                    declarations.define(name, domain)
                else:
                    declarations.declare(key, name, domain)
        for key, value in self.tables.get("let", {}).items():
            declarations.define(key, value)
        return Scope(declarations)


def _table(key: str, entries: Any) -> dict[str, Any]:
    if key != "let" and isinstance(entries, list | tuple) and all(isinstance(e, Term) for e in entries):
        return {symbol.name: symbol for symbol in entries}
    if not isinstance(entries, Mapping):
        raise InputError(f'{key}: must be a table, as in {key} = {{ x = "..." }}')
    table = dict(entries)
    for name, value in entries.items():
        if key == "let" and isinstance(value, int | float | Fraction) and not isinstance(value, bool):
            table[name] = str(value)
        elif not (isinstance(value, str) or callable(value)):
            raise InputError(f"{key}.{name}: must be text in quotes, not {value!r}")
    return table


def _parsed(part: Any, place: str, scope: Scope, reader: SympyReader) -> Part:
    if isinstance(part, str):
        source = Source(part, place)
        return source, scope.declarations.expression(source)
    try:
        return reader(part)
    except InputError as error:
        raise InputError(f"{place}: {error}") from None
    except TypeError as error:
        hint = f" ({error})" if isinstance(part, bool) else ""
        raise InputError(f"{place}: must be a statement in quotes, not {part!r}{hint}") from None


def _built(part: Part, scope: Scope) -> Term:
    if isinstance(part, Term):
        return part
    source, node = part
    term = Builder(source, scope).term(node)
    if term.sort != TRUTH:
        raise source.error(node, f"this is {term.sort}, not a statement; compare it with <=, == or the like")
    return term


def _assembled(
    listed: list[Term], assumptions: list[Term], conclusion: Term, constants: list[Term]
) -> Statement:
    """Variables that terms from Python bring with them need not be listed."""
    parts = (*assumptions, conclusion)
    used = [each for part in parts for each in part.walk() if each.op == "variable" and each in part.free]
    variables = tuple(symbol for symbol in in_dependency_order([*listed, *used]) if symbol not in constants)
    names = [symbol.name for symbol in (*variables, *constants)]
    for name in names:
        if names.count(name) > 1:
            raise InputError(f"two variables with different domains are both named '{name}'")
    for constant in constants:
        if not constant.free.isdisjoint(variables):
            cause = "its domain cannot depend on a variable, since it is one value for all"
            raise InputError(f"exists.{constant}: {cause}")
    return Statement(variables, tuple(assumptions), conclusion, tuple(constants))
