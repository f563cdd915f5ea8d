"""The variants of SGD as terms, so that a bound for one can be stated and searched."""

from functools import cached_property

from boundcheck.functions import Sum, inner, let
from boundcheck.studies.sgd.terms.notation import Index
from boundcheck.studies.sgd.terms.variant_moments import Recurrences
from boundcheck.studies.sgd.terms.variant_setting import VariantSetting
from boundcheck.terms.term import Term


class VariantModel(VariantSetting):
    """`Model`'s tasks, trained as a `Scenario` with these options would be.

    An option is `"shared"` for one variable of its name, `"each"` for a list of them over the tasks, or a
    number or term. It becomes the attribute of that name. `eta` may also be a function of the step t = 1..N,
    or `"schedule"` for the variables `eta[m][t]`. With `w_star="each"`, `w0` and `w_star[m]` replace `omega`.
    `plain` is the `Model` with the same tasks, to compare with.
    """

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
