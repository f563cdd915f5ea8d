"""The recurrences for the mean and covariance of the weights under a variant of SGD.

Members are indexed by the visit k from 1, a branch n from 0 and the step t. A cyclic order has one branch.
A random order has one for each task, and they merge after every visit. With replay the whole history matters,
so there is a branch for each, whose tasks are the digits of n in base M.

With B = (1 − ηλ)I − ηH, a step takes w − E w to B(w − E w) + ηλ(s − E s) plus a term of mean zero given the
past, where s is w at the visit's start. With z for the sum of the tail so far, the families are

    mu = E w      V = Cov(w, w)      C = Cov(w, s)      Y = Cov(w, z)      Z = Cov(z, z)      D = Cov(s, z).

`m` and `W` are the mean and covariance that a visit hands on.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING

from boundcheck.functions import Sum, floor, where, zeros
from boundcheck.terms.binders import index
from boundcheck.terms.domains import everything
from boundcheck.terms.families import Clause
from boundcheck.terms.sizes import tidy
from boundcheck.terms.term import Term, number

if TYPE_CHECKING:
    from boundcheck.studies.sgd.terms.variant_model import VariantModel

Moments = tuple[Term, Term]


class Recurrences:
    def __init__(self, model: "VariantModel") -> None:
        self._model = model
        self._is_random = model.order == "random"
        self._keeps_history = self._is_random and model.uses("replay")
        self._k, self._t = index("k"), index("t")
        self._n = index("b") if self._is_random else number(0)
        self._task = self._task_at(self._k, self._n)
        self._zero = zeros(model.d, model.d)
        self._clauses: list[Clause] = []
        self._add_steps()
        self._add_handover()
        families = [self._family(name) for name in dict.fromkeys(clause.name for clause in self._clauses)]
        clauses = Term("clauses", [part.as_term() for part in self._clauses])
        self._system = Term("system", [clauses, *families])

    def expected(self, value: Callable[[Term, Term], Term]) -> Term:
        """The mean over the orders of a function of the last weights' mean and covariance."""
        last = self._model.visits

        def on_branch(b: Term) -> Term:
            keys = [last, b] if self._is_random else [last]
            return value(*(Term("member", [self._system, *keys], name) for name in ("m", "W")))

        if not self._is_random:
            return on_branch(self._n)
        return Sum(on_branch, 0, self._branches(last) - 1) / self._branches(last)

    def _family(self, name: str) -> Term:
        like = self._model.start if name in ("mu", "m") else self._zero
        return Term("family", [everything(like.sort)], name)

    def _own(self, name: str, *steps: Term | int) -> Term:
        """A member in this visit and branch."""
        return Term("own", [self._family(name), *self._keys(*steps)])

    def _keys(self, *steps: Term | int) -> tuple[Term, ...]:
        visit = (self._k, self._n) if self._is_random else (self._k,)
        return (*visit, *(tidy(number(0) + step) for step in steps))

    def _define(
        self, name: str, value: Term, *, at: Term | int | None = None, after: Term | int | None = None
    ) -> None:
        """In every visit and branch: one member, one `at` a step, or one for each step `after` that one."""
        model, steps = self._model, () if at is None else (at,)
        ranges = [(self._k, number(1), tidy(model.visits + 1))]
        if self._is_random:
            ranges.append((self._n, number(0), self._branches(self._k)))
        if after is not None:
            ranges.append((self._t, tidy(number(1) + after), tidy(model.of("N", self._task) + 1)))
            steps = (self._t,)
        self._clauses.append(Clause(name, self._keys(*steps), value, tuple(ranges)))

    def _branches(self, k: Term) -> Term:
        return self._model.M**k if self._keeps_history else self._model.M

    def _task_at(self, k: Term, n: Term) -> Term:
        """The task of visit k, on the way to this visit's branch n."""
        M = self._model.M
        if not self._is_random:
            return k if self._model.visits == M else k - M * floor((k - 1) / M)
        if not self._keeps_history:
            return n + 1
        ancestor = n if k == self._k else floor(n / M ** (self._k - k))
        return ancestor - M * floor(ancestor / M) + 1

    def _handed_on(self) -> Moments:
        """By the visit before this one."""
        M = self._model.M

        def earlier(name: str, *branch: Term) -> Term:
            return Term("own", [self._family(name), self._k - 1, *branch])

        if not self._is_random:
            return earlier("m"), earlier("W")
        if self._keeps_history:
            return earlier("m", floor(self._n / M)), earlier("W", floor(self._n / M))
        mean = Sum(lambda j: earlier("m", j), 0, M - 1) / M
        return mean, Sum(lambda j: earlier("W", j) + _square(earlier("m", j) - mean), 0, M - 1) / M

    def _over_sources(self, value: Callable[[Term], Term]) -> Term:
        """The mean over the task that a sample comes from."""
        own = value(self._task)
        if not self._model.uses("replay"):
            return own
        replay, k = self._model.of("replay", self._task), self._k
        earlier = Sum(lambda j: value(self._task_at(j, self._n)), 1, k - 1) / (k - 1)
        return where(k > 1, (1 - replay) * own + replay * earlier, own)

    def _rates(self) -> tuple[Term, Term, Term]:
        """η, ηλ and B at step t."""
        model = self._model
        eta = model.step_size(self._task, self._t)
        pull, B = eta * model.of("l2", self._task), model.I - eta * self._over_sources(model.H)
        return eta, pull, B - pull * model.I if model.uses("l2") else B

    def _add_steps(self) -> None:
        model, t, own = self._model, self._t, self._own
        mean, covariance = self._handed_on()
        self._define("mu", where(self._k > 1, mean, model.start), at=0)
        self._define("V", where(self._k > 1, covariance, self._zero), at=0)
        mu, V, (eta, pull, B) = own("mu", t - 1), own("V", t - 1), self._rates()

        def sample_moment(j: Term) -> Term:
            return model.cal_M(j)(V + _square(model.miss(mu, j))) + model.sigma**2 * model.H(j)

        H = self._over_sources(model.H)
        gradient = self._over_sources(lambda j: model.H(j) * model.miss(mu, j))
        scatter = self._over_sources(sample_moment) - H * V * H - _square(gradient)
        rate = eta**2 / model.of("batch", self._task) if model.uses("batch") else eta**2
        next_mu, next_V = mu - eta * gradient, B * V * B + rate * scatter
        if model.uses("l2"):
            C = own("C", t - 1)
            self._define("C", own("V", 0), at=0)
            self._define("C", B * C + pull * own("V", 0), after=0)
            next_mu -= pull * (mu - own("mu", 0))
            next_V += pull * (B * C + C.T * B) + pull**2 * own("V", 0)
        self._define("mu", next_mu, after=0)
        self._define("V", next_V, after=0)

    def _add_handover(self) -> None:
        model, t, own = self._model, self._t, self._own
        N = model.of("N", self._task)
        if not model.uses("average_last"):
            self._define("m", own("mu", N))
            self._define("W", own("V", N))
            return
        tail, (_, pull, B) = model.of("average_last", self._task), self._rates()
        first = N - tail + 1
        # Cov(w, z) after a step, before z takes in that w.
        lagged = B * own("Y", t - 1)
        if model.uses("l2"):
            lagged += pull * own("D", t - 1)
            self._define("D", own("C", first).T, at=first)
            self._define("D", own("D", t - 1) + own("C", t).T, after=first)
        for name in ("Y", "Z"):
            self._define(name, own("V", first), at=first)
        self._define("Y", lagged + own("V", t), after=first)
        self._define("Z", own("Z", t - 1) + lagged + lagged.T + own("V", t), after=first)
        self._define("m", Sum(lambda s: own("mu", s), first, N) / tail)
        self._define("W", own("Z", N) / tail**2)


def _square(vector: Term) -> Term:
    return vector * vector.T
