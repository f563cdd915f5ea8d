"""Substitution that respects bound symbols, and the unfolding of named definitions."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Set
from functools import lru_cache
from itertools import count

from boundcheck.support.registry import Registry
from boundcheck.terms.sorts import ShapeError
from boundcheck.terms.term import MEANS, SYMBOLS, Term

_EXPANSIONS = Registry[Callable[[Term], Term]]()
expands = _EXPANSIONS.of  # registers what `expand` does, where that is more than expanding the arguments
_DEEP = 100


def fresh(symbol: Term, avoid: Iterable[Term]) -> Term:
    """This symbol, or a copy with primes, whose name is none of those to avoid."""
    taken = {other.name for other in avoid}
    names = (symbol.name + "'" * primes for primes in count())
    name = next(name for name in names if name not in taken)
    return Term(symbol.op, symbol.args, (name, *symbol.data[1:]) if isinstance(symbol.data, tuple) else name)


def substitute(term: Term, replacements: Mapping[Term, Term], *, sealed: Set[str] = frozenset()) -> Term:
    """Replace parts of a term all at once. No binder captures a replacement, or loses a symbol to one.

    The operations in `sealed` stay as they are, unless they are replaced whole.
    """
    for old, new in replacements.items():
        if type(old.sort) is not type(new.sort):
            raise ShapeError(f"{new} is {new.sort}, and cannot stand for {old}, which is {old.sort}")
    done = dict(replacements)

    def visit(part: Term) -> Term:
        if part not in done:
            may_change = part.op not in sealed and any(old.free <= part.free for old in replacements)
            done[part] = rebuild(part) if may_change else part
        return done[part]

    def rebuild(part: Term) -> Term:
        if not part.bound:
            return part.rebuilt(*map(visit, part.args))
        body, bound = part.args[0], part.bound
        inside = {old: new for old, new in replacements.items() if old.free.isdisjoint(bound)}
        incoming = {symbol for new in inside.values() for symbol in new.free}
        # The domain of a bound symbol may mention what is replaced.
        renamed = [substitute(symbol, inside, sealed=sealed) for symbol in bound]
        outside = {each.name for each in incoming | body.free.difference(bound) if each.op == "variable"}
        for position, symbol in enumerate(renamed):
            # Two variables of one name would become one if their domains did.
            if symbol in incoming or (symbol.op == "variable" and symbol.name in outside):
                outgoing = [each for old in inside for each in old.free] if sealed else []
                renamed[position] = fresh(symbol, [*incoming, *outgoing, *body.free, *renamed])
        renaming = {old: new for old, new in zip(bound, renamed, strict=True) if old != new}
        if sealed:  # a new name must reach the sealed parts too
            body = substitute(substitute(body, renaming), inside, sealed=sealed)
        else:
            body = substitute(body, inside | renaming)
        return part.rebuilt(body, *renamed, *map(visit, part.args[1 + len(bound) :]))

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
    if term.op in _EXPANSIONS:
        return _EXPANSIONS[term.op](term)
    return term.rebuilt(*map(expand, term.args))


@expands("call")
def _expand_call(call: Term) -> Term:
    definition, *arguments = call.args
    if call.depth > _DEEP:
        # Fill the cache from the leaves up, since a long chain of definitions is deeper than Python's stack.
        for part in definition.walk():
            if part.op == "call":
                expand(part)
    parameters = zip(map(expand, definition.bound), map(expand, arguments), strict=True)
    body = expand(definition.args[0])
    # Expanded again, since an argument may be an operator that can now be applied.
    return expand(substitute(body, dict(parameters))) if arguments else body


def conjuncts(statement: Term) -> list[Term]:
    """The links of a chain, or the parts of an `and`, in order."""
    if statement.op == "and":
        return [link for part in statement.args for link in conjuncts(part)]
    return [statement]


@lru_cache(maxsize=5000)
def unprovided(term: Term) -> Term:
    """The term without its conditions for being defined. It has the same value wherever they hold."""
    return rewrite(term, lambda part: part.args[0] if part.op == "provided" else part)


def evaluated(term: Term) -> Iterator[Term]:
    """The parts that must be defined for the term to be."""
    seen, stack = set[Term](), [term]
    while stack:
        if (part := stack.pop()) in seen:
            continue
        seen.add(part)
        yield part
        if part.op in ("and", "or", "if"):
            stack.append(part.args[0])
        elif part.op == "item" and part.args[0].op == "tabulate":  # its other entries may have no value
            table, key = part.args
            _, _, start, stop = table.args
            stack += key, stop, start
        elif part.op not in (*SYMBOLS, "system", *MEANS):
            stack += part.args[1 + len(part.bound) if part.bound else 0 :][::-1]
