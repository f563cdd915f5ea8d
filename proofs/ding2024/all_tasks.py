"""The repaired proof across the tasks, for any fourth moments that meet Assumption 2.3. It is ours."""

from boundcheck import Term, claim, sgd, use, use_each, variables
from boundcheck.functions import All, ForAll, Sum, define, eq, tr
from boundcheck.language.citations import Use

from .one_step import R2, S, X, assumption_2_3, spread_within
from .one_task import floor, series, spread_cost
from .setting import M, N, chain, d, eta, listed, m, sigma

SOURCE = "Repaired proof, all tasks"
moments, alphas, betas = variables(
    d,
    M,
    cal_M="list(linear_map(d), range(1, M + 1))",
    alpha="list(real[0, inf), range(1, M + 1))",
    beta="list(real[0, inf), range(1, M + 1))",
)
(first,) = variables(M, m, first="int[1, m]")


class AnyLaws(sgd.Model):
    """The model's own definitions, with variables for R² and for each task's H, fourth moment, α and β."""

    @property
    def R2(self) -> Term:
        return R2

    def cal_M(self, m: Term | int) -> Term:
        return moments[m]

    def alpha(self, m: Term | int) -> Term:
        return alphas[m]

    def beta(self, m: Term | int) -> Term:
        return betas[m]


def law_of(s: sgd.Model, m: Term) -> Term:
    return ForAll(lambda S: assumption_2_3(s.H(m), s.cal_M(m), s.alpha(m), s.beta(m), S), X)


s = AnyLaws(laws=["gaussian"])
hypotheses = [
    All(lambda m: law_of(s, m), 1, M),
    All(lambda m: s.alpha(m) * tr(s.H(m)) <= R2, 1, M),
    eta * R2 <= 1,
]

# The noise that task j adds, what is left of it after task m, and the second moment as task m begins.
added = define("added", lambda j: series(s.step(j), s.H(j), N))
left = define("left", lambda j, m: s.through(j + 1, m)(added(j)))
start = define(
    "start", lambda m: s.through(1, m - 1)(s.B0) + eta**2 * sigma**2 * Sum(lambda j: left(j, m - 1), 1, m - 1)
)
cost = define("cost", lambda m: spread_cost(s.W(m - 1), start(m), s.u(m)))
mean_cost = s.u(M + 1).T * s.H_bar * s.u(M + 1)
lower_shares, upper_shares = listed(s.lower_share, 1, M), listed(s.upper_share, 1, M)


def whole_task(m: Term) -> Use:
    law = {"H": s.H(m), "cal_M": s.cal_M(m), "alpha": s.alpha(m), "beta": s.beta(m)}
    before = {"S": start(m), "mu": s.u(m), "Psi": s.Psi(m - 1), "W_0": s.W(m - 1)}
    return use("task-whole", **law, **before, S_1=start(m + 1), mu_1=s.u(m + 1), Psi_1=s.Psi(m), W=s.W(m))


each_task = [
    use_each(lambda m: use("tasks-handover", m=m), 1, M),
    use_each(lambda m: use("tasks-means", m=m), 1, M),
    use_each(lambda m: use("tasks-Psi", m=m, x=listed(s.spread, 1, m)), 1, M),
    use_each(whole_task, 1, M),
]

claims = [
    claim(
        "tasks-linear",
        """
        sum(Y[j] for j in range(1, m)) == sum(L(X[j]) for j in range(1, m)) == L(total)
        and sum(Y[j] for j in range(1, m + 1)) == L(total) + Y[m]""",
        vars={
            **dict.fromkeys(("d", "m"), "int[1, inf)"),
            "L": "linear_map(d)",
            "X": "list(sym(d), range(1, m))",
            "Y": "list(sym(d), range(1, m + 1))",
        },
        let={"total": "sum(X[j] for j in range(1, m))"},
        assume=["all(Y[j] == L(X[j]) for j in range(1, m))"],
        source=SOURCE,
    ),
    claim(
        "tasks-last", eq(s.through(first, m)(S), (s.step(m) ** N)(s.through(first, m - 1)(S))), source=SOURCE
    ),
    claim(
        "tasks-handover",
        eq(start(m + 1), (s.step(m) ** N)(start(m)) + eta**2 * sigma**2 * added(m)),
        by=[
            use("tasks-last", first=1, S=s.B0),
            use_each(lambda j: use("tasks-last", first=j + 1, S=added(j)), 1, m - 1),
            use(
                "tasks-linear",
                L=s.step(m) ** N,
                X=listed(lambda j: left(j, m - 1), 1, m - 1),
                Y=listed(lambda j: left(j, m), 1, m),
            ),
        ],
        source=SOURCE,
    ),
    claim(
        "tasks-means",
        eq(s.u(m + 1), s.A(m) ** N * s.u(m))
        & eq(s.W(m - 1), s.A(m) ** N * s.W(m) * s.A(m) ** N)
        & (s.W(m) >= 0),
        source=SOURCE,
    ),
    claim(
        "tasks-Psi",
        "eta*sum(x[j] for j in range(1, m + 1)) == eta*sum(x[j] for j in range(1, m)) + eta*x[m]",
        vars={"m": "int[1, inf)", "eta": "real", "x": "list(real, range(1, m + 1))"},
        source=SOURCE,
    ),
    claim(
        "tasks-spread",
        All(lambda m: (s.Psi(m - 1) >= 0) & spread_within(start(m), s.u(m), floor + s.Psi(m - 1)), 1, M + 1),
        assume=hypotheses,
        by=each_task,
        source=SOURCE,
        note="By induction on the task.",
    ),
    claim(
        "tasks-shares",
        All(lambda k: chain(s.lower_share(k), "<=", cost(k + 1) - cost(k), "<=", s.upper_share(k)), 1, M),
        assume=hypotheses,
        by=["tasks-spread", *each_task],
        source=SOURCE,
    ),
    claim(
        "tasks-ends",
        eq(cost(1), 0)
        & eq(start(M + 1), s.B(M, N) + s.C(M, N))
        & eq(s.forgetting, (mean_cost + cost(M + 1) - cost(1)) / 2),
        by=[use("tasks-handover", m=M)],
        source=SOURCE,
    ),
    claim(
        "tasks-halves",
        "(u + low)/2 <= F <= (u + high)/2",
        vars=dict.fromkeys(("F", "u", "a", "b", "low", "high"), "real"),
        assume=["F == (u + b - a)/2", "low <= b - a <= high"],
        source=SOURCE,
    ),
    claim(
        "sandwich",
        chain(s.repaired_lower, "<=", s.forgetting, "<=", s.repaired_upper),
        assume=hypotheses,
        by=[
            "tasks-shares",
            use(
                "task-telescope", p=1, q=M + 1, a=listed(cost, 1, M + 1), low=lower_shares, high=upper_shares
            ),
            "tasks-ends",
            use(
                "tasks-halves",
                F=s.forgetting,
                u=mean_cost,
                a=cost(1),
                b=cost(M + 1),
                low=Sum(s.lower_share, 1, M),
                high=Sum(s.upper_share, 1, M),
            ),
        ],
        source=SOURCE,
        note="Both repaired bounds, for any laws. R² may be any bound on every α tr H.",
    ),
]
