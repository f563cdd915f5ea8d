"""Section 2: the estimators, the risk, and the main theorem."""

from boundcheck import claim

from .setting import ANY_W, COUNT, DATA, FITS, POSITIVE, PROJECTORS, RANK_N, RISK, THEOREM, bound, tasks

III = {"III": "12*p*gamma/(p*gamma + 1)^2*norm(theta)^2"}  # (22), (23)

CLAIMS = [
    claim(
        "thm-2.3",
        "P(drop <= bound) >= 1 - 10*exp(-c*d)",
        source="Theorem 2.3 (= F.11)",
        theorem=True,
        exists={"c": POSITIVE},
        vars=THEOREM,
        let={"drop": tasks.drop, "bound": bound},
        uses=["eq-105"],
        by=["thm-2.3-repaired", "printed-confidence"],
    ),
    # X has rank n, so y = Xb is any response and b is any point that meets the constraint of (6).
    claim(
        "eq-10",
        """X*beta_hat == y and norm(beta_hat - beta_0)^2/2 <= norm(b - beta_0)^2/2
           and beta_hat == beta_0 + X.T*inv(X*X.T)*y - P_X*beta_0""",
        source="(10), (11)",
        vars={
            "n": COUNT,
            "p": "int[n + 1, inf)",
            "X": "matrix(n, p)",
            "beta_0": "vector(p)",
            "b": "vector(p)",
        },
        let={
            "y": "X*b",
            "beta_hat": "beta_0 + X.T*inv(X*X.T)*y - X.T*inv(X*X.T)*X*beta_0",
            "P_X": "X.T*inv(X*X.T)*X",
        },
        assume=["det(X*X.T) != 0"],
    ),
    # Likewise b is any solution of task A, and so Ob is any solution of task B.
    claim(
        "eq-14",
        """A*beta_hat_A == y and norm(beta_hat_A)^2/2 <= norm(b)^2/2
           and B*beta_hat_B == y and norm(beta_hat_B)^2/2 <= norm(O*b)^2/2
           and B*beta_hat_BA == y and norm(beta_hat_BA - beta_hat_A)^2/2 <= norm(O*b - beta_hat_A)^2/2""",
        source="(12) to (14) solve (7) to (9)",
        vars=DATA | {"O": "orthogonal(p)", "b": "vector(p)"},
        let={"y": "A*b"} | PROJECTORS | FITS,
        assume=[RANK_N],
        uses=["eq-10"],
    ),
    claim(
        "eq-15",
        "E((beta_hat.T*x - y)^2) == R(beta_hat)",
        source="(15) to (18)",
        vars=ANY_W | {"theta": "vector(d)", "beta_hat": "vector(p)"},
        random={"z": "normal(d)", "u": "normal(p)"},
        let={"y": "z.T*theta", "x": "W*z + u"} | RISK,
        uses=["eq-39", "eq-40"],
    ),
    claim(
        "eq-25",
        "III <= 12/p^gamma*norm(theta)^2",
        source="(25)",
        vars=THEOREM,
        let=III,
        note="The sketch has the power p^γ where (20) and (100) have the product pγ. It is a misprint, or "
        "comes from the conversion, and the full proof does not use it.",
    ),
    claim(
        "eq-25-repaired",
        "III <= 12/(p*gamma)*norm(theta)^2",
        source="(25)",
        vars=THEOREM,
        let=III,
        repairs="eq-25",
        note="The product pγ takes the place of the power p^γ, as in (100).",
    ),
]
