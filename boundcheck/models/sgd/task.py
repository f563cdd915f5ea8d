"""One task: the law of its inputs x, and the constants of its fourth moments."""

from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from boundcheck.errors import InputError, suggestion

Array = NDArray[np.float64]
Law = Literal["gaussian", "sphere", "rademacher", "one-hot", "data"]

EPSILON = float(np.finfo(np.float64).eps)
MAX_DENSE_DIMENSION = 4000
# Fourth powers of anything within this range still fit in a float.
MAX_MAGNITUDE = 1e75
# What saving a matrix with six digits, or in single precision, does to it.
_FILE_ROUNDING = 1e-6
_SPECTRAL_LAWS: tuple[Law, ...] = ("gaussian", "sphere", "rademacher", "one-hot")


class FourthMoment(NamedTuple):
    """E[x xᵀ S x xᵀ] in the eigenbasis of H.

    Off the diagonal it is `cross`·λᵢλⱼSᵢⱼ. On it, (`square`·λᵢ + `linear`)λᵢSᵢᵢ + `coupling`·λᵢ⟨H, S⟩.
    """

    cross: float
    square: float
    linear: float
    coupling: float


class Task:
    """The law of a task's inputs, given by one of `eigenvalues`, `covariance` and `data`.

    The columns of `basis` are the eigenvectors; without it, `eigenvalues` is a diagonal covariance.
    The rows of `data` are drawn uniformly with replacement.
    """

    law: Law
    eigenvalues: Array
    basis: Array | None = None
    data: Array | None = None
    # The matrix that the eigenvalues were computed from, and how far that may have moved them.
    source: Array | None = None
    blur: float = 0.0

    def __init__(
        self,
        *,
        eigenvalues: ArrayLike | None = None,
        covariance: ArrayLike | None = None,
        data: ArrayLike | None = None,
        basis: ArrayLike | None = None,
        law: str | None = None,
    ) -> None:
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
            self._read_covariance(_symmetric(real_array("covariance", covariance, dimensions=(2,))))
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
        if self.data is None or self.basis is None:
            return self.trace / float(self.eigenvalues[active].min())
        return float(((self.data @ self.basis[:, active]) ** 2 / self.eigenvalues[active]).sum(axis=1).max())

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

    def _check_basis_fits(self, d: int) -> None:
        if self.basis is not None and len(self.basis) != d:
            raise InputError(f"basis has dimension {len(self.basis)}, but the task has dimension {d}")

    def _read_data(self, rows: Array) -> None:
        count, d = rows.shape
        check_dense_size("data", d)
        _, singular, right = np.linalg.svd(np.linalg.qr(rows, mode="r"))
        singular[singular < _rounding_level(max(count, d)) * singular[0]] = 0
        self.data, self.basis = rows, right.T
        self.eigenvalues = np.pad(singular**2 / count, (0, d - len(singular)))
        self.blur = 2 * EPSILON * float(self.eigenvalues[0])

    def _read_covariance(self, matrix: Array) -> None:
        self._check_basis_fits(len(matrix))
        rotated = matrix if self.basis is None else self.basis.T @ matrix @ self.basis
        diagonal = np.diag(rotated).copy()
        if self.basis is not None:
            if np.abs(rotated - np.diag(diagonal)).max() > _FILE_ROUNDING * np.linalg.norm(matrix):
                raise InputError("the columns of basis are not eigenvectors of the covariance")
            self.eigenvalues = _without_rounding(diagonal)
        elif np.count_nonzero(matrix) == np.count_nonzero(diagonal):
            self.eigenvalues = np.maximum(diagonal, 0)
        else:
            ascending, vectors = np.linalg.eigh(matrix)
            self.eigenvalues = _without_rounding(ascending[::-1].copy())
            self.basis, self.source = vectors[:, ::-1].copy(), matrix
            self.blur = 2 * EPSILON * float(self.eigenvalues[0])
            if self.depends_on_basis and self.gap < 1e3 * self.blur:
                raise InputError(
                    f"covariance has a repeated eigenvalue, so the {self.law} law depends on "
                    "which eigenvectors are meant; give them as the columns of basis"
                )


def real_array(name: str, values: object, *, dimensions: tuple[int, ...]) -> Array:
    """`values` as finite floats, with one of these numbers of axes."""
    wanted = "a list of numbers" if 1 in dimensions else "a matrix of numbers, with rows of equal length"
    try:
        if np.iscomplexobj(np.asarray(values)):
            raise InputError(f"{name} must be real, not complex")
        array = np.array(values, dtype=np.float64)
    except InputError:
        raise
    except (TypeError, ValueError, OverflowError):
        raise InputError(f"{name} must be {wanted}") from None
    if array.ndim not in dimensions or array.size == 0:
        raise InputError(f"{name} must be {wanted}, but has shape {array.shape}")
    usable = np.abs(array) <= MAX_MAGNITUDE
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
    hint = suggestion(str(name), _SPECTRAL_LAWS) or f"; the laws are {', '.join(_SPECTRAL_LAWS)}"
    raise InputError(f"unknown law {name!r}{hint}")


def _spectrum(eigenvalues: Array) -> Array:
    lowest = int(eigenvalues.argmin())
    if eigenvalues[lowest] < -_rounding_level(len(eigenvalues)) * eigenvalues.max():
        raise InputError(
            f"eigenvalue {lowest + 1} is negative ({eigenvalues[lowest]:g}), "
            "but a covariance is positive semidefinite"
        )
    return np.maximum(eigenvalues, 0)


def _check_square(name: str, matrix: Array) -> None:
    if matrix.shape[0] != matrix.shape[1]:
        raise InputError(f"{name} must be square, but has {len(matrix)} rows and {matrix.shape[1]} columns")
    check_dense_size(name, len(matrix))


def _symmetric(matrix: Array) -> Array:
    _check_square("covariance", matrix)
    skew = np.abs(matrix - matrix.T)
    i, j = np.unravel_index(skew.argmax(), skew.shape)
    if skew[i, j] > _FILE_ROUNDING / 2 * np.abs(matrix).max():
        raise InputError(
            f"covariance is not symmetric: row {i + 1}, column {j + 1} has {matrix[i, j]:.9g}, "
            f"but row {j + 1}, column {i + 1} has {matrix[j, i]:.9g}"
        )
    variances = np.diag(matrix)
    if variances.min() < -_rounding_level(len(matrix)) * variances.max():
        raise InputError(
            f"covariance is not positive semidefinite: its diagonal has {variances.min():g} "
            f"in row {variances.argmin() + 1}"
        )
    return (matrix + matrix.T) / 2


def _orthogonal(basis: Array) -> Array:
    _check_square("basis", basis)
    identity = np.eye(len(basis))
    if np.abs(basis.T @ basis - identity).max() > 10 * _FILE_ROUNDING:
        raise InputError("the columns of basis are not orthonormal")
    # Newton's steps to the nearest orthogonal matrix, for a basis that was saved with few digits.
    while np.abs(defect := basis.T @ basis - identity).max() > _rounding_level(len(basis)):
        basis = basis - basis @ defect / 2
    return basis


def _rounding_level(size: int) -> float:
    return 4 * EPSILON * float(np.sqrt(size))


def _without_rounding(eigenvalues: Array) -> Array:
    """Computed eigenvalues, with those that only rounding keeps from zero made zero."""
    if eigenvalues.min() < -_FILE_ROUNDING / 2 * np.linalg.norm(eigenvalues):
        raise InputError(
            f"covariance is not positive semidefinite: it has the eigenvalue {eigenvalues.min():.6g} "
            f"(the largest is {eigenvalues.max():.6g})"
        )
    return np.where(eigenvalues > _rounding_level(len(eigenvalues)) * eigenvalues.max(), eigenvalues, 0.0)
