"""Statements as polynomial constraints in SMT-LIB.

Z3 sees only +, * and comparisons of reals, so its own readings of division, roots and powers never arise.
Every atom is an unknown. Denominators are multiplied out, and where one is zero a comparison says nothing.
Intervals supply the signs of denominators, and rule out alternatives.
"""

from collections.abc import Collection
from fractions import Fraction
from math import lcm

from boundcheck.algebra.polynomials import Polynomial, canonical, cleared, normal
from boundcheck.algebra.ranges import Ranges
from boundcheck.terms.logic import compares_numbers, negation
from boundcheck.terms.sorts import INTEGER, TRUTH
from boundcheck.terms.term import Term

_SIGNS = {"le": ">=", "lt": ">", "eq": "="}


class Encoding:
    def __init__(self, ranges: Ranges) -> None:
        self._ranges = ranges
        self.names: dict[Term, str] = {}  # of atoms and of uninterpreted statements, as they were met
        self.work = 0.0
        self.denied: set[Term] = set()  # the uninterpreted statements that occur negated

    def unknowns(self, integers: Collection[Term]) -> tuple[tuple[str, str], ...]:
        """Names and sorts. An integer that is not listed is taken for a real."""
        sorts = dict.fromkeys(integers, "Int")
        return tuple(
            (name, "Bool" if term.sort == TRUTH else sorts.get(term, "Real"))
            for term, name in self.names.items()
        )

    def formula(self, statement: Term, holds: bool = True) -> str:
        """A formula that follows from the statement being true, or with `holds` off, from its being false."""
        match statement:
            case Term("not", (inner,)):
                return self.formula(inner, not holds)
            case Term("or", parts) if holds:
                possible = (part for part in parts if self._ranges.decides(part) is not False)
                return _joined("or", [self.formula(part) for part in possible])
            case Term("and" | "or", parts):
                formulas = [self.formula(part, holds) for part in parts]
                return _joined("and" if (statement.op == "and") == holds else "or", formulas)
            case Term("if", (test, then, otherwise)):
                return self.formula((test & then) | (~test & otherwise), holds)
            case Term("any" | "ne"):
                return self.formula(negation(statement), not holds)
            case Term(op, (left, right)) if compares_numbers(statement):
                gap = normal(right) - normal(left)
                if holds:
                    return self._sign(gap, op)
                if op == "eq":
                    return _joined("or", [self._sign(gap, "lt"), self._sign(gap.scaled(-1), "lt")])
                return self._sign(gap.scaled(-1), "lt" if op == "le" else "le")
        atom = Term(statement.op, canonical(statement).args)
        if holds:
            return self._name(atom)
        self.denied.add(atom)
        return f"(not {self._name(atom)})"

    def _name(self, term: Term) -> str:
        return self.names.setdefault(term, f"u{len(self.names)}")

    def _sign(self, gap: Polynomial, op: str) -> str:
        self.work += 150 + 30 * len(gap.items())
        if op == "lt" and all(atom.sort == INTEGER for atom in gap.atoms):
            whole = gap.scaled(lcm(*(value.denominator for _, value in gap.items())))
            gap, op = whole - Polynomial.of(1), "le"
        top, denominators = cleared(gap)
        zeros, flips = [], "false"
        for denominator, power in denominators:
            value = self._ranges(denominator)
            if not value.nonzero:
                zeros.append(self._sign(normal(denominator), "eq"))
            if power % 2 and value.nonpositive:
                top = top.scaled(-1)
            elif power % 2 and not value.nonnegative:
                flips = f"(xor {flips} {self._sign(normal(-denominator), 'lt')})"
        written = self._polynomial(top)
        plain = f"({_SIGNS[op]} {written} 0.0)"
        if flips != "false" and op != "eq":
            plain = f"(ite {flips} ({_SIGNS[op]} 0.0 {written}) {plain})"
        return _joined("or", [*zeros, plain])

    def _polynomial(self, polynomial: Polynomial) -> str:
        summands = []
        for monomial, value in polynomial.items():
            factors = [self._name(atom) for atom, power in monomial for _ in range(power)]
            summands.append(_joined("*", [_numeral(value), *factors]))
        return _joined("+", summands) if summands else "0.0"


def _numeral(value: Fraction) -> str:
    size = f"{abs(value.numerator)}.0"
    size = size if value.denominator == 1 else f"(/ {size} {value.denominator}.0)"
    return size if value >= 0 else f"(- {size})"


def _joined(op: str, parts: list[str]) -> str:
    if not parts:
        return "true" if op == "and" else "false"
    return parts[0] if len(parts) == 1 else f"({op} {' '.join(parts)})"
