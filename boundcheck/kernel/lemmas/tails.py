"""Bounds on the tails of each law of numbers. Most are Chernoff's, at the best or at a convenient rate.

They come in pairs, for the upper and the lower tail, and the simplest pair of each law comes first.
"""

from boundcheck.kernel.lemma import Lemma
from boundcheck.kernel.lemmas.notation import function, integer, positive, real
from boundcheck.terms.means import average
from boundcheck.terms.term import Term

exp, log, sqrt, maximum = map(function, ("exp", "log", "sqrt", "max"))
s, t = real("s"), real("t")


def _draw(name: str, law: str, *parameters: Term) -> Term:
    return Term("random", [Term(law, parameters)], name)


def _chance(name: str, event: Term, bound: Term, *assuming: Term) -> None:
    chance = average("P", event)
    Lemma(name, tuple(sorted(chance.free, key=str)), chance <= bound, assuming=assuming)


z = _draw("z", "normal")
peak = 1 / sqrt(2 * Term("pi"))
density = exp(-(t**2) / 2) * peak
_chance("gaussian-upper", z >= t, exp(-(t**2) / 2) / 2, t >= 0)
_chance("gaussian-lower", z <= t, exp(-(t**2) / 2) / 2, t <= 0)
_chance("mills-upper", z >= t, density / t, t > 0)
_chance("mills-lower", z <= t, density / -t, t < 0)
_chance("gordon-upper", z >= t, 1 + t / (1 + t**2) * density, t <= 0)
_chance("gordon-lower", z <= t, 1 - t / (1 + t**2) * density, t >= 0)
_chance("gaussian-interval", (z >= s) & (z <= t), (t - s) * peak, s <= t)

a, b = real("a"), real("b")
u = _draw("u", "uniform", a, b)
_chance("uniform-upper", u >= t, maximum(b - t, 0) / (b - a), a < b)
_chance("uniform-lower", u <= t, maximum(t - a, 0) / (b - a), a < b)

k = positive("k")
x = _draw("x", "chi2", k)
best = exp((k - t + k * log(t / k)) / 2)
_chance("laurent-massart-upper", x >= t, exp((sqrt(k * (2 * t - k)) - t) / 2), t >= k)
_chance("laurent-massart-lower", x <= t, exp(-((k - t) ** 2) / (4 * k)), t <= k)
_chance("chi-square-upper", x >= t, best, t >= k)
_chance("chi-square-lower", x <= t, best, t <= k, t > 0)

n, p = integer("n", 0), real("p", 0, 1)
S, mean = _draw("S", "binomial_law", n, p), n * p
above, below = t - mean, mean - t
_chance("hoeffding-upper", S >= t, exp(-2 * above**2 / n), above >= 0, n > 0)
_chance("hoeffding-lower", S <= t, exp(-2 * below**2 / n), below >= 0, n > 0)
spread = 2 * mean + 2 * above / 3
_chance("chernoff-upper", S >= t, exp(-(above**2) / spread), above >= 0, spread > 0)
_chance("chernoff-lower", S <= t, exp(-(below**2) / (2 * mean)), below >= 0, mean > 0)
for side, event, gap in ("upper", S >= t, above), ("lower", S <= t, below):
    spread = 2 * mean * (1 - p) + 2 * gap / 3
    _chance(f"bernstein-{side}", event, exp(-(gap**2) / spread), gap >= 0, spread > 0)
    _chance(f"poisson-{side}", event, exp(t - mean - t * log(t / mean)), gap >= 0, t > 0, mean > 0)
_chance("all-successes", S >= t, p**n, t > n - 1)
_chance("no-success", S <= t, (1 - p) ** n, t < 1)
best = exp(-t * log(t / mean) - (n - t) * log((n - t) / (n - mean)))
_chance("relative-entropy-upper", S >= t, best, above >= 0, t > 0, mean > 0, t < n, p < 1)
_chance("relative-entropy-lower", S <= t, best, below >= 0, t > 0, mean > 0, t < n, p < 1)

a, b = positive("a"), positive("b")
y, mean, ratio = _draw("y", "beta_law", a, b), a / (a + b), t * (a + b) / a
best = exp(a * log(ratio) + b * log((1 - t) * (a + b) / b))
for side, event, beyond in ("upper", y >= t, t >= mean), ("lower", y <= t, t <= mean):
    _chance(f"beta-relative-{side}", event, exp(a * (1 - ratio + log(ratio))), beyond, t > 0)
    _chance(f"beta-sub-gaussian-{side}", event, exp(-2 * (a + b + 1) * (t - mean) ** 2), beyond)
    _chance(f"beta-{side}", event, best, beyond, t > 0, t < 1)
