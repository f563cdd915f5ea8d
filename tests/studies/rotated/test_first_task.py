import mpmath
import numpy as np
import pytest

from boundcheck.studies.rotated.first_task import draw_corner, fit


def precise_fit(x, y, e, f, s):
    """The same minimisation with dense matrices, and so many digits that nothing cancels."""
    L = mpmath.diag([mpmath.sqrt(value) for value in x])
    for j, value in enumerate(y):
        L[j + 1, j] = mpmath.sqrt(value)
    J, I = L * L.T, mpmath.eye(len(x))
    e, f = mpmath.matrix(list(e)), mpmath.matrix(list(f))
    e /= mpmath.norm(e)
    f -= mpmath.fdot(e, f) * e
    f /= mpmath.norm(f)
    s = mpmath.mpf(s)
    sigma, rho = mpmath.sqrt(1 / (s + 1)), mpmath.sqrt(s / (s + 1))
    shrink = (I - J) * (I + s * J) ** -1
    mu = (sigma - rho * mpmath.fdot(e, shrink * f)) / mpmath.fdot(e, shrink * e)
    w = (I + s * J) ** -1 * (rho * f + mu * e)
    z = (I - J) * w
    along = mpmath.fdot(z, f)
    rest = [sigma * mpmath.norm(z - sigma * e - along * f), mpmath.sqrt(mpmath.fdot(z, J * w))]
    return np.array([[sigma * (rho - along), *rest], [-sigma * along, *rest]], dtype=float)


@pytest.mark.parametrize("gamma", [1e-30, 1e-12, 1e-3, 1.0, 1e12, 1e30])
@pytest.mark.parametrize("p", [10, 10**6, 10**15])
@pytest.mark.parametrize("n", [1, 3, 4, 5, 9])
def test_the_fit_keeps_its_digits(n, p, gamma):
    rng = np.random.default_rng(n)
    corner = draw_corner(rng, 4, n, p, 1)
    e, f = np.linalg.qr(rng.standard_normal((5, 2)))[0].T
    with mpmath.workdps(200):
        expected = precise_fit(corner.x[:, 0], corner.y[:, 0], e, f, p * gamma)
    found = np.array(fit(corner, e[:, None], f[:, None], p * gamma))[..., 0]
    np.testing.assert_allclose(found, expected, rtol=1e-9)
