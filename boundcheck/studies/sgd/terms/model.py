"""SGD on a sequence of tasks: its operators, its iterates, its exact forgetting and the repaired bounds."""

from collections.abc import Callable, Sequence

from boundcheck.functions import Prod, Sum, define, eq, inner, norm, operator, opnorm, where
from boundcheck.studies.sgd.terms.laws import ELLIPTICAL, LAWS, Covariances, Law, Rows, for_each_task
from boundcheck.studies.sgd.terms.notation import Index, require_choice, symbol
from boundcheck.studies.sgd.terms.operators import drift, identity, two_sided
from boundcheck.studies.sgd.terms.setting import Setting
from boundcheck.support.errors import InputError
from boundcheck.terms.term import Term, as_term


class Model(Setting):
    """Tasks with any covariances, each with one of `laws`. `tasks` fixes M, which is otherwise a variable.

    With several laws, the variable `law[m]` is the position of task m's among them, from 0. The covariances
    are the variables `H[m]` if every law is elliptical, and otherwise `X[m].T*X[m]/n`.
    """

    def __init__(self, *, laws: Sequence[str] = tuple(LAWS), tasks: int | None = None) -> None:
        super().__init__(tasks=tasks)
        self._laws = (laws,) if isinstance(laws, str) else tuple(laws)
        if not self._laws:
            raise InputError(f"laws: needs at least one of {', '.join(LAWS)}")
        for name in self._laws:
            require_choice("laws", name, tuple(LAWS))
        self._covariances = self._choose_covariances()
        self.cal_I = identity(self.d)

    def _choose_covariances(self) -> Covariances:
        return (Covariances if ELLIPTICAL.keys() >= set(self._laws) else Rows)(self.d, self.M)

    def _by_law(self, m: Index, value: Callable[[str, Law], Term | int]) -> Term:
        *others, chosen = (value(name, LAWS[name](self._covariances, m)) for name in self._laws)
        law = for_each_task("law", f"int[0, {len(others)}]", self.M)
        for position, other in reversed(list(enumerate(others))):
            chosen = chosen if other == chosen else where(eq(law[m], position), other, chosen)
        return as_term(chosen)

    def H(self, m: Index) -> Term:
        return self._covariances.H(m)

    @symbol(r"\alpha_#1")
    def alpha(self, m: Index) -> Term:
        return self._by_law(m, lambda _, law: law.alpha)

    @symbol(r"\beta_#1")
    def beta(self, m: Index) -> Term:
        return self._by_law(m, lambda _, law: law.beta)

    # Appendix A. Calling an operator applies it; + adds, * composes and ** repeats.

    @symbol(r"\mathcal{M}_#1")
    def cal_M(self, m: Index) -> Term:
        if len(self._laws) == 1:
            return operator(lambda A: self._by_law(m, lambda _, law: law.fourth_moment(A)), self.d)
        return operator(lambda A: self._by_law(m, lambda name, _: self._named_moment(name)(m, A)), self.d)

    def _named_moment(self, name: str) -> Callable[..., Term]:
        """One law's fourth moment under the law's name, so that a reader can tell what `law[m]` means."""
        latex = rf"\operatorname{{{name.replace('-', '')}}}_#1\left(#2\right)"
        law, identifier = LAWS[name], name.replace("-", "_")
        return define(identifier, lambda m, A: law(self._covariances, m).fourth_moment(A), latex=latex)

    @symbol(r"\widetilde{\mathcal{M}}_#1")
    def cal_M_tilde(self, m: Index) -> Term:
        return two_sided(self.H(m))

    @symbol(r"\mathcal{T}_#1")
    def cal_T(self, m: Index) -> Term:
        return drift(self.H(m), self.eta, self.cal_M(m))

    @symbol(r"\widetilde{\mathcal{T}}_#1")
    def cal_T_tilde(self, m: Index) -> Term:
        return drift(self.H(m), self.eta, self.cal_M_tilde(m))

    def step(self, m: Index) -> Term:
        return self.cal_I - self.eta * self.cal_T(m)

    def step_tilde(self, m: Index) -> Term:
        return self.cal_I - self.eta * self.cal_T_tilde(m)

    # The recursions (9) and (10), solved, after t steps on task m.

    @property
    @symbol(r"\mathbf{B}_0")
    def B0(self) -> Term:
        return self.omega * self.omega.T

    @symbol(r"\mathbf{B}_{(#1 - 1)N + #2}")
    def B(self, m: Index, t: Index) -> Term:
        return (self.step(m) ** t)(self.through(1, m - 1)(self.B0))

    @symbol(r"\mathbf{C}_{(#1 - 1)N + #2}")
    def C(self, m: Index, t: Index) -> Term:
        def added(j: Index, steps: Index) -> Term:
            return Sum(lambda s: (self.step(j) ** s)(self.H(j)), 0, steps - 1)

        earlier = Sum(lambda j: self.through(j + 1, m - 1)(added(j, self.N)), 1, m - 1)
        return self.eta**2 * self.sigma**2 * ((self.step(m) ** t)(earlier) + added(m, t))

    def through(self, first: Index, last: Index) -> Term:
        """All the steps of these tasks, as one operator."""
        return self.in_turn(lambda j: self.step(j) ** self.N, first, last)

    @property
    @symbol(r"\bar{\mathbf{H}}")
    def H_bar(self) -> Term:
        return Sum(lambda m: self.H(m), 1, self.M) / self.M

    @property
    @symbol(r"F_{\mathrm{bias}}")
    def bias(self) -> Term:
        return inner(self.H_bar, self.B(self.M, self.N)) / 2

    @property
    @symbol(r"F_{\mathrm{var}}")
    def variance(self) -> Term:
        return inner(self.H_bar, self.C(self.M, self.N)) / 2

    @property
    @symbol("F")
    def forgetting(self) -> Term:
        """The expected excess risk after the last task, with its factor 1/2, averaged over the tasks."""
        return self.bias + self.variance

    # The repaired bounds, which hold for any covariances when ηR² ≤ 1.

    @symbol(r"\mathbf{u}_#1")
    def u(self, m: Index) -> Term:
        """The mean error as task m begins."""
        return self.in_turn(lambda j: self.A(j) ** self.N, 1, m - 1) * self.omega

    @symbol(r"\mathbf{W}_#1")
    def W(self, m: Index) -> Term:
        """What an error left by task m costs once the later tasks have shrunk its mean."""
        later = Prod(lambda j: self.A(j) ** self.N, m + 1, self.M)
        return later * self.H_bar * later.T

    @symbol("g_#1")
    def g(self, m: Index) -> Term:
        return self.eta**2 * Sum(lambda t: inner(self.W(m), self.A(m) ** (2 * t) * self.H(m)), 0, self.N - 1)

    @symbol("c_#1")
    def c(self, m: Index) -> Term:
        def cost(t: Term) -> Term:
            mean = self.A(m) ** t * self.u(m)
            weight = inner(self.W(m), self.A(m) ** (2 * (self.N - 1 - t)) * self.H(m))
            return weight * (mean.T * self.H(m) * mean)

        return self.eta**2 * Sum(cost, 0, self.N - 1)

    def spread(self, j: Term) -> Term:
        """What task j adds to Ψ/η."""
        return self.alpha(j) * opnorm(self.H(j)) * (norm(self.u(j)) ** 2 - norm(self.u(j + 1)) ** 2)

    @symbol(r"\Psi_#1")
    def Psi(self, m: Index) -> Term:
        return self.eta * Sum(self.spread, 1, m)

    def lower_share(self, m: Index) -> Term:
        return self.beta(m) * self.c(m) + self.sigma**2 * self.g(m)

    def upper_share(self, m: Index) -> Term:
        noise = 2 * self.sigma**2 / (2 - self.eta * self.R2)
        return self.alpha(m) * self.c(m) + (noise + self.R2 * self.Psi(m)) * self.g(m)

    @property
    def repaired_lower(self) -> Term:
        return self._sandwich(self.lower_share)

    @property
    def repaired_upper(self) -> Term:
        return self._sandwich(self.upper_share)

    def _sandwich(self, share: Callable[[Term], Term]) -> Term:
        last = self.u(self.M + 1)
        return (last.T * self.H_bar * last + Sum(share, 1, self.M)) / 2
