"""The symbols of a formula and how each is used, from which their sorts can be guessed."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from boundcheck.language.latex.extents import brackets
from boundcheck.language.latex.functions import MEANS, function_named
from boundcheck.language.latex.products import is_indicator
from boundcheck.language.latex.ranges import written_ranges
from boundcheck.language.latex.spelling import name_of
from boundcheck.language.latex.symbols import is_label, is_transpose
from boundcheck.language.latex.tokens import Unreadable
from boundcheck.language.latex.tree import (
    Chain,
    Choice,
    Command,
    Fenced,
    Fold,
    Listed,
    Logic,
    Node,
    Number,
    Run,
    Scripted,
    Sum,
    Symbol,
    conditions_of,
    indices_of,
    items_of,
    scripts,
    sign_of,
)
from boundcheck.language.latex.vocabulary import LOEWNER, MINIMISERS, NAMED

Role = Literal[
    "called",  # before round brackets
    "transposed",  # by \top, or by a T that may be a power
    "inverted",  # to the power -1, + or a dagger
    "normed",  # a term, or the last factor of one, between double bars
    "inner",  # the same in an inner product
    "matrix",  # the same in a trace, a determinant, an eigenvalue, a matrix norm or the Loewner order
    "applied",  # an earlier factor of such a term, or one that follows a transposed factor
    "root",  # under a root
    "log",
    "divisor",
    "exponent",
    "limit",  # in an end of a sum, a product or an extreme
    "index",  # in a subscript, or in a superscript in round brackets
    "averaged",  # inside an expectation or a probability
]


@dataclass(frozen=True)
class Index:
    """One subscript, or a superscript that can only be an index."""

    text: str  # as part of a name: `t`, `t_plus_1`, `0`, `max`
    letters: tuple[str, ...]  # the symbols in it
    is_bound: bool  # whether a sum or the like binds one of them
    ends: tuple[Node, Node] | None = None  # the first and last values of that one, if they are written


@dataclass(frozen=True)
class Use:
    """One occurrence of a symbol. Declare `name` to make it a plain name, or `stem` as a list to index it."""

    name: str  # `x_hat_t`
    stem: str  # `x_hat`
    font: str
    indices: tuple[Index, ...]
    roles: frozenset[Role]
    node: Node


def uses(tree: Node) -> list[Use]:
    """In reading order. Bound indices and the names of known functions are left out."""
    return list(_uses(tree, frozenset(), {}))


Roles = frozenset[Role]
Bound = Mapping[str, tuple[Node, Node] | None]
_OF_ARRAYS: Roles = frozenset(["transposed", "inverted", "normed", "inner", "matrix", "applied"])
_OF_ARGUMENT: dict[str, Role] = {"log": "log", **dict.fromkeys(MEANS, "averaged")}
_OF_ARGUMENT |= dict.fromkeys(["tr", "det", "rank", "eigmin", "eigmax", "opnorm"], "matrix")
_APPLIED: Roles = frozenset(["applied"])
_T = Symbol("T", tokens=())


def _uses(node: Node, roles: Roles, bound: Bound) -> Iterator[Use]:
    """The roles of an array pass to the terms of a sum. Only `averaged` passes into anything else."""
    lasting = roles & {"averaged"}
    parts: list[tuple[Node, Roles]] = [(child, lasting) for child in node.children]
    match node:
        case Symbol() | Scripted(Symbol()):
            yield from _letter(node, roles, bound)
            return
        case Fold(_, below, above, body):
            yield from _binder(below, above, body, roles, bound)
            return
        case Logic("all" | "any", (body, limits, *_)) if not _is_of_reals(limits):
            yield from _binder(limits, None, body, roles, bound)
            return
        case Run(items):
            parts = _factors(items, roles)
        case Sum() | Choice() | Listed():
            parts = [(child, roles) for child in node.children]
        case Chain(signs, sides) if {*signs} & {*LOEWNER}:
            parts = [(side, lasting | {"matrix"}) for side in sides]
        case Scripted(base, below, above):
            parts = _scripted(base, below, above, roles)
        case Fenced(opening, inside):
            inner: dict[str, Roles] = {r"\lVert": lasting | {"normed"}, r"\langle": lasting | {"inner"}}
            parts = [(inside, inner.get(opening, lasting if opening == r"\lvert" else roles))]
        case Command(r"\frac", (top, bottom)):
            parts = [(top, roles), (bottom, roles - _OF_ARRAYS | {"divisor"})]
        case Command(r"\sqrt", arguments):
            parts = [(argument, roles - _OF_ARRAYS | {"root"}) for argument in arguments]
    for part, its_roles in parts:
        yield from _uses(part, its_roles, bound)


def _is_of_reals(limits: Node) -> bool:
    with suppress(Unreadable):
        return not written_ranges(limits, None)[0]
    return True


def _binder(below: Node | None, above: Node | None, body: Node, roles: Roles, bound: Bound) -> Iterator[Use]:
    inner: dict[str, tuple[Node, Node] | None] = {**bound, **dict.fromkeys(map(name_of, indices_of(below)))}
    with suppress(Unreadable):
        inner |= {
            name: (first, last) for name, (first, last) in written_ranges(below, above)[0].items() if last
        }
    for condition in conditions_of(below):
        match condition:
            case Chain((r"\le", r"\le"), (first, index, last)):
                inner[name_of(index)] = first, last
    for limit in filter(None, (below, above)):
        yield from _uses(limit, frozenset(["limit"]), inner)
    yield from _uses(body, roles, inner)


def _raised_roles(above: Node | None) -> Roles:
    if is_transpose(above) or above == _T:
        return frozenset(["transposed"])
    is_inverse = above == Sum(("-",), (Number("1", tokens=()),), tokens=()) or sign_of(above) in (
        "+",
        r"\dagger",
    )
    return frozenset(["inverted"] if is_inverse else [])


def _scripted(base: Node, below: Node | None, above: Node | None, roles: Roles) -> list[tuple[Node, Roles]]:
    lasting = roles & {"averaged"}
    parts = [(base, roles | _raised_roles(above))]
    if isinstance(base, Fenced) and base.opening in (r"\lVert", r"\langle") and below:
        if name_of(below) in ("F", "op", "star"):
            parts = [(base.inside, lasting | {"matrix"})]
        elif not isinstance(below, Number) and name_of(below) not in ("ell_1", "ell_2", "ell_inf"):
            role: Role = "exponent" if name_of(below) in ("p", "q", "r") else "matrix"
            parts.append((below, lasting | {role}))
    elif below:
        parts.append((below, frozenset(["index"])))
    if above and not _raised_roles(above):
        parts.append((above, lasting | {"exponent"}))
    return parts


def _factors(items: tuple[Node, ...], roles: Roles) -> list[tuple[Node, Roles]]:
    parts: list[tuple[Node, Roles]] = []
    last = max(
        (at for at, item in enumerate(items) if item.free and sign_of(items[at - 1]) != "/"), default=0
    )
    averaged: Roles = frozenset()
    for at, item in enumerate(items):
        before, after = items[at - 1] if at else None, items[at + 1] if at + 1 < len(items) else None
        own: Roles = roles if at == last or not roles & _OF_ARRAYS else roles - _OF_ARRAYS | _APPLIED
        function = _function(before, item) if before else ""
        if function:
            own = roles & {"averaged"} | {_OF_ARGUMENT[name] for name in [function] if name in _OF_ARGUMENT}
            averaged = own & {"averaged"} if not brackets(item) else averaged
        elif sign_of(before) == "/":
            own = roles - _OF_ARRAYS | {"divisor"}
        elif before and "transposed" in _raised_roles(scripts(before)[2]):
            own |= _APPLIED
        if isinstance(scripts(item)[0], Symbol) and (fence := brackets(after)) and fence.opening == "(":
            own |= {"called"}
        if is_indicator(item, after):
            parts += [(below, averaged) for below in scripts(item)[1:2] if below]
        elif not _function(item, after) and not (
            "called" in own and name_of(scripts(item)[0])[:2] in ("O", "O_")
        ):
            parts.append((item, own | averaged))
    return parts


def _function(node: Node, after: Node | None) -> str:
    name, base = function_named(node), scripts(node)[0]
    is_set_apart = isinstance(base, Symbol) and base.font in ("bb", "upright")
    return name if is_set_apart or brackets(after) else ""


def _letter(node: Node, roles: Roles, bound: Bound) -> Iterator[Use]:
    base, below, above = scripts(node)
    label = above if is_label(above) else None
    keys = [*items_of(below), *items_of(label.inside if isinstance(label, Fenced) else label)]
    if (
        isinstance(base, Symbol)
        and name_of(base, below) not in bound
        and base.letter not in (*NAMED, *MINIMISERS, "0", "1")
    ):
        indices = tuple(_index(key, bound) for key in keys)
        yield Use(
            name_of(base, below, label), base.stem, base.font, indices, roles | _raised_roles(above), node
        )
    for key in keys:
        yield from _uses(key, frozenset(["index"]), bound)
    if above and not label and not _raised_roles(above):
        yield from _uses(above, roles & {"averaged"} | {"exponent"}, bound)


def _index(key: Node, bound: Bound) -> Index:
    letters = tuple(dict.fromkeys(part.stem for part in key.walk() if isinstance(part, Symbol)))
    ends = [bound[letter] for letter in letters if letter in bound]
    return Index(name_of(key), letters, bool(ends), ends[0] if ends else None)
