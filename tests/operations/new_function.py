"""Adds asin with one record, and takes it through every pass. It runs apart, so no other test sees it."""

import math
from fractions import Fraction

import numpy as np
import pytest
import sympy
from flint import arb
from mpmath import mp

from boundcheck.numbers.intervals import Interval
from boundcheck.operations.functions import Increasing, SmoothFunction, register
from boundcheck.terms.term import Term

# fmt: off
register(SmoothFunction(
    "asin", floats=np.arcsin, balls=arb.asin, mpmath=mp.asin, sympy=sympy.asin,
    defined_on=Interval.open(-1, 1), image=Interval.open(-2, 2), shape=Increasing(),
    derivative=lambda x: 1 / Term("sqrt", [1 - x**2]), exact={0: 0},
))
# fmt: on


def main():
    import boundcheck
    from boundcheck.evaluate.floats.batches import Floats
    from boundcheck.evaluate.frame import Frame
    from boundcheck.evaluate.germs import Germs
    from boundcheck.evaluate.multiprecision import Multiprecision
    from boundcheck.evaluate.rigorous.balls import Balls
    from boundcheck.support.signals import Undefined
    from boundcheck.terms.latex import latex
    from boundcheck.terms.term import as_term

    (x,) = boundcheck.variables(x="real")
    term = boundcheck.expression("asin(x)", x)
    assert (str(term), latex(term)) == ("asin(x)", r"\operatorname{asin}(x)")
    converted = boundcheck.to_sympy(term)
    assert converted.func is sympy.asin
    assert as_term(sympy.asin(sympy.Rational(1, 3))).op == "asin"

    for numbers in (Floats(), Balls(), Germs(), Multiprecision(100)):
        with numbers.active():
            inside, outside = (Frame(numbers, {x: numbers.number(at)}) for at in (Fraction(1, 2), 2))
            assert float(inside(term)) == pytest.approx(math.pi / 6, rel=1e-14)
            if numbers.batched:
                assert np.isnan(outside(term))
            else:
                with pytest.raises(Undefined, match="asin of a number outside its domain"):
                    outside(term)

    for statement, domain, verdict in [
        ("asin(x) <= 1.01*x", "real[0, 1/2]", "refuted"),
        ("asin(x) <= 1.05*x", "real[0, 1/2]", "proved"),
        ("asin(x) <= 2", "real[0, 3]", "ill-posed"),
    ]:
        result = boundcheck.check(boundcheck.claim("new", statement, vars={"x": domain}), timeout=600)
        assert result.verdict == verdict, result


if __name__ == "__main__":
    main()
