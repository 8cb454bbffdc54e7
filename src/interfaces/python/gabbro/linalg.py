"""The functions of numpy.linalg and the array API standard, and some of scipy.linalg.

Arrays may be NumPy's, CuPy's, PyTorch's or JAX's, and the results are of the same kind and on the same device. The last
two axes hold a matrix, and the axes before them are a stack, which broadcasts. A right-hand side with one axis is a
vector.

Two arguments are common to many functions:

- `check=False` skips the wait for the GPU to report failures. A matrix that fails then has results of NaN.
- `overwrite_a=True` and `overwrite_b=True` let a function compute in that array, instead of in a copy.
"""

from __future__ import annotations

import math
import operator
from typing import Any, NamedTuple, Sequence

import numpy
from numpy.linalg import LinAlgError

from . import _core
from ._arrays import Array, Library, floating, library_of

__all__ = [
    "EighResult", "LinAlgError", "QRResult", "SVDResult", "SlogdetResult", "cho_factor", "cho_solve", "cholesky",
    "cond", "det", "eigh", "eigvalsh", "inv", "lstsq", "lu_factor", "lu_solve", "matrix_rank", "pinv", "qr", "slogdet",
    "solve", "solve_banded", "solve_triangular", "svd", "svdvals",
]  # fmt: skip


class EighResult(NamedTuple):
    eigenvalues: Array
    eigenvectors: Array


class QRResult(NamedTuple):
    Q: Array
    R: Array


class SlogdetResult(NamedTuple):
    sign: Array
    logabsdet: Array


class SVDResult(NamedTuple):
    U: Array
    S: Array
    Vh: Array


_LOWER = {"L": True, "l": True, "U": False, "u": False}
_OPS = {0: 0, "N": 0, 1: 1, "T": 1, 2: 2, "C": 2}
_QR_MODES = {"reduced": 0, "complete": 1, "r": 2, "raw": 3}
_UNSET: Any = object()


def _option(name: str, value: Any, meanings: dict[Any, Any]) -> Any:
    if value not in meanings:
        raise ValueError(f"{name} is {value!r} but must be one of {', '.join(map(repr, meanings))}")
    return meanings[value]


def _epsilon(library: Library, x: Array) -> float:
    return float(library.xp.finfo(x.dtype).eps)


def cholesky(a: Array, /, *, upper: bool = False, overwrite_a: bool = False, check: bool = True) -> Array:
    """The lower triangular L with a = L L^H, from the lower triangle of a.

    With `upper`, it is the U with a = U^H U, from the upper triangle. Raises LinAlgError unless a is positive definite.
    """
    return _core.cholesky(a, not upper, bool(overwrite_a), False, bool(check))


def solve(a: Array, b: Array, *, overwrite_a: bool = False, overwrite_b: bool = False, check: bool = True) -> Array:
    """The x with a x = b, by LU with partial pivoting. Raises LinAlgError if a is singular."""
    return _core.solve(a, b, bool(overwrite_a), bool(overwrite_b), bool(check))


def inv(a: Array, *, overwrite_a: bool = False, check: bool = True) -> Array:
    """The inverse. Raises LinAlgError if a is singular."""
    return _core.inv(a, bool(overwrite_a), bool(check))


def det(a: Array, *, overwrite_a: bool = False) -> Array:
    """The determinant."""
    return _core.det(a, False, bool(overwrite_a))


def slogdet(a: Array, *, overwrite_a: bool = False) -> SlogdetResult:
    """The sign of the determinant, and the logarithm of its modulus. For a singular matrix they are 0 and -inf."""
    return SlogdetResult(*_core.det(a, True, bool(overwrite_a)))


def qr(a: Array, mode: str = "reduced", *, overwrite_a: bool = False) -> Any:
    """Q and R with a = Q R, where Q has min(m, n) columns, or m if the mode is 'complete'.

    The mode 'r' gives R alone, and 'raw' gives the transpose of LAPACK's factors and its tau.
    """
    result = _core.qr(a, _option("mode", mode, _QR_MODES), bool(overwrite_a))
    if mode == "raw":
        return result[0].swapaxes(-1, -2), result[1]
    return result if mode == "r" else QRResult(*result)


def eigh(
    a: Array,
    b: Array = None,
    *,
    UPLO: str = "L",
    lower: bool | None = None,
    eigvals_only: bool = False,
    type: int = 1,
    subset_by_index: Sequence[int] | None = None,
    subset_by_value: Sequence[float] | None = None,
    overwrite_a: bool = False,
    overwrite_b: bool = False,
    check_finite: bool = True,
    check: bool = True,
) -> Any:
    """The eigenvalues of a Hermitian matrix in ascending order, and its eigenvectors as columns.

    Only the triangle that NumPy's `UPLO` or SciPy's `lower` names is read. As in NumPy, UPLO may also come second.
    With a positive definite b, the problem is a v = w b v, or with `type` 2 or 3, a b v = w v or b a v = w v.

    `subset_by_index=(first, last)` keeps the eigenvalues from first to last, counted from 0.
    `subset_by_value=(low, high)` keeps those with low < w <= high, and needs a single matrix.
    An Inf or NaN raises LinAlgError, whatever `check_finite` is.
    """
    if isinstance(b, str):
        UPLO, b = b, None
    is_lower = _option("UPLO", UPLO, _LOWER) if lower is None else bool(lower)
    if type not in (1, 2, 3):
        raise ValueError(f"type is {type!r} but must be 1, 2 or 3")
    indices: Any = None
    values = kept = None
    if subset_by_index is not None or subset_by_value is not None:
        library, (a, *others) = floating(a, *([] if b is None else [b]))
        b = others[0] if others else None
        indices, values = _subset(a, subset_by_index, subset_by_value)
        if indices and any(x.ndim > 2 for x in (a, *others)):  # The batched kernels find all eigenvalues.
            indices, kept = None, slice(indices[0], indices[1] + 1)
    w, v, found = _core.eigh(
        a, b, type, is_lower, not eigvals_only, indices, values, bool(overwrite_a), bool(overwrite_b), bool(check)
    )
    if kept or values:
        kept = kept or slice(found)
        w, v = w[..., kept], None if eigvals_only else v[..., kept]
    return w if eigvals_only else EighResult(w, v)


def _subset(a: Array, by_index: Sequence[int] | None, by_value: Sequence[float] | None) -> tuple[Any, Any]:
    if by_value is not None:
        low, high = map(float, by_value)
        if by_index is not None or not low < high:
            raise ValueError("subset_by_value must be (low, high) with low < high, and excludes subset_by_index")
        return None, (low, high)
    first, last = map(operator.index, () if by_index is None else by_index)
    if a.ndim >= 2 and not 0 <= first <= last < a.shape[-1]:
        raise ValueError(f"subset_by_index is ({first}, {last}) but must ascend, within 0 and {a.shape[-1] - 1}")
    return (first, last), None


def eigvalsh(a: Array, b: Array = None, **options: Any) -> Array:
    """The eigenvalues alone. It takes the arguments of `eigh`."""
    return eigh(a, b, eigvals_only=True, **options)


def svd(
    a: Array, full_matrices: bool = True, compute_uv: bool = True, hermitian: bool = False, *, check: bool = True
) -> Any:
    """U, S and Vh with a = U diag(S) Vh, where S descends.

    Without `full_matrices`, U and Vh have only min(m, n) vectors. Without `compute_uv` it gives S alone.
    With `hermitian`, only the lower triangle of a is read.
    """
    if hermitian:
        library, (a,) = floating(a)
        if a.ndim < 2 or a.shape[-1] != a.shape[-2]:
            raise LinAlgError(f"a has shape {tuple(a.shape)} but its matrices must be square")
        a = library.xp.tril(a) + library.xp.tril(a, -1).conj().swapaxes(-1, -2)
    result = _core.svd(a, bool(compute_uv), bool(full_matrices), bool(check))
    return SVDResult(*result) if compute_uv else result


def svdvals(x: Array, /, *, check: bool = True) -> Array:
    """The singular values, in descending order."""
    return _core.svd(x, False, False, bool(check))


def _per_matrix(library: Library, tolerance: Any) -> Any:
    """A number, or an array with one for each matrix, so that it broadcasts against singular values."""
    return tolerance if isinstance(tolerance, (int, float)) else library.convert(tolerance)[..., None]


def pinv(a: Array, rcond: Any = None, hermitian: bool = False, *, rtol: Any = _UNSET, check: bool = True) -> Array:
    """The pseudo-inverse, in which singular values up to a share of the largest count as zero.

    That share is `rcond` or `rtol`. As in NumPy it is 1e-15 by default, and max(m, n) eps with `rtol=None`.
    """
    if rcond is not None and rtol is not _UNSET:
        raise ValueError("rtol and rcond cannot both be given")
    u, s, vh = svd(a, False, True, hermitian, check=check)
    library = library_of(s)
    if rcond is None:
        rcond = (
            1e-15 if rtol is _UNSET else max(u.shape[-2], vh.shape[-1]) * _epsilon(library, s) if rtol is None else rtol
        )
    is_small = s <= _per_matrix(library, rcond) * s[..., :1]
    divisors = library.xp.where(is_small, library.xp.full_like(s, math.inf), s)
    return _core.product(u * (1 / divisors)[..., None, :], vh, True)


def matrix_rank(A: Array, tol: Any = None, hermitian: bool = False, *, rtol: Any = None, check: bool = True) -> Array:
    """How many singular values exceed `tol`, or `rtol` times the largest. By default rtol is max(m, n) eps."""
    if tol is not None and rtol is not None:
        raise ValueError("tol and rtol cannot both be given")
    library, (a,) = floating(A)
    if a.ndim < 2:
        return library.xp.sum(library.xp.any(a != 0))
    s = svd(a, False, False, hermitian, check=check)
    if tol is None:
        share = max(a.shape[-2:]) * _epsilon(library, s) if rtol is None else _per_matrix(library, rtol)
        return library.xp.count_nonzero(s > share * s[..., :1], axis=-1)
    return library.xp.count_nonzero(s > _per_matrix(library, tol), axis=-1)


def _norm(library: Library, a: Array, p: Any) -> Array:
    xp = library.xp
    if p == "nuc":
        return xp.sum(svdvals(a, check=False), axis=-1)
    sizes = xp.abs(a)
    if p == "fro":  # Scaled, since the squares of an inverse can overflow where the condition number does not.
        unit = library.largest(library.largest(sizes, -1), -1)
        return unit * xp.sqrt(xp.sum((sizes / unit[..., None, None]) ** 2, axis=(-2, -1)))
    sums = xp.sum(sizes, axis=-2 if abs(p) == 1 else -1)
    return library.largest(sums, -1) if p > 0 else -library.largest(-sums, -1)


def cond(x: Array, p: Any = None) -> Array:
    """The condition number in the norm p: 2 by default, -2, 1, -1, inf, -inf, 'fro' or 'nuc'.

    It is inf for a singular matrix.
    """
    if p not in (None, 2, -2, 1, -1, math.inf, -math.inf, "fro", "nuc"):
        raise ValueError(f"{p!r} is no order of a matrix norm")
    library, (a,) = floating(x)
    xp = library.xp
    if a.ndim >= 2 and 0 in a.shape[-2:]:
        raise LinAlgError("cond is not defined on empty arrays")
    with numpy.errstate(all="ignore"):
        if p in (None, 2, -2):
            s = svdvals(a)
            ratio = s[..., -1] / s[..., 0] if p == -2 else s[..., 0] / s[..., -1]
            is_singular = xp.isnan(ratio)
        else:
            inverse = inv(a, check=False)
            ratio = _norm(library, a, p) * _norm(library, inverse, p)
            is_singular = xp.isnan(ratio) & ~xp.any(xp.isnan(a), axis=(-2, -1))
    return xp.where(is_singular, xp.full_like(ratio, math.inf), ratio)[()]


def lstsq(a: Array, b: Array, rcond: float | None = None, *, check: bool = True) -> tuple[Array, Array, Array, Array]:
    """The x of least norm that minimizes the norm of a x - b, the squared residuals, the rank, and the singular values.

    Singular values up to `rcond` times the largest count as zero; by default that is max(m, n) eps. As in NumPy, the
    residuals are empty unless m > n and the rank is n, which in a stack must hold for every matrix.
    """
    library, (a, b) = floating(a, b)
    xp = library.xp
    share = -1.0 if rcond is None else float(rcond) if 0 < rcond < 1 else _epsilon(library, a) / 2  # as LAPACK reads it
    x, rank, s = _core.lstsq(a, b, share, bool(check))
    m, n = a.shape[-2:]
    if m <= n or not xp.all(rank == n):
        return x, xp.zeros_like(s[..., :0]), rank, s
    errors = _core.product(a, x[..., None], False) - b[..., None] if b.ndim == 1 else _core.product(a, x, False) - b
    return x, xp.sum(xp.abs(errors) ** 2, axis=-2), rank, s


def lu_factor(
    a: Array, overwrite_a: bool = False, check_finite: bool = True, *, check: bool = True
) -> tuple[Array, Array]:
    """LAPACK's LU factors, and the row that each row was swapped with, counted from 0.

    Raises LinAlgError if a is singular.
    """
    return _core.lu_factor(a, bool(overwrite_a), bool(check_finite and check), bool(check))


def lu_solve(
    lu_and_piv: tuple[Array, Array],
    b: Array,
    trans: int | str = 0,
    overwrite_b: bool = False,
    check_finite: bool = True,
    *,
    check: bool = True,
) -> Array:
    """The x with a x = b, given what `lu_factor` made of a. With `trans` 1 or 2, a is transposed or adjoint."""
    lu, piv = lu_and_piv
    return _core.lu_solve(
        lu, piv, b, _option("trans", trans, _OPS), bool(overwrite_b), bool(check_finite and check), bool(check)
    )


def cho_factor(
    a: Array, lower: bool = False, overwrite_a: bool = False, check_finite: bool = True, *, check: bool = True
) -> tuple[Array, bool]:
    """The Cholesky factor and `lower`, for `cho_solve`."""
    return _core.cholesky(a, bool(lower), bool(overwrite_a), bool(check_finite and check), bool(check)), bool(lower)


def cho_solve(
    c_and_lower: tuple[Array, bool],
    b: Array,
    overwrite_b: bool = False,
    check_finite: bool = True,
    *,
    check: bool = True,
) -> Array:
    """The x with a x = b, given what `cho_factor` made of a."""
    c, lower = c_and_lower
    return _core.cho_solve(c, bool(lower), b, bool(overwrite_b), bool(check_finite and check), bool(check))


def solve_triangular(
    a: Array,
    b: Array,
    trans: int | str = 0,
    lower: bool = False,
    unit_diagonal: bool = False,
    overwrite_b: bool = False,
    check_finite: bool = True,
    *,
    check: bool = True,
) -> Array:
    """The x with a x = b, where a is one triangle. With `trans` 'T' or 'C', a is transposed or adjoint."""
    op = _option("trans", trans, _OPS)
    return _core.solve_triangular(
        a, b, op, bool(lower), bool(unit_diagonal), bool(overwrite_b), bool(check_finite and check), bool(check)
    )


def solve_banded(
    l_and_u: tuple[int, int],
    ab: Array,
    b: Array,
    overwrite_ab: bool = False,
    overwrite_b: bool = False,
    check_finite: bool = True,
    *,
    check: bool = True,
) -> Array:
    """The x with a x = b, where a has l lower and u upper diagonals and ab[u + i - j, j] is a[i, j].

    The factors need more rows than ab has, so `overwrite_ab` saves nothing.
    """
    kl, ku = map(operator.index, l_and_u)
    return _core.solve_banded(kl, ku, ab, b, bool(overwrite_b), bool(check_finite and check), bool(check))
