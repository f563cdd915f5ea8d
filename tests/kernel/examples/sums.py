"""Examples for the rules on sums and recurrences."""

from contextlib import suppress

import boundcheck
from boundcheck.kernel.goal import Goal
from boundcheck.kernel.rule import Rejected
from boundcheck.kernel.rules.induction import InductionOverRange
from boundcheck.kernel.rules.logic import Instances, TakeApart
from boundcheck.kernel.rules.rearranging import Rearrange
from boundcheck.kernel.rules.sums import AddUp, Unfold
from boundcheck.terms.logic import equal
from boundcheck.terms.parts import parts_of
from tests.kernel.writing import Setting, examples

S = Setting(n="int[0, 3]", a="list(real[0, inf), 4)")


@examples(AddUp)
def _(rng):
    op = rng.choice(["<=", "<", "=="])
    left, right = rng.choice([("a[i]", "a[i] + 1"), ("i", "1"), ("0", "i"), ("i^2", "i"), ("a[i]", "1")])
    whole = rng.choice(["0, n", "1, n", "1, 2"])
    part = rng.choice([whole, "0, n", "0, 3", "1, 1"])
    every = f"all({left} {op} {right} for i in range({whole}))"
    show = f"sum({left} for i in range({part})) {op} sum({right} for i in range({part}))"
    over = None if part == whole else tuple(map(S, part.split(", ")))
    return S.goal(show, *rng.choice([[every], []])), AddUp(S(every), over, strictly=op == "<")


@examples(Unfold)
def _(rng):
    show = rng.choice(["x[n] == 1", "x[n] == 2*x[max(n - 1, 0)]", "x[n + 1] == 2*x[n]", "x[0] == 1"])
    let = {"x[0]": "1", "x[t + 1] for t in range(5)": "2*x[t]"}
    conclusion = boundcheck.claim("c", show, vars={"n": "int[0, 3]"}, let=let).default.expanded.conclusion
    member = next(part for part in parts_of(conclusion) if part.op == "member")
    return Goal((), conclusion), Unfold(((member, rng.choice([0, 0, 1, 1, 2])),))


GRID = Setting(n="int[-1, 3]", m="int[-1, 3]")


@examples(Rearrange)
def _(rng):
    """Each goal says that a sum equals what the rule makes of it, which a wrong certificate makes false."""
    way = rng.choice(["shift", "reverse", "split", "regroup", "swap", "swap"])
    count = {"shift": 1, "reverse": 0, "split": 1, "regroup": 2, "swap": rng.choice([0, 1])}[way]
    by = tuple(GRID(rng.choice(["n", "m", "1", "-1", "-n", "n + 1"])) for _ in range(count))
    inner = rng.choice(["m", "i", "i + 2", "i, m", "1, i", "2*i"])
    outer = rng.choice(["n", "1, n", "m*n", "-1, n"])
    total = GRID(f"sum(sum(2^i*3^j for j in range({inner})) for i in range({outer}))")
    rule, goal = Rearrange(total, way, by), Goal((), equal(total, total))
    with suppress(Rejected):
        goal = Goal((), equal(total, rule.rearranged(goal)[0]))
    return goal, rule


@examples(InductionOverRange)
def _(rng):
    body = rng.choice(["k <= 1", "k >= 1", "k >= n - 1", "k < n", "k != 1"])
    return S.goal(f"all({body} for k in range(n))"), InductionOverRange(downwards=rng.random() < 0.7)


MATRICES = Setting(A="sym(2)", c="real")


@examples(Instances)
def _(rng):
    fact = rng.choice(["all(S >= 0 for S in psd(2))", "all(c*tr(S) >= 0 for S in psd(2))"])
    goal = MATRICES.goal(rng.choice(["A >= 0", "c*tr(A) >= 0", "A*A >= 0"]), fact)
    return goal, Instances(((MATRICES(fact), MATRICES(rng.choice(["A", "A*A"]))),))


@examples(TakeApart)
def _(rng):
    body = rng.choice(["S >= 0", "tr(A*S) >= 0", "c*S <= S"])
    return MATRICES.goal(f"all({body} for S in {rng.choice(['psd', 'sym'])}(2))"), TakeApart()
