"""The facts about random variables that proofs cite."""

from boundcheck.prove.old_lemmas import Lemma

_Z = {"z": "normal()"}
_TRIALS = {"n": "int[0, inf)", "p": "real[0, 1]"}
_COUNT = {"S": "binomial(n, p)"}

ISSERLIS = Lemma(
    "isserlis",
    "E(inner(a, z)*inner(b, z)*z*z.T) == inner(a, b)*I(d) + a*b.T + b*a.T",
    {"d": "int[1, inf)", "a": "vector(d)", "b": "vector(d)"},
    random={"z": "normal(d)"},
)
INVERSE_WISHART = Lemma(
    "inverse-wishart",
    "E(inv(X.T*X))*(n - d - 1) == I(d)",
    {"d": "int[1, inf)", "n": "int[d + 2, inf)"},
    random={"X": "normal(n, d)"},
)
MARKOV = Lemma(
    "markov",
    "t*P(abs(a + z) >= t) <= E(abs(a + z))",
    {"a": "real", "t": "real(0, inf)"},
    random=_Z,
)
GAUSSIAN_SHIFT = Lemma(
    "gaussian-shift",
    "P(z >= a + t) <= exp(-a*t - t^2/2)*P(z >= a)",
    {"a": "real", "t": "real[0, inf)"},
    random=_Z,
)
MILLS = Lemma(
    "mills-ratio",
    "t/(1 + t^2)*density <= P(z >= t) <= density/t",
    {"t": "real(0, inf)"},
    random=_Z,
    let={"density": "exp(-t^2/2)/sqrt(2*pi)"},
)
GAUSSIAN_DENSITY = Lemma(
    "gaussian-density", "P(a <= z <= b) <= (b - a)/sqrt(2*pi)", {"a": "real", "b": "real[a, inf)"}, random=_Z
)
CHI2_MGF = Lemma(
    "chi-square-mgf",
    "E(exp(s*x)) == (1 - 2*s)^(-k/2) <= exp(s*k + k*s^2/(1 - 2*max(s, 0)))",
    {"k": "real(0, inf)", "s": "real(-inf, 1/2)"},
    random={"x": "chi2(k)"},
)
BINOMIAL_MGF = Lemma(
    "binomial-mgf",
    "E(exp(s*S)) == (1 - p + p*exp(s))^n <= exp(n*p*(exp(s) - 1))",
    {**_TRIALS, "s": "real"},
    random=_COUNT,
)
HOEFFDING = Lemma(
    "hoeffding-lemma",
    "E(exp(s*(S - p))) <= exp(s^2/8)",
    {"p": "real[0, 1]", "s": "real"},
    random={"S": "binomial(1, p)"},
)
BERNSTEIN = Lemma(
    "bernstein-mgf",
    "E(exp(s*(S - p))) <= exp(p*(1 - p)*s^2/(2 - 2*abs(s)/3))",
    {"p": "real[0, 1]", "s": "real(-3, 3)"},
    random={"S": "binomial(1, p)"},
)
UNIFORM_MGF = Lemma("uniform-mgf", "E(exp(s*u)) <= exp(s^2/6)", {"s": "real"}, random={"u": "uniform(-1, 1)"})
BETA_MGF = Lemma(
    "beta-mgf",
    "E(exp(s*(x/(x + y) - a/(a + b)))) <= exp(s^2/(4*(a + b + 2)))",
    {"a": "real(0, inf)", "b": "real(0, inf)", "s": "real"},
    random={"x": "chi2(a)", "y": "chi2(b)"},
)

LEMMAS = (
    ISSERLIS,
    INVERSE_WISHART,
    MARKOV,
    GAUSSIAN_SHIFT,
    MILLS,
    GAUSSIAN_DENSITY,
    CHI2_MGF,
    BINOMIAL_MGF,
    HOEFFDING,
    BERNSTEIN,
    UNIFORM_MGF,
    BETA_MGF,
)
