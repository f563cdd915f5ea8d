"""Section 3: the right sides of Theorems 3.1 and 3.2, as printed. Their claims are in theorems.py.

`s` holds the symbols of (4): `Gamma_i(p, q, i)`, `Lambda(i)`, `eigenvalue(m, i)` and U's entry `U_i(m, i)`.
Every matrix in a norm is diagonal: `s.norm2(lambda i: ...)` is ‖w₀ − w*‖² in the one with those entries,
and `s.norm_U(m)` is that in U. `cutoff`, `k` and `product` choose a reading of what the text leaves open.

The bundled copy of this file is also what `sgd.printed_bounds` and the models' `printed_upper`, `D1`, `Phi`
and the like evaluate. So it imports no other file of this folder.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import TYPE_CHECKING

from boundcheck import Term
from boundcheck.functions import Prod, Sum, define, let

if TYPE_CHECKING:
    from boundcheck.sgd import AlignedModel, Model

OfTask = Callable[..., Term]
READINGS = {
    "cutoff": ("head", "neither", "tail"),
    "k": ("summed", "averaged", "own"),
    "product": ("inner", "alpha"),
}


# Theorem 3.1: G(M) ≤ err_var + err_bias.


def upper(s: "AlignedModel", cutoff: str = "head", k: str = "summed", product: str = "inner") -> Term:
    return upper_variance(s, cutoff) + upper_bias(s, cutoff, k, product)


@lru_cache
def upper_variance(s: "AlignedModel", cutoff: str) -> Term:
    M, eta, sigma, R2 = s.M, s.eta, s.sigma, s.R2
    D1 = D_1(s, cutoff)
    bound = Sum(lambda m: eta * sigma**2 / (1 - eta * R2) * D1(m), 1, M) / M
    return let("upper_variance", bound, latex=r"\mathrm{err}_{\mathrm{var}}^{+}")


@lru_cache
def upper_bias(s: "AlignedModel", cutoff: str, k: str, product: str) -> Term:
    M, eta, alpha, trace = s.M, s.eta, s.alpha, s.trace
    D2, D3, Phi = D_2(s, cutoff), D_3(s, cutoff), upper_Phi(s, product)

    def second(m: Term) -> Term:
        numerator = 2 * alpha(m) * eta**2 * (D2(m) + Phi(m) * D3(m))
        return numerator / (1 - eta * alpha(m) * trace(m)) * s.norm_U(m)

    def third(m: Term) -> Term:
        return alpha(m) * eta * s.norm2(lambda i: last_weight(s, m, i, Phi(m), k))

    bound = first_term(s) + Sum(second, 1, M) / M + Sum(third, 1, M) / M
    return let("upper_bias", bound, latex=r"\mathrm{err}_{\mathrm{bias}}^{+}")


# Theorem 3.2: G(M) ≥ err_var + err_bias.


def lower(s: "AlignedModel", cutoff: str = "head", k: str = "summed", product: str = "inner") -> Term:
    return lower_variance(s, cutoff) + lower_bias(s, cutoff, k, product)


@lru_cache
def lower_variance(s: "AlignedModel", cutoff: str) -> Term:
    M, eta, sigma = s.M, s.eta, s.sigma
    D1 = D_1(s, cutoff)
    bound = Sum(lambda m: 9 * eta**2 * sigma**2 / 20 * D1(m), 1, M) / M
    return let("lower_variance", bound, latex=r"\mathrm{err}_{\mathrm{var}}^{-}")


@lru_cache
def lower_bias(s: "AlignedModel", cutoff: str, k: str, product: str) -> Term:
    M, eta, beta, Gamma = s.M, s.eta, s.beta, s.Gamma_i
    D2, D3, Phi_hat = D_2(s, cutoff), D_3(s, cutoff), lower_Phi(s, product)

    def second(m: Term) -> Term:
        return beta(m) ** 2 * eta**2 / 25 * (D2(m) + Phi_hat(m) * D3(m)) * s.norm_U(m)

    def third(m: Term) -> Term:
        # Γ from m to m is the factor (I − ηH_m)^2N.
        return beta(m) * eta**2 / 5 * s.norm2(lambda i: Gamma(m, m, i) * last_weight(s, m, i, Phi_hat(m), k))

    bound = first_term(s) + Sum(second, 1, M) / M + Sum(third, 1, M) / M
    return let("lower_bias", bound, latex=r"\mathrm{err}_{\mathrm{bias}}^{-}")


# What the two theorems share.


@lru_cache
def first_term(s: "AlignedModel") -> Term:
    """Of both bias bounds."""
    M, Gamma, lam = s.M, s.Gamma_i, s.eigenvalue
    mean = Sum(lambda k: s.norm2(lambda i: Gamma(1, M, i) * lam(k, i)), 1, M) / M
    latex = r"\|\mathbf{w}_0 - \mathbf{w}^*\|^2_{\boldsymbol{\Gamma}_1^M \bar{\mathbf{H}}}"
    return let("mean_error", mean, latex=latex)


def last_weight(s: "AlignedModel", m: Term, i: Term, Phi: Term, k: str) -> Term:
    """Entry i of Γ₁ᴹ H_k (H_m + ΦI) U. Nothing in the theorems binds k."""
    M, Gamma, lam, Lambda = s.M, s.Gamma_i, s.eigenvalue, s.Lambda
    H_k = {"summed": Lambda(i), "averaged": Lambda(i) / M, "own": lam(m, i)}[k]
    return Gamma(1, M, i) * H_k * (lam(m, i) + Phi) * s.U_i(m, i)


# (5). `s.split(m, head, tail)` is Σ_{i<k*} head(i) + Nη Σ_{i>k*} tail(i), and `cutoff` places i = k*.


@lru_cache
def D_1(s: "AlignedModel", cutoff: str) -> OfTask:
    M, Gamma, lam, Lambda = s.M, s.Gamma_i, s.eigenvalue, s.Lambda

    def D1(m: Term) -> Term:
        return s.split(
            m,
            head=lambda i: Gamma(m + 1, M, i) * Lambda(i),
            tail=lambda i: Gamma(m + 1, M, i) * lam(m, i) * Lambda(i),
            cutoff=cutoff,
        )

    return define("D1", D1, latex=r"D_{1,#1}^{\mathrm{eff}}")


@lru_cache
def D_2(s: "AlignedModel", cutoff: str) -> OfTask:
    M, Gamma, lam, Lambda = s.M, s.Gamma_i, s.eigenvalue, s.Lambda

    def D2(m: Term) -> Term:
        return s.split(
            m,
            head=lambda i: Gamma(1, M, i) * lam(m, i) ** 2 * Lambda(i),
            tail=lambda i: Gamma(1, M, i) * lam(m, i) ** 3 * Lambda(i),
            cutoff=cutoff,
        )

    return define("D2", D2, latex=r"D_{2,#1}^{\mathrm{eff}}")


@lru_cache
def D_3(s: "AlignedModel", cutoff: str) -> OfTask:
    M, Gamma, lam, Lambda = s.M, s.Gamma_i, s.eigenvalue, s.Lambda

    def D3(m: Term) -> Term:
        return s.split(
            m,
            head=lambda i: Gamma(m, M, i) * lam(m, i) * Lambda(i),
            tail=lambda i: Gamma(m, M, i) * lam(m, i) ** 2 * Lambda(i),
            cutoff=cutoff,
        )

    return define("D3", D3, latex=r"D_{3,#1}^{\mathrm{eff}}")


# Φ and Φ̂. `s.inner_H(j, m, lambda I, H: ...)` is ⟨H_j, ...⟩ at H = H_m, with H₀ = I.


@lru_cache
def upper_Phi(s: "Model", product: str) -> OfTask:
    N, eta = s.N, s.eta

    def Phi(m: Term) -> Term:
        def inner(k: Term) -> Term:
            return s.inner_H(k - 1, m - 1, lambda I, H: I - (I - eta * H) ** N)

        def term(j: Term) -> Term:
            return eta**j * over_k(j, s.alpha, inner, product) * s.inner_H(j, m, lambda I, H: H)

        return Sum(term, 1, m - 1)

    return define("Phi", Phi, latex=r"\Phi_1^{#1 - 1}")


@lru_cache
def lower_Phi(s: "Model", product: str) -> OfTask:
    N, eta = s.N, s.eta

    def Phi_hat(m: Term) -> Term:
        def inner(k: Term) -> Term:
            return s.inner_H(k - 1, m - 1, lambda I, H: I - (I - eta * H) ** (2 * N))

        def term(j: Term) -> Term:
            return (eta / 2) ** j * over_k(j, s.beta, inner, product) * s.inner_H(j, m, lambda I, H: H)

        return Sum(term, 1, m - 1)

    return define("Phi_hat", Phi_hat, latex=r"\hat{\Phi}_1^{#1 - 1}")


def over_k(j: Term, constant: OfTask, inner: OfTask, product: str) -> Term:
    """∏ₖ reaches over αₖ or βₖ and the inner product after it, or over that constant alone."""
    if product == "inner":
        return Prod(lambda k: constant(k) * inner(k), 1, j)
    return Prod(lambda k: constant(k), 1, j) * inner(j)
