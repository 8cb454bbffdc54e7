"""Krylov methods, LOBPCG and preconditioners, for SciPy's and CuPy's sparse matrices.

A matrix in another format than CSR is converted at each call. A right-hand side is a vector, or a matrix with one in
each column. As in SciPy, a solver returns `(x, info)`, where info is 0 if the true residual has met the tolerances.

Every solver takes these options:

- `rtol`, `atol`: the tolerances; by default 1e-10, or 1e-5 in single precision, and 0.
- `maxiter`: the most steps; by default 1000.
- `scale`: 'diagonal', 'row' or 'column', to iterate on a copy of A in which those have unit size.
- `M`: a preconditioner from this module, except for `lsqr`.
"""

from __future__ import annotations

import numbers
import warnings
from typing import Any

from numpy.linalg import LinAlgError

from . import _core
from ._arrays import Array, floating
from .linalg import EighResult, _option

__all__ = [
    "Info", "Preconditioner", "amg", "bicgstab", "block_jacobi", "cg", "gmres", "ic", "idr", "ilu", "jacobi", "lobpcg",
    "lsqr", "minres", "refine", "tfqmr",
]  # fmt: skip

Matrix = Any

_CONVERGED, _AT_LIMIT, _BREAKDOWN = range(3)
_SCALES = {None: "N", "diagonal": "D", "row": "R", "column": "C"}
_SMOOTHERS = {None: "D", "chebyshev": "C", "jacobi": "J"}


class Info(int):
    """SciPy's info: 0 after convergence, the number of steps at `maxiter`, or -1 after a breakdown.

    With several right-hand sides, it and its attributes are those of the worst.
    """

    iterations: int
    residual: float
    """The 2-norm of b - A x, computed afresh."""
    cause: str
    """Why the method broke down, if it did."""


def _info(reports: list[tuple[int, int, float, str]]) -> Info:
    status, iterations, residual, cause = max(reports, default=(_CONVERGED, 0, 0.0, ""))
    info = Info({_CONVERGED: 0, _AT_LIMIT: max(iterations, 1), _BREAKDOWN: -1}[status])
    info.iterations, info.residual, info.cause = iterations, residual, cause
    return info


def _csr(A: Matrix) -> tuple[Any, Array, Array, Array]:
    if not _core.has_sparse:
        raise RuntimeError("this Gabbro was built without Kokkos Kernels, which gabbro.sparse needs")
    if not hasattr(A, "tocsr") or len(A.shape) != 2:
        raise TypeError(f"A is a {type(A).__name__} but must be a sparse matrix of SciPy's or CuPy's")
    A = A.tocsr()
    return A.shape, A.data, A.indices, A.indptr


class Preconditioner:
    """An approximation M of a matrix. `M(x)` applies its inverse to a vector, and SciPy's solvers take it too."""

    def __init__(self, kind: str, A: Matrix, modes: Array = None, **settings: Any) -> None:
        matrix = _csr(A)
        self._made = _core.make_preconditioner(kind, matrix, modes, settings)
        self._example = floating(matrix[1][:0], *([] if modes is None else [modes]))[1][0]
        self.shape: tuple[int, int] = matrix[0]
        self.dtype = self._example.dtype

    def matvec(self, x: Array) -> Array:
        """M^-1 x."""
        x = floating(x, self._example)[1][0]
        return self._made.apply(x.reshape(-1) if x.shape == (self.shape[0], 1) else x).reshape(x.shape)

    __call__ = matvec

    def update(self, A: Matrix) -> None:
        """Takes the values of a matrix with the same indices, and keeps the analysis."""
        self._made.update(_csr(A))


def jacobi(A: Matrix) -> Preconditioner:
    """The diagonal. Like the others, it raises LinAlgError if a pivot fails."""
    return Preconditioner("jacobi", A)


def block_jacobi(A: Matrix, block_size: int) -> Preconditioner:
    """The blocks on the diagonal."""
    return Preconditioner("block_jacobi", A, block_size=int(block_size))


def ilu(A: Matrix, level: int = 0, shift: float = 0) -> Preconditioner:
    """The incomplete LU of A + shift diag(A), with this level of fill."""
    return Preconditioner("ilu", A, level=int(level), shift=float(shift))


def ic(A: Matrix, level: int = 0, shift: float = 0) -> Preconditioner:
    """The same by Cholesky, for a positive definite A that has both triangles."""
    return Preconditioner("ic", A, level=int(level), shift=float(shift))


def amg(
    A: Matrix,
    modes: Array = None,
    *,
    block_size: int | None = None,
    threshold: float | None = None,
    degree: int | None = None,
    coarsest_order: int | None = None,
    smoother: str | None = None,
    single_precision: bool | None = None,
) -> Preconditioner:
    """A cycle of algebraic multigrid. The columns of `modes` span the near null space, such as rigid-body motions.

    The smoother is 'chebyshev' or 'jacobi'. The manual's page on multigrid describes the options and their defaults.
    """
    return Preconditioner(
        "amg",
        A,
        modes,
        block_size=block_size,
        threshold=threshold,
        degree=degree,
        coarsest_order=coarsest_order,
        smoother=_option("smoother", smoother, _SMOOTHERS),
        single_precision=None if single_precision is None else int(single_precision),
    )


def _made_of(M: Preconditioner | None) -> _core.Preconditioner | None:
    if M is not None and not isinstance(M, Preconditioner):
        raise TypeError(f"M is a {type(M).__name__} but must be a preconditioner of gabbro.sparse")
    return None if M is None else M._made


def _settings(rtol: float | None, atol: float, maxiter: int | None, **more: Any) -> dict[str, Any]:
    if rtol is not None and not rtol >= 0:
        raise ValueError(f"rtol is {rtol} but must not be negative")
    steps = None if maxiter is None else min(int(maxiter), 2**31 - 1)
    return {"rtol": None if rtol is None else float(rtol), "atol": float(atol), "maxiter": steps, **more}


def _solve(
    method: str,
    A: Matrix,
    b: Array,
    x0: Array,
    own: dict[str, int],
    *,
    rtol: float | None = None,
    atol: float = 0,
    maxiter: int | None = None,
    scale: str | None = None,
    M: Preconditioner | None = None,
) -> tuple[Array, Info]:
    if method == "lsqr" and M is not None:
        raise TypeError("lsqr takes no preconditioner; see `scale`")
    matrix, settings = _csr(A), _settings(rtol, atol, maxiter, scale=_option("scale", scale, _SCALES), **own)
    x, reports = _core.solve_iteratively(method, matrix, b, x0, _made_of(M), settings)
    return x, _info(reports)


def cg(A: Matrix, b: Array, x0: Array = None, **options: Any) -> tuple[Array, Info]:
    """Conjugate gradients, for a Hermitian positive definite A."""
    return _solve("cg", A, b, x0, {}, **options)


def minres(A: Matrix, b: Array, x0: Array = None, **options: Any) -> tuple[Array, Info]:
    """MINRES, for a Hermitian A that may be indefinite."""
    return _solve("minres", A, b, x0, {}, **options)


def bicgstab(A: Matrix, b: Array, x0: Array = None, **options: Any) -> tuple[Array, Info]:
    """BiCGSTAB, for any square A."""
    return _solve("bicgstab", A, b, x0, {}, **options)


def gmres(A: Matrix, b: Array, x0: Array = None, *, restart: int = 50, **options: Any) -> tuple[Array, Info]:
    """GMRES, for any square A. Unlike in SciPy, `maxiter` counts steps and not restarts."""
    return _solve("gmres", A, b, x0, {"restart": int(restart)}, **options)


def idr(A: Matrix, b: Array, x0: Array = None, *, s: int = 4, **options: Any) -> tuple[Array, Info]:
    """IDR(s), for any square A."""
    return _solve("idr", A, b, x0, {"s": int(s)}, **options)


def tfqmr(A: Matrix, b: Array, x0: Array = None, **options: Any) -> tuple[Array, Info]:
    """TFQMR, for any square A."""
    return _solve("tfqmr", A, b, x0, {}, **options)


def refine(A: Matrix, b: Array, x0: Array = None, **options: Any) -> tuple[Array, Info]:
    """Iterative refinement, for an M that is close to A."""
    return _solve("refine", A, b, x0, {}, **options)


def lsqr(A: Matrix, b: Array, x0: Array = None, **options: Any) -> tuple[Array, Info]:
    """LSQR, for least squares with an A of any shape."""
    return _solve("lsqr", A, b, x0, {}, **options)


def lobpcg(
    A: Matrix,
    X: Array | int,
    B: Matrix = None,
    M: Preconditioner | None = None,
    *,
    largest: bool = True,
    rtol: float | None = None,
    atol: float = 0,
    maxiter: int | None = None,
) -> EighResult:
    """The largest eigenpairs of a Hermitian A, or the smallest, with the most extreme first. With B, of A x = w B x.

    X is a first guess with a column for each pair, or just their number. It warns if it reaches `maxiter`, and raises
    LinAlgError after a breakdown.
    """
    is_count = isinstance(X, numbers.Integral)
    matrix, mass = _csr(A), None if B is None else _csr(B)
    w, v, report = _core.lobpcg(
        matrix,
        mass,
        None if is_count else X,
        int(X) if is_count else 0,
        bool(largest),
        _made_of(M),
        _settings(rtol, atol, maxiter),
    )
    info = _info([report])
    if info < 0:
        raise LinAlgError(f"lobpcg broke down: {info.cause}")
    if info > 0:
        warnings.warn(
            f"lobpcg has not converged in {info.iterations} steps; its residual is {info.residual:.1e}", stacklevel=2
        )
    return EighResult(w, v)
