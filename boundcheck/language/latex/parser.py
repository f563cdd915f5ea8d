"""Tokens to a tree."""

from boundcheck.language.latex.tokens import Tokens
from boundcheck.language.latex.tree import Node


def parse(tokens: Tokens) -> Node:
    """The tree of a statement or an expression whose macros are expanded. Raises `Unreadable`."""
    raise NotImplementedError
