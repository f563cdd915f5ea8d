"""The query to Z3: what it refuses, and that its certificate holds just what is needed."""

import subprocess
import sys
from dataclasses import fields, replace

import pytest

from boundcheck.kernel.goal import Goal
from boundcheck.kernel.lemma import LEMMAS, Lemma
from boundcheck.kernel.rule import Rejected
from boundcheck.kernel.rules.arithmetic import Arithmetic, LemmaAt
from boundcheck.kernel.smt import schemas
from boundcheck.kernel.theorem import apply
from boundcheck.prove.arithmetic import arithmetic, arithmetic_with
from boundcheck.support.meter import Meter
from boundcheck.terms.binders import index
from boundcheck.terms.parts import at
from boundcheck.terms.term import Term
from tests.kernel.writing import Setting

S = Setting(x="real", y="real(0, inf)", n="int[1, inf)", m="int", a="list(real[0, 1], n)", p="simplex(n)")
W, V = index("w"), index("v")


def goal(conclusion, *facts):
    return replace(S.goal(conclusion, *facts), defined=True)


def replay(rule, wanted):
    return apply(rule, wanted, Meter(allowance=1e6))


def found(tactic, wanted):
    return [offer.plan.rule for offer in tactic(wanted, Meter())]


@pytest.mark.parametrize(
    "texts",
    [
        ("x^3 >= y", "x >= 1", "x >= y", "x != 7", "y < 100"),
        ("log(1 + y) <= y",),
        ("sqrt(y) <= (1 + y)/2",),
        ("abs(x) + max(x, y) >= y + x",),
        ("a[n - 1] <= sum(a[k] for k in range(n))",),
        ("min(a[k] for k in range(n)) <= 1 - a[0]*(1 - a[0])",),
        ("max(a[k] for k in range(n)) <= x", "all(a[k] <= x for k in range(n))"),
        ("sum(p[k] for k in range(n - 1)) == 1 - p[n - 1]",),
        ("floor(n/2) + ceil(n/2) == n",),
        ("2*m != 2*n + 1",),
    ],
    ids=lambda texts: texts[0],
)
def test_a_certificate_needs_each_of_its_entries(texts):
    wanted = goal(*texts)
    (rule,) = found(arithmetic, wanted)
    assert replay(rule, wanted) == ()
    assert rule != Arithmetic()
    for field in fields(rule):
        entries = getattr(rule, field.name)
        for entry in entries:
            with pytest.raises(Rejected):
                replay(replace(rule, **{field.name: tuple(e for e in entries if e != entry)}), wanted)


def test_a_tactic_may_bring_an_instance_that_would_not_be_thought_of():
    wanted = goal("y^(1/n)*2^(1 - 1/n) <= y/n + 2*(1 - 1/n) and y > 0")
    hint = LemmaAt("weighted-mean", (S("y"), S("2"), S("1/n")))
    assert not found(arithmetic_with(), wanted)
    (rule,) = found(arithmetic_with(hint), wanted)
    assert rule.lemmas == (hint,)


def test_a_witness_is_a_new_index():
    greatest = S("max(k for k in range(n))")
    for key, wanted in [(S("m"), goal("m >= 0", "n >= 1")), (W, Goal((S("n >= 1"),), W >= 0, defined=True))]:
        with pytest.raises(Rejected, match="not new"):
            replay(Arithmetic(wanted.facts, (schemas.witness(greatest, key),)), wanted)


def test_a_witness_serves_one_fold():
    least, greatest = S("min(k for k in range(n))"), S("max(k for k in range(n))")
    wanted = goal("min(k for k in range(n)) == max(k for k in range(n))", "n >= 1")
    with pytest.raises(Rejected, match="two folds"):
        replay(Arithmetic(wanted.facts, (schemas.witness(least, W), schemas.witness(greatest, W))), wanted)


@pytest.mark.parametrize("pairs", [[(W, W)], [(W, V), (V, W)]], ids=["itself", "each other"])
def test_witnesses_do_not_depend_on_themselves(pairs):
    """The one index of the range would have to be the successor of itself."""
    k = index("k")
    cited = [schemas.witness(Term("maximum", [k, k, before + 1, before + 2]), key) for before, key in pairs]
    with pytest.raises(Rejected, match="before it is chosen"):
        replay(Arithmetic(schemas=tuple(cited)), goal("1 <= 0"))


def test_infinity_is_no_value_for_a_lemma():
    """Each instance would put a nonnegative number below -1."""
    cited = [LemmaAt("power-base", (end, S("-1"), S("1"))) for end in (Term("inf"), -Term("inf"))]
    with pytest.raises(Rejected, match="no number"):
        replay(Arithmetic(lemmas=tuple(cited)), goal("1 <= 0"))


def test_a_lemma_about_what_exists_is_refused(monkeypatch):
    """Its witness would be a variable that two instances share."""
    x, y = S("x"), S("y")
    Lemma("above", (x,), y > x, witnesses=(y,))
    monkeypatch.setitem(LEMMAS, "above", LEMMAS.pop("above"))  # so that it goes when the test ends
    with pytest.raises(Rejected, match="exists"):
        replay(Arithmetic(lemmas=(LemmaAt("above", (x,)),)), goal("x <= x"))


UNDEFINED = [
    "1/x",
    "x/x",
    "log(x)",
    "sqrt(x - 1)",
    "x^(-1)",
    "(x - 1)^(1/3)",
    "a[n]",
    "n % m",
    "factorial(m - 1)",
]


@pytest.mark.parametrize("text", UNDEFINED)
def test_instances_at_a_term_without_a_value_contradict_nothing(text):
    value, extreme = S(text), S(f"max({text} + k for k in range(m))")
    hints = [LemmaAt(name, (value,)) for name in ("circle", "log-pade")]
    hints += [LemmaAt("log-tangent", (value, S("2"))), LemmaAt("power-values", (value, S("x")))]
    hints += [schemas.definition(atom) for atom in (value, abs(value), Term("sqrt", [value]))]
    hints += [schemas.one_term(extreme, S("0")), schemas.definition(abs(extreme - at(extreme, S("0"))))]
    assert not found(arithmetic_with(*hints), goal("n < 0", "x == 0", "m == 0"))


def test_z3_starts_only_for_a_proof_that_uses_it():
    script = """
import psutil
from boundcheck.claims.statement import Statement
from boundcheck.kernel.rule import Proof
from boundcheck.kernel.rules.arithmetic import Arithmetic
from boundcheck.kernel.rules.definedness import Opening
from boundcheck.kernel.rules.evaluation import Intervals
from boundcheck.kernel.lemmas.notation import real
from boundcheck.kernel.theorem import Theorem

x = real("x")
for rule in Intervals(), Arithmetic():
    Theorem(Statement((x,), (), x**2 >= 0), Proof(Opening(()), (Proof(rule),)))
    print(bool(psutil.Process().children()))
"""
    printed = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    ).stdout
    assert printed.split() == ["False", "True"]
