"""Examples for the rules on sums and recurrences."""

import boundcheck
from boundcheck.kernel.goal import Goal
from boundcheck.kernel.rules.sums import AddUp, Unfold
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
