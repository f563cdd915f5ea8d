"""Both tails of the scalar laws in balls, at a rational x strictly inside the support."""

from collections.abc import Callable

from flint import acb, acb_poly, arb, ctx, fmpq, fmpz

from boundcheck.evaluate.rigorous.pointwise import Pointwise
from boundcheck.evaluate.rigorous.rationals import Real, is_exact, midpoint
from boundcheck.support.signals import TooLarge

Tails = tuple[Real, Real]
_MAX_EXACT_BITS = 40_000
_MAX_TERMS = 1_000_000
_MAX_EXTRA_BITS = 8_192
_SMALL_SHAPE = 200  # past this, Arb's incomplete functions can be slow as well as wide
_SLOW_RATIO = 0.999  # between successive terms, past which a tail is integrated instead of summed


def normal(numbers: Pointwise, x: Real) -> Tails:
    if x == 0:
        return fmpq(1, 2), fmpq(1, 2)
    with ctx.workprec(numbers.precision + 2 * int(abs(x).floor()).bit_length()):
        scaled = arb(x) / arb(2).sqrt()
        # Arb's bound on the slope swamps a far tail, so the monotone function is taken at exact ends.
        ends = scaled.lower(), scaled.upper()
        below, above = ((sign * ends[0]).erfc().union((sign * ends[1]).erfc()) for sign in (-1, 1))
    return below / 2, above / 2


def _series(numbers: Pointwise, ratio: Callable[[int], Real], limit: Real = 0) -> Real:
    """1 + r(0) + r(0) r(1) + ..., for ratios that are at least 0 and move monotonely to a limit below 1."""
    total = term = arb(1)
    negligible = arb(2) ** -ctx.prec
    for j in range(_MAX_TERMS):
        step = ratio(j)
        if step == 0:
            return total
        if j % 16 == 0:
            numbers.meter.charge(40 + ctx.prec / 10)
            bound = arb(step).max(arb(limit))
            if bound < 1 and (rest := term * bound / (1 - bound)).upper() < negligible * total.upper():
                return total + rest.union(0)
        term *= step
        total += term
    raise TooLarge("a tail of more than a million terms")


def _sharp(numbers: Pointwise, attempt: Callable[[], Tails]) -> Tails:
    """Raise the precision until both tails are narrow. Each attempt is an enclosure, however wide."""
    extra = 64
    while True:
        with ctx.workprec(numbers.precision + extra):
            numbers.meter.charge(ctx.prec)
            tails = attempt()
        if extra >= _MAX_EXTRA_BITS or all(t.rel_accuracy_bits() >= numbers.precision / 2 for t in tails):
            return tails
        extra *= 4


def gamma(numbers: Pointwise, x: Real, shape: Real) -> Tails:
    def attempt() -> Tails:
        a, y = arb(shape), arb(x)
        density = (a * y.log() - y - a.lgamma()).exp()
        if not y > a:  # Arb's own function can take seconds at y = a
            below = density / a * _series(numbers, lambda j: y / (a + 1 + j))
            return below, 1 - below
        if a < _SMALL_SHAPE:
            above = y.gamma_upper(a, regularized=1)
            return 1 - above, above
        # Integration by parts lowers the shape a step at a time, to a rest of shape 1 or so.
        steps = int(midpoint(a).floor()) - 1
        above = density / y * _series(numbers, lambda j: (a - 1 - j) / y if j < steps - 1 else 0)
        above += y.gamma_upper(a - steps, regularized=1)
        return 1 - above, above

    return _sharp(numbers, attempt)


def beta(numbers: Pointwise, x: Real, a: Real, b: Real) -> Tails:
    if is_exact(a) and is_exact(b):
        if a == b and x == fmpq(1, 2):
            return x, x
        if a.denominator == b.denominator == 1:
            return binomial(numbers, a - 1, a + b - 1, x)[::-1]
    if x > fmpq(1, 2):
        return beta(numbers, 1 - x, b, a)[::-1]

    def attempt() -> Tails:
        p, q, y = arb(a), arb(b), arb(x)
        scale = p * y.log() + q * (-y).log1p() + (p + q).lgamma() - (p + 1).lgamma() - q.lgamma()
        below = scale.exp() * _series(numbers, lambda j: y * (p + q + j) / (p + 1 + j), y)
        return below, 1 - below

    return _sharp(numbers, attempt)


def binomial(numbers: Pointwise, k: Real, n: Real, p: Real) -> Tails:
    if p == 0 or p == 1:
        return fmpq(int(p == 0)), fmpq(int(p == 1))
    last, count = numbers.integer(k), numbers.integer(n)
    if is_exact(p) and count * fmpq(p).height_bits() <= min(_MAX_EXACT_BITS, 8 * numbers.exact_bits):
        below = _exact_binomial(numbers, last, count, fmpq(p))
        return below, 1 - below
    if 2 * last + 1 == count and p == fmpq(1, 2):
        return p, p
    if last + 1 > count * p:
        return _binomial_below(numbers, count - last - 1, count, 1 - p)[::-1]
    return _binomial_below(numbers, last, count, p)


def _exact_binomial(numbers: Pointwise, k: int, n: int, p: Real) -> Real:
    hit, miss = p.p, p.q - p.p
    numbers.meter.charge(k * (1 + n * p.height_bits() / 5000))
    total = term = miss**n
    for j in range(k):
        term = term * (n - j) * hit // (fmpz(j + 1) * miss)
        total += term
    return fmpq(total, p.q**n)


def _binomial_below(numbers: Pointwise, k: int, n: int, p: Real) -> Tails:
    """For k at or below the mean, from where the terms shrink."""
    with ctx.workprec(numbers.precision + n.bit_length() + 32):
        ways = arb(n + 1).lgamma() - arb(k + 1).lgamma() - arb(n - k + 1).lgamma()
        first = (ways + k * arb(p).log() + (n - k) * arb(1 - p).log()).exp()
        odds = arb((1 - p) / p)
        if min(k, n - k) > _MAX_TERMS and odds * k / (n - k + 1) > _SLOW_RATIO:
            below = first * (n - k) / (1 - p) * _beta_integral(numbers, k, n - k - 1, arb(p))
        else:
            below = first * _series(numbers, lambda j: odds * (k - j) / (n - k + j + 1) if j < k else 0)
        return below, 1 - below


def _beta_integral(numbers: Pointwise, a: int, b: int, p: Real) -> Real:
    """The integral from p to 1 of (t/p)^a ((1 - t)/(1 - p))^b, for large a and b and a peak near or below p.

    Its logarithm is concave. It is a Taylor polynomial over a few standard deviations, and below its
    tangent after that.
    """
    q, negligible = 1 - p, arb(2) ** -numbers.precision
    slope, bend, depth = a / p - b / q, a / p**2 + b / q**2, numbers.precision
    width = (2 * depth / (abs(slope) + (slope**2 + 2 * depth * bend).sqrt())).mid()
    x, y = width / p, width / q
    last_slope = a / (p + width) - b / (q - width)
    if not (x < 0.5 and y < 0.5 and last_slope < 0):
        raise TooLarge("a tail of more than a million terms")
    coefficients = [arb(0)]
    while not (error := 2 * (a * x ** (j := len(coefficients)) + b * y**j)) < negligible:
        coefficients.append(-(a * (-x) ** j + b * y**j) / j)
    logarithm = acb_poly(coefficients)

    def integrand(place: acb, _: bool) -> acb:
        numbers.meter.charge(3 + len(coefficients) * ctx.prec / 1000)
        return logarithm(place).exp()

    near = width * acb.integral(integrand, 0, 1).real * error.union(-error).exp()
    rest = (a * x.log1p() + b * (-y).log1p()).exp() / -last_slope
    return near + rest.union(0)


TAILS: dict[str, Callable[..., Tails]] = {
    "normal": normal,
    "gamma": gamma,
    "beta": beta,
    "binomial": binomial,
}
