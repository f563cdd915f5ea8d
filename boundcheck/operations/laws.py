"""The probability laws. Their samplers are in `evaluate.probability.samplers`.

Verdicts rest on the fields. A field has a default only where that default asserts nothing.
"""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from fractions import Fraction
from typing import Any, Literal

from boundcheck.support.signals import Unsupported
from boundcheck.terms.algebra import integer_valued, real_valued
from boundcheck.terms.domains import element_domain, unbounded
from boundcheck.terms.guards import is_evident, whole
from boundcheck.terms.sizes import as_size
from boundcheck.terms.sorts import INTEGER, REAL, Law, Matrix, ShapeError, Sort
from boundcheck.terms.term import ANY_NUMBER, Term, number, operation

End = Term | int | None  # None is infinite
# A family whose tails every number system can compute, and the arguments to give it.
Tails = tuple[Literal["uniform", "normal", "gamma", "beta", "binomial"], *tuple[Any, ...]]


@dataclass(frozen=True)
class Outcomes:
    """Those of one entry, numbered from 0 to `last`. The value and the chance depend on that number."""

    last: Term
    value: Term
    chance: Term


@dataclass(frozen=True)
class Construction:
    """A law as that of a `value` made from independent `draws`. The value is defined almost surely.

    Wherever the law's conditions hold, there are `choices` that meet the assumptions, and all give one law.
    """

    parameters: tuple[Term, ...]  # variables that stand for the law's
    draws: tuple[Term, ...]
    value: Term
    choices: tuple[Term, ...] = ()
    assuming: tuple[Term, ...] = ()


@dataclass(frozen=True, eq=False)
class ProbabilityLaw:
    """`conditions` and `ends` take the law's parameters."""

    name: str
    _: KW_ONLY
    draw: Callable[[Term], Sort]  # the sort of one draw. It raises `ShapeError` for wrong parameters
    conditions: Callable[..., list[Term]]  # for the law to exist
    ends: Callable[..., tuple[End, End]] = lambda *parameters: (None, None)  # between which each entry lies
    domain: str | None = None  # of vectors or matrices, that holds every draw
    support: Callable[..., Term] | None = None  # a domain that holds almost every draw: of the parameters
    definition: Construction | None = None  # which proofs unfold, and which its sampler is tested against
    degree: int | None = None  # its tails are no heavier than this power of a Gaussian's. 0 if it is bounded
    outcomes: Callable[..., Outcomes] | None = None  # if finitely many: of an index and the parameters
    has_density: bool = False  # its entries are independent, and each has a density
    tails: Callable[..., Tails] | None = None  # for P(X <= x): of the values of x and the parameters
    counts: range | None = None  # how many parameters a claim may give it, if a claim may name it
    spelling: str | None = None  # in a claim, if that is not its name
    latex: str | None = None  # a template in which #1, #2, ... are the parameters

    @property
    def is_finite(self) -> bool:
        return self.outcomes is not None

    @property
    def has_tails(self) -> bool:
        return self.tails is not None


PROBABILITY_LAWS: dict[str, ProbabilityLaw] = {}


def register(law: ProbabilityLaw) -> None:
    entered = operation(law.name, arity=ANY_NUMBER, latex=law.latex, spelling=law.spelling)
    entered(lambda term: Law(law.draw(term)))
    PROBABILITY_LAWS[law.name] = law


def record_of(law: Term) -> ProbabilityLaw:
    """For a list, the record of its entries' law."""
    return PROBABILITY_LAWS[element_domain(law).op]


def law_conditions(law: Term) -> list[Term]:
    """What the parameters of a law must satisfy."""
    if law.op == "list":
        each, start, stop = law.args
        return [*whole(start, stop), *law_conditions(each)]
    return record_of(law).conditions(*law.args)


def ends_of(law: Term) -> tuple[End, End]:
    return record_of(law).ends(*element_domain(law).args)


def tails_of(law: Term, x: Any, *parameters: Any) -> Tails:
    if (tails := record_of(law).tails) is None:
        raise Unsupported(f"the tails of {law.op}")
    return tails(x, *parameters)


def is_always_positive(law: Term) -> bool:
    """Almost surely, and whatever its parameters."""
    return record_of(law).has_density and ends_of(law)[0] == 0


def _array(law: Term) -> Sort:
    """A number, a vector or a matrix, by how many sizes it has."""
    if not law.args:
        return REAL
    rows, *cols = map(as_size, law.args)
    return Matrix(rows, cols[0] if cols else number(1))


def _square(law: Term) -> Sort:
    return Matrix(as_size(law.args[0]), as_size(law.args[0]))


def _square_of_integers(law: Term) -> Sort:
    for count in law.args:
        if count.sort != INTEGER:
            raise ShapeError(f"{count} must be an integer here, but it is {count.sort}")
    return _square(law)


def _are_sizes(*sizes: Term) -> list[Term]:
    return [*whole(*sizes), *(size >= 0 for size in sizes)]


# fmt: off
register(ProbabilityLaw(
    "rademacher", draw=_array, counts=range(1, 2), conditions=_are_sizes,
    ends=lambda *sizes: (-1, 1), degree=0,
    outcomes=lambda k, *sizes: Outcomes(number(1), 2 * k - 1, number(Fraction(1, 2))),
))
register(ProbabilityLaw(
    "sphere", draw=_array, counts=range(1, 2), conditions=lambda size: [*whole(size), size >= 1],
    ends=lambda size: (-1, 1), domain="unit", degree=0,
    latex=r"\text{uniform on the unit sphere in } \mathbb{R}^{#1}",
))
register(ProbabilityLaw(
    "haar", draw=_square, counts=range(1, 2), conditions=lambda size: [*whole(size), size >= 1],
    ends=lambda size: (-1, 1), domain="orthogonal", degree=0,
    latex=r"\mathrm{Haar}(\mathrm{O}(#1))",
))
register(ProbabilityLaw(
    "chi2", draw=real_valued, counts=range(1, 2), conditions=lambda degrees: [degrees > 0],
    ends=lambda degrees: (0, None), degree=2, has_density=True,
    tails=lambda x, degrees: ("gamma", x / 2, degrees / 2), latex=r"\chi^{2}_{#1}",
))
register(ProbabilityLaw(
    "uniform", draw=real_valued, counts=range(2, 3), conditions=lambda low, high: [low < high],
    ends=lambda low, high: (low, high), degree=0, has_density=True,
    tails=lambda x, low, high: ("uniform", x, low, high),
))
register(ProbabilityLaw(
    "binomial_law", draw=integer_valued, counts=range(2, 3), spelling="binomial",
    conditions=lambda count, chance: [*whole(count), count >= 0, chance >= 0, chance <= 1],
    ends=lambda count, chance: (0, count), degree=0,
    outcomes=lambda k, count, chance: Outcomes(count, k, Term("binomial_chance", [k, count, chance])),
    tails=lambda k, count, chance: ("binomial", k, count, chance),
))
register(ProbabilityLaw(
    "randint", draw=integer_valued, counts=range(2, 3),
    conditions=lambda low, high: [*whole(low, high), low <= high],
    ends=lambda low, high: (low, high), degree=0,
    outcomes=lambda k, low, high: Outcomes(high - low, low + k, 1 / (high - low + 1)),
    tails=lambda k, low, high: ("uniform", k, low - 1, high),
    latex=r"\mathrm{Uniform}\{#1, \ldots, #2\}",
))
register(ProbabilityLaw(
    "normal", draw=_array, counts=range(3), conditions=_are_sizes,
    degree=1, has_density=True, tails=lambda x: ("normal", x),
))
register(ProbabilityLaw(
    "beta_law", draw=real_valued, conditions=lambda a, b: [a > 0, b > 0],
    ends=lambda a, b: (0, 1), degree=0, has_density=True, tails=lambda x, a, b: ("beta", x, a, b),
    latex=r"\operatorname{Beta}\left(#1, #2\right)",
))
# fmt: on


def _gram_matrix() -> Construction:
    """GGᵀ for an n × k standard Gaussian G."""
    n, k = (Term("variable", [unbounded("int")], name) for name in "nk")
    G = Term("random", [Term("normal", [n, k])], "G")
    return Construction((n, k), (G,), G * G.T)


register(
    ProbabilityLaw(
        "wishart",
        draw=_square_of_integers,
        conditions=_are_sizes,
        support=lambda n, k: Term("pd" if is_evident(n <= k) else "psd", [n]),
        degree=2,
        definition=_gram_matrix(),
        latex=r"\mathrm{Wishart}_{#1}(#2)",
    )
)
