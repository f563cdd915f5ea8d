"""The functions of one real number. Every pass reads these records, and lists no functions of its own.

Verdicts rest on the fields. A field has a default only where that default asserts nothing.
"""

from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

import numpy as np
import sympy
from flint import arb
from mpmath import mp

from boundcheck.numbers.intervals import EVERYTHING, NONNEGATIVE, POSITIVE, Interval
from boundcheck.terms.algebra import scalars
from boundcheck.terms.sorts import INTEGER, REAL, Scalar
from boundcheck.terms.term import Term, operation


@dataclass(frozen=True)
class Increasing:
    """Continuous and strictly increasing."""

    inverse: Callable[[Term], Term] | None = None  # where the language can write it


@dataclass(frozen=True)
class Wave:
    """Defined everywhere, with a slope whose zeros are simple and at least 3 apart."""

    slope: Callable[[Any], Any]  # on a ball, up to its sign


@dataclass(frozen=True, eq=False)
class RealFunction:
    """One that is not a `SmoothFunction` has a kink or a jump, and is rational at many rational points.

    Balls, mpmath, intervals and the solver each have a rule of their own for it, which keeps those exact.
    """

    name: str
    _: KW_ONLY
    defined_on: Interval  # its finite ends are whole numbers, as are those of the image
    floats: Callable[[Any], Any]  # on arrays: right to a few units in the last place, and NaN where undefined
    sympy: Callable[[Any], Any]
    image: Interval = EVERYTHING  # holds every value
    shape: Increasing | Wave | None = None
    is_contraction: bool = False  # |f(x) - f(y)| <= |x - y|
    sort: Callable[[Scalar], Scalar] = lambda operand: REAL
    latex: str | None = None  # a template in which #1 is the argument
    brackets: tuple[str, str] | None = None  # that LaTeX puts around the argument, in place of a name


@dataclass(frozen=True, eq=False, kw_only=True)
class SmoothFunction(RealFunction):
    """It has derivatives of every order wherever it is defined. The record is all that it needs."""

    balls: Callable[[Any], Any]  # encloses the values on an Arb ball
    mpmath: Callable[[Any], Any]
    derivative: Callable[[Term], Term]
    exact: Mapping[int, int] = field(default_factory=dict)  # values that need no ball
    identity: Callable[[Term], tuple[Term, Term]] | None = None  # equal sides that tie it to other functions
    misuse: str = ""  # words for a value outside its domain

    @property
    def why_undefined(self) -> str:
        return self.misuse or f"{self.name} of a number outside its domain"


REAL_FUNCTIONS: dict[str, RealFunction] = {}
SMOOTH_FUNCTIONS: dict[str, SmoothFunction] = {}


def register(function: RealFunction) -> None:
    """Other packages make their tables as they are imported, so a record must come before them."""
    operation(
        function.name,
        latex=function.latex,
        brackets=function.brackets,
        sympy=function.sympy,
        is_real_function=True,
        is_defined_everywhere=not function.defined_on.ends,
    )(lambda term: function.sort(scalars(term)))
    REAL_FUNCTIONS[function.name] = function
    if isinstance(function, SmoothFunction):
        SMOOTH_FUNCTIONS[function.name] = function


def is_bounded(op: str) -> bool:
    return op in REAL_FUNCTIONS and REAL_FUNCTIONS[op].image.is_bounded


def is_wave(op: str) -> bool:
    return op in REAL_FUNCTIONS and isinstance(REAL_FUNCTIONS[op].shape, Wave)


# fmt: off
register(RealFunction(
    "sqrt", floats=np.sqrt, sympy=sympy.sqrt,
    defined_on=NONNEGATIVE, image=NONNEGATIVE, shape=Increasing(inverse=lambda y: y**2),
    latex=r"\sqrt{#1}",
))
register(SmoothFunction(
    "exp", floats=np.exp, balls=arb.exp, mpmath=mp.exp, sympy=sympy.exp,
    defined_on=EVERYTHING, image=POSITIVE, shape=Increasing(inverse=lambda y: Term("log", [y])),
    derivative=lambda x: Term("exp", [x]), exact={0: 1},
))
register(SmoothFunction(
    "log", floats=np.log, balls=arb.log, mpmath=mp.log, sympy=sympy.log,
    defined_on=POSITIVE, shape=Increasing(inverse=lambda y: Term("exp", [y])),
    derivative=lambda x: 1 / x, exact={1: 0},
    misuse="the logarithm of a number that is not positive",
))
register(SmoothFunction(
    "sin", floats=np.sin, balls=arb.sin, mpmath=mp.sin, sympy=sympy.sin,
    defined_on=EVERYTHING, image=Interval.closed(-1, 1), shape=Wave(slope=arb.cos), is_contraction=True,
    derivative=lambda x: Term("cos", [x]), exact={0: 0},
))
register(SmoothFunction(
    "cos", floats=np.cos, balls=arb.cos, mpmath=mp.cos, sympy=sympy.cos,
    defined_on=EVERYTHING, image=Interval.closed(-1, 1), shape=Wave(slope=arb.sin), is_contraction=True,
    derivative=lambda x: -Term("sin", [x]), exact={0: 1},
))
register(SmoothFunction(
    "tanh", floats=np.tanh, balls=arb.tanh, mpmath=mp.tanh, sympy=sympy.tanh,
    defined_on=EVERYTHING, image=Interval.open(-1, 1), is_contraction=True,
    shape=Increasing(inverse=lambda y: Term("log", [(1 + y) / (1 - y)]) / 2),
    derivative=lambda x: 1 - Term("tanh", [x]) ** 2, exact={0: 0},
    identity=lambda x: (Term("tanh", [x]) * (Term("exp", [2 * x]) + 1), Term("exp", [2 * x]) - 1),
))
register(RealFunction(
    "abs", floats=np.abs, sympy=sympy.Abs,
    defined_on=EVERYTHING, image=NONNEGATIVE, is_contraction=True,
    sort=lambda operand: operand, brackets=("|", "|"),
))
register(RealFunction(
    "floor", floats=np.floor, sympy=sympy.floor, defined_on=EVERYTHING,
    sort=lambda operand: INTEGER, brackets=(r"\lfloor", r"\rfloor "),
))
register(RealFunction(
    "ceil", floats=np.ceil, sympy=sympy.ceiling, defined_on=EVERYTHING,
    sort=lambda operand: INTEGER, brackets=(r"\lceil", r"\rceil "),
))
# fmt: on
