"""Appendix E: the latent space model is an anisotropic regression. With it, Lemma F.12."""

from boundcheck import claim

from .setting import ANY_W, RISK

CLAIMS = [
    claim(
        "lem-F.12",
        "inv(I(p) + W*W.T)*W == W*inv(W.T*W + I(d))",
        source="Lemma F.12",
        vars=ANY_W,
    ),
    claim(
        "eq-39",
        """beta.T*(I(p) + W*W.T)*beta + sigma_squared
           == theta.T*W.T*inv(I(p) + W*W.T)*W*theta + theta.T*inv(I(d) + W.T*W)*theta
           == theta.T*(W.T*inv(I(p) + W*W.T)*W + inv(I(d) + W.T*W))*theta
           == theta.T*(W.T*W*inv(I(d) + W.T*W) + inv(I(d) + W.T*W))*theta
           == theta.T*(W.T*W + I(d))*inv(I(d) + W.T*W)*theta
           == theta.T*theta == norm(theta)^2""",
        source="(35) to (39)",
        vars=ANY_W | {"theta": "vector(d)"},
        let=RISK,
        uses=["lem-F.12"],
    ),
    claim(
        "eq-40",
        "(I(p) + W*W.T)*beta == (I(p) + W*W.T)*inv(I(p) + W*W.T)*W*theta == W*theta",
        source="(40)",
        vars=ANY_W | {"theta": "vector(d)"},
        let=RISK,
    ),
]
