"""Statements and results for readers, as text and in LaTeX."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import count

from boundcheck.claims.points import Exact, Witness
from boundcheck.claims.statement import Malformed, Statement
from boundcheck.terms.families import Clause, clauses
from boundcheck.terms.latex import clause_latex, declaration, latex
from boundcheck.terms.latex_names import latex_name
from boundcheck.terms.rewriting import rewrite
from boundcheck.terms.term import SYMBOLS, Term
from boundcheck.terms.text import clause_key, text

HEADINGS = {
    "exists": "for some",
    "vars": "for all",
    "random": "with",
    "let": "where",
    "assume": "if",
    "show": "then",
}


def with_distinct_names(statement: Statement) -> Statement:
    """A name is printed with one meaning, so any other gets a number.

    `f(t) = t[-1]` has a body for each length. An inference has the names of several claims, and a premise's
    variables may have become indices, on which the laws of its draws then depend.
    """
    parts = list(statement.walk())
    declared = {symbol.name for symbol in (*statement.constants, *statement.variables)}
    taken = {part.name for part in parts if part.op in (*SYMBOLS, "define")}
    draws = {symbol.name for symbol in statement.randoms}
    given = declared | draws | {part.name for part in parts if part.op == "family"}
    indexed = [draw for draw in statement.randoms if any(symbol.op == "index" for symbol in draw.free)]
    shared = {
        draw.name for draw in indexed if sum(other.name == draw.name for other in statement.randoms) > 1
    }
    hidden = {s for draw in indexed for s in draw.free if s.op == "index" and s.name in declared}
    names: dict[tuple[str, ...], str] = {}

    def name_for(part: Term) -> str:
        if (meaning := (part.op, part.name, *map(text, part.args))) not in names:
            numbered = (name for k in count(2) if (name := f"{part.name}_{k}") not in taken | given)
            names[meaning] = next(numbered) if part.name in given else part.name
            given.add(names[meaning])
        return names[meaning]

    def renamed(part: Term) -> Term:
        if part.op == "define" and name_for(part) != part.name:
            return Term("define", part.args, (name_for(part),))
        is_indexed = part.op == "random" and any(symbol.op == "index" for symbol in part.free)
        if part in hidden or (is_indexed and part.name in shared):
            return Term(part.op, part.args, name_for(part))
        return part

    return statement.mapped(lambda part: rewrite(part, renamed))


def as_text(statement: Statement) -> dict[str, object]:
    """The statement under the keys of a claim file."""
    statement = with_distinct_names(statement)
    definitions = [
        (clause_key(entry), entry.value) if isinstance(entry, Clause) else (text(entry[0]), entry[1])
        for entry in _definitions(statement)
    ]
    symbols = {"vars": statement.variables, "random": statement.randoms}
    arguments = f"({', '.join(symbol.name for symbol in statement.given)})" if statement.given else ""
    fields: dict[str, object] = {
        **{key: {s.name: text(s.args[0]) for s in group} for key, group in symbols.items()},
        "exists": {s.name + arguments: text(s.args[0]) for s in statement.constants},
        "let": {key: text(value) for key, value in definitions},
        "assume": list(map(text, statement.assumptions)),
        "show": text(statement.conclusion),
    }
    return {key: value for key, value in fields.items() if value}


def statement_lines(statement: Statement) -> dict[str, list[str]]:
    """Under the keys of a claim file."""
    statement = with_distinct_names(statement)
    definitions = (
        clause_latex(entry) if isinstance(entry, Clause) else rf"{latex(entry[0])} = {latex(entry[1])}"
        for entry in _definitions(statement)
    )
    given = ", ".join(map(latex, statement.given))
    dependence = rf"\text{{ depending on }} {given}" if given else ""
    return {
        "exists": [declaration(constant) + dependence for constant in statement.constants],
        "vars": list(map(declaration, statement.variables)),
        "random": list(map(declaration, statement.randoms)),
        "let": list(dict.fromkeys(definitions)),
        "assume": list(map(latex, statement.assumptions)),
        "show": [latex(statement.conclusion)],
    }


def notebook_latex(statement: Statement | Malformed, *extra_rows: tuple[str, str]) -> str | None:
    if isinstance(statement, Malformed):
        return None
    rows = [(HEADINGS[key], r",\quad ".join(row)) for key, row in statement_lines(statement).items() if row]
    body = r" \\ ".join(rf"\text{{{heading}}} & {line}" for heading, line in (*rows, *extra_rows))
    return rf"$\displaystyle \begin{{array}}{{rl}} {body} \end{{array}}$"


def result_latex(statement: Statement | Malformed, verdict: str, witness: Witness) -> str | None:
    values = r",\quad ".join(f"{latex_name(name)} = {_value_latex(value)}" for name, value in witness.items())
    return notebook_latex(statement, ("verdict", rf"\textbf{{{verdict}}} \quad {values}"))


def _value_latex(value: Exact) -> str:
    """A number, a column, a matrix, or a list of matrices."""
    if isinstance(value, Fraction):
        sign = "-" if value < 0 else ""
        return rf"{sign}\frac{{{abs(value.numerator)}}}{{{value.denominator}}}"
    if not isinstance(value, list):
        return str(value)
    rows = [entry if isinstance(entry, list) else [entry] for entry in value]
    if any(isinstance(entry, list) for row in rows for entry in row):
        return rf"\left({', '.join(map(_value_latex, value))}\right)"
    body = r" \\ ".join(" & ".join(map(_value_latex, row)) for row in rows)
    return rf"\begin{{pmatrix}} {body} \end{{pmatrix}}"


def _definitions(statement: Statement) -> Iterator[tuple[Term, Term] | Clause]:
    for term in statement.walk():
        if term.op == "define":
            yield Term("call", [term, *term.bound]), term.args[0]
        elif term.op == "system":
            yield from clauses(term)
