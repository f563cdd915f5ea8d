"""What SymPy may do with a term: hold it and print it, but never compute with it.

SymPy takes a node that it does not know for a constant, and simplifies around it over the complex
numbers, so `diff` would give 0 and `sqrt(x)**2` would give x. Every question that its algorithms ask
of a node therefore raises, apart from the few listed here.
"""

import inspect
import sys
from typing import TYPE_CHECKING, Any, NoReturn

import sympy

if TYPE_CHECKING:
    _Expr = object  # with an untyped base, a type checker takes `2 * term` for an int
else:
    _Expr = sympy.Expr

_STRUCTURE = ("args", "_args", "_assumptions", "_mhash")
_DISPLAY = ("_repr_latex_", "_repr_png_", "_repr_svg_", "_repr_disabled")
# With a SymPy number on the left, `Rational(1, 2) <= term` is SymPy's to build, and it asks these.
_COMPARISON = ("is_Number", "is_NumberSymbol", "is_Integer", "is_Rational", "is_Float", "is_Relational")
_UNKNOWN = ("is_extended_real", "is_comparable")
_CONVERSIONS = ("__int__", "__float__", "__complex__", "__round__", "__trunc__")
_LOOKUPS = frozenset({"Expr.series", "Expr.is_constant", "limit_seq"})
_ARITHMETIC = ("__floordiv__", "__rfloordiv__", "__rmod__", "__divmod__", "__rdivmod__")


def _refuse(*args: object, **options: object) -> NoReturn:
    raise TypeError(
        "SymPy cannot compute with a boundcheck Term. Convert it with boundcheck.to_sympy(term), or build "
        "on it with boundcheck.functions, which has sqrt, exp, Sum, eq and the like"
    )


class SympyNode(_Expr):
    """The base of `Term`. What it inherits from SymPy and does not define itself raises `TypeError`."""

    _op_priority = 100.0  # makes SymPy's operators defer to the reflected ones
    _iterable = False
    op: str
    free: frozenset[Any]
    _mhash: int

    @property
    def free_symbols(self) -> set[Any]:
        # SymPy's symbols are never among these, so it would call `Matrix([term])` a constant.
        if sys._getframe(1).f_globals.get("__name__", "").startswith("sympy."):
            _refuse()
        return set(self.free)

    def __hash__(self) -> int:
        # These take the expression for a constant once a set or a dict has failed to find their variable.
        # They call nothing else on it, so short of patching SymPy, the caller is all that there is to go by.
        if self.op == "variable" and sys._getframe(1).f_code.co_qualname in _LOOKUPS:
            _refuse()
        return self._mhash

    def _sympystr(self, printer: object) -> str:
        return str(self)

    def _pretty(self, printer: Any) -> Any:
        return printer.emptyPrinter(self)

    # Printers that would write wrong code, and the length that SymPy asks of whatever takes a subscript.
    _sympyrepr = _mathml_content = _mathml_presentation = __len__ = _refuse
    # `expression.has(term)` asks for this. Were it just False, `limit` and `fps` would see a constant.
    _has_matcher = _refuse


def _close() -> None:
    kept = {*_STRUCTURE, *_DISPLAY, *_COMPARISON, *vars(SympyNode)}
    inherited = [name for name in dir(sympy.Expr) if not name.startswith("__") and name not in kept]
    for name in (*inherited, *_CONVERSIONS, *_ARITHMETIC):
        member = inspect.getattr_static(sympy.Expr, name)
        if name in _UNKNOWN:
            setattr(SympyNode, name, None)
        elif not isinstance(member, classmethod | staticmethod):
            setattr(SympyNode, name, _refuse if callable(member) else property(_refuse))


_close()
