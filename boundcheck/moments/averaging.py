"""The mean of a polynomial: each monomial's draws are independent, so each contributes its own moment."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import reduce
from itertools import product

from boundcheck.algebra.products import bare
from boundcheck.moments.atoms import as_atom
from boundcheck.moments.contraction import Network
from boundcheck.moments.expansion import Expansion
from boundcheck.moments.joint_moments import JointMoments, Place, as_it_is
from boundcheck.moments.matrix_moments import Moment
from boundcheck.moments.polynomials import MAX_MONOMIALS, Monomial, Polynomial, collected, unused_indices
from boundcheck.moments.randomness import ONE, NoExactForm
from boundcheck.moments.rendering import rendered, tidied, times
from boundcheck.terms.guards import Range, for_all, guarded, is_defined
from boundcheck.terms.sorts import Sort
from boundcheck.terms.term import Term, is_random, randoms


class Averaging:
    """`closed_form` gives means of numbers that are no polynomials, and `of_states` those of a recurrence."""

    def __init__(
        self,
        closed_form: Callable[[Term], Term] | None = None,
        of_states: Callable[[Sequence[Place]], Moment] | None = None,
    ) -> None:
        self.expand = Expansion()
        self.known_if: list[Term] = []
        self._closed_form, self._of_states = closed_form, of_states
        self._gaps: dict[Term, Term] = {}  # of the poles that averaging brings, and not of an inner mean's
        self._work = 0

    def mean_term(self, term: Term, *, may_diverge: bool = False) -> Term:
        """E of a term with its guards. With `may_diverge`, a mean that does not exist is undefined."""
        value = self._with_poles(tidied(self.mean(self.expand(term))), term.sort, may_diverge)
        computed = set(map(is_defined, _computed(value)))
        needed = [each for each in self.expand.conditions if each.args[0].op != "own" or each not in computed]
        return guarded("provided", guarded("known_if", value, self.known_if), needed)

    def _with_poles(self, mean: Polynomial, sort: Sort, may_diverge: bool) -> Term:
        orders = {monomial: sum(each in self._gaps for each in monomial.scalars) for monomial in mean}
        if may_diverge and len(self._gaps) == 1 and all(order <= 1 for order in orders.values()):
            ((pole, gap),) = self._gaps.items()
            residue = _with_scalars({m: weight for m, weight in mean.items() if orders[m]}, {pole: ONE})
            regular = {monomial: weight for monomial, weight in mean.items() if not orders[monomial]}
            singular = Term("pole", [rendered(residue, sort), gap])
            return rendered(regular, sort) + singular if regular else singular
        self.known_if += [gap > 0 for gap in self._gaps.values()]
        return rendered(_with_scalars(mean, {pole: 1 / gap for pole, gap in self._gaps.items()}), sort)

    def mean(self, polynomial: Polynomial) -> Polynomial:
        return collected(
            (part, weight * share)
            for monomial, weight in polynomial.items()
            for part, share in self._mean(monomial)
        )

    def _mean(self, monomial: Monomial) -> Iterator[tuple[Monomial, Fraction]]:
        network = Network(monomial)
        places = [Place(scalar, None) for scalar in monomial.scalars]
        places += [Place(letter, at) for at, letter in enumerate(network.letters)]
        fixed = reduce(Moment.__mul__, (as_it_is(p) for p in places if not is_random(p.factor)), Moment())
        unused, choices = unused_indices(monomial.symbols), []
        for group in _independent_groups(places):
            draws = JointMoments(network, unused)
            choices.append(self._of_group(group, draws))
            provided = for_all(draws.provided, monomial.ranges)
            needed = _even_if_empty(draws.known_if + draws.provided, group, monomial.ranges)
            self.known_if += [each for each in needed if each not in provided]
            self.expand.conditions += provided
            self._gaps |= draws.gaps
        self._work += math.prod(map(len, choices))
        if self._work > 2 * MAX_MONOMIALS:
            raise NoExactForm
        for chosen in product(*choices):
            moment = reduce(Moment.__mul__, chosen, fixed)
            result = network.contracted(moment.links)
            scalars, ranges = result.scalars + moment.scalars, monomial.ranges + moment.ranges
            yield replace(result, scalars=scalars, ranges=ranges), moment.weight

    def _of_group(self, group: list[Place], draws: JointMoments) -> list[Moment]:
        if self._of_states and all(bare(place.factor).op == "member" for place in group):
            moment = self._of_states(group)
            matrices = [matrix for _, _, matrix in moment.links if matrix is not None]
            draws.provided += map(is_defined, [*moment.scalars, *matrices])
            return [moment]
        try:
            return draws.moments(group)
        except NoExactForm:
            if not self._closed_form or any(place.position is not None for place in group):
                raise
        value = self._closed_form(times(*(place.factor for place in group)))
        # That one factor has no mean does not show that the whole has none.
        draws.known_if.append(is_defined(value))
        return [Moment(scalars=(value,))]


def _even_if_empty(conditions: list[Term], group: list[Place], ranges: tuple[Range, ...]) -> list[Term]:
    """The conditions for all indices. A factor that was multiplied into an empty sum still needs its own."""
    opaque = [place.factor for place in group if not as_atom(bare(place.factor))]
    needed = [each for each in conditions if for_all([each], ranges)]
    for counter, start, stop in reversed(ranges):
        inside = [each for each in needed if counter in each.free]
        needed = [each for each in needed if each not in inside] + for_all(inside, ((counter, start, stop),))
        if inside and any(counter not in factor.free for factor in opaque):
            needed.append(start < stop)
    return needed


def _computed(term: Term) -> set[Term]:
    """The moments of a state without which a term has no value."""
    if term.op == "own":
        return {term}
    is_strict = term.op in ("add", "sub", "mul", "div", "neg", "transpose", "tr")
    return set().union(*map(_computed, term.args)) if is_strict else set()


def _with_scalars(polynomial: Polynomial, table: dict[Term, Term]) -> Polynomial:
    return collected((m.mapped(lambda part: table.get(part, part)), c) for m, c in polynomial.items())


def _independent_groups(places: list[Place]) -> list[list[Place]]:
    groups: list[tuple[set[Term], list[Place]]] = []
    for place in places:
        if roots := set(randoms(place.factor)):
            linked = [group for group in groups if group[0] & roots]
            members = [member for _, others in linked for member in others]
            groups = [group for group in groups if group not in linked]
            groups.append((roots.union(*(others for others, _ in linked)), [*members, place]))
    return [members for _, members in groups]
