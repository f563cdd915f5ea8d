"""Examples for the rules of logic, equality and induction, and for combinations."""

from boundcheck.kernel.goal import Goal
from boundcheck.kernel.rules.combination import Combination
from boundcheck.kernel.rules.definedness import Defined
from boundcheck.kernel.rules.equality import AnySize, Let, Rewrite
from boundcheck.kernel.rules.evaluation import Evaluation, Intervals
from boundcheck.kernel.rules.induction import Induction, InductionOverRange
from boundcheck.kernel.rules.lemma import UseLemma
from boundcheck.kernel.rules.logic import Alternative, Cases, Forget, Have, Instances, TakeApart
from boundcheck.prove.plans import definedness_of
from boundcheck.terms.logic import gap_of
from boundcheck.terms.term import Term
from tests.kernel.writing import Setting, examples

S = Setting(x="real", y="real[0, inf)", n="int[0, inf)", a="list(real, n)")
TOTAL = ["x", "y", "n", "0", "1", "x*y", "x - y", "abs(x)", "x^2", "2*n - 3", "sum(a[i] for i in range(n))"]
PARTIAL = ["1/x", "sqrt(x)", "x/y", "a[0]", "a[n - 1]", "x^(n - 1)", "sum(1/a[i] for i in range(n))"]


def number(rng):
    return rng.choice(TOTAL + PARTIAL if rng.random() < 0.4 else TOTAL)


def comparison(rng, ops=("<=", "<", ">=", "==", "!=")):
    return f"{number(rng)} {rng.choice(ops)} {number(rng)}"


def about_index(rng, k="k"):
    return rng.choice(["{k} <= 1", "{k} != 0", "2^{k} > {k} + 1", "x*{k} <= y", "{k}^2 <= 2*{k}"]).format(k=k)


def statement(rng):
    one, two, three = (comparison(rng) for _ in range(3))
    forms = [f"{one} and {two}", f"not ({one} or {two})", f"({one}) if {two} else ({three})", one]
    return rng.choice([*forms, f"all({about_index(rng)} for k in range({rng.choice('01')}, n))"])


def goal(rng, conclusion=None):
    facts = [comparison(rng, ("<=", "!=")) for _ in range(rng.randrange(2))]
    return S.goal(conclusion or comparison(rng), *facts)


@examples(Defined)
def _(rng):
    wanted = goal(rng, rng.choice([statement(rng), f"{rng.choice(PARTIAL)}^2 >= 0"]))
    listed = definedness_of(wanted).conditions
    return wanted, Defined(listed[rng.random() < 0.3 :])


@examples(TakeApart)
def _(rng):
    return goal(rng, statement(rng)), TakeApart()


@examples(Alternative)
def _(rng):
    parts = [comparison(rng) for _ in range(3)]
    return goal(rng, " or ".join(parts[:2])), Alternative(S(rng.choice(parts)))


@examples(Have)
def _(rng):
    return goal(rng), Have(S(statement(rng)))


@examples(Cases)
def _(rng):
    return goal(rng), Cases(S(f"{rng.choice(PARTIAL + TOTAL)} <= {number(rng)}"))


@examples(Forget)
def _(rng):
    wanted = goal(rng)
    return wanted, Forget(wanted.facts[:1])


@examples(Instances)
def _(rng):
    fact, key = "all(k >= 1 and k < n for k in range(1, n))", rng.choice(["0", "1", "n", "n - 1"])
    return S.goal(f"1 <= {key} < n", fact), Instances(((S(fact), S(key)),))


@examples(Rewrite)
def _(rng):
    wanted = goal(rng)
    old = rng.choice(wanted.conclusion.args)
    return wanted, Rewrite(((old, S(number(rng))),), in_facts=rng.random() < 0.5)


@examples(Let)
def _(rng):
    domain = Term(rng.choice(["real", "int"]), [S(rng.choice(["0", "n"])), S(rng.choice("2y"))], "[]")
    return goal(rng), Let("u", domain, S(rng.choice(["x", "y", "n", "1", "sqrt(x^2)"])))


@examples(AnySize)
def _(rng):
    size = rng.choice([1, 2, 3])
    show = f"sum(x for k in range({size})) {rng.choice(['<=', '=='])} {rng.choice([2, 3])}*x"
    return S.goal(show), AnySize(rng.choice([size, 2, 0]))


@examples(InductionOverRange)
def _(rng):
    ends = rng.choice(["n", "1, n", "2, n + 1", "-1, 2"])
    return goal(rng, f"all({about_index(rng)} for k in range({ends}))"), InductionOverRange()


@examples(Induction)
def _(rng):
    return goal(rng, about_index(rng, "n")), Induction(S(rng.choice("nnnx")), S(rng.choice(["0", "1", "3"])))


@examples(Intervals)
def _(rng):
    return goal(
        rng, rng.choice([statement(rng), f"{number(rng)}^2 >= 0", f"{number(rng)} >= 0"])
    ), Intervals()


@examples(Evaluation)
def _(rng):
    left, right = (rng.choice(["sqrt(2)", "7/5", "exp(1)", "pi", "sqrt(4)", "2"]) for _ in range(2))
    return Goal((), S(f"{left} {rng.choice(['<', '<=', '==', '!='])} {right}")), Evaluation()


@examples(Combination)
def _(rng):
    summands = [(S(number(rng)), S(comparison(rng, ("<=", "<", "==")))) for _ in range(rng.choice([1, 1, 2]))]
    total = sum(
        (multiple * gap_of(each) for multiple, each in summands), S(rng.choice(["0", "0", "0", "-1"]))
    )
    wanted = Term(rng.choice(["le", "le", "lt", "eq"]), [S("0"), total])
    return Goal(tuple(each for _, each in summands if rng.random() < 0.5), wanted), Combination(
        tuple(summands)
    )


@examples(Combination)
def _(rng):
    show = rng.choice(
        ["x/x == 1", "x*sum(1/x for k in range(n)) == max(n, 0)", "(x/x if x != 0 else 0) == 1"]
    )
    return S.goal(show), Combination()


@examples(UseLemma)
def _(rng):
    x, y, t = rng.choice(["x", "y + 1"]), rng.choice(["1/x", "2"]), rng.choice(["2", "-1", "1/2", "y"])
    show = f"({x})^({t})*({y})^(1 - ({t})) <= ({t})*({x}) + (1 - ({t}))*({y})"
    return S.goal(show), UseLemma("weighted-mean", (S(x), S(y), S(t)))
