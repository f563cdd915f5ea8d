"""Plain SymPy to terms. What is read keeps SymPy's meaning, and the rest is refused."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import reduce
from typing import Any

import sympy
from mpmath import libmp
from sympy.matrices.expressions.matexpr import MatrixElement

from boundcheck.support.errors import InputError
from boundcheck.terms.binders import index
from boundcheck.terms.build import build, joined
from boundcheck.terms.definitions import DERIVED
from boundcheck.terms.guards import is_evident, is_total
from boundcheck.terms.rewriting import fresh, substitute
from boundcheck.terms.sizes import as_size, tidy
from boundcheck.terms.sorts import INTEGER, List, Matrix, Scalar, ShapeError
from boundcheck.terms.sympy_symbols import domain_of, require_assumptions
from boundcheck.terms.term import COMPARISONS, OPERATIONS, Term, as_term, number
from boundcheck.terms.text import shortened

_MAX_FLOAT_BITS = 3300  # of its precision and of its exponent: 1,000 digits, as in a claim file
_OF_NUMBERS: dict[object, str | Callable[..., Term]] = {
    sympy.Min: "min",
    sympy.Max: "max",
    sympy.Mod: "mod",  # both take the sign of the divisor
    sympy.log: lambda x, base=None: build("log", x) if base is None else build("log", x) / build("log", base),
    **{getattr(sympy, name): DERIVED[name] for name in ("tan", "sinh", "cosh", "sign")},
    sympy.Heaviside: lambda x, at_zero: build("if", x > 0, 1, build("if", x < 0, 0, at_zero)),
}
_OF_MATRICES = {
    sympy.Identity: "I",
    sympy.ZeroMatrix: "zeros",
    sympy.Transpose: "transpose",
    sympy.Trace: "tr",
    sympy.Determinant: "det",
}
_RELATIONS = {"<=": "le", "<": "lt", ">=": "ge", ">": "gt", "==": "eq", "!=": "ne"}
_CONSTANTS = {sympy.pi: "pi", sympy.E: "e"}
_NAMED = ("variable", "random", "index")
_SIMPLIFIED = (
    "SymPy simplifies as it builds, over the complex numbers: sqrt(x)**2 is x, and x/x is 1. Write the "
    "statement as text or with boundcheck.variables, where nothing is simplified"
)


class SympyReader:
    """Reads the expressions of one statement. `declared` gives the term that a name stands for, if any.

    An operand is read without the rest of its statement, so it takes only symbols that their domains tell
    apart. `Symbol("y")` and `Symbol("y", real=True)` are the one pair that would become the same variable.
    """

    def __init__(
        self, declared: Callable[[str], object] = lambda name: None, *, is_operand: bool = False
    ) -> None:
        self._declared, self._is_operand = declared, is_operand
        self._named: dict[str, Any] = {}
        self._indices: dict[Any, Term] = {}

    def __call__(self, expression: Any) -> Term:
        if not isinstance(expression, sympy.Basic | sympy.MatrixBase):
            return as_term(expression)
        if expression is sympy.oo:  # it may be the order of a norm, but no part of an expression
            return Term("inf")
        try:
            return self._read(expression)
        except ShapeError as error:
            raise _refusal(expression, str(error)) from None

    def _read(self, node: Any) -> Term:
        match node:
            case Term() | sympy.Rational():
                return as_term(node)
            case sympy.Float():
                return number(decimal_of(node))
            case sympy.Symbol() | sympy.MatrixSymbol():
                return self._indices.get(node) or self._variable(node)
            case sympy.NumberSymbol() if node in _CONSTANTS:
                return Term(_CONSTANTS[node])
            case sympy.Add():
                return self._sum_of_parts(node)
            case sympy.Inverse():
                return build("inv", self._read(node.arg))
            case sympy.Mul() | sympy.Pow() | sympy.MatPow():
                return self._product_of_parts(node)
            case sympy.factorial():
                return build("factorial", self._integer(node.args[0], node))
            case sympy.binomial():
                return _binomial(*(self._integer(part, node) for part in node.args))
            case sympy.Sum() | sympy.Product():
                return self._loop(node, node.limits)
            case sympy.Piecewise():
                return self._piecewise(node)
            case sympy.Indexed() | MatrixElement():
                return self._entry(node)
            case sympy.MatrixBase() if 0 not in node.shape:
                rows = [_vector([self._read(entry) for entry in row]) for row in node.tolist()]
                return _vector([self._read(entry) for entry in node] if node.cols == 1 else rows)
            case sympy.Rel():
                return self._comparison(node)
            case sympy.logic.boolalg.Boolean():
                return self._logic(node)
        return self._function(node)

    def _variable(self, symbol: Any) -> Term:
        name = symbol.name
        if isinstance(symbol, sympy.Dummy | sympy.Wild):
            raise InputError(
                f"cannot read the {type(symbol).__name__} {symbol}, since variables go by their names; use a "
                "Symbol, and give SymPy's functions boundcheck.to_sympy(term) in place of a term"
            )
        if not name or not name.isprintable():
            raise InputError(f"{name!r} cannot be the name of a variable")
        if self._named.setdefault(name, symbol) != symbol:
            raise InputError(f"two different SymPy symbols are both named '{name}'; use one, or rename one")
        declared = self._declared(name)
        if isinstance(symbol, sympy.MatrixSymbol):
            rows, cols = (as_size(self._integer(size, symbol)) for size in symbol.shape)
            domain = Term("vector", [rows]) if cols.value == 1 else Term("matrix", [rows, cols])
            variable = declared or Term("variable", [domain], name)
            if not isinstance(variable, Term) or variable.sort != Matrix(rows, cols):
                raise _refusal(symbol, f"it is {Matrix(rows, cols)}, but is declared as something else")
            return variable
        if self._is_operand and not symbol.is_real:
            raise InputError(
                f"SymPy does not know that {symbol} is real, so it cannot be part of a term; create it with "
                "real=True, or convert its expression with boundcheck.from_sympy"
            )
        variable = declared or Term("variable", [domain_of(symbol)], name)
        if not isinstance(variable, Term) or not isinstance(variable.sort, Scalar):
            raise _refusal(symbol, "a Symbol is a number; use a MatrixSymbol or an IndexedBase")
        require_assumptions(symbol, variable)
        return variable

    def _integer(self, part: Any, whole: Any) -> Term:
        if not part.is_finite and part.is_number:
            raise _refusal(whole, f"{part} is not finite")
        term = self._read(part)
        if term.sort != INTEGER and not part.is_integer:
            raise _refusal(whole, f"{part} must be an integer; say so with integer=True or in vars")
        return term

    def _sum_of_parts(self, node: Any) -> Term:
        signed = [(_is_negated(part), part) for part in node.args]
        (_, first), *others = sorted(signed, key=lambda pair: pair[0])
        total = self._read(first)
        for is_negated, part in others:
            total = total - self._read(_negated(part)) if is_negated else total + self._read(part)
        return total

    def _product_of_parts(self, node: Any) -> Term:
        if _is_negated(node):
            return -self._read(_negated(node))
        above, below = [], []
        for factor in node.args if isinstance(node, sympy.Mul) else [node]:
            if isinstance(factor, sympy.Pow) and isinstance(factor.exp, sympy.Rational) and factor.exp < 0:
                below.append(self._power(factor.base, -factor.exp))
            elif isinstance(factor, sympy.Pow | sympy.MatPow) and not isinstance(factor, sympy.Inverse):
                above.append(self._power(*factor.args))
            elif isinstance(factor, sympy.Rational):
                above.append(number(factor.p))
                below.append(number(factor.q))
            else:
                above.append(self._read(factor))
        above, below = ([factor for factor in side if factor.value != 1] for side in (above, below))
        top = reduce(Term.__mul__, above) if above else number(1)
        return top / reduce(Term.__mul__, below) if below else top

    def _power(self, base: Any, exponent: Any) -> Term:
        """A fractional power of a negative number is not real in SymPy, and is undefined here."""
        term = self._read(base)
        if exponent is sympy.S.Half and isinstance(term.sort, Scalar):
            return build("sqrt", term)
        return term if exponent is sympy.S.One else term ** self._read(exponent)

    def _loop(self, node: Any, limits: tuple[Any, ...]) -> Term:
        """SymPy's sum from 5 to 2 is minus the sum from 3 to 4, and its product is the reciprocal."""
        if not limits:
            return self._read(node.function)
        *inner, (symbol, first, last) = limits
        first, last = self._integer(first, node), self._integer(last, node)

        def over(low: Term, high: Term) -> Term:
            # Until it is bound the index is a variable, so that its range can decide signs in the body.
            ranging = Term("variable", [Term("int", [low, high], "[]")], f"#{len(self._indices)}{symbol}")
            outer = self._indices
            self._indices = {**outer, symbol: ranging}
            body = self._loop(node, tuple(inner))
            self._indices = outer
            bound = fresh(index(symbol.name), [part for part in body.walk() if part.op in _NAMED])
            op = "sum" if isinstance(node, sympy.Sum) else "prod"
            return Term(op, [substitute(body, {ranging: bound}), bound, low, tidy(high + 1)])

        forwards = over(first, last)
        if is_evident(first <= last + 1):
            return forwards
        backwards = over(tidy(last + 1), tidy(first - 1))
        return forwards - backwards if isinstance(node, sympy.Sum) else forwards / backwards

    def _piecewise(self, node: Any) -> Term:
        *cases, (otherwise, rest) = (pair.args for pair in node.args)
        if rest is not sympy.true:
            raise _refusal(node, "its last condition must be True, so that it always has a value")
        term = self._read(otherwise)
        for value, condition in reversed(cases):
            term = build("if", self._read(condition), self._read(value), term)
        return term

    def _entry(self, node: Any) -> Term:
        keys = [self._integer(key, node) for key in node.args[1:]]
        if isinstance(node, MatrixElement):
            owner = self._read(node.parent)
            is_single = isinstance(owner.sort, Scalar) and all(key.value == 0 for key in keys)
            if is_single:
                return owner
            # As in SymPy's explicit matrices, -1 is the last row or column.
            for axis, key in enumerate(node.args[1:]):
                if key.is_negative:
                    keys[axis] = tidy(self._read(sympy.S(node.parent.shape[axis])) + keys[axis])
            return Term("entry", [owner, *keys])
        label = node.base.label
        entry = self._declared(label.name)
        if not isinstance(entry, Term):
            raise _refusal(node, f'give {label} a domain in vars, such as "list(real, n)"')
        if self._named.setdefault(label.name, node.base) != node.base:
            raise InputError(f"two different SymPy symbols are both named '{label}'; use one, or rename one")
        domain = entry.args[0] if entry.op == "variable" else None
        while keys and isinstance(entry.sort, List):
            entry = Term("item", [entry, keys.pop(0)])
            domain = domain.args[0] if domain else None
        if keys:
            entry = Term("item" if len(keys) == 1 else "entry", [entry, *keys])
        if len(keys) > 2 or not isinstance(entry.sort, Scalar):
            raise _refusal(node, f"it needs one index for each axis of {label}")
        like_it = Term("variable", [domain], label.name) if domain and not keys else entry
        require_assumptions(sympy.Symbol(label.name, **node.base.assumptions0), like_it)
        return entry

    def _comparison(self, node: Any) -> Term:
        left, right = map(self._read, node.args)
        is_plain = not any(isinstance(side, Term) or side.is_Matrix for side in node.args)
        if is_plain and node.free_symbols and (node.lhs - node.rhs).is_Number:
            raise _refusal(node, f"its symbols cancel. {_SIMPLIFIED}")
        return build(_RELATIONS[node.rel_op], left, right)

    def _logic(self, node: Any) -> Term:
        if node in (sympy.true, sympy.false):
            raise InputError(f"SymPy has already reduced this statement to {node}. {_SIMPLIFIED}")
        parts = [self._read(part) for part in node.args]
        match node:
            case sympy.And() | sympy.Or():
                # SymPy forgets the order, so what is always defined goes first, where it can be a guard.
                parts.sort(key=lambda part: not _is_always_defined(part))
                return joined("and" if isinstance(node, sympy.And) else "or", parts)
            case sympy.Not():
                return ~parts[0]
            case sympy.Implies():
                return ~parts[0] | parts[1]
            case sympy.ITE():
                return build("if", *parts)
        raise _refusal(node, f"the claim language has no {type(node).__name__}")

    def _function(self, node: Any) -> Term:
        if type(node) in _OF_MATRICES:
            return build(_OF_MATRICES[type(node)], *map(self._read, node.args))
        functions = {each.sympy: name for name, each in OPERATIONS.items()} | _OF_NUMBERS
        if type(node) not in functions:
            what = type(node).__name__ if node.args else "such number"
            raise _refusal(node, f"the claim language has no {what}")
        function, operands = functions[type(node)], [self._read(part) for part in node.args]
        if not all(isinstance(operand.sort, Scalar) for operand in operands):
            raise _refusal(node, f"{type(node).__name__} needs a number")
        return build(function, *operands) if isinstance(function, str) else function(*operands)


def decimal_of(value: Any) -> Fraction:
    """The decimal that a `Float` shows, with as many more digits as tell it from its neighbours."""
    _, _, exponent, bits = value._mpf_
    if max(value._prec, abs(exponent + bits)) > _MAX_FLOAT_BITS:
        raise InputError("a Float may have at most 1,000 digits, and an exponent of at most 1,000")
    digits = libmp.prec_to_dps(value._prec)
    while libmp.from_str(libmp.to_str(value._mpf_, digits), value._prec, "n") != value._mpf_:
        digits += 1
    return Fraction(libmp.to_str(value._mpf_, digits))


def substituted(term: Term, pairs: Any, *, simultaneous: bool) -> Term:
    """`Term.subs`. A name, or a SymPy symbol, stands for the term's variable of that name."""
    if not (simultaneous or isinstance(pairs, Mapping)):
        return reduce(lambda current, pair: current.subs(*pair), pairs, term)
    names = {symbol.name: symbol for symbol in term.free}
    reader, replacements = SympyReader(names.get), {}
    try:
        for key, value in dict(pairs).items():
            old = sympy.Symbol(key) if isinstance(key, str) else key
            is_named = type(old) is sympy.Symbol and old.name in names
            replacements[names[old.name] if is_named else reader(old)] = reader(value)
    except InputError as error:
        raise InputError(f"{error}. To work in SymPy, convert the term with boundcheck.to_sympy") from None
    return substitute(term, replacements)


def _refusal(node: Any, reason: str) -> InputError:
    return InputError(f"cannot read SymPy's {shortened(str(node), 80)}: {reason}")


def _is_negated(node: Any) -> bool:
    first = node.args[0] if isinstance(node, sympy.Mul) else node
    return isinstance(first, sympy.Rational | sympy.Float) and bool(first < 0)


def _negated(node: Any) -> Any:
    """Without evaluation, which would cancel what the user has kept apart."""
    if not isinstance(node, sympy.Mul):
        return -node
    return node.func(-node.args[0], *node.args[1:], evaluate=False)


def _vector(entries: list[Term]) -> Term:
    return Term("stack", [Term("listed", entries)])


def _binomial(n: Term, k: Term) -> Term:
    """SymPy extends it to a negative n, where ours is undefined."""
    if is_evident(n >= 0):
        return build("binomial", n, k)
    extended = build("if", k >= 0, (-1) ** k * build("binomial", k - n - 1, k), 0)
    return build("if", n >= 0, build("binomial", n, k), extended)


def _is_always_defined(statement: Term) -> bool:
    if statement.op in COMPARISONS:
        return all(map(is_total, statement.args))
    return all(map(_is_always_defined, statement.args))
