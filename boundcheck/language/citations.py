"""The entries of `by`, as in "lemma(x = a + b) for k in range(K)", to citations."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from boundcheck.claims.citations import Citation, split
from boundcheck.claims.claim import Claim
from boundcheck.claims.statement import Statement
from boundcheck.language.expressions import Builder, enter_loop
from boundcheck.language.scope import Scope
from boundcheck.language.syntax import Source, parse, subtrees, tokens
from boundcheck.support.errors import InputError
from boundcheck.terms.binders import index
from boundcheck.terms.build import Operand
from boundcheck.terms.guards import Range
from boundcheck.terms.sizes import tidy
from boundcheck.terms.sorts import ShapeError
from boundcheck.terms.term import Term, as_term

_EXAMPLE = '["lemma", "lemma(x = a + b) for k in range(K)"]'


@dataclass(frozen=True)
class Use:
    """An entry of `by`. Make one with `boundcheck.use`."""

    text: str
    lemma: Claim | None = None
    terms: Mapping[str, Term] = field(default_factory=dict)  # values that the text does not give
    ranges: tuple[Range, ...] = ()  # of the indices in those values

    @property
    def id(self) -> str:
        return self.lemma.id if self.lemma else split(self.text)[0]

    def __str__(self) -> str:
        shown = ", ".join(f"{name} = {value}" for name, value in self.terms.items())
        return f"{self.text}({shown})" if shown else self.text


def use(lemma: Claim | str, values: str = "", /, **terms: Any) -> Use:
    """An entry of `by`: a claim or its id, with values for some of its variables.

    They are terms, as in `use(lemma, x=a + b)`, or text, as in `use(lemma, "(x = a[k]) for k in range(K)")`.
    """
    if values and (terms or split(values)[0] or not split(values)[1]):
        raise InputError(
            f'use: give the values either as terms or as text like "(x = a + b)", not {values!r}'
        )
    given = {name: as_term(value) for name, value in terms.items()}
    if isinstance(lemma, Claim):
        return Use(lemma.id + values, lemma, given)
    return Use(lemma + values, None, given)


def use_each(entry: Callable[[Term], Use], first: Operand, last: Operand) -> Use:
    """An entry of `by` for each index, ends included: `use_each(lambda k: use(lemma, x=a[k]), 1, K)`."""
    (name,) = inspect.signature(entry).parameters
    counter = index(name)
    one = entry(counter)
    if split(one.text)[1]:
        raise InputError("use_each: give the values as terms, or write the range into the text")
    return replace(one, ranges=((counter, as_term(first), tidy(as_term(last) + 1)), *one.ranges))


def uses_in(entries: object) -> list[Use]:
    listed: Sequence[Any] = entries if isinstance(entries, list | tuple) else [entries]
    if not all(isinstance(entry, str | Claim | Use) for entry in listed):
        raise InputError(f"by: must be a list like {_EXAMPLE}, not {entries!r}")
    return [entry if isinstance(entry, Use) else use(entry) for entry in listed]


def citations(uses: Sequence[Use], statement: Statement, scope: Scope) -> tuple[Citation, ...]:
    """The values are read in the scope of the statement that cites."""
    for symbol in (*statement.variables, *statement.constants):
        if symbol.name not in scope.known:  # a term from Python brought it along
            scope.declarations.define(symbol.name, symbol)
    return tuple(_citation(each, Scope(scope.declarations)) for each in uses)


def _citation(entry: Use, scope: Scope) -> Citation:
    name, text = split(entry.text)
    if not text:
        return Citation(entry.id, entry.terms, entry.ranges)
    source = Source(" " * (len(entry.text) - len(text)) + text, f"by '{name}'")
    parts = subtrees(parse(source, "values"))
    builder, ranges, values = Builder(source, scope), [], {}
    try:
        for loop in (part for part in parts if part.data == "loop"):
            builder, each = enter_loop(builder, loop)
            ranges.append(each)
        for keyword in (part for part in parts if part.data == "keyword"):
            if (variable := str(tokens(keyword)[0])) in values:
                raise source.error(keyword, f"'{variable}' is given twice")
            values[variable] = builder.term(subtrees(keyword)[0])
    except ShapeError as error:
        raise InputError(str(error)) from None
    return Citation(entry.id, values, tuple(ranges))
