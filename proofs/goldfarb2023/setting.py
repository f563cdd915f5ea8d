"""Declarations and definitions that several statements share."""

from boundcheck import rotated, variables

POSITIVE, COUNT, LENGTH = "real(0, inf)", "int[1, inf)", "real[0, inf)"

# The latent space model of Section 2.1.
ANY_W = {"d": COUNT, "p": COUNT, "W": "matrix(p, d)"}
EQUAL_W = {"d": COUNT, "p": "int[d, inf)", "gamma": POSITIVE, "W": "matrix(p, d)"}
ASSUMPTION_F1 = "W.T*W == p*gamma*I(d)"  # also Assumption 2.1
RISK = {
    "Sigma": "W*W.T + I(p)",  # (16)
    "beta": "inv(I(p) + W*W.T)*W*theta",  # (17)
    "sigma_squared": "theta.T*inv(W.T*W + I(d))*theta",  # (18)
    "R(b)": "sigma_squared + (b - beta).T*Sigma*(b - beta)",  # (15)
}
BETA_IN_F = {"beta": "W*inv(W.T*W + I(d))*theta"}  # the form that Appendix F uses
P_W = {"P_W": "W*inv(W.T*W)*W.T"}

# The two tasks, for given data.
DATA = {"n": COUNT, "p": "int[n + 1, inf)", "A": "matrix(n, p)"}
RANK_N = "det(A*A.T) != 0"
PROJECTORS = {"B": "A*O.T", "P_A": "A.T*inv(A*A.T)*A", "P_B": "B.T*inv(B*B.T)*B"}
FITS = {
    "beta_hat_A": "A.T*inv(A*A.T)*y",  # (12)
    "beta_hat_B": "B.T*inv(B*B.T)*y",  # (13)
    "beta_hat_BA": "beta_hat_A + beta_hat_B - P_B*beta_hat_A",  # (14)
}

# The hypotheses of Theorem 2.3: n ≥ d and p ≥ max(17n, 1/γ).
THEOREM = {
    "d": COUNT,
    "n": "int[d, inf)",
    "p": "int[17*n, inf)",
    "gamma": "real[1/p, inf)",
    "theta": "vector(d)",
}
d, n, p, gamma, theta = variables(**THEOREM)
tasks = rotated.two_tasks(theta, n=n, p=p, gamma=gamma)
bound = rotated.drop_bound(theta, n=n, p=p, gamma=gamma)  # (20), (79) and (105)

# What Assumption F.1 makes of ‖β‖ and σ², as `beta-norm-repaired` and `noise-variance` check.
BETA_NORM = {"norm_beta": "sqrt(p*gamma)/(p*gamma + 1)*norm(theta)"}
VARIANCE = {"sigma_squared": "norm(theta)^2/(p*gamma + 1)"}
C_STAR = {"c_star": "(1 - log(2))/2"}
