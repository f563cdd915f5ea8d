"""Whole settings as a Hypothesis strategy. The first entry of each list is the plainest, for shrinking."""

from hypothesis import strategies as st

from boundcheck.studies.arguments import check_range
from boundcheck.studies.rotated.draws import MAX_D, MAX_P
from boundcheck.studies.rotated.estimate import Setting
from boundcheck.support.errors import InputError

# Theorem 2.3's bound falls below the null risk past p = 4356n.
_OVERPARAMETERISATIONS = st.sampled_from([17, 20, 50, 100, 1000, *(10**k for k in range(4, 11))])
_GAMMAS = st.sampled_from([1, 0.1, 10, 0.01, 100, 1e-3, 1e-6])


def rotated_settings(
    *,
    min_d: int = 1,
    max_d: int = 40,
    min_n: int = 1,
    max_n: int = 10**4,
    min_p: int = 1,
    max_p: int = 10**12,
) -> st.SearchStrategy[Setting]:
    """Settings that meet Theorem 2.3's hypotheses: n ≥ d and p ≥ max(17n, 1/γ). About half have p > 4356n."""
    check_range("d", min_d, max_d, MAX_D)
    check_range("n", min_n, max_n, MAX_P)
    check_range("p", min_p, max_p, MAX_P)
    most_n = min(max_n, max_p // 17)
    if most_n < max(min_d, min_n):
        raise InputError(
            f"no setting has n ≥ d and p ≥ 17n with min_d={min_d}, min_n={min_n}, max_n={max_n} "
            f"and max_p={max_p}"
        )

    @st.composite
    def setting(draw: st.DrawFn) -> Setting:
        d = draw(st.integers(min_d, min(max_d, most_n)))
        least_n = max(d, min_n)
        n = draw(st.integers(least_n, min(10 * least_n, most_n)) | st.integers(least_n, most_n))
        p = min(max(n * draw(_OVERPARAMETERISATIONS), min_p), max_p)
        gamma = draw(_GAMMAS.filter(lambda gamma: p >= round(1 / gamma)))
        return Setting(d, n, p, gamma, theta2=draw(st.sampled_from([1, 4, 0.01])))

    return setting()
