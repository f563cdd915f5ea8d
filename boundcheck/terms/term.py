"""The one kind of node: an operation, its arguments and a little data.

SymPy's own nodes change a statement as it is built (`x/x` becomes 1), so ours do nothing but check
shapes. Equal terms are the same object, which makes comparison and caching cheap.
"""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from threading import RLock
from typing import Any, NoReturn
from weakref import WeakValueDictionary

import sympy

from boundcheck.support.registry import enter
from boundcheck.terms.sorts import Matrix, Sort
from boundcheck.terms.sympy_node import SympyNode

Data = Fraction | str | tuple[str, ...] | None
SYMBOLS = frozenset({"variable", "random", "index", "family"})
COMPARISONS = ("le", "lt", "eq", "ne")
MEANS = ("P", "E")
_SHALLOW = 100
_INTERNING = RLock()


@dataclass(frozen=True)
class Operation:
    """How to shape and typeset one kind of node. Its evaluator is registered in `evaluate`."""

    sort: Callable[[Term], Sort]
    binds: slice  # the arguments that are symbols bound inside the first argument
    latex: str | None  # a template in which #1, #2, ... stand for the arguments


OPERATIONS: dict[str, Operation] = {}
Rule = Callable[["Term"], Sort]


def operation(*names: str, binds: slice = slice(0), latex: str | None = None) -> Callable[[Rule], Rule]:
    """Register operations by the rule that gives their sort or raises `ShapeError`."""

    def register(rule: Rule) -> Rule:
        enter(OPERATIONS, names, Operation(rule, binds, latex))
        return rule

    return register


def _operator(op: str, *, reflected: bool = False) -> Callable[[Term, Any], Term]:
    def method(self: Term, other: Any) -> Term:
        from boundcheck.terms.build import build

        return build(op, other, self) if reflected else build(op, self, other)

    return method


class Term(SympyNode):
    """A SymPy expression that means exactly what was written. `==` compares trees, as in SymPy."""

    __match_args__ = ("op", "args")
    __array_ufunc__ = None  # makes NumPy scalars defer to the reflected operators
    _interned: WeakValueDictionary[bytes, Term] = WeakValueDictionary()  # noqa: RUF012

    op: str
    args: tuple[Term, ...]
    data: Data
    sort: Sort
    parts: tuple[Term, ...]  # the arguments as they are shown and stored: a mean's are (body, *given)
    digest: bytes  # the same in every process
    free: frozenset[Term]  # variables, random variables and indices that nothing inside binds
    _mhash: int  # where SymPy keeps a node's hash
    depth: int
    size: int  # of the tree, counting a shared part each time it occurs

    def __new__(cls, op: str, args: Iterable[Term] = (), data: Data = None) -> Term:
        args = parts = tuple(args)
        if op in MEANS:
            args, parts = _mean_arguments(*args)
        content = repr((op, data)).encode() + b"".join(part.digest for part in parts)
        digest = hashlib.blake2b(content, digest_size=16).digest()
        known = cls._interned.get(digest)
        if known is not None:
            return known
        self: Term = sympy.Basic.__new__(cls, *args)
        self.op, self.data, self.parts, self.digest = op, data, parts, digest
        self._mhash = int.from_bytes(digest[:7])
        self.depth = 1 + max((part.depth for part in parts), default=0)
        self.size = 1 + sum(part.size for part in parts)
        self.free = self._find_free()
        self.sort = OPERATIONS[op].sort(self)
        with _INTERNING:  # another thread may have built the same term meanwhile
            return cls._interned.setdefault(digest, self)

    def _find_free(self) -> frozenset[Term]:
        bound = self.bound
        inside = self.args[0].free.difference(bound) if self.args else frozenset()
        outside = self.args[1 + len(bound) :]
        return inside.union(*(arg.free for arg in outside), [self] if self.op in SYMBOLS else [])

    @property
    def bound(self) -> tuple[Term, ...]:
        return self.args[OPERATIONS[self.op].binds]

    @property
    def name(self) -> str:
        """The name of a symbol, of a definition, or of the definition that a call uses."""
        if self.op == "call":
            return self.args[0].name
        return str(self.data[0] if isinstance(self.data, tuple) else self.data)

    @property
    def value(self) -> Fraction | None:
        """The value of a literal number."""
        return self.data if isinstance(self.data, Fraction) else None

    def rebuilt(self, *args: Term) -> Term:
        return Term(self.op, args, self.data)

    def walk(self) -> Iterator[Term]:
        """Every distinct part once, arguments before the terms that use them."""
        seen = {self}
        stack = [(self, iter(self.args))]
        while stack:
            unseen = next((arg for arg in stack[-1][1] if arg not in seen), None)
            if unseen is None:
                yield stack.pop()[0]
            else:
                seen.add(unseen)
                stack.append((unseen, iter(unseen.args)))

    __add__, __radd__ = _operator("add"), _operator("add", reflected=True)
    __sub__, __rsub__ = _operator("sub"), _operator("sub", reflected=True)
    __mul__, __rmul__ = _operator("mul"), _operator("mul", reflected=True)
    __matmul__ = _operator("mul")
    __truediv__, __rtruediv__ = _operator("div"), _operator("div", reflected=True)
    __pow__, __rpow__ = _operator("pow"), _operator("pow", reflected=True)
    __mod__ = _operator("mod")
    __le__, __lt__, __ge__, __gt__ = _operator("le"), _operator("lt"), _operator("ge"), _operator("gt")
    __and__, __or__ = _operator("and"), _operator("or")

    def __neg__(self) -> Term:
        return Term("neg", [self])

    def __abs__(self) -> Term:
        return Term("abs", [self])

    def __invert__(self) -> Term:
        return Term("not", [self])

    def __call__(self, matrix: Term) -> Term:
        """An operator applied to a matrix."""
        return Term("apply", [self, matrix])

    @property
    def T(self) -> Term:
        from boundcheck.terms.build import build

        return build("transpose", self)

    def __getitem__(self, key: Any) -> Term:
        from boundcheck.terms.indexing import subscript
        from boundcheck.terms.numbering import RENUMBERED, Renumbered, is_renumbered

        if isinstance(self.sort, Matrix) and is_renumbered(self):
            raise Renumbered(f"{self}: {RENUMBERED}")
        return subscript(self, *(key if isinstance(key, tuple) else (key,)))

    def __iter__(self) -> NoReturn:
        raise TypeError(f"{self} is symbolic, so Python cannot loop over it; see boundcheck.to_sympy")

    def __bool__(self) -> bool:
        if self.op in (*COMPARISONS, "and", "or", "not", "all", "any"):
            raise TypeError(f"`{self}` is a statement to check; join statements with &, | and ~")
        return True

    def __eq__(self, other: object) -> bool:
        return self is other

    def __ne__(self, other: object) -> bool:
        return self is not other

    __hash__ = SympyNode.__hash__

    def __reduce_ex__(self, protocol: object) -> tuple[Any, ...]:
        if self.depth <= _SHALLOW:
            return Term, (self.op, self.args, self.data)
        # Pickle would recurse as deep as the term is, so a deep one goes as a flat table.
        from boundcheck.terms.storage import TermTable, last_term

        table = TermTable()
        table.add(self)
        return last_term, (table.rows,)

    def __str__(self) -> str:
        from boundcheck.terms.text import text

        return text(self)

    __repr__ = __str__

    def __format__(self, spec: str) -> str:
        return format(str(self), spec)

    # What SymPy asks of its nodes.

    @property
    def func(self) -> Callable[..., Term]:
        from boundcheck.terms.build import rebuilt_from

        return partial(rebuilt_from, self)

    def subs(self, old: Any, new: Any = None, *, simultaneous: bool = False) -> Term:
        """Substitution that captures nothing. A dict acts at once, and a list of pairs in turn."""
        from boundcheck.terms.sympy_input import substituted

        return substituted(self, old if new is None else {old: new}, simultaneous=simultaneous)

    xreplace = subs

    def _hashable_content(self) -> tuple[bytes]:
        return (self.digest,)

    def _latex(self, printer: object) -> str:
        from boundcheck.terms.latex import latex

        return latex(self)


def number(value: int | Fraction) -> Term:
    return Term("number", (), Fraction(value))


def randoms(term: Term) -> list[Term]:
    """The random variables that no P or E inside the term averages, in a fixed order."""
    return sorted((symbol for symbol in term.free if symbol.op == "random"), key=lambda symbol: symbol.digest)


def is_random(term: Term) -> bool:
    return any(symbol.op == "random" for symbol in term.free)


def _mean_arguments(body: Term, *bound: Term) -> tuple[tuple[Term, ...], tuple[Term, ...]]:
    """The body with the random variables in it that are averaged, and with those that are held fixed."""
    averaged = [symbol for symbol in randoms(body) if symbol in bound]
    given = [symbol for symbol in randoms(body) if symbol not in bound]
    return (body, *averaged), (body, *given)
