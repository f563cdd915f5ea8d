"""Instances of the laws of norms, recognised by their shape. Other methods decide which ones to ask for."""

from collections.abc import Iterator

from boundcheck.claims.statement import Statement
from boundcheck.kernel.goal import Goal
from boundcheck.prove.matrices.kinds import concerns_matrices
from boundcheck.prove.matrices.lemmas import NORM_LAWS
from boundcheck.prove.method import Reduction, method
from boundcheck.support.meter import Meter
from boundcheck.terms.build import build
from boundcheck.terms.sorts import Matrix, sizes
from boundcheck.terms.term import Term

Values = dict[Term, Term]
_ORDER_OF = {"psd": "ge", "pd": "gt"}


@method("norm-law", rank=10)
def norm_law(goal: Goal, meter: Meter) -> Iterator[Reduction]:
    if not concerns_matrices(goal, ("le",)):
        return
    for lemma in NORM_LAWS:
        statement = lemma.claim.default
        assert isinstance(statement, Statement)
        for values in _matches(statement.conclusion, goal.conclusion, {}):
            subgoals = tuple(goal.showing(values[v] >= 1) for v in statement.variables if not sizes(v.sort))
            subgoals = tuple(each for each in subgoals if not goal.ranges.holds(each.conclusion))
            subgoals += tuple(
                goal.showing(build(_ORDER_OF[variable.args[0].op], value, 0))
                for variable, value in values.items()
                if variable.args[0].op in _ORDER_OF and value.op != "I"
            )
            at = ", ".join(f"{variable} = {value}" for variable, value in values.items() if sizes(value.sort))
            yield Reduction(f"This is the lemma with {at}.", subgoals, (lemma.name,), cost=0)
            return


def _matches(pattern: Term, term: Term, values: Values) -> Iterator[Values]:
    if pattern.op == "variable":
        pairs = [(pattern, term), *zip(sizes(pattern.sort), sizes(term.sort), strict=False)]
        extended = dict(values)
        is_alike = isinstance(term.sort, Matrix) == isinstance(pattern.sort, Matrix)
        if is_alike and all(extended.setdefault(variable, value) == value for variable, value in pairs):
            yield extended
        return
    if (pattern.op, pattern.value) == (term.op, term.value):
        yield from _all_match(pattern.args, term.args, values)
    if pattern.op == "mul" and pattern.args[0].op == "variable" and isinstance(term.sort, Matrix):
        yield from _all_match(pattern.args, (Term("I", [term.sort.rows]), term), values)


def _all_match(patterns: tuple[Term, ...], terms: tuple[Term, ...], values: Values) -> Iterator[Values]:
    if not patterns:
        yield values
        return
    for more in _matches(patterns[0], terms[0], values):
        yield from _all_match(patterns[1:], terms[1:], more)
