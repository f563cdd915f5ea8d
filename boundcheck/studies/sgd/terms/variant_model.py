"""The variants of SGD as terms, so that a bound for one can be stated and searched."""

from collections.abc import Callable, Sequence
from functools import cached_property
from numbers import Real
from typing import Any

from boundcheck.functions import All, Sum, inner, let
from boundcheck.language.claims import variables
from boundcheck.studies.sgd.numerics.scenario import MAX_VISITS
from boundcheck.studies.sgd.numerics.training import checked_options, whole_number
from boundcheck.studies.sgd.terms.laws import LAWS, for_each_task
from boundcheck.studies.sgd.terms.model import Model
from boundcheck.studies.sgd.terms.notation import Index, require_choice
from boundcheck.studies.sgd.terms.variant_moments import Recurrences
from boundcheck.support.errors import InputError
from boundcheck.terms.build import Operand
from boundcheck.terms.sorts import List, Scalar
from boundcheck.terms.term import Term, as_term

# "shared" for one variable, "each" for a list with an entry for each task, or a value.
Option = str | Operand

_DOMAINS = {
    "eta": "real(0, inf)",
    "N": "int[1, inf)",
    "batch": "int[1, inf)",
    "l2": "real[0, inf)",
    "average_last": "int[1, inf)",
    "replay": "real[0, 1]",
}
_PLAIN = {"batch": 1, "l2": 0, "average_last": 1, "replay": 0}


class VariantModel:
    """`Model`'s tasks, trained as a `Scenario` with these options would be.

    An option is `"shared"` for one variable of its name, `"each"` for a list of them over the tasks, or a
    number or term. It becomes the attribute of that name. `eta` may also be a function of the step t = 1..N,
    or `"schedule"` for the variables `eta[m][t]`. With `w_star="each"`, `w0` and `w_star[m]` replace `omega`.
    `plain` is the `Model` with the same tasks, to compare with.
    """

    def __init__(
        self,
        *,
        laws: Sequence[str] = tuple(LAWS),
        tasks: int | None = None,
        eta: Option | Callable[[Term], Operand] = "shared",
        N: Option = "shared",
        batch: Option = 1,
        l2: Option = 0,
        average_last: Option = 1,
        replay: Option = 0,
        w_star: str = "shared",
        order: str = "cyclic",
        visits: Option | None = None,
    ) -> None:
        require_choice("w_star", w_star, ("shared", "each"))
        require_choice("order", order, ("cyclic", "random"))
        self.plain = plain = Model(laws=laws, tasks=tasks)
        self.d, self.M, self.I, self.sigma, self.R2 = plain.d, plain.M, plain.I, plain.sigma, plain.R2
        self.H, self.alpha, self.beta, self.cal_M = plain.H, plain.alpha, plain.beta, plain.cal_M
        self.order, self.visits = order, self._visits(visits)
        self.N, self.batch = self._option("N", N), self._option("batch", batch)
        self.l2, self.replay = self._option("l2", l2), self._option("replay", replay)
        self.average_last = self._option("average_last", average_last)
        if self.N.value and self.average_last.value and self.average_last.value > self.N.value:
            raise InputError(f"average_last = {self.average_last} is more than the N = {self.N} iterates")
        # The common length of the schedules, where each task uses only its first N[m].
        self._longest: Term | None = None
        self.eta: Any = self._step_sizes(eta)
        self._shares_w_star = w_star == "shared"
        if self._shares_w_star:
            self.start = self.omega = plain.omega
        else:
            self.start = self.w0 = variables(self.d, w0="vector(d)")[0]
            self.w_star = for_each_task("w_star", "vector(d)", self.M, self.d)

    def risk(self, m: Index) -> Term:
        """The expected excess risk of task m after the last visit."""

        def given_order(mean: Term, covariance: Term) -> Term:
            miss = self.miss(mean, m)
            return (inner(self.H(m), covariance) + miss.T * self.H(m) * miss) / 2

        return self._recurrences.expected(given_order)

    @cached_property
    def forgetting(self) -> Term:
        """The mean of `risk` over the tasks."""
        return let("forgetting", Sum(lambda m: self.risk(m), 1, self.M) / self.M, latex="F")

    @cached_property
    def _recurrences(self) -> Recurrences:
        return Recurrences(self)

    def of(self, option: str, m: Index) -> Term:
        """An option's value on task m."""
        value: Term = getattr(self, option)
        return value[m] if isinstance(value.sort, List) else value

    def step_size(self, m: Index, t: Index) -> Term:
        if not isinstance(self.eta, Term):
            return as_term(self.eta(as_term(t)))
        eta = self.of("eta", m)
        return eta[t] if isinstance(eta.sort, List) else eta

    def uses(self, option: str) -> bool:
        return bool(getattr(self, option).value != _PLAIN[option])

    def miss(self, mean: Term, m: Index) -> Term:
        """The distance to task m's w* from mean weights, which start at `start`."""
        return mean if self._shares_w_star else mean - self.w_star[m]

    def conditions(self) -> list[Term]:
        """What the options need to fit together, for a claim's `assume`."""
        conditions = []
        if self.uses("average_last"):
            conditions.append(All(lambda m: self.of("average_last", m) <= self.of("N", m), 1, self.M))
        if (longest := self._longest) is not None:
            conditions.append(All(lambda m: self.of("N", m) <= longest, 1, self.M))
        return conditions

    def hypotheses(self, *, strict: bool = True) -> list[Term]:
        """The `conditions`, and η < 1/R² or η ≤ 1/R² at every step."""

        def is_small(m: Term, t: Index) -> Term:
            return self.step_size(m, t) < 1 / self.R2 if strict else self.step_size(m, t) <= 1 / self.R2

        if not isinstance(self.eta, Term) or isinstance(self.of("eta", 1).sort, List):
            small = All(lambda m: All(lambda t: is_small(m, t), 1, self.of("N", m)), 1, self.M)
        elif isinstance(self.eta.sort, List):
            small = All(lambda m: is_small(m, 1), 1, self.M)
        else:
            small = is_small(self.M, 1)
        return [*self.conditions(), self.R2 > 0, small]

    def _option(self, name: str, given: Any) -> Term:
        if isinstance(given, str):
            choices = ("shared", "each", "schedule") if name == "eta" else ("shared", "each")
            require_choice(name, given, choices)
            if given == "each":
                return for_each_task(name, _DOMAINS[name], self.M)
            return variables(**{name: _DOMAINS[name]})[0]
        if isinstance(given, Real):
            checked_options(**{name: given})
        elif not isinstance(given, Term) or not isinstance(given.sort, Scalar | List):
            raise InputError(f'{name}: must be "shared", "each", a number or a term for one, not {given!r}')
        return as_term(given)

    def _step_sizes(self, given: Any) -> Term | Callable[[Term], Operand]:
        if callable(given) and not isinstance(given, Term):
            formula: Callable[[Term], Operand] = given
            return formula
        if not (isinstance(given, str) and given == "schedule"):
            return self._option("eta", given)
        length = self.N
        if length.op not in ("variable", "number") or isinstance(length.sort, List):
            length = self._longest = variables(T="int[1, inf)")[0]
        known = (length,) if length.op == "variable" else ()
        return for_each_task("eta", f"list({_DOMAINS['eta']}, range(1, {length} + 1))", self.M, *known)

    def _visits(self, given: Option | None) -> Term:
        if given is None:
            return self.M
        if isinstance(given, str):
            require_choice("visits", given, ("shared",))
            return variables(visits="int[1, inf)")[0]
        return given if isinstance(given, Term) else as_term(whole_number("visits", given, most=MAX_VISITS))
