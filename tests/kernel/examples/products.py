"""Examples for the first factor of a product."""

from boundcheck.kernel.rules.products import FirstFactor
from tests.kernel.writing import Setting, examples

S = Setting(n="int[0, 2]", A="list(matrix(2, 2), range(-1, 4))")


@examples(FirstFactor)
def _(rng):
    product = "prod(A[k] for k in range(n))"
    others = rng.choice(
        [
            "prod(A[k] for k in range(1, n))",
            "prod(A[j + 1] for j in range(n - 1))",
            "prod(A[k] for k in range(n - 1))",
            "prod(A[k + 1] for k in range(n))",
        ]
    )
    show = rng.choice([f"{product} == A[0]*{others}", f"{product} == {others}*A[0]"])
    return S.goal(show, *rng.choice([["n >= 1"], []])), FirstFactor(S(product), S(others))
