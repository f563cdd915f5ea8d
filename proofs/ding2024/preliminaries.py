"""Sections 2 and 4.2: the Gaussian's constants, and the minimum-norm update."""

from boundcheck import claim

claims = [
    claim(
        "rem-1",
        "E(x*x.T*A*x*x.T) <= 3*tr(H*A)*H and E(x*x.T*A*x*x.T) - H*A*H >= tr(H*A)*H",
        vars={"d": "int[1, inf)", "L": "matrix(d, d)", "A": "psd(d)"},
        random={"z": "normal(d)"},
        let={"x": "L*z", "H": "L*L.T"},
        source="Remark 1",
    ),
    # v is any solution of the constraint, so w must solve it too and be no further from the start.
    claim(
        "eq-3",
        "X.T*w == y and norm(w - w0)^2 <= norm(v - w0)^2",
        vars={"d": "int[1, inf)", "N": "int[1, d]", "X": "matrix(d, N)", "w0": "vector(d)", "v": "vector(d)"},
        let={"y": "X.T*v", "w": "w0 + X*inv(X.T*X)*(y - X.T*w0)"},
        assume=["det(X.T*X) != 0"],
        source="(3)",
    ),
    # The update is (3) with N = 1 and no noise, from any w. By (8), the last error is the product u.
    claim(
        "eq-8",
        """
        all(w + x[m]*eta(m)*(x[m].T*w_star - x[m].T*w) - w_star == (I(d) - eta(m)*x[m]*x[m].T)*(w - w_star)
            for m in range(1, M + 1))
        and sum((x[m].T*u)^2 for m in range(1, M + 1))/M <= sum(norm(u)^2 for m in range(1, M + 1))/M
        """,
        vars={
            "d": "int[1, inf)",
            "M": "int[1, inf)",
            "x": "list(vector(d), range(1, M + 1))",
            **dict.fromkeys(("w", "w0", "w_star"), "vector(d)"),
        },
        let={
            "eta(m)": "1/norm(x[m])^2",
            "u": "prod(I(d) - eta(M - j)*x[M - j]*x[M - j].T for j in range(M))*(w0 - w_star)",
        },
        assume=["all(0 < norm(x[m]) <= 1 for m in range(1, M + 1))"],
        source="(8)",
        uses=["eq-3"],
        note="Each factor of the product takes its own step size, where the display prints ηₘ in all.",
    ),
]
