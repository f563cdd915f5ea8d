"""Appendix D: SGD with the step ‖x‖⁻², on tasks that each have their own optimum."""

from boundcheck import claim

# Theorem D.1, run literally. Task m draws its inputs uniformly from the n vectors x[m]. E G depends on the
# noise only through its mean and variance, so signs stand in for the Gaussian and keep the sum finite.
TASKS = {
    **dict.fromkeys(("d", "n", "M", "N"), "int[1, inf)"),
    "x": "list(list(vector(d), n), range(1, M + 1))",
    "w_star": "list(vector(d), range(1, M + 1))",
    "w0": "vector(d)",
    "sigma": "real[0, inf)",
}
DRAWS = {"pick": "list(randint(0, n - 1), M*N)", "z": "rademacher(M*N)"}
RUN = {
    "task(t)": "t//N + 1",
    "input(t)": "x[task(t)][pick[t]]",
    "w[0]": "w0",
    "w[t + 1] for t in range(M*N)": """
        w[t] - input(t)*(input(t).T*(w[t] - w_star[task(t)]) - sigma*z[t])/norm(input(t))^2""",
    "G": "sum(norm(w[M*N] - w_star[i])^2 for i in range(1, M + 1))/M",
    "H(m)": "sum(x[m][k]*x[m][k].T for k in range(n))/n",
    "A(m)": "I(d) - H(m)*eta(m)",
}
# The factors printed after each norm are read as part of its matrix, and ‖z‖² in a matrix as σ² times that
# matrix's mean along the inputs.
THEOREM = """
    E(G) == sum(
        (w0 - w_star[i]).T*prod(A(m)^N for m in range(1, M + 1))*(w0 - w_star[i])
        + sum((w_star[m] - w_star[i]).T*Pi(m, t)*H(m)*eta(m)*(w_star[m] - w_star[i])
              + sigma^2*inner(Pi(m, t), H(m))/tr(H(m))*eta(m)
              for m in range(1, M + 1) for t in range(N))
        for i in range(1, M + 1))/M"""
# The step is random, but the right side uses it outside any expectation.
STEPS = {"η is its mean": "sum(1/norm(x[m][k])^2 for k in range(n))/n", "η is 1/tr H": "1/tr(H(m))"}
INDICES = {
    "indices as printed": "prod(A(p)^N for p in range(1, M - m + 1))*A(m)^(N - t)",
    "indices count the steps left": "prod(A(p)^N for p in range(m + 1, M + 1))*A(m)^(N - 1 - t)",
}

# distance[i, m, t] is E‖w − w_i*‖² after t steps on task m, by D-mean-repaired.
GAUSSIAN = {
    "d": "int[3, inf)",
    **{name: TASKS[name] for name in ("M", "N", "w_star", "w0", "sigma")},
    "s": "list(real(0, inf), range(1, M + 1))",
}
DISTANCE = {
    "r": "1 - 1/d",
    "distance[i, 0, N] for i in range(1, M + 1)": "norm(w0 - w_star[i])^2",
    "distance[i, m, 0] for i in range(1, M + 1) for m in range(1, M + 1)": "distance[i, m - 1, N]",
    "distance[i, m, t + 1] for i in range(1, M + 1) for m in range(1, M + 1) for t in range(N)": """
        r*distance[i, m, t] + norm(w_star[m] - w_star[i])^2/d + sigma^2/(s[m]*(d - 2))""",
}
LIMIT = "(norm(w_star[m] - w_star[i])^2 + d*sigma^2/(s[m]*(d - 2)))"  # if task m went on for ever
SOLVED = f"r^(M*N)*norm(w0 - w_star[i])^2 + sum((1 - r^N)*r^((M - m)*N)*{LIMIT} for m in range(1, M + 1))"
RATE = {"N": "int[1, inf)", "r": "real(0, 1)"}

# One step, from the iterate w.
POINTS = {"d": "int[1, inf)", **dict.fromkeys(("w", "w_m", "w_i"), "vector(d)"), "sigma": "real[0, inf)"}
STAR = "E(norm((I(d) - eta*x*x.T)*(w - w_i))^2 + norm(eta*x*x.T*(w_m - w_i))^2 + norm(eta*x*sigma*z)^2)"
NEXT_LINE = "(w - w_i).T*(I(d) - H*step)*(w - w_i) + step*sigma^2 + (w_m - w_i).T*(H*step)*(w_m - w_i)"

claims = [
    claim(
        "thm-D.1",
        vars=TASKS,
        random=DRAWS,
        let=RUN,
        assume=["all(norm(x[m][k]) > 0 for m in range(1, M + 1) for k in range(n))"],
        readings={
            f"{step}, {indices}": {
                "show": THEOREM,
                "let": {"eta(m)": STEPS[step], "Pi(m, t)": INDICES[indices]},
            }
            for step in STEPS
            for indices in INDICES
        },
        source="Theorem D.1",
        theorem=True,
        uses=["D-star", "D-mean"],
        note="The step ‖x‖⁻² is treated as a constant, although it depends on x. The display also leaves the "
        "step and the index q free, so each reading gives them a meaning.",
    ),
    claim(
        "thm-D.1-repaired",
        f"""
        sum(distance[i, M, N] for i in range(1, M + 1))/M == sum({SOLVED} for i in range(1, M + 1))/M""",
        vars=GAUSSIAN,
        let=DISTANCE,
        by=["D-distance(i = i) for i in range(1, M + 1)"],
        repairs="thm-D.1",
        uses=["D-star", "D-mean-repaired"],
        note="For inputs N(0, sₘI) with d ≥ 3, each step multiplies the expected distance by 1 − 1/d and "
        "adds σ²/(sₘ(d − 2)) of noise. The left side iterates that step.",
    ),
    # Given the input x, so for every law.
    claim(
        "D-star",
        vars={**POINTS, "x": "vector(d)"},
        random={"z": "normal()"},
        let={"eta": "1/norm(x)^2"},
        assume=["norm(x) > 0"],
        readings={
            "from the update": {
                "show": f"E(norm(w - eta*x*(x.T*w - (x.T*w_m + sigma*z)) - w_i)^2) == {STAR}"
            },
            "from the line above it": {
                "show": f"E(norm((I(d) - eta*x*x.T)*(w - w_i))^2 + eta^2*norm(sigma*z*x)^2) == {STAR}"
            },
        },
        source="Appendix D, (*)",
        note="The lines above (*) leave out the term in wₘ* − wᵢ*, which (*) rightly has.",
    ),
    claim(
        "D-mean",
        vars={**POINTS, "n": "int[1, inf)", "rows": "list(vector(d), n)"},
        random={"k": "randint(0, n - 1)", "z": "rademacher(1)"},
        let={"x": "rows[k]", "eta": "1/norm(x)^2", "H": "E(x*x.T)"},
        assume=["all(norm(rows[j]) > 0 for j in range(n))"],
        readings={
            name: {"show": f"{STAR} == {NEXT_LINE}", "let": {"step": step}}
            for name, step in (("η is its mean", "E(eta)"), ("η is 1/tr H", "1/tr(H)"))
        },
        source="Appendix D, after (*)",
        uses=["D-star"],
        note="E[ηxxᵀ] is taken to be ηH, which holds if ‖x‖ is constant, but not in general.",
    ),
    # x = √(s·length)·u is N(0, sI), and then ηxxᵀ = uuᵀ and ‖ηx‖² = 1/(s·length).
    claim(
        "D-mean-repaired",
        """
        E(norm((I(d) - u*u.T)*(w - w_i))^2) + E(norm(u*u.T*(w_m - w_i))^2) + sigma^2*E(1/length)/s
        == (1 - 1/d)*norm(w - w_i)^2 + norm(w_m - w_i)^2/d + sigma^2/(s*(d - 2))""",
        vars={**POINTS, "d": "int[3, inf)", "s": "real(0, inf)"},
        random={"u": "sphere(d)", "length": "chi2(d)"},
        repairs="D-mean",
        uses=["D-star"],
        note="For inputs N(0, sI) with d ≥ 3, E[ηxxᵀ] is I/d and E[η] is 1/(s(d − 2)).",
    ),
    claim(
        "D-task",
        "x[N] == r^N*x[0] + (1 - r^N)*b",
        vars={**RATE, "b": "real", "x": "list(real, N + 1)"},
        assume=["all(x[t + 1] == r*x[t] + (1 - r)*b for t in range(N))"],
        source="Repaired proof of Theorem D.1",
    ),
    claim(
        "D-tasks",
        """
        all(r^((M - m)*N)*y[m] - r^((M - m + 1)*N)*y[m - 1] == share(m) for m in range(1, M + 1))
        and y[M] == r^(M*N)*y[0] + sum(share(m) for m in range(1, M + 1))""",
        vars={**RATE, "M": "int[1, inf)", "b": "list(real, M)", "y": "list(real, M + 1)"},
        let={"share(m)": "(1 - r^N)*r^((M - m)*N)*b[m - 1]"},
        assume=["all(y[m] == r^N*y[m - 1] + (1 - r^N)*b[m - 1] for m in range(1, M + 1))"],
        source="Repaired proof of Theorem D.1",
    ),
    claim(
        "D-distance",
        f"distance[i, M, N] == {SOLVED}",
        vars={**GAUSSIAN, "i": "int[1, M]"},
        let=DISTANCE,
        by=[
            f"""D-task(r = r, b = {LIMIT}, x = [distance[i, m, t] for t in range(N + 1)])
                for m in range(1, M + 1)""",
            f"""D-tasks(M = M, r = r, y = [distance[i, m, N] for m in range(M + 1)],
                        b = [{LIMIT} for m in range(1, M + 1)])""",
        ],
        source="Repaired proof of Theorem D.1",
    ),
]
