"""Substitution that respects bound indices, and the unfolding of named definitions."""

from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from itertools import count

from boundcheck.symbolic.term import Term


def fresh(symbol: Term, avoid: Iterable[Term]) -> Term:
    """This symbol, or a copy with primes, whose name is none of those to avoid."""
    taken = {other.name for other in avoid}
    names = (symbol.name + "'" * primes for primes in count())
    return Term(symbol.op, symbol.args, next(name for name in names if name not in taken))


def substitute(term: Term, replacements: Mapping[Term, Term]) -> Term:
    """Replace parts of a term all at once, renaming bound symbols that would capture a replacement."""
    done = dict(replacements)

    def visit(part: Term) -> Term:
        if part not in done:
            done[part] = rebuild(part) if any(old.free <= part.free for old in relevant) else part
        return done[part]

    def rebuild(part: Term) -> Term:
        if not part.bound:
            return part.rebuilt(*map(visit, part.args))
        body, bound = part.args[0], part.bound
        inside = {old: new for old, new in replacements.items() if old.free.isdisjoint(bound)}
        incoming = {symbol for new in inside.values() for symbol in new.free}
        renamed = [substitute(symbol, inside) for symbol in bound]
        for position, symbol in enumerate(renamed):
            if symbol in incoming:
                renamed[position] = fresh(symbol, [*incoming, *body.free, *renamed])
        inside.update((old, new) for old, new in zip(bound, renamed, strict=True) if old != new)
        return part.rebuilt(substitute(body, inside), *renamed, *map(visit, part.args[1 + len(bound) :]))

    # P and E hide their random variables from `free`, so a replacement that has any must look everywhere.
    hidden = any(symbol.op == "random" for old in replacements for symbol in old.free)
    relevant = [Term("pi")] if hidden else list(replacements)
    return visit(term)


def rewrite(term: Term, rule: Callable[[Term], Term]) -> Term:
    """Apply a rule to every part, from the leaves up."""
    done: dict[Term, Term] = {}
    for part in term.walk():
        done[part] = rule(part.rebuilt(*(done[arg] for arg in part.args)))
    return done[term]


def unfold(term: Term) -> Term:
    """The meaning of a defined name, one level down. Any other term is returned as it is."""
    if term.op != "call":
        return term
    definition, *arguments = term.args
    return substitute(definition.args[0], dict(zip(definition.bound, arguments, strict=True)))


@lru_cache(maxsize=200_000)
def expand(term: Term) -> Term:
    """The term with every defined name replaced by its meaning and operators applied where they can be."""
    from boundcheck.symbolic.operators import distribute

    if term.op == "call":
        definition, *arguments = term.args
        parameters = zip(map(expand, definition.bound), map(expand, arguments), strict=True)
        # Expanded again, since an argument may be an operator that can now be applied.
        body = expand(definition.args[0])
        return expand(substitute(body, dict(parameters))) if arguments else body
    expanded = term.rebuilt(*map(expand, term.args))
    return distribute(*expanded.args) if expanded.op == "apply" else expanded


def conjuncts(statement: Term) -> list[Term]:
    """The links of a chain, or the parts of an `and`, in order."""
    if statement.op == "and":
        return [link for part in statement.args for link in conjuncts(part)]
    return [statement]
