"""The paper's symbols, the families of tasks that its statements range over, and their common readings."""

from collections.abc import Callable, Sequence
from itertools import product

from boundcheck import Term, expression, sgd, variables
from boundcheck.functions import Prod, Sum, inner, let, operator
from boundcheck.terms.binders import over
from boundcheck.terms.sizes import tidy
from boundcheck.terms.term import as_term

from .bounds import READINGS

# Assumption 2.3 (B) wants β > 0, which these laws have.
POSITIVE_BETA = ("gaussian", "laplace")

general = sgd.Model()
aligned = sgd.AlignedModel()
general_b = sgd.Model(laws=POSITIVE_BETA)
aligned_b = sgd.AlignedModel(laws=POSITIVE_BETA)
task = sgd.AnyTask()

d, M, N, I = general.d, general.M, general.N, general.I
eta, sigma, omega, B0 = general.eta, general.sigma, general.omega, general.B0
m, t, R = variables(M, N, m="int[1, M]", t="int[0, N]", R="real(0, inf)")

# T̃ depends on a task only through its covariance, so a statement about it alone takes any H.
(H,) = variables(d, H="psd(d)")
T_tilde = let(
    "cal_T_tilde", operator(lambda A: H * A + A * H - eta * H * A * H, d), latex=r"\widetilde{\mathcal{T}}"
)
step_tilde = general.cal_I - eta * T_tilde

# What the text leaves open. The first choice of each is the default.
OrderedProduct = Callable[[Callable[[Term], Term], Term | int, Term | int], Term]
ORDERS: dict[str, OrderedProduct] = {"in the order of training": general.in_turn, "left to right": Prod}
CHOICES = {"G": ("excess", "doubled", "loss"), **READINGS}
Readings = dict[str, dict[str, Term]]


def readings(show: Callable[..., Term], *questions: str, **narrowed: Sequence[str]) -> Readings:
    """A statement under every combination of answers, which `show` takes by the questions' names."""
    answers = product(*(narrowed.get(question, CHOICES[question]) for question in questions))
    chosen = [dict(zip(questions, combination, strict=True)) for combination in answers]
    return {", ".join(f"{q}={a}" for q, a in choice.items()): {"show": show(**choice)} for choice in chosen}


def in_each_order(show: Callable[[OrderedProduct], Term]) -> Readings:
    """A statement whose products of operators are printed without saying which factor acts first."""
    return {name: {"show": show(ordered)} for name, ordered in ORDERS.items()}


def chain(*parts: Term | str) -> Term:
    """`chain(a, "<=", b, "==", c)`: every link must hold."""
    sides = {f"side{place}": part for place, part in enumerate(parts) if isinstance(part, Term)}
    words = [part if isinstance(part, str) else f"side{place}" for place, part in enumerate(parts)]
    return expression(" ".join(words), **sides)


def over_tasks(model: sgd.Model, matrix: Term) -> Term:
    """Σₖ ⟨Hₖ, matrix⟩."""
    return Sum(lambda k: inner(model.H(k), matrix), 1, M)


def over_i(term: Callable[[Term], Term | int]) -> Term:
    return Sum(term, 1, d)


def over_t(term: Callable[[Term], Term]) -> Term:
    return Sum(term, 0, N - 1)


def listed(entry: Callable[[Term], Term], first: int, last: Term) -> Term:
    """The list of these entries, as the value of a lemma's variable."""
    return over("tabulate", entry, as_term(first), tidy(last + 1))
