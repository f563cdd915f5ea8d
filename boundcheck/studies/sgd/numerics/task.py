"""One task: the law of its inputs x, and the constants of its fourth moments."""

from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from boundcheck.studies.arguments import advice
from boundcheck.studies.sgd.numerics.covariance import SINGLE_ROUNDING, exceeds_rank, semidefinite, symmetric
from boundcheck.studies.sgd.numerics.eigenpairs import (
    EPSILON,
    Array,
    Factor,
    cholesky_factor,
    data_factor,
    eigenpairs,
    in_like_units,
    largest_leverage,
    rounding_level,
    standardised,
)
from boundcheck.studies.sgd.numerics.training import Schedule, checked_options
from boundcheck.support.errors import InputError

Law = Literal["gaussian", "sphere", "rademacher", "one-hot", "data"]

MAX_DENSE_DIMENSION = 4000
# Fourth powers of anything within this range still fit in a float.
MAX_MAGNITUDE = 1e75
# A negative eigenvalue past this is taken as meant, however large the others are.
_MOST_NEGATIVE = 1e-9
_SPECTRAL_LAWS: tuple[Law, ...] = ("gaussian", "sphere", "rademacher", "one-hot")


class FourthMoment(NamedTuple):
    """E[x xᵀ S x xᵀ] in the eigenbasis of H.

    Off the diagonal it is `cross`·λᵢλⱼSᵢⱼ. On it, (`square`·λᵢ + `linear`)λᵢSᵢᵢ + `coupling`·λᵢ⟨H, S⟩.
    """

    cross: float
    square: float
    linear: float
    coupling: float

    def of_mean(self, batch: int) -> "FourthMoment":
        """The same with x xᵀ averaged over a batch, in which a pair of distinct samples gives HSH."""
        distinct = 1 - 1 / batch
        cross, square, linear, coupling = (value / batch for value in self)
        return FourthMoment(cross + distinct, square + distinct, linear, coupling)


class Task:
    """The law of a task's inputs, given by one of `eigenvalues`, `covariance` and `data`.

    The columns of `basis` are the eigenvectors; without it, `eigenvalues` is a diagonal covariance.
    The rows of `data` are drawn uniformly with replacement. The arguments from `w_star` on replace the
    scenario's, for this task.
    """

    law: Law
    eigenvalues: Array
    basis: Array | None = None
    data: Array | None = None
    # Where the eigenvalues were computed: from what, and how far rounding may have moved each.
    source: Array | None = None
    factor: Factor | None = None
    eigenvalue_errors: Array | float = 0.0
    # The lowest eigenvalue of a rounded covariance's correlations, if it had to be raised to zero.
    raised: float = 0.0

    def __init__(
        self,
        *,
        eigenvalues: ArrayLike | None = None,
        covariance: ArrayLike | None = None,
        data: ArrayLike | None = None,
        basis: ArrayLike | None = None,
        law: str | None = None,
        w_star: ArrayLike | None = None,
        eta: Schedule | None = None,
        N: int | None = None,
        batch: int | None = None,
        l2: float | None = None,
        average_last: int | None = None,
        replay: float | None = None,
    ) -> None:
        self.w_star = None if w_star is None else real_array("w_star", w_star, dimensions=(1,))
        own = {"eta": eta, "N": N, "batch": batch, "l2": l2, "average_last": average_last, "replay": replay}
        self.options = checked_options(**own)
        if sum(given is not None for given in (eigenvalues, covariance, data)) != 1:
            raise InputError("a task needs exactly one of eigenvalues, covariance and data")
        if data is not None:
            if basis is not None or law not in (None, "data"):
                raise InputError("a task with data takes no law or basis: its rows are its law")
            self.law = "data"
            self._read_data(real_array("data", data, dimensions=(2,)))
            return
        self.law = _known_law("gaussian" if law is None else law)
        if basis is not None:
            self.basis = _orthogonal(real_array("basis", basis, dimensions=(2,)))
        if covariance is not None:
            self._read_covariance(real_array("covariance", covariance, dimensions=(2,)))
        else:
            self.eigenvalues = _spectrum(real_array("eigenvalues", eigenvalues, dimensions=(1,)))
            self._check_basis_fits(self.d)

    def __repr__(self) -> str:
        return f"<Task: {self.law}, d = {self.d}, trace {self.trace:.6g}>"

    @property
    def d(self) -> int:
        return len(self.eigenvalues)

    @cached_property
    def trace(self) -> float:
        return float(self.eigenvalues.sum())

    @property
    def eigenvectors(self) -> Array:
        """`basis`, or the identity for a diagonal covariance."""
        return np.eye(self.d) if self.basis is None else self.basis

    @cached_property
    def covariance(self) -> Array:
        if self.basis is None:
            return np.diag(self.eigenvalues)
        root = self.basis * np.sqrt(self.eigenvalues)
        return root @ root.T

    @cached_property
    def alpha(self) -> float:
        """An α with E[x xᵀ A x xᵀ] ⪯ α⟨H, A⟩H for every PSD A: Assumption 2.3 (A)."""
        active = self.eigenvalues > 0
        if self.law in ("gaussian", "rademacher", "sphere"):
            return 3.0 * self.fourth_moment.coupling
        if not active.any():
            return 1.0
        if self.data is None or self.factor is None:
            return self.trace / float(self.eigenvalues[active].min())
        return largest_leverage(self.data, self.factor)

    @property
    def beta(self) -> float:
        """A β with E[x xᵀ A x xᵀ] − HAH ⪰ β⟨H, A⟩H for every PSD A: Assumption 2.3 (B)."""
        return 1.0 if self.law == "gaussian" else 0.0

    @property
    def fourth_moment(self) -> FourthMoment:
        """The closed form that every law but a data set has."""
        shrink = self.d / (self.d + 2)
        return {
            "gaussian": FourthMoment(2, 2, 0, 1),
            "sphere": FourthMoment(2 * shrink, 2 * shrink, 0, shrink),
            "rademacher": FourthMoment(2, 0, 0, 1),
            "one-hot": FourthMoment(0, 0, self.trace, 0),
        }[self.law]

    @property
    def depends_on_basis(self) -> bool:
        return self.law in ("rademacher", "one-hot")

    @cached_property
    def gap(self) -> float:
        """The least distance between a positive eigenvalue and another eigenvalue."""
        ascending = np.sort(self.eigenvalues)
        return float(np.diff(ascending)[ascending[1:] > 0].min(initial=np.inf))

    @cached_property
    def variances(self) -> Array:
        """The diagonal of H."""
        return self.eigenvalues if self.basis is None else self.basis**2 @ self.eigenvalues

    @cached_property
    def has_faint_eigenvalues(self) -> bool:
        """Whether the numbers as written have positive eigenvalues that floats cannot tell from zero."""
        numbers = self.source if self.data is None else self.data
        if numbers is None or self.raised:
            return False
        return exceeds_rank(numbers, int(np.count_nonzero(self.eigenvalues)), are_rows=self.law == "data")

    @cached_property
    def blur(self) -> float:
        """How far, in norm, the covariance that `eigenvalues` and `basis` make may be from the given one."""
        if self.factor is None:
            return 0.0
        if self.has_faint_eigenvalues:
            roundings = 16 * self.d
        else:
            roundings = 2 if in_like_units(self.factor.scales) else 5
        return roundings * EPSILON * float(self.eigenvalues[0])

    def _check_basis_fits(self, d: int) -> None:
        if self.basis is not None and len(self.basis) != d:
            raise InputError(f"basis has dimension {len(self.basis)}, but the task has dimension {d}")

    def _read_data(self, rows: Array) -> None:
        check_dense_size("data", rows.shape[1])
        self.data, self.factor = rows, data_factor(rows)
        self.eigenvalues, self.basis, self.eigenvalue_errors = eigenpairs(self.factor)

    def _read_covariance(self, matrix: Array) -> None:
        _check_square("covariance", matrix)
        self._check_basis_fits(len(matrix))
        matrix = symmetric(matrix)
        if self.basis is None and np.count_nonzero(matrix) == np.count_nonzero(np.diag(matrix)):
            self.eigenvalues = np.diag(matrix).copy()
            return
        factor, is_semidefinite = cholesky_factor(matrix)
        if not is_semidefinite:
            matrix, self.raised = semidefinite(matrix)
            factor, _ = cholesky_factor(matrix)
        if self.basis is not None:
            self.eigenvalues = _eigenvalues_along(self.basis, matrix)
            if self.depends_on_basis:
                return
        self.source, self.factor = matrix, factor
        self.eigenvalues, self.basis, errors = eigenpairs(factor, matrix)
        self.eigenvalue_errors = errors
        if self.depends_on_basis and (-np.diff(self.eigenvalues) < 1e3 * errors[:-1]).any():
            raise InputError(
                f"covariance has a repeated eigenvalue, so the {self.law} law depends on "
                "which eigenvectors are meant; give them as the columns of basis"
            )


def real_array(name: str, values: object, *, dimensions: tuple[int, ...], copy: bool = True) -> Array:
    """`values` as finite floats, with one of these numbers of axes."""
    wanted = "a list of numbers" if 1 in dimensions else "a matrix of numbers, with rows of equal length"
    try:
        if np.iscomplexobj(np.asarray(values)):
            raise InputError(f"{name} must be real, not complex")
        array = np.array(values, dtype=np.float64, copy=copy or None)
    except InputError:
        raise
    except (TypeError, ValueError, OverflowError):
        raise InputError(f"{name} must be {wanted}") from None
    if array.ndim not in dimensions or array.size == 0:
        raise InputError(f"{name} must be {wanted}, but has shape {array.shape}")
    usable = (array >= -MAX_MAGNITUDE) & (array <= MAX_MAGNITUDE)
    if not usable.all():
        index = np.unravel_index(usable.argmin(), array.shape)
        place = ("entry {}" if array.ndim == 1 else "row {}, column {}").format(*(i + 1 for i in index))
        raise InputError(
            f"{name} has {array[index]} at {place}; numbers must be finite and at most {MAX_MAGNITUDE:g}"
        )
    return array


def check_dense_size(name: str, d: int) -> None:
    if d > MAX_DENSE_DIMENSION:
        raise InputError(
            f"{name} has dimension {d:,}, past the memory limit of {MAX_DENSE_DIMENSION:,} for full "
            "matrices; only tasks that are all diagonal can be larger"
        )


def _known_law(name: str) -> Law:
    for law in _SPECTRAL_LAWS:
        if str(name).strip().lower().replace("_", "-") == law:
            return law
    raise InputError(f"unknown law {name!r}{advice(name, _SPECTRAL_LAWS, 'laws')}")


def _spectrum(eigenvalues: Array) -> Array:
    lowest = int(eigenvalues.argmin())
    if eigenvalues[lowest] < -min(rounding_level(len(eigenvalues)) * eigenvalues.max(), _MOST_NEGATIVE):
        raise InputError(
            f"eigenvalue {lowest + 1} is negative ({eigenvalues[lowest]:g}), "
            "but a covariance is positive semidefinite"
        )
    return np.maximum(eigenvalues, 0)


def _check_square(name: str, matrix: Array) -> None:
    if matrix.shape[0] != matrix.shape[1]:
        raise InputError(f"{name} must be square, but has {len(matrix)} rows and {matrix.shape[1]} columns")
    check_dense_size(name, len(matrix))


def _orthogonal(basis: Array) -> Array:
    _check_square("basis", basis)
    identity = np.eye(len(basis))
    if np.abs(basis.T @ basis - identity).max() > 20 * SINGLE_ROUNDING:
        raise InputError("the columns of basis are not orthonormal")
    # Newton's steps to the nearest orthogonal matrix, for a basis that was saved with few digits.
    while np.abs(defect := basis.T @ basis - identity).max() > rounding_level(len(basis)):
        basis = basis - basis @ defect / 2
    return basis


def _eigenvalues_along(basis: Array, matrix: Array) -> Array:
    """The variance along each column of a basis, which must be made of eigenvectors."""
    rotated = basis.T @ matrix @ basis
    eigenvalues, (scales, _) = np.diag(rotated), standardised(matrix)
    rest, sizes = rotated - np.diag(eigenvalues), np.where(scales > 0, scales, scales.max())
    # The second test is for features so small that the first cannot see them.
    is_diagonal = np.abs(rest).max() <= 2 * SINGLE_ROUNDING * np.linalg.norm(matrix)
    if not is_diagonal or (np.abs(basis @ rest @ basis.T) > 1e-2 * np.outer(sizes, sizes)).any():
        raise InputError("the columns of basis are not eigenvectors of the covariance")
    return np.where(eigenvalues > rounding_level(len(basis)) * (sizes @ np.abs(basis)) ** 2, eigenvalues, 0.0)
