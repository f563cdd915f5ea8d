"""Inequalities between means."""

from boundcheck.kernel.lemma import Lemma
from boundcheck.kernel.lemmas.notation import positive, real

x, y, t = positive("x"), positive("y"), real("t", 0, 1)

WEIGHTED_MEAN = Lemma("weighted-mean", (x, y, t), x**t * y ** (1 - t) <= t * x + (1 - t) * y)
