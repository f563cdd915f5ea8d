"""Proofs of false statements that misuse a bound variable."""

import pytest

from boundcheck.claims.statement import Statement
from boundcheck.kernel.rules.combination import Combination
from boundcheck.kernel.rules.logic import Have, Instances, TakeApart
from boundcheck.kernel.rules.products import FirstFactor
from boundcheck.kernel.theorem import FAILURES, ProofError
from boundcheck.prove.plans import in_turn, then
from boundcheck.terms.domains import unbounded
from boundcheck.terms.families import Clause
from boundcheck.terms.logic import equal
from boundcheck.terms.parts import at
from boundcheck.terms.quantifiers import for_every
from boundcheck.terms.term import Term
from tests.kernel.test_forgeries import ONE, TWO, ZERO, interval, k, theorem, x

EXPANDING = FirstFactor(Term("prod", [x, k, ZERO, ONE]), Term("prod", [x, k, ZERO + 1, ONE]))


def expanding_makes_two_variables_one():
    S, identity = Term("variable", [Term("matrix", [TWO, TWO])], "S"), Term("I", [TWO])
    ends = (1 + Term("norm", [matrix]) for matrix in (Term("map", [S, S])(identity), identity))
    one, other = (Term("variable", [interval(ZERO, end)], "y") for end in ends)
    every = for_every(one, for_every(other, one <= other))
    return Statement((x,), (x > 0,), ONE <= 0), in_turn(
        *(then(Have(for_every(y, TWO >= 0)), TakeApart(), None) for y in (one, other)),
        then(Have(every), in_turn(EXPANDING, TakeApart(), TakeApart(), Combination()), None),
        Instances(((every, ONE),)),
        Instances(((at(every, ONE), ZERO),)),
    )


def expanding_lets_an_operator_capture_a_variable():
    """The step that is shown on the way is false."""
    T, identity = Term("variable", [Term("matrix", [TWO, TWO])], "T"), Term("I", [TWO])
    sizes = [Term("rank", [matrix]) for matrix in (Term("map", [T, T])(identity), identity)]
    own, other = (Term("variable", [Term("matrix", [size, size])], "S") for size in sizes)
    unit = Term("I", sizes[:1])
    image = Term("map", [own * Term("norm", [other]), own])(unit)
    false = equal(Term("tr", [image]), Term("tr", [unit * Term("norm", [unit])]))
    plan = then(Have(false), in_turn(EXPANDING, Combination()), None)
    return Statement((x, other), (x > 0, Term("norm", [other]) >= 0), TWO >= 0), plan


def a_recurrence_leaves_its_assumptions():
    """It has a value only because x > 0, and the quantifier then gives x other values."""
    clause = Clause("f", (ZERO,), 1 / x, ()).as_term()
    system = Term("system", [Term("clauses", [clause]), Term("family", [unbounded("real")], "f")])
    member = Term("member", [system, ZERO], "f")
    assumptions = x > 0, for_every(x, equal(ZERO, ZERO))
    return Statement((x,), assumptions, for_every(x, equal(member, member))), then(TakeApart(), Combination())


@pytest.mark.parametrize(
    ("forgery", "problem"),
    [
        (expanding_makes_two_variables_one, "two variables"),
        (expanding_lets_an_operator_capture_a_variable, "two variables"),
        (a_recurrence_leaves_its_assumptions, "depends on a quantified variable"),
    ],
)
def test_a_forged_proof_is_rejected(forgery, problem):
    with pytest.raises((*FAILURES, ProofError), match=problem):
        theorem(*forgery())
