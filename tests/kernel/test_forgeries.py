"""Proofs of false statements, each of which a kernel without one of its checks would accept."""

from fractions import Fraction

import pytest

from boundcheck.claims.statement import Statement
from boundcheck.kernel.goal import Goal
from boundcheck.kernel.lemma import LEMMAS
from boundcheck.kernel.rule import Proof, Rejected
from boundcheck.kernel.rules.arithmetic import Arithmetic, LemmaAt
from boundcheck.kernel.rules.claims import UseClaim
from boundcheck.kernel.rules.combination import Combination
from boundcheck.kernel.rules.definedness import Opening, of_statement
from boundcheck.kernel.rules.equality import Let, Rewrite
from boundcheck.kernel.rules.evaluation import Evaluation
from boundcheck.kernel.rules.induction import Induction
from boundcheck.kernel.rules.lemma import UseLemma
from boundcheck.kernel.rules.logic import Cases, Have, Instances, TakeApart
from boundcheck.kernel.rules.matrices import ByNormalForm
from boundcheck.kernel.rules.mean_value import MeanValue
from boundcheck.kernel.smt import schemas
from boundcheck.kernel.theorem import FAILURES, ProofError, Theorem
from boundcheck.prove.plans import beyond_intervals, completed, in_turn, open_goals, outlined, then
from boundcheck.support.meter import Meter
from boundcheck.terms.binders import index
from boundcheck.terms.domains import unbounded
from boundcheck.terms.families import Clause
from boundcheck.terms.logic import equal, gap_of, unequal
from boundcheck.terms.parts import with_tidy_indices
from boundcheck.terms.rewriting import conjuncts
from boundcheck.terms.term import Term, number
from tests.kernel.writing import Setting

S = Setting(x="real", n="int[1, inf)")
x, n = S.variables
ZERO, ONE, TWO, HALF = map(number, (0, 1, 2, Fraction(1, 2)))
k, m = index("k"), index("m")
FALSE = Statement((), (), ONE <= 0)


def theorem(statement, plan, *lemmas):
    """The plan is for the conclusion, and intervals must show whatever it leaves open."""
    opening = Opening(beyond_intervals(lambda is_apart: of_statement(statement, is_apart)))
    *conditions, goal = opening.goals(statement)
    outlines = [*(outlined(None, each, Meter()) for each in conditions), outlined(plan, goal, Meter())]
    left = [each.goal.conclusion for outline in outlines for each in open_goals(outline)]
    if left:
        raise Rejected(f"it leaves {left}")
    return Theorem(statement, Proof(opening, tuple(completed(each, {}) for each in outlines)), lemmas)


def table(body, stop=TWO):
    return Term("tabulate", [body, k, ZERO, stop])


def interval(low, high):
    return Term("real", [low, high], "[]")


def by_dividing(value, otherwise):
    """A fact that divides by a value rules out its being 0."""
    absurd = Combination(((1 / value, equal(value, ZERO)),))
    return then(Cases(equal(value, ZERO)), then(Have(ONE <= 0), absurd, Arithmetic((ONE <= 0,))), otherwise)


def with_twin(end):
    """Two variables that differ only in how the end of their domain is written."""
    return Term("variable", [interval(ZERO, end)], "y"), Term("variable", [interval(ZERO, ONE)], "y")


def test_a_true_statement_passes():
    plan = by_dividing(x, Arithmetic((unequal(x, ZERO),)))
    assert theorem(Statement((x,), (x > 0, 1 / x <= 1), unequal(x, ZERO)), plan)


def the_gap_itself_varies():
    false = ZERO < ZERO
    return Statement((), (), false), MeanValue(gap_of(false), -ONE, "above", by_slope=True)


def an_entry_between_two_subscripts_is_whole():
    return FALSE, Arithmetic(schemas=(schemas.integer(Term("item", [table(k), HALF]), ZERO),))


def a_lemma_takes_such_an_entry_for_an_integer():
    half = Term("item", [table(k), HALF])
    return FALSE, Arithmetic(lemmas=(LemmaAt("power-step", (-ONE, half, half)),))


def a_binder_empties_a_domain():
    def u(low):
        return Term("variable", [interval(low, ZERO)], "u")

    every = Term("all", [k + 0 * u(k) <= 0, k, ONE, TWO])
    from_domain = Arithmetic(schemas=(schemas.domain(u(index("k'"))),))
    plan = in_turn(
        TakeApart(),
        Let("u", interval(k, ZERO), ZERO),
        then(Have(every), then(TakeApart(), from_domain), None),
        Instances(((every, ONE),)),
        Arithmetic((ONE + 0 * u(ONE) <= 0,)),
    )
    return Statement((), (), Term("all", [k >= 1, k, ZERO, ONE])), plan


def one_entry_defines_a_whole_list():
    values = ZERO, TWO, table(-(k * (1 / k)))
    entry = Term("item", [values[-1], ONE])
    largest = conjuncts(LEMMAS["largest-term"].at(values).conclusion)
    plan = in_turn(
        then(Have(equal(entry, entry)), Combination(), None),
        UseLemma("largest-term", values),
        by_dividing(k, Arithmetic((*largest, unequal(k, ZERO)))),
    )
    return FALSE, plan


def tidying_defines_a_base_case():
    def claim(key):
        return key + 0 * 2 ** (key * Term("floor", [1 / key])) <= 0

    step = by_dividing(m, Arithmetic((ZERO <= m, unequal(m, ZERO), with_tidy_indices(claim(m)))))
    return Statement((n,), (), claim(n)), then(Induction(n, ZERO), Combination(), step)


def a_recurrence_hides_in_a_list():
    clause = Clause("f", (ZERO,), 1 / k, ()).as_term()
    system = Term("system", [Term("clauses", [clause]), Term("family", [unbounded("real")], "f")])
    entry = Term("item", [table(Term("member", [system, ZERO], "f")), ZERO])
    return Statement((), (), equal(entry, entry)), Combination()


def a_lookup_makes_two_variables_one():
    one, other = with_twin(Term("item", [table(ONE), ZERO]))
    positive = Arithmetic((unequal(other, ZERO),), (schemas.domain(other),))
    plan = in_turn(UseLemma("circle", (1 / one,)), by_dividing(other, positive))
    return Statement((one, other), (one > 0,), other > 0), plan


def dropping_a_condition_makes_two_variables_one():
    twins = with_twin(Term("provided", [ONE, ZERO <= 1]))
    return Statement(twins, (), equal(*twins)), Combination()


def a_number_is_bound():
    return FALSE, Arithmetic(schemas=(schemas.equal_factors(Term("prod", [ONE, ONE, TWO, number(3)])),))


def a_negative_number_carries_a_positive_value():
    return FALSE, Combination(((Term("neg", [ONE], Fraction(1)), ZERO <= 1),))


def an_identity_is_not_square():
    wide = Term("I", [TWO, number(3)])
    two, three = (equal(Term("tr", [wide.T * wide]), number(size)) for size in (2, 3))
    as_square = then(Rewrite(((wide.T * wide, Term("I", [number(3)])),)), ByNormalForm(), Evaluation())
    return FALSE, then(Have(two), Evaluation(), then(Have(three), as_square, Arithmetic((two, three))))


@pytest.mark.parametrize(
    ("forgery", "problem"),
    [
        (the_gap_itself_varies, "no smooth function"),
        (an_entry_between_two_subscripts_is_whole, "Z3 does not show it"),
        (a_lemma_takes_such_an_entry_for_an_integer, "Z3 does not show it"),
        (a_binder_empties_a_domain, "enters a domain"),
        (one_entry_defines_a_whole_list, "it leaves"),
        (tidying_defines_a_base_case, "it leaves"),
        (a_recurrence_hides_in_a_list, "depends on an index"),
        (a_lookup_makes_two_variables_one, "it leaves"),
        (dropping_a_condition_makes_two_variables_one, "into one"),
        (a_number_is_bound, "no index"),
        (a_negative_number_carries_a_positive_value, "cannot have"),
        (an_identity_is_not_square, "cannot have 2"),
    ],
)
def test_a_forged_proof_is_rejected(forgery, problem):
    with pytest.raises((*FAILURES, ProofError), match=problem):
        theorem(*forgery())


def test_the_domains_of_a_claim_are_met_in_its_own_order():
    """That of c has a value only since that of b, which is the deeper term, is not empty."""
    setting = Setting(a="int[-1, 0]", b="int[0, a*1*1*1]", d="real[0, 1/(b + 1)]", c="real[0, 1/(a + 1)]")
    a, b, *_ = setting.variables
    from_domain = Proof(Arithmetic(schemas=(schemas.domain(b),)))
    opening = Opening((unequal(b + 1, ZERO), unequal(a + 1, ZERO)))
    lemma = Theorem(Statement(tuple(setting.variables), (), b <= a), Proof(opening, (from_domain,) * 3))
    use = UseClaim("lemma", lemma.established, (a, ZERO, ZERO, ZERO))
    otherwise = Arithmetic((unequal(a + 1, ZERO),), (schemas.domain(a),))
    by_a_quotient = in_turn(Let("u", unbounded("real"), 1 / (a + 1)), by_dividing(a + 1, otherwise))
    needs = use.subgoals(Goal((), ZERO <= a, defined=True), Meter())
    plans = (by_a_quotient if a in need.conclusion.free else None for need in needs)
    with pytest.raises(Rejected, match="it leaves"):
        theorem(Statement((a,), (), ZERO <= a), then(use, *plans), lemma)
