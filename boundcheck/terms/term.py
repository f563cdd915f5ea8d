"""The one kind of node: an operation, its arguments and a little data.

SymPy's own nodes change a statement as it is built (`x/x` becomes 1), so ours do nothing but check
shapes. Equal terms are the same object, which makes comparison and caching cheap.
"""

from __future__ import annotations

import hashlib
import numbers
from collections.abc import Callable, Container, Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from threading import RLock
from typing import Any, ClassVar, NoReturn
from weakref import WeakValueDictionary

import sympy

from boundcheck.support.registry import enter
from boundcheck.terms.sorts import ShapeError, Sort
from boundcheck.terms.sympy_node import SympyNode

Data = Fraction | str | tuple[str, ...] | None
SYMBOLS = frozenset({"variable", "random", "index", "family"})
COMPARISONS = ("le", "lt", "eq", "ne")
MEANS = ("P", "E")
ANY_NUMBER = range(10**9)  # of arguments
_SHALLOW = 100
_INTERNING = RLock()


SortRule = Callable[["Term"], Sort]


@dataclass(frozen=True)
class Operation:
    """All that this package knows of one kind of node. A record in `operations` fills one in."""

    sort: SortRule
    binds: slice  # the arguments that are symbols bound inside the first argument
    arity: Container[int] = (1,)
    latex: str | None = None  # a template in which #1, #2, ... stand for the arguments
    brackets: tuple[str, str] | None = None  # that LaTeX puts around the argument, in place of a name
    spelling: str | None = None  # in a claim, if that is not its name
    sympy: object = None  # SymPy's function with the same meaning
    is_real_function: bool = False  # so on a vector it acts entry by entry
    is_defined_everywhere: bool = False  # of a real function


OPERATIONS: dict[str, Operation] = {}


def operation(*names: str, binds: slice = slice(0), **fields: Any) -> Callable[[SortRule], SortRule]:
    """Register operations by the rule that gives their sort or raises `ShapeError`."""

    def register(rule: SortRule) -> SortRule:
        enter(OPERATIONS, names, Operation(rule, binds, **fields))
        return rule

    return register


@dataclass(frozen=True)
class Notation:
    """What Python's operators and printing do on a term. They are built on `Term`, so are bound late."""

    build: Callable[..., Term]
    subscript: Callable[[Term, Any], Term]
    text: Callable[[Term], str]
    latex: Callable[[Term], str]
    from_sympy: Callable[[Any], Term]
    subs: Callable[[Term, Any, bool], Term]


def _operator(op: str, *, reflected: bool = False) -> Callable[[Term, Any], Term]:
    def method(self: Term, other: Any) -> Term:
        return self.notation.build(op, other, self) if reflected else self.notation.build(op, self, other)

    return method


class Term(SympyNode):
    """A SymPy expression that means exactly what was written. `==` compares trees, as in SymPy."""

    __module__ = "boundcheck"  # pickles name the public class, whose import registers the records
    __match_args__ = ("op", "args")
    __array_ufunc__ = None  # makes NumPy scalars defer to the reflected operators
    _interned: WeakValueDictionary[bytes, Term] = WeakValueDictionary()  # noqa: RUF012
    notation: ClassVar[Notation]  # set by this package's __init__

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
        if len(args) not in OPERATIONS[op].arity or isinstance(data, Fraction) != (op == "number"):
            raise ShapeError(f"{op} cannot have {len(args)} argument(s) and the data {data!r}")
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
        return self.notation.build("transpose", self)

    def __getitem__(self, key: Any) -> Term:
        return self.notation.subscript(self, key)

    def __iter__(self) -> NoReturn:
        raise TypeError(f"{self} is symbolic, so Python cannot loop over it; see boundcheck.to_sympy")

    def __bool__(self) -> bool:
        if self.op in (*COMPARISONS, "and", "or", "not", "all", "any", "forall"):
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
        position = {part: row for row, part in enumerate(self.walk())}
        return Term._from_rows, ([(p.op, [position[arg] for arg in p.args], p.data) for p in position],)

    @classmethod
    def _from_rows(cls, rows: list[tuple[str, list[int], Data]]) -> Term:
        terms: list[Term] = []
        for op, positions, data in rows:
            terms.append(cls(op, [terms[position] for position in positions], data))
        return terms[-1]

    def __str__(self) -> str:
        return self.notation.text(self)

    __repr__ = __str__

    def __format__(self, spec: str) -> str:
        return format(str(self), spec)

    # What SymPy asks of its nodes.

    @property
    def func(self) -> Callable[..., Term]:
        return lambda *args: self.rebuilt(*map(as_term, args))

    def subs(self, old: Any, new: Any = None, *, simultaneous: bool = False) -> Term:
        """Substitution that captures nothing. A dict acts at once, and a list of pairs in turn."""
        return self.notation.subs(self, old if new is None else {old: new}, simultaneous)

    xreplace = subs

    def _hashable_content(self) -> tuple[bytes]:
        return (self.digest,)

    def _latex(self, printer: object) -> str:
        return self.notation.latex(self)


def number(value: int | Fraction) -> Term:
    return Term("number", (), Fraction(value))


def as_term(value: Any) -> Term:
    """A term from a Python number or a plain SymPy expression. A float means the decimal that it shows."""
    if isinstance(value, Term):
        return value
    if isinstance(value, bool):
        raise TypeError("got True or False where a term was expected; write a == b as eq(a, b)")
    if isinstance(value, numbers.Rational):
        return number(Fraction(int(value.numerator), int(value.denominator)))
    if isinstance(value, float):
        return number(Fraction(repr(float(value))))
    if isinstance(value, sympy.Basic | sympy.MatrixBase):
        return Term.notation.from_sympy(value)
    raise TypeError(f"cannot make a term of {value!r}")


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
