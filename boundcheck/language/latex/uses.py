"""The symbols of a formula and how each is used, from which their sorts can be guessed."""

from dataclasses import dataclass
from typing import Literal

from boundcheck.language.latex.tree import Node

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
    raise NotImplementedError
