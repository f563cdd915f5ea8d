"""`for` and `if` clauses to binders."""

from __future__ import annotations

from typing import TYPE_CHECKING

from boundcheck.language.syntax import Node, subtrees, tokens
from boundcheck.terms.binders import index
from boundcheck.terms.build import build
from boundcheck.terms.definitions import range_of
from boundcheck.terms.guards import Range, guarded, whole
from boundcheck.terms.requirements import requirements, span
from boundcheck.terms.rewriting import evaluated, expand, fresh, substitute
from boundcheck.terms.sizes import tidy
from boundcheck.terms.sorts import Matrix
from boundcheck.terms.term import Term, number

if TYPE_CHECKING:
    from boundcheck.language.expressions import Builder


def enter_loop(builder: Builder, node: Node) -> tuple[Builder, Range]:
    """A builder in which the loop's name is bound, and (index, start, stop)."""
    name, (over,) = str(tokens(node)[0]), subtrees(node)
    counter = fresh(index(name), (symbol for term in builder.local.values() for symbol in term.free))
    if over.data == "call" and tokens(over)[0] == "range":
        value, start, stop = _counted(builder, over, counter)
    else:
        entries = builder.term(over)
        value, (start, stop) = Term("item", [entries, counter]), range_of(entries, all_used=False)
    return builder.binding(name, value), (counter, start, stop)


def _counted(builder: Builder, node: Node, counter: Term) -> Range:
    """The loop's value in terms of a counter that goes up in ones, and that counter's start and stop."""
    builder.require_count(tokens(node)[0], range(1, 4), subtrees(node))
    ends = [builder.term(end) for end in subtrees(node)]
    start, stop, *step = ends if len(ends) > 1 else (number(0), *ends)
    stride = tidy(step[0]).value if step else 1
    if not stride or stride.denominator != 1 or (step and requirements(step[0])):
        raise builder.source.error(node, "the step of a range must be a fixed integer other than 0")
    if stride == 1:
        return counter, start, stop
    if stride == -1:
        count = span(stop, start)
    else:
        count = guarded("provided", build("ceil", (stop - start) / stride), whole(start, stop))
    return tidy(start + counter * stride), number(0), count


def generated(builder: Builder, op: str, node: Node) -> Term:
    """The fold or the list that a generator expression stands for."""
    body, *clauses = subtrees(node)
    if op == "tabulate" and len(clauses) > 1:
        raise builder.source.error(clauses[1], "a list takes one 'for' and no 'if'")
    return _nested(builder, op, body, clauses)


def _nested(builder: Builder, op: str, body: Node, clauses: list[Node]) -> Term:
    if not clauses:
        return builder.term(body)
    if clauses[0].data == "loop":
        inner, (counter, start, stop) = enter_loop(builder, clauses[0])
        term = _nested(inner, op, body, clauses[1:])
        entry = inner.local[str(tokens(clauses[0])[0])]
        if entry.op == "item" and expand(entry) in evaluated(expand(term)):
            start, stop = range_of(entry.args[0], all_used=True)
        if op == "tabulate" and start.value != 0:  # a comprehension is indexed from 0, as in Python
            term = substitute(term, {counter: tidy(counter + start)})
            start, stop = number(0), span(start, stop)
        return Term(op, [term, counter, start, stop])
    condition, term = builder.term(subtrees(clauses[0])[0]), _nested(builder, op, body, clauses[1:])
    if op in ("all", "any"):
        return ~condition | term if op == "all" else condition & term
    if op not in ("sum", "prod"):
        raise builder.source.error(clauses[0], "min and max take no 'if'; narrow the range instead")
    one = Term("I", [term.sort.rows]) if isinstance(term.sort, Matrix) else 1
    return build("if", condition, term, 0 if op == "sum" else one)
