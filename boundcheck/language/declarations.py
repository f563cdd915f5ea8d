"""Syntax trees of domains and laws to terms."""

from boundcheck.evaluate.frame import Frame
from boundcheck.evaluate.rigorous.balls import Balls
from boundcheck.language import hints
from boundcheck.language.expressions import Builder
from boundcheck.language.gaussians import KEYWORDS, normal_hint, standard_law
from boundcheck.language.limits import limit_passed
from boundcheck.language.syntax import Node, subtrees, tokens
from boundcheck.operations.domains import MATRIX_DOMAINS
from boundcheck.operations.laws import PROBABILITY_LAWS, law_conditions
from boundcheck.support.meter import Meter
from boundcheck.support.signals import NoValue
from boundcheck.terms.domains import is_infinite, unbounded
from boundcheck.terms.layout import integer_ends
from boundcheck.terms.rewriting import expand
from boundcheck.terms.sizes import as_size
from boundcheck.terms.sorts import Law, Scalar, ShapeError
from boundcheck.terms.term import Term, number

_WORK = 100_000
DOMAINS = {
    **dict.fromkeys(("real", "int"), range(2, 3)),
    **{name: domain.counts for name, domain in MATRIX_DOMAINS.items()},
}
_LAW_NAMED = {law.spelling or name: law for name, law in PROBABILITY_LAWS.items()}
_COUNTS = {name: law.counts for name, law in _LAW_NAMED.items() if law.counts} | {"bernoulli": range(1, 2)}
LAWS = dict(sorted(_COUNTS.items(), key=lambda item: (item[1].stop, len(item[1]))))  # the simplest first


def declared(builder: Builder, node: Node, allowed: dict[str, range]) -> Term:
    """The domain or law that a syntax tree stands for. `allowed` gives each name's numbers of arguments."""
    try:
        read = _list if node.data == "list_domain" else _single
        term = read(builder, node, allowed)
    except ShapeError as error:
        raise builder.source.error(node, str(error)) from None
    if cause := limit_passed(term):
        raise builder.source.error(node, cause)
    if _is_empty(term):
        fault = "is empty" if term.op in (*DOMAINS, "list") else "is not a law"
        hint = f"; {normal_hint(builder.source, node)}" if term.op == "normal" else ""
        raise builder.source.error(node, f"{term} {fault}{hint}")
    return term


def _list(builder: Builder, node: Node, allowed: dict[str, range]) -> Term:
    each, length = subtrees(node)
    ends = [length]
    if length.data == "call" and tokens(length)[0] == "range":
        ends = subtrees(length)
        builder.require_count(tokens(length)[0], range(1, 3), ends)
    *start, stop = map(builder.term, ends)
    return Term("list", [declared(builder, each, allowed), *(start or [number(0)]), stop])


def _single(builder: Builder, node: Node, allowed: dict[str, range]) -> Term:
    (name, *brackets), arguments = tokens(node), subtrees(node)
    if name not in allowed:
        if name in LAWS or name in DOMAINS:
            table = "'random'" if name in LAWS else "'vars'"
            raise builder.source.error(name, f"'{name}' belongs under {table}")
        domains, laws = ([other for other in table if other in allowed] for table in (DOMAINS, LAWS))
        hint = hints.for_domain(name, domains, laws)
        raise builder.source.error(name, f"unknown domain or law '{name}'{hint}")
    if parameters := keywords(builder, node):
        sizes = [argument for argument in arguments if argument.data != "keyword"]
        builder.require_count(name, allowed[name], sizes)
        return standard_law(list(map(builder.term, sizes)), parameters)
    if name in ("real", "int") and not brackets:
        return unbounded(str(name))
    builder.require_count(name, allowed[name], arguments)
    if name in ("real", "int"):
        low, high = map(builder.end, arguments)
        ends = ("(" if is_infinite(low) else brackets[0]) + (")" if is_infinite(high) else brackets[1])
        return Term(str(name), [low, high], str(ends))
    if brackets not in ([], ["(", ")"]):
        raise builder.source.error(brackets[0], f"{name} takes round brackets")
    if name == "bernoulli":
        return Term("binomial_law", [number(1), builder.term(arguments[0])])
    return Term(_LAW_NAMED[name].name if name in _LAW_NAMED else str(name), map(builder.term, arguments))


def keywords(builder: Builder, node: Node) -> dict[str, Term]:
    """The named arguments of a law, or of the law of a list's entries. Only `normal` has any."""
    while node.data == "list_domain":
        node = subtrees(node)[0]
    found: dict[str, Term] = {}
    for argument in subtrees(node):
        if argument.data != "keyword":
            continue
        law, key = tokens(node)[0], tokens(argument)[0]
        if law != "normal":
            raise builder.source.error(key, f"{law} takes its arguments without names")
        if key not in KEYWORDS or key in found:
            raise builder.source.error(key, "normal takes mean, and sd or cov, each at most once")
        found[str(key)] = builder.term(subtrees(argument)[0])
    return found


def _sign(difference: Term) -> int | None:
    """The sign of a number that depends on no variable, or None."""
    constant, numbers = as_size(difference), Balls(meter=Meter(allowance=_WORK))
    try:
        with numbers.active():
            return None if constant.free else numbers.sign(Frame(numbers, {})(expand(constant)))
    except NoValue:
        return None


def _is_empty(term: Term) -> bool:
    match term:
        case Term("real" | "int", (low, high)) if is_infinite(low) or is_infinite(high):
            return low.op == "inf" or (high.op == "neg" and is_infinite(high))
        case Term("real", (low, high)):
            return _sign(high - low) in ((-1,) if term.data == "[]" else (-1, 0))
        case Term("int"):
            low, high = integer_ends(term)
            return _sign(high - low) == -1
        case Term("list", (_, start, stop)):
            return _sign(stop - start) == -1
        case Term(sort=Law(Scalar())):
            return any(map(_is_false, law_conditions(term)))
        case Term(op, (size, rank)) if op in MATRIX_DOMAINS and MATRIX_DOMAINS[op].takes_rank:
            return -1 in (_sign(size - 1), _sign(rank), _sign(size - rank))
    return any((as_size(size).value or 0) % 1 or _sign(size) in (-1, 0) for size in term.args)


def _is_false(condition: Term) -> bool:
    if condition.op not in ("le", "lt"):
        return False
    small, large = condition.args
    return _sign(large - small) in ((-1,) if condition.op == "le" else (-1, 0))
