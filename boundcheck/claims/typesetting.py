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


def with_distinct_lets(statement: Statement) -> Statement:
    """A name is printed with one meaning, so any other gets a number.

    `f(t) = t[-1]` has a body for each length, and an inference has the names of several claims.
    """
    parts = list(statement.walk())
    declared = (*statement.constants, *statement.variables, *statement.randoms)
    taken = {part.name for part in parts if part.op in (*SYMBOLS, "define")}
    given = {symbol.name for symbol in declared} | {part.name for part in parts if part.op == "family"}
    names: dict[tuple[str, ...], str] = {}

    def renamed(part: Term) -> Term:
        if part.op != "define":
            return part
        if (meaning := (part.name, *map(text, part.args))) not in names:
            numbered = (name for k in count(2) if (name := f"{part.name}_{k}") not in taken | given)
            names[meaning] = next(numbered) if part.name in given else part.name
            given.add(names[meaning])
        return part if names[meaning] == part.name else Term("define", part.args, (names[meaning],))

    return statement.mapped(lambda part: rewrite(part, renamed))


def as_text(statement: Statement) -> dict[str, object]:
    """The statement under the keys of a claim file."""
    statement = with_distinct_lets(statement)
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
    statement = with_distinct_lets(statement)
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
