"""Lemmas F.4 to F.6: concentration of a Gaussian's norm, and of a random projection.

By (59) and (65), the share of ‖v‖² that a projection of rank k keeps is X/(X + Y), for independent
X ~ χ²(k) and Y ~ χ²(p − k). F.5 and F.6 are stated with that law, since their best constant shows only
at sizes where no matrix can be formed. `repaired_proof` has sharper forms of both, with the matrices.
"""

from boundcheck import claim

from .setting import ASSUMPTION_F1, COUNT, DATA, EQUAL_W, P_W, POSITIVE, RANK_N

RANK_D = {"X": "chi2(d)", "Y": "chi2(p - d)"}
RANK_OF_A = {"X": "chi2(n)", "Y": "chi2(p - n)"}
IN_ROW_SPACE = {"v": "A.T*a", "P_OA": "O*A.T*inv(A*A.T)*A*O.T"}  # the projector on the range of OAᵀ

CLAIMS = [
    claim(
        "lem-F.4",
        "P(d*(1 - epsilon) <= norm(x)^2 <= d*(1 + epsilon)) >= 1 - exp(-c*epsilon^2*d)",
        source="Lemma F.4",
        exists={"c": POSITIVE},
        vars={"d": COUNT, "epsilon": "real(0, 1]"},
        random={"x": "normal(d)"},
    ),
    claim(
        "eq-59",
        "P(norm(P_W*O*v)^2 <= t*norm(v)^2) == P(X/(X + Y) <= t)",
        source="(59), the law in Lemma F.5",
        vars=EQUAL_W | {"v": "vector(p)", "t": "real[0, 1]"},
        random={"O": "haar(p)"} | RANK_D,
        let=P_W,
        assume=["p > d", ASSUMPTION_F1, "norm(v) > 0"],
    ),
    claim(
        "lem-F.5",
        "P(X/(X + Y) <= 2*d/p) >= 1 - 2*exp(-c*d)",
        source="Lemma F.5",
        exists={"c": POSITIVE},
        vars={"d": COUNT, "p": "int[d + 1, inf)"},
        random=RANK_D,
        uses=["lem-F.4", "eq-59"],
        note="X/(X + Y) has the law of ‖P_W O v‖²/‖v‖². At p = d or v = 0, (58) always holds.",
    ),
    claim(
        "eq-65",
        "P(norm(P_OA*v)^2 <= t*norm(v)^2) == P(X/(X + Y) <= t)",
        source="(62) to (65), the law in Lemma F.6",
        vars=DATA | {"a": "vector(n)", "t": "real[0, 1]"},
        random={"O": "haar(p)"} | RANK_OF_A,
        let=IN_ROW_SPACE,
        assume=[RANK_N, "norm(v) > 0"],
    ),
    claim(
        "lem-F.6",
        "P(X/(X + Y) <= 2*n/p) >= 1 - 2*exp(-c*n)",
        source="Lemma F.6",
        exists={"c": POSITIVE},
        vars={"n": COUNT, "p": "int[n + 1, inf)"},
        random=RANK_OF_A,
        uses=["lem-F.4", "eq-65"],
        note="X/(X + Y) has the law of ‖P_{OAᵀ} v‖²/‖v‖², for any A of rank n and any v ≠ 0 fixed before O.",
    ),
]
